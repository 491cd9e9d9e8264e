// The buffers of the compute shaders, as ComputePlan.h and ComputeLayout.h lay them out.
layout(local_size_x = TILE) in;

// All particles, the queued children, the kernels' tables and the sorted order.
layout(binding = 7, rgba32ui) uniform uimageBuffer store;

struct Counters {
    uint end, kept, shown, work, firstTile, births, hits, stop;
    uint queued[2];
    uint dropped, nextEnd;
    uint extent[8];
    uint lastExtent[8];
};

layout(std430, binding = 6) coherent buffer Control {
    uint dispatch[3];
    uint phase, finished, tiles, hitCount, padding;
    uint sortDispatch[3];
    uint sortCount;
    Counters counters[EMITTERS];
    uint table[]; // Hits, draw commands, and the counts of tiles.
};

struct Emitter {
    uvec2 halves, queues;
    uint slots, capacity, tileTable, commands, commandCount, batches, batchCount, scheduled, given, givenCount, isEmptied;
    uint refills;
};

// The blocks Step and Extra are two views of one buffer.
layout(std140, binding = 71) uniform Step {
    uint kind, keepsHits, leaps, endsCycles, newHalf, logPosition, spare, secondSpare;
    uint actions, actionCount, shares, trees;
    uvec4 spares;
    uvec4 inputs[INPUT_TEXELS];
    Emitter emitters[EMITTERS];
};

layout(std430, binding = 7) restrict readonly buffer Extra {
    uvec4 fixedPart[4 + INPUT_TEXELS + 4 * EMITTERS];
    uint extra[];
};

uint emitter; // The emitter that this work group is processing.
uint words[4 * MOST_TEXELS];

void load(uint first, uint texels) {
    for (uint texel = 0u; texel < MOST_TEXELS; ++texel) {
        uvec4 four = texel < texels ? imageLoad(store, int(first + texel)) : uvec4(0u);
        for (uint part = 0u; part < 4u; ++part) words[4u * texel + part] = four[part];
    }
}

uint tilesFor(uint count, uint size) { return (count + size - 1u) / size; }

// Writes the indirect commands that draw `count` particles: as quads, or else as mesh instances, or else as points.
void writeCommands(uint first, uint commandCount, uint count, uint quadsEach, uint verticesEach) {
    uint quads = count * quadsEach;
    for (uint command = 0u; command < commandCount; ++command) {
        uint done = min(command * MOST_QUADS, quads);
        uint at = first + 5u * command;
        table[at] = quadsEach > 0u ? 6u * min(quads - done, MOST_QUADS) : verticesEach > 0u ? verticesEach : count;
        table[at + 1u] = verticesEach > 0u ? count : 1u;
        table[at + 2u] = table[at + 4u] = 0u;
        table[at + 3u] = 4u * done;
    }
}

shared bool isLastGroup;

// Returns true in the last work group of a pass to finish, which then prepares the next pass.
bool finishesPass() {
    memoryBarrierBuffer();
    barrier();
    if (gl_LocalInvocationIndex == 0u) {
        isLastGroup = atomicAdd(finished, 1u) + 1u == gl_NumWorkGroups.x;
        if (isLastGroup) finished = 0u;
    }
    barrier();
    memoryBarrierBuffer(); // What the other groups wrote before their atomic is visible from here on.
    return isLastGroup;
}

shared uint partSums[TILE];

// An exclusive prefix sum of `value` over the work group; `total` gets the whole sum. All threads must call it.
uint sumBefore(uint value, out uint total) {
    uint thread = gl_LocalInvocationIndex;
    barrier();
    partSums[thread] = value;
    barrier();
    for (uint reach = 1u; reach < TILE; reach *= 2u) {
        uint earlier = thread >= reach ? partSums[thread - reach] : 0u;
        barrier();
        partSums[thread] += earlier;
        barrier();
    }
    total = partSums[TILE - 1];
    return partSums[thread] - value;
}
