// Reads a particle of an array, and runs its render kernel, which ShaderText.cpp prints as shade().

int firstTexel; // The others follow, opl_planeStride apart.

#ifdef OPL_INSTANCE_TABLE
vec4 opl_floatsAt(int texel) { return uintBitsToFloat(texelFetch(opl_particles, texel)); }

mat4 opl_matrixAt(int texel) { return transpose(mat4(opl_floatsAt(texel), opl_floatsAt(texel + 1), opl_floatsAt(texel + 2), vec4(0, 0, 0, 1))); }

// Reads what InstanceTable.cpp writes.
void opl_readInstance(int number) {
    int first = opl_run.z + number * (12 + opl_inputs.length());
    uvec4 words = texelFetch(opl_particles, first);
    vec4 anchorAndDaylight = opl_floatsAt(first + 1);
    opl_upInView = uintBitsToFloat(words.xyz);
    opl_planeStride = int(words.w);
    opl_eyeAnchor = anchorAndDaylight.xyz;
    opl_daylight = anchorAndDaylight.w;
    opl_details[0] = opl_floatsAt(first + 2);
    opl_worldToView = opl_matrixAt(first + 3);
    opl_nodeToView = opl_matrixAt(first + 6);
    opl_uprightToView = opl_matrixAt(first + 9);
    opl_nodeVelocity = opl_uprightToView[3].xyz;
    opl_firstLight = int(texelFetch(opl_particles, first + 11 + opl_inputs.length()).w);
    for (int index = 0; index < opl_inputs.length(); ++index) opl_inputs[index] = texelFetch(opl_particles, first + 12 + index);
}
#else
uniform ivec2 opl_slots; // Run::slots.
#endif

void show(int particle, float point) {
    int member = 0;
#ifdef OPL_INSTANCE_TABLE
    firstTexel = opl_orderEntry(particle);
    opl_readInstance(int(texelFetch(opl_particles, firstTexel).x >> 12u));
#elif defined(SLOTS)
    opl_planeStride = 1;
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
    opl_planeStride = opl_run.w;
    firstTexel = opl_run.x + particle;
#endif
    shade(member, firstTexel, point);
    opl_detail = opl_details[member];
    bool inWorld = drawn[IN_WORLD] > 0.5;
    toView = inWorld ? mat3(opl_worldToView) : mat3(opl_nodeToView);
    center = inWorld ? toView * (OPL_CANCEL(VECTOR(ANCHOR), opl_eyeAnchor) + VECTOR(POSITION)) + opl_worldToView[3].xyz
                     : toView * VECTOR(POSITION) + opl_nodeToView[3].xyz;
    center += mat3(opl_nodeToView) * VECTOR(OFFSET);
    opl_up = opl_upInView;
    opl_mirror = dot(cross(toView[0], toView[1]), toView[2]) > 0.0 ? vec2(1.0) : opl_up.y < 0.0 ? vec2(1.0, -1.0) : vec2(-1.0, 1.0);
    opl_dayShare = opl_daylight;
    opl_surface.velocity = toView * VECTOR(VELOCITY) + (inWorld ? vec3(0.0) : opl_nodeVelocity);
    opl_nodeScale = length(opl_nodeToView[0].xyz);
    size.x = drawn[SIZE] * opl_nodeScale;
    size.y = size.x * drawn[ASPECT];
    opl_meetScenery();
}
