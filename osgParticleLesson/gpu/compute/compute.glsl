// Steps all the emitters of an effect. Phase 0 moves the particles from one half of their buffer slots to the other,
// and each later phase adds the births of one level of emitters. The last work group of a pass sizes the next.
//
// Stream compaction keeps particles in birth order, with no gaps but the last step's deaths. Each tile counts its
// survivors, and a prefix sum of those counts tells the next step where to put them.
#define STEP 0u
#define PREVIEW 1u
#define EMPTYING 2u

shared uint keptBits[TILE / 32];
shared uint sums[12]; // Survivors in two tiles, births, hits, speed, acceleration, and the bound's corners.

uint ordered(float number) {
    uint bits = floatBitsToUint(number);
    return bits >> 31u != 0u ? ~bits : bits | 0x80000000u;
}

uint keptInTile(uint tile) { return emitters[emitter].tileTable + 2u * tile; }
uint startOfTile(uint tile) { return keptInTile(tile) + 1u; }

void takeScheduled(uint index) {
    uint low = 0u;
    for (uint high = emitters[emitter].batchCount; high - low > 1u;) {
        uint middle = (low + high) / 2u;
        if (extra[emitters[emitter].batches + middle * BATCH_WORDS + 2u] <= index) low = middle;
        else high = middle;
    }
    uint batch = emitters[emitter].batches + low * BATCH_WORDS;
    index -= extra[batch + 2u];
    takeSpawn(batch + 5u);
    words[ID_LOW] = extra[batch] + index;
    words[ID_HIGH] = extra[batch + 1u] + uint(words[ID_LOW] < index);
    words[AGE] = floatBitsToUint(max(uintBitsToFloat(extra[batch + 3u]) + float(index) * uintBitsToFloat(extra[batch + 4u]), -1.0));
}

// Loads a child into `words`. Children decided on the CPU come before those that particles have queued.
void takeChild(uint index) {
    uint given = emitters[emitter].givenCount;
    for (uint texel = 0u; texel < CHILD_TEXELS; ++texel) {
        uvec4 four = uvec4(0u);
        if (index >= given) four = imageLoad(store, int(emitters[emitter].queues[newHalf] + (index - given) * CHILD_TEXELS + texel));
        for (uint part = 0u; part < 4u; ++part)
            child[4u * texel + part] = index >= given ? four[part] : extra[emitters[emitter].given + (index * CHILD_TEXELS + texel) * 4u + part];
    }
    words[ID_LOW] = child[0];
    words[ID_HIGH] = child[1];
    words[AGE] = child[2];
}

bool isStopped() {
    uint stop = counters[emitter].stop;
    return stop == 1u || (stop > 1u && -uintBitsToFloat(words[AGE]) > uintBitsToFloat(~stop));
}

void noteImpact() {
#if COLLIDES
    if (outcome[OUTCOME_STOPS] != 0u && counters[emitter].stop != 1u)
        atomicMax(counters[emitter].stop, ~floatBitsToUint(abs(uintBitsToFloat(outcome[OUTCOME_MOMENT]))));
    if (outcome[OUTCOME_STRIKES] == 0u) return;
    atomicAdd(sums[3], 1u);
    uint place = keepsHits != 0u ? atomicAdd(hitCount, 1u) : MOST_HITS;
    if (place >= MOST_HITS) return;
    uint first = 16u * place;
    table[first] = words[ID_LOW];
    table[first + 1u] = words[ID_HIGH];
    table[first + 2u] = emitter;
    table[first + 3u] = logPosition;
    for (uint word = 0u; word < 7u; ++word) table[first + 4u + word] = outcome[OUTCOME_MOMENT + word];
    for (int axis = 0; axis < 3; ++axis) table[first + 11u + uint(axis)] = floatBitsToUint(inputAt(ANCHOR_INPUT + axis));
    table[first + 14u] = inputs[STEP_INPUT / 4][STEP_INPUT % 4];
    table[first + 15u] = outcome[OUTCOME_MOMENT + 7];
#endif
}

// An atomic max that tests first, since most particles lie within the extent so far.
#define RAISE(sum, value) if (value > sum) atomicMax(sum, value)

void noteExtent(vec3 velocityBefore) {
    vec3 position = WORDS_OF(0) + (isInWorld() != 0u ? OPL_CANCEL(WORDS_OF(ANCHOR), inputVector(ANCHOR_INPUT)) : vec3(0.0));
    uint speed = floatBitsToUint(length(WORDS_OF(3)));
    uint change = floatBitsToUint(outcome[OUTCOME_STRIKES] != 0u ? 0.0 : distance(WORDS_OF(3), velocityBefore));
    RAISE(sums[4], speed);
    RAISE(sums[5], change);
    for (int axis = 0; axis < 3; ++axis) {
        uint place = ordered(position[axis]);
        RAISE(sums[6 + axis], ~place);
        RAISE(sums[9 + axis], place);
    }
}

// Steps the particle in `words`. A dead refill is born again in place. Returns whether its buffer slot is kept.
bool advance(bool isBorn, bool isChild) {
    bool waits = false;
    noteWaiting(waits, isBorn);
    for (uint action = 0u; !isBorn && words[AGE] != empty && action < actionCount; ++action) act(extra[actions + action]);

    // The loop lets update() be inlined only once. Its variable bounds keep compilers from unrolling it.
    for (int turn = isBorn || words[AGE] == empty ? 1 : 0; turn < (isBorn || HAS_REFILLS != 0 ? 2 : 1); ++turn) {
        if (turn == 1 && !isBorn) {
            if (!waits || emitters[emitter].refills == 0u || counters[emitter].stop != 0u) break;
            uint generations = (1u << BIRTH_SOURCE_SHIFT) - 1u;
            words[ID_HIGH] = (words[ID_HIGH] & ~generations) | max((words[ID_HIGH] + 1u) & generations, 1u);
            words[AGE] = floatBitsToUint(-1.0);
        }
        if (turn == 1) {
            init(isChild);
            if (kind == PREVIEW) return false;
            atomicAdd(sums[2], 1u);
        }
        vec3 velocityBefore = WORDS_OF(3);
        outcome[OUTCOME_STRIKES] = outcome[OUTCOME_STOPS] = 0u;
        update(turn == 0 ? 1.0 : uintBitsToFloat(words[AGE]) + 1.0);
        noteImpact();
        if (leaps == 0u || turn == 0 || isChild) emitAll();
        waits = outcome[OUTCOME_DIES] != 0u;
        for (int word = 0; word < AGE; ++word) waits = waits || (words[word] & 0x7FFFFFFFu) >= floatBitsToUint(1e18);
        if (waits) words[AGE] = empty;
        else noteExtent(velocityBefore);
        noteWaiting(waits, true);
    }
    return words[AGE] != empty || waits;
}

void runTile(uint tile, uint passPhase) {
    uint thread = gl_LocalInvocationIndex;
    uint index = tile * TILE + thread;
    bool moves = kind == STEP && passPhase == 0u;
    if (thread < TILE / 32) keptBits[thread] = 0u;
    if (thread < 12u) sums[thread] = 0u;
    if (HAS_CHILDREN != 0 && thread == 0u) broodCount = 0u;
    barrier();

    bool hasWork = index < (kind == PREVIEW ? min(emitters[emitter].scheduled, emitters[emitter].slots - 1u - counters[emitter].end) : counters[emitter].work);
    load(emitters[emitter].halves[1u - newHalf] + index * slotTexels(), hasWork && moves ? usedTexels() : 0u);
    bool isChild = false;
    if (moves) {
        bool waits = false;
        noteWaiting(waits, false);
        hasWork = hasWork && (words[AGE] != empty || waits);
        if (hasWork) atomicOr(keptBits[thread / 32u], 1u << thread % 32u);
    } else if (hasWork) {
        isChild = HAS_CHILDREN != 0 && index >= emitters[emitter].scheduled;
        if (isChild) takeChild(index - emitters[emitter].scheduled);
        else takeScheduled(index);
    }
    barrier();

    uint firstSlot = moves ? table[startOfTile(tile)] : counters[emitter].end + tile * TILE;
    uint slot = firstSlot + thread;
    if (moves) {
        slot = firstSlot + uint(bitCount(keptBits[thread / 32u] & ((1u << thread % 32u) - 1u)));
        for (uint word = 0u; word < thread / 32u; ++word) slot += uint(bitCount(keptBits[word]));
    }
    if (hasWork) {
        if (kind == PREVIEW) words[AGE] = floatBitsToUint(min(uintBitsToFloat(words[AGE]), -1e-6));
        if (!moves && !isChild && isStopped()) words[AGE] = empty;
        else if (advance(!moves, isChild)) atomicAdd(sums[slot / TILE - firstSlot / TILE], 1u);
        for (uint texel = 0u; texel < MOST_TEXELS; ++texel)
            if (texel < usedTexels())
                imageStore(store, int(emitters[emitter].halves[newHalf] + slot * slotTexels() + texel),
                           uvec4(words[4u * texel], words[4u * texel + 1u], words[4u * texel + 2u], words[4u * texel + 3u]));
    }
    barrier();
    if (HAS_CHILDREN != 0) queueSharedBroods();
    if (thread == 0u && kind == STEP) {
        for (uint next = 0u; next < 2u; ++next)
            if (sums[next] > 0u) atomicAdd(table[keptInTile(firstSlot / TILE + next)], sums[next]);
        atomicAdd(counters[emitter].kept, sums[0] + sums[1]);
        atomicAdd(counters[emitter].births, sums[2]);
        atomicAdd(counters[emitter].hits, sums[3]);
        for (int word = 0; word < 8; ++word) RAISE(counters[emitter].extent[word], sums[4 + word]);
    }
    barrier();
}

// Writes the draw commands for `count` particles. Ribbons read one buffer slot past the last, so that is marked empty.
void show(uint count) {
    counters[emitter].shown = count;
    imageStore(store, int(emitters[emitter].halves[newHalf] + count * slotTexels()) + AGE / 4, uvec4(empty));
    writeCommands(emitters[emitter].commands, emitters[emitter].commandCount, count, quadsEach(), verticesEach());
}

// An exclusive prefix sum that turns each tile's count of survivors into its first buffer slot.
void sumTiles() {
    uint count = tilesFor(counters[emitter].end, TILE);
    uint each = tilesFor(count, TILE);
    uint first = min(gl_LocalInvocationIndex * each, count);
    uint sum = 0u;
    for (uint tile = first; tile < min(first + each, count); ++tile) sum += table[keptInTile(tile)];
    uint total;
    sum = sumBefore(sum, total);
    for (uint tile = first; tile < min(first + each, count); ++tile) {
        table[startOfTile(tile)] = sum;
        sum += table[keptInTile(tile)];
        table[keptInTile(tile)] = 0u;
    }
}

// Sizes the pass that follows phase `ended`. Only one thread may call it.
void planAfter(uint ended) {
    uint allTiles = 0u;
    for (emitter = 0u; emitter < EMITTERS; ++emitter) {
        counters[emitter].end = ended == 0u ? counters[emitter].nextEnd : counters[emitter].end + counters[emitter].work;
        uint work = 0u;
        if (ended == LEVELS) {
            work = counters[emitter].end;
            counters[emitter].nextEnd = counters[emitter].kept;
            counters[emitter].kept = counters[emitter].queued[newHalf] = 0u;
            counters[emitter].stop = min(counters[emitter].stop, 1u);
            show(work);
            for (int word = 0; word < 8; ++word) {
                counters[emitter].lastExtent[word] = counters[emitter].extent[word];
                counters[emitter].extent[word] = 0u;
            }
        } else if (level() == ended + 1u) {
            uint wanted = emitters[emitter].scheduled + emitters[emitter].givenCount + min(counters[emitter].queued[newHalf], emitters[emitter].capacity);
            work = min(wanted, min(emitters[emitter].capacity - counters[emitter].kept, emitters[emitter].slots - 1u - counters[emitter].end));
            if (work < wanted || counters[emitter].queued[newHalf] > emitters[emitter].capacity) counters[emitter].dropped = logPosition + 1u;
        }
        counters[emitter].work = work;
        counters[emitter].firstTile = allTiles;
        allTiles += tilesFor(work, TILE);
    }
    tiles = allTiles;
    dispatch[0] = clamp(allTiles, 1u, 65535u);
    phase = ended == LEVELS ? 0u : ended + 1u;
}

// Removes all particles of the emitters that a trigger has emptied. It is rare, so one work group does it.
void emptyEmitters() {
    for (emitter = 0u; emitter < EMITTERS; ++emitter) {
        if (emitters[emitter].isEmptied == 0u) continue;
        for (uint tile = 0u; tile < tilesFor(counters[emitter].end, TILE); ++tile) {
            uint slot = tile * TILE + gl_LocalInvocationIndex;
            uint first = emitters[emitter].halves[newHalf] + slot * slotTexels();
            bool waits = slot < counters[emitter].end;
            load(first, waits ? usedTexels() : 0u);
            bool hasSlot = waits;
            noteWaiting(waits, words[AGE] != empty);
            waits = waits && hasSlot;
            words[AGE] = empty;
            for (uint texel = 0u; texel < MOST_TEXELS; ++texel)
                if (hasSlot && texel < usedTexels())
                    imageStore(store, int(first + texel), uvec4(words[4u * texel], words[4u * texel + 1u], words[4u * texel + 2u], words[4u * texel + 3u]));
            if (waits) atomicAdd(table[keptInTile(tile)], 1u);
            if (waits) atomicAdd(counters[emitter].kept, 1u);
        }
        memoryBarrierBuffer();
        barrier();
        sumTiles();
        if (gl_LocalInvocationIndex == 0u) {
            counters[emitter].nextEnd = counters[emitter].kept;
            counters[emitter].kept = counters[emitter].queued[0] = counters[emitter].queued[1] = 0u;
        }
    }
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    if (CAN_BE_EMPTIED != 0 && kind == EMPTYING) {
        emptyEmitters();
        return;
    }

    // A preview has a row of work groups for each emitter.
    uint passPhase = phase;
    uint passTiles = kind == PREVIEW ? gl_NumWorkGroups.x : tiles;
    for (uint tile = gl_WorkGroupID.x; tile < passTiles; tile += gl_NumWorkGroups.x) {
        emitter = gl_WorkGroupID.y;
        while (kind == STEP && emitter + 1u < EMITTERS && counters[emitter + 1u].firstTile <= tile) ++emitter;
        runTile(kind == STEP ? tile - counters[emitter].firstTile : tile, passPhase);
    }
    if (kind == PREVIEW) {
        uint end = counters[emitter].end;
        if (gl_WorkGroupID.x + thread == 0u) show(min(end + emitters[emitter].scheduled, emitters[emitter].slots - 1u));
        return;
    }
    if (!finishesPass()) return;
    if (thread == 0u) planAfter(passPhase);
    memoryBarrierBuffer();
    barrier();
    for (emitter = 0u; passPhase == LEVELS && emitter < EMITTERS; ++emitter) sumTiles();
}
