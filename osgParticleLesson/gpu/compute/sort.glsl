// Sorts the particles of some emitters from back to front, by an LSD radix sort on three bytes of their distance. Each
// item is a texel that holds the particle's address and its key. Pass 0 sizes the sort; later passes alternate between
// a histogram of the digits in each tile and a scatter of the items.
layout(location = 0) uniform uint pass;
layout(location = 1) uniform uvec4 places; // The two halves of the items, the digits' counts, and the draw commands.
layout(location = 2) uniform uvec2 options; // The number of those commands, and whether the view is orthographic.

#define ROUNDS 8u
#define ITEMS (ROUNDS * TILE)

// The prefix sum has two levels, so that no work group walks all the tiles. The table has a row of counts for each digit's start, then
// three for each run of tiles, one for each byte, and then one for each tile.
#define RUN 64u
uint runRow(uint run, uint digit) { return places.z + (1u + 3u * run + digit) * TILE + gl_LocalInvocationIndex; }
uint tileRow(uint tile) { return runRow(tilesFor(gl_NumWorkGroups.x, RUN), 0u) + tile * TILE; }

shared uint digitPlaces[TILE];
shared uint digitBits[TILE * (TILE / 32)]; // For each digit, a bit for each thread that has it.

uvec2 makeItem(uint index) {
    uint member = 0u;
    for (; member + 1u < MEMBERS && index >= counters[members[member]].shown; ++member) index -= counters[members[member]].shown;
    emitter = members[member];
    uint first = emitters[emitter].halves[newHalf] + index * slotTexels();
    load(first, slotTexels());
    findCenter();
    vec3 center = uintBitsToFloat(uvec3(outcome[0], outcome[1], outcome[2]));
    uint key = options.y != 0u ? floatBitsToUint(-center.z) : floatBitsToUint(length(center));
    key = options.y == 0u ? key << 1u : key >> 31u != 0u ? ~key : key | 0x80000000u;
    return uvec2(first | member << 28u, ~key >> 8u);
}

void countDigits(uint digit) {
    uint thread = gl_LocalInvocationIndex;
    uint source = places[digit % 2u];
    digitPlaces[thread] = 0u;
    barrier();
    for (uint index = gl_WorkGroupID.x * ITEMS + thread; index < min((gl_WorkGroupID.x + 1u) * ITEMS, sortCount); index += TILE) {
        uvec2 item = digit == 0u ? makeItem(index) : imageLoad(store, int(source + index)).xy;
        if (digit == 0u) imageStore(store, int(source + index), uvec4(item, 0u, 0u));
        atomicAdd(digitPlaces[item.y >> 8u * digit & 255u], 1u);
    }
    barrier();
    table[tileRow(gl_WorkGroupID.x)] = digitPlaces[thread];
    atomicAdd(table[runRow(gl_WorkGroupID.x / RUN, digit)], digitPlaces[thread]);
    if (!finishesPass()) return;

    // Prefix sums, one digit per thread. Each run gets its offset from the digit's start.
    uint sum = 0u;
    for (uint run = 0u; run < tilesFor(gl_NumWorkGroups.x, RUN); ++run) {
        uint count = table[runRow(run, digit)];
        table[runRow(run, digit)] = sum;
        sum += count;
    }
    uint total;
    table[places.z + thread] = sumBefore(sum, total);
}

void moveItems(uint digit) {
    uint thread = gl_LocalInvocationIndex;
    uint start = table[places.z + thread] + table[runRow(gl_WorkGroupID.x / RUN, digit)];
    for (uint tile = gl_WorkGroupID.x / RUN * RUN; tile < gl_WorkGroupID.x; ++tile) start += table[tileRow(tile)];
    digitPlaces[thread] = start;
    for (uint first = gl_WorkGroupID.x * ITEMS; first < min((gl_WorkGroupID.x + 1u) * ITEMS, sortCount); first += TILE) {
        for (uint word = 0u; word < TILE / 32; ++word) digitBits[word * TILE + thread] = 0u;
        barrier();
        bool hasItem = first + thread < sortCount;
        uvec4 item = hasItem ? imageLoad(store, int(places[digit % 2u] + first + thread)) : uvec4(0u);
        uint own = item.y >> 8u * digit & 255u;
        if (hasItem) atomicOr(digitBits[thread / 32u * TILE + own], 1u << thread % 32u);
        barrier();
        uint place = digitPlaces[own] + uint(bitCount(digitBits[thread / 32u * TILE + own] & ((1u << thread % 32u) - 1u)));
        for (uint word = 0u; word < thread / 32u; ++word) place += uint(bitCount(digitBits[word * TILE + own]));
        if (hasItem) imageStore(store, int(places[1u - digit % 2u] + place), item);
        barrier();
        for (uint word = 0u; word < TILE / 32; ++word) digitPlaces[thread] += uint(bitCount(digitBits[word * TILE + thread]));
    }
}

void main() {
    if (pass % 2u == 1u) {
        countDigits(pass / 2u);
    } else if (pass > 0u) {
        moveItems(pass / 2u - 1u);
    } else {
        uint count = 0u;
        for (uint member = 0u; member < MEMBERS; ++member) count += counters[members[member]].shown;
        for (uint row = 0u; row < 3u * (count / ITEMS / RUN + 1u); ++row) table[runRow(0u, row)] = 0u;
        if (gl_LocalInvocationIndex != 0u) return;
        sortCount = count;
        sortDispatch = uint[](max(tilesFor(count, ITEMS), 1u), 1u, 1u);
        writeCommands(places.w, options.x, count, QUADS_EACH, VERTICES_EACH);
    }
}
