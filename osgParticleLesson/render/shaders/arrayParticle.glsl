// Reads a particle of an array, and runs its render kernel, which ShaderText.cpp prints as shade().

uniform vec3 opl_nodeVelocity; // In the view.
uniform float opl_daylight;
uniform ivec2 opl_slots; // Run::slots.

int firstTexel; // The others follow, opl_run.w apart.

void show(int particle, float point) {
    int member = 0;
#ifdef SORTED
    firstTexel = opl_orderEntry(particle);
#elif defined(SLOTS)
    if (opl_slots.y < 0) {
        uint entry = texelFetch(opl_particles, opl_slots.x + particle).x;
        member = int(entry >> 28u);
        firstTexel = int(entry & 0xFFFFFFFu);
    } else {
        // Oldest first, so that the picture does not depend on where a seek began to fill the ring.
        int inRing = particle - opl_run.x;
        member = opl_slots.y;
        firstTexel = opl_slots.x + (inRing < 0 ? particle : opl_run.x + (inRing + opl_run.z) % (opl_run.y - opl_run.x)) * opl_texelsOf(member);
    }
#else
    firstTexel = opl_run.x + particle;
#endif
    shade(member, firstTexel, point);
    bool inWorld = drawn[IN_WORLD] > 0.5;
    toView = inWorld ? mat3(opl_worldToView) : mat3(opl_nodeToView);
    center = inWorld ? toView * ((VECTOR(ANCHOR) - opl_eyeAnchor) + VECTOR(POSITION)) + opl_worldToView[3].xyz
                     : toView * VECTOR(POSITION) + opl_nodeToView[3].xyz;
    center += mat3(opl_nodeToView) * VECTOR(OFFSET);
    opl_up = opl_upInView;
    opl_dayShare = opl_daylight;
    opl_surface.velocity = toView * VECTOR(VELOCITY) + (inWorld ? vec3(0.0) : opl_nodeVelocity);
    opl_nodeScale = length(opl_nodeToView[0].xyz);
    size.x = drawn[SIZE] * opl_nodeScale;
    size.y = size.x * drawn[ASPECT];
    opl_meetScenery();
}
