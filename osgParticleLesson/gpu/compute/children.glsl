// Queues the children of a particle's event. It must give the same children as Triggers::emit().
uint outcome[OUTCOME_COUNT];
uint child[4 * CHILD_TEXELS];
float event[EVENT_WORDS];

float inputAt(int word) { return uintBitsToFloat(inputs[word / 4][word % 4]); }
vec3 inputVector(int word) { return vec3(inputAt(word), inputAt(word + 1), inputAt(word + 2)); }
mat3 inputAxes(int word) { return mat3(inputVector(word), inputVector(word + 3), inputVector(word + 6)); }
float fetchTable(uint index) { return uintBitsToFloat(imageLoad(store, int(index >> 2u))[index & 3u]); }

mat4 treeMatrix(uint tree) {
    mat4 matrix;
    for (uint word = 0u; word < 16u; ++word) matrix[word / 4u][word % 4u] = uintBitsToFloat(extra[trees + 16u * tree + word]);
    return matrix;
}

#define VECTOR_OF(array, first) vec3(array[first], array[first + 1], array[first + 2])
#define WORDS_OF(first) uintBitsToFloat(uvec3(words[first], words[first + 1], words[first + 2]))

void setChildVector(int first, vec3 vector) {
    for (int axis = 0; axis < 3; ++axis) child[first + axis] = floatBitsToUint(vector[axis]);
}

void emit(uint trigger, uint target, float kept, bool isLate, bool fromWorld, bool toWorld) {
    if (isLate && endsCycles != 0u) return;
    uint family = hashMix(hashMix(hashMix(trigger + 1u) + words[ID_HIGH]) + words[ID_LOW]);
    float jitter = float(hashMix(family) >> 8u) / 16777216.0;
    uint queue = isLate ? 1u - newHalf : newHalf;
    uint room = emitters[target].capacity;
    uint births = uint(min(event[EVENT_BIRTHS], float(room)));
    for (uint index = 0u; index < births; ++index) {
        uint number = (uint(event[EVENT_FIRST]) + index) & ((1u << BIRTH_SOURCE_SHIFT) - 1u);
        if (kept < 1.0 && floor(jitter + float(number + 1u) * kept) <= floor(jitter + float(number) * kept)) continue;
        uint place = atomicAdd(counters[target].queued[queue], 1u);
        if (place >= room) break;
        float share = float(index) / max(event[EVENT_BIRTHS] - 1.0, 1.0);
        vec3 anchor = fromWorld ? WORDS_OF(ANCHOR) : vec3(0.0);
        vec3 position = mix(VECTOR_OF(event, EVENT_POSITION), VECTOR_OF(event, EVENT_POSITION + 3), share);
        vec3 velocity = VECTOR_OF(event, EVENT_VELOCITY);
        vec3 normal = VECTOR_OF(event, EVENT_NORMAL);
        if (toWorld && !fromWorld) {
            anchor = inputVector(ANCHOR_INPUT);
            position = inputVector(ORIGIN_INPUT) + inputAxes(AXES_INPUT) * position;
            velocity = inputAxes(AXES_INPUT) * velocity;
            normal = inputAxes(AXES_INPUT) * normal;
        } else if (fromWorld && !toWorld) {
            position = inputAxes(INVERSE_INPUT) * (anchor - inputVector(ANCHOR_INPUT) + position - inputVector(ORIGIN_INPUT));
            velocity = inputAxes(INVERSE_INPUT) * velocity;
            normal = inputAxes(INVERSE_INPUT) * normal;
            anchor = vec3(0.0);
        }
        child[0] = family << BIRTH_SOURCE_SHIFT | number;
        child[1] = 0xFFu << BIRTH_SOURCE_SHIFT | family >> (32 - BIRTH_SOURCE_SHIFT);
        child[2] = floatBitsToUint((isLate ? 1.0 : 0.0) - mix(event[EVENT_MOMENT], event[EVENT_MOMENT + 1], share));
        setChildVector(3, anchor);
        setChildVector(6, position);
        setChildVector(9, velocity);
        if (CHILD_NORMAL > 0) setChildVector(CHILD_NORMAL, normal);
        for (int word = 0; word < INHERITED_WORDS; ++word) child[CHILD_INHERITED + word] = floatBitsToUint(event[EVENT_INHERITED + word]);
        for (int channel = 0; channel < 4; ++channel) child[12 + channel] = floatBitsToUint(event[EVENT_COLOR + channel]);
        for (int texel = 0; texel < CHILD_TEXELS; ++texel)
            imageStore(store, int(emitters[target].queues[queue] + place * CHILD_TEXELS) + texel,
                       uvec4(child[4 * texel], child[4 * texel + 1], child[4 * texel + 2], child[4 * texel + 3]));
    }
}

#define EMIT(first, trigger, target, share, isLate, fromWorld, toWorld) if (outcome[first] != 0u) { \
    for (int word = 0; word < EVENT_WORDS; ++word) event[word] = uintBitsToFloat(outcome[first + word]); \
    emit(trigger, target, uintBitsToFloat(extra[shares + share]), isLate, fromWorld, toWorld); }
