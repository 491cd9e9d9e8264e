// Reads a particle of an array, and runs its render kernel, which ShaderText.cpp prints as shade().

uniform vec3 opl_nodeVelocity; // In the view.
uniform float opl_daylight;
uniform int opl_firstLight;

int firstTexel; // The others follow, opl_run.w apart.

void show(int particle, float point) {
#ifdef SORTED
    firstTexel = opl_orderEntry(particle);
#elif defined(SLOTS)
    // Oldest first, so that the picture does not depend on where a seek began to fill the ring.
    int inRing = particle - opl_run.x;
    firstTexel = (inRing < 0 ? particle : opl_run.x + (inRing + opl_run.z) % (opl_run.y - opl_run.x)) * TEXELS;
#else
    firstTexel = opl_run.x + particle;
#endif
    shade(firstTexel, point);
    bool inWorld = drawn[IN_WORLD] > 0.5;
    toView = inWorld ? mat3(opl_worldToView) : mat3(opl_nodeToView);
    center = inWorld ? toView * ((VECTOR(ANCHOR) - opl_eyeAnchor) + VECTOR(POSITION)) + opl_worldToView[3].xyz
                     : toView * VECTOR(POSITION) + opl_nodeToView[3].xyz;
    center += mat3(opl_nodeToView) * VECTOR(OFFSET);
    opl_up = opl_upInView;
    opl_dayShare = opl_daylight;
#ifdef VOLUME
    opl_lightBlock = opl_firstLight;
#endif
    opl_surface.velocity = toView * VECTOR(VELOCITY) + (inWorld ? vec3(0.0) : opl_nodeVelocity);
    opl_nodeScale = length(opl_nodeToView[0].xyz);
    size.x = drawn[SIZE] * opl_nodeScale;
    size.y = size.x * drawn[ASPECT];
    opl_meetScenery();
}
