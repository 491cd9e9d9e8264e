// Reads a particle as SpriteRecords.cpp writes it.

int nextPlane;
uvec4 layoutOfPlanes; // Their stride, and which of the optional ones are stored.

vec4 floatsAt(int texel) { return uintBitsToFloat(texelFetch(opl_particles, texel)); }

// Call it for each optional plane in turn.
vec4 optionalPlane(int header, int number) {
    bool isStored = (layoutOfPlanes.y >> uint(number) & 1u) != 0u;
    int texel = isStored ? nextPlane : header + 6 + number;
    nextPlane += isStored ? int(layoutOfPlanes.x) : 0;
    return floatsAt(texel);
}

#define STORE(slot, four) drawn[slot] = four.x, drawn[slot + 1] = four.y, drawn[slot + 2] = four.z, drawn[slot + 3] = four.w

void show(int particle, float point) {
    int first = orderEntry(particle);
    uvec4 place = texelFetch(opl_particles, first);
    int header = int(place.w);
    center = uintBitsToFloat(place.xyz);
    layoutOfPlanes = texelFetch(opl_particles, header);
    int stride = int(layoutOfPlanes.x);
    drawn[FACING] = uintBitsToFloat(layoutOfPlanes.z);
    nodeScale = uintBitsToFloat(layoutOfPlanes.w);

    vec4 own = floatsAt(first + stride);
    STORE(COLOR, own);
    vec4 shape = floatsAt(first + 2 * stride); // Its size, aspect, turn and cell.
    drawn[TURN] = shape.z;
    drawn[CELL] = shape.w;

    nextPlane = first + 3 * stride;
    vec4 shading = optionalPlane(header, 0);
    drawn[CELL + 1] = shading.x;
    drawn[CELL + 2] = shading.y;
    drawn[GLOW] = shading.z;
    drawn[LIT] = shading.w;
    vec4 pivotAndPixels = optionalPlane(header, 1);
    STORE(PIVOT, pivotAndPixels);
    vec4 cells = floatsAt(header + 1);
    drawn[COLUMNS] = cells.x, drawn[ROWS] = cells.y, drawn[FIRST_LAYER] = cells.z, drawn[LAYER_COUNT] = cells.w;
    vec4 material = floatsAt(header + 2);
    drawn[SOFTNESS] = material.x;
    drawn[RELIEF] = material.y;
#ifdef CHOOSES_PICTURE
    picture = int(material.z);
#endif

    size.x = shape.x * nodeScale;
    size.y = size.x * shape.y;
#if defined(ALIGNED) || defined(HAS_RELIEF)
    mat3x4 axes = mat3x4(floatsAt(header + 3), floatsAt(header + 4), floatsAt(header + 5));
    toView = mat3(axes);
    upInView = vec3(axes[0].w, axes[1].w, axes[2].w);
#endif
#ifdef ALIGNED
    vec4 axisAndStretch = optionalPlane(header, 2);
    drawn[AXIS] = axisAndStretch.x, drawn[AXIS + 1] = axisAndStretch.y, drawn[AXIS + 2] = axisAndStretch.z;
    drawn[STRETCH] = axisAndStretch.w;
    vec4 top = optionalPlane(header, 3);
    drawn[UP] = top.x, drawn[UP + 1] = top.y, drawn[UP + 2] = top.z;
#endif
}
