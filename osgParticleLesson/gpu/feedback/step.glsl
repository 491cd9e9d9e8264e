// One vertex is one buffer slot. Plan.cpp puts init(), update(), act(), takeSpawn() and store() before this.

uniform int kept;     // Buffer slots from this one on start empty.
uniform int action;   // The action to run on living particles, or -1.
uniform int moves;    // Whether living particles take a step.
uniform int refills;  // Whether dead refills are born again.
uniform int previews; // Whether births are only made ready for drawing, ahead of their step.

// Two texels for each run of births: (its ring's first buffer slot, the ring's size, its start in the ring, its count)
// and (its first id's low word, that id's high word, its first age, the age increment).
uniform uvec4 batches[2 * MOST_BATCHES];
uniform int batchCount;

// Gives this buffer slot the id and age of a birth, and returns true, if one is due here.
bool findBirth() {
    uint slot = uint(gl_VertexID);
    uvec2 id = uvec2(words[ID_LOW], words[ID_HIGH]);
    float age = -1.0;
    bool due = refills != 0 && slot < uint(REFILL_SLOTS) && words[BIRTHS] > 0u;
    uint generations = (1u << BIRTH_SOURCE_SHIFT) - 1u;
    id.y = (id.y & ~generations) | max((id.y + 1u) & generations, 1u);
    for (int batch = 0; batch < batchCount; ++batch) {
        uvec4 place = batches[2 * batch];
        uvec4 first = batches[2 * batch + 1];
        uint index = (slot - place.x + place.y - place.z) % place.y;
        if (slot - place.x >= place.y || index >= place.w) continue;
        due = true;
        takeSpawn(batch);
        id = uvec2(first.x + index, first.y + uint(first.x + index < index));
        age = max(uintBitsToFloat(first.z) + float(index) * uintBitsToFloat(first.w), -1.0);
    }
    uvec4 stopped = texelFetch(stop, 0);
    if (!due || (stopped.w != 0u && (stopped.w != stepMark() || -age > uintBitsToFloat(stopped.z)))) return false;
    words[ID_LOW] = id.x;
    words[ID_HIGH] = id.y;
    words[AGE] = floatBitsToUint(previews != 0 ? min(age, -1e-6) : age);
    return true;
}

void main() {
    load();
    if (gl_VertexID >= kept) {
        for (int word = 0; word < 4 * TEXELS; ++word) words[word] = 0u;
        words[AGE] = empty;
    }
    // A previewed birth has a negative age, and the next real pass removes it.
    if (previews == 0 && uintBitsToFloat(words[AGE]) < 0.0) words[AGE] = empty;
    if (words[AGE] != empty && action >= 0) act(action);
#if COLLIDES
    words[FLAGS] = 0u;
#endif

    // Turn 0 moves the slot's particle, and turn 1 a birth into the slot. The loop lets update() be inlined only once.
    for (int turn = 0; turn < 2; ++turn) {
        float stride = 1.0;
        if (turn == 0 && (moves == 0 || words[AGE] == empty)) continue;
        if (turn == 1) {
            if (words[AGE] != empty || !findBirth()) break;
            init();
            if (previews != 0) break;
            ++words[BIRTHS];
            stride = uintBitsToFloat(words[AGE]) + 1.0;
        }
        update(stride);
#if COLLIDES
        if (outcome[OUTCOME_STRIKES] + outcome[OUTCOME_STOPS] != 0u) {
            words[HITS] += outcome[OUTCOME_STRIKES];
            words[FLAGS] = outcome[OUTCOME_STRIKES] * uint(STRIKES_FLAG) | outcome[OUTCOME_STOPS] * uint(STOPS_FLAG);
            for (int part = 0; part < 8; ++part) words[MOMENT + part] = outcome[OUTCOME_MOMENT + part];
        }
#endif
        bool hasDiverged = false;
        for (int word = 0; word < AGE; ++word) hasDiverged = hasDiverged || (words[word] & 0x7FFFFFFFu) >= floatBitsToUint(1e18);
        if (outcome[OUTCOME_DIES] != 0u || hasDiverged) words[AGE] = empty;
    }
    store();
}
