// Reads a particle as SpriteRecords.cpp writes it.

int opl_nextPlane;
uvec4 opl_layoutOfPlanes; // Their stride; and which of the optional ones are stored, with flags above them.

vec4 opl_floatsAt(int texel) { return uintBitsToFloat(texelFetch(opl_particles, texel)); }

// Call it for each optional plane in turn.
vec4 opl_optionalPlane(int header, int number) {
    bool isStored = (opl_layoutOfPlanes.y >> uint(number) & 1u) != 0u;
    int texel = isStored ? opl_nextPlane : header + 7 + number;
    opl_nextPlane += isStored ? int(opl_layoutOfPlanes.x) : 0;
    return opl_floatsAt(texel);
}

#ifdef OPL_RIBBON_RECORDS
int opl_record;
ivec2 opl_pointsLeft; // Of its ribbon, before it and after it.
bool opl_isLink;      // False for the quad of a ribbon's last point.

vec3 opl_neighbour(int way) { return opl_floatsAt(opl_record + clamp(way, -opl_pointsLeft.x, opl_pointsLeft.y)).xyz; }
#endif

#ifdef OPL_TUBES
int opl_header;

// Another point of the tube that was last shown.
opl_TubeEnd opl_tubeEndAt(int record) {
    int stride = int(opl_layoutOfPlanes.x);
    opl_nextPlane = record + (3 + int(opl_layoutOfPlanes.y & 1u) + int(opl_layoutOfPlanes.y >> 1u & 1u)) * stride;
    vec3 material = opl_optionalPlane(opl_header, 2).xyz, shape = opl_optionalPlane(opl_header, 3).xyz;
    return opl_TubeEnd(opl_floatsAt(record).xyz, material, shape, 0.5 * opl_nodeScale * opl_floatsAt(record + 2 * stride).x,
                       max(opl_floatsAt(record + stride).a, 0.0));
}
#endif

#define STORE(slot, four) drawn[slot] = four.x, drawn[slot + 1] = four.y, drawn[slot + 2] = four.z, drawn[slot + 3] = four.w

void show(int particle, float point) {
    int first = opl_orderEntry(particle);
    uvec4 place = texelFetch(opl_particles, first);
    int header = int(place.w);
    opl_layoutOfPlanes = texelFetch(opl_particles, header);
    int stride = int(opl_layoutOfPlanes.x);
#ifdef OPL_TUBES
    opl_header = header;
#endif
#ifdef OPL_RIBBON_RECORDS
    opl_isRibbon = int(opl_layoutOfPlanes.y >> 8u & 1u);
    opl_isLink = first + 1 - (header + 12) < stride;
    if (opl_isRibbon != 0 && opl_isLink && (gl_VertexID & 2) != 0) place = texelFetch(opl_particles, ++first);
    opl_record = first;
    opl_pointsLeft = ivec2(first - (header + 12), header + 11 + stride - first);
#endif
    center = uintBitsToFloat(place.xyz);
    opl_mirror = 1.0 - 2.0 * vec2(opl_layoutOfPlanes.yy >> uvec2(9u, 10u) & 1u);
    opl_detail = opl_floatsAt(header + 6);
    drawn[FACING] = uintBitsToFloat(opl_layoutOfPlanes.z);
    opl_nodeScale = uintBitsToFloat(opl_layoutOfPlanes.w);

    vec4 own = opl_floatsAt(first + stride);
    STORE(COLOR, own);
    vec4 shape = opl_floatsAt(first + 2 * stride); // Its size, aspect, turn and cell.
    opl_serial = float(floatBitsToUint(shape.y) & 4095u);
    drawn[TURN] = shape.z;
    drawn[CELL] = shape.w;

    opl_nextPlane = first + 3 * stride;
    vec4 shading = opl_optionalPlane(header, 0);
    drawn[CELL + 1] = shading.x;
    drawn[CELL + 2] = shading.y;
    drawn[GLOW] = shading.z;
    drawn[LIT] = shading.w;
    vec4 pivotAndPixels = opl_optionalPlane(header, 1);
    STORE(PIVOT, pivotAndPixels);
    vec4 cells = opl_floatsAt(header + 1);
    drawn[COLUMNS] = cells.x, drawn[ROWS] = cells.y, drawn[FIRST_LAYER] = cells.z, drawn[LAYER_COUNT] = cells.w;
    uvec4 materialBits = texelFetch(opl_particles, header + 2);
    vec4 material = uintBitsToFloat(materialBits);
    drawn[SOFTNESS] = material.x;
    drawn[EROSION] = float(opl_layoutOfPlanes.y >> 16u & 255u) / 255.0;
    drawn[GRAIN] = float(max(opl_layoutOfPlanes.y >> 24u, 1u));
    drawn[RELIEF] = float(materialBits.y & 1u);
#ifdef VOLUME
    opl_lightBlock = int(materialBits.y >> 1u) - 1;
#endif
    opl_dayShare = material.w;
#ifdef CHOOSES_PICTURE
    opl_picture = int(material.z);
#endif

    size.x = shape.x * opl_nodeScale;
    size.y = size.x * shape.y;
#if defined(ALIGNED) || defined(OPL_RIBBON_RECORDS) || defined(HAS_RELIEF) || defined(OPL_PANORAMA) || defined(OPL_SCENERY) || defined(VOLUME)
    mat3x4 axes = mat3x4(opl_floatsAt(header + 3), opl_floatsAt(header + 4), opl_floatsAt(header + 5));
    toView = mat3(axes);
    opl_up = vec3(axes[0].w, axes[1].w, axes[2].w);
#endif
    vec4 axisAndStretch = opl_optionalPlane(header, 2);
    drawn[AXIS] = axisAndStretch.x, drawn[AXIS + 1] = axisAndStretch.y, drawn[AXIS + 2] = axisAndStretch.z;
    drawn[STRETCH] = axisAndStretch.w;
    vec4 top = opl_optionalPlane(header, 3);
    drawn[UP] = top.x, drawn[UP + 1] = top.y, drawn[UP + 2] = top.z;
    drawn[TEMPERATURE] = top.w;
    vec4 details = opl_optionalPlane(header, 4);
    opl_surface.velocity = details.xyz;
    drawn[ABSORPTION] = details.w;
    opl_meetScenery();
}
