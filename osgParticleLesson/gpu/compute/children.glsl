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

// An event's children, with `event` and what `child` inherits.
struct Brood {
    uint family, target, queue, births;
    float kept;
    bool isLate, fromWorld, toWorld;
    vec3 anchor;
};

// A large brood is left to the whole work group. If there are more than these, enough threads are busy anyway.
#define MOST_SHARED_BROODS 8u
#define SMALLEST_SHARED_BROOD 64u
shared uint broodCount;
shared Brood broods[MOST_SHARED_BROODS];
shared float broodEvents[MOST_SHARED_BROODS][EVENT_WORDS];
shared uint broodChildren[MOST_SHARED_BROODS][4 * CHILD_TEXELS];

void queueChildren(Brood brood, uint first, uint stride) {
    float jitter = float(hashMix(brood.family) >> 8u) / 16777216.0;
    for (uint index = first; index < brood.births; index += stride) {
        uint number = (uint(event[EVENT_FIRST]) + index) & ((1u << BIRTH_SOURCE_SHIFT) - 1u);
        if (brood.kept < 1.0 && floor(jitter + float(number + 1u) * brood.kept) <= floor(jitter + float(number) * brood.kept)) continue;
        uint place = atomicAdd(counters[brood.target].queued[brood.queue], 1u);
        if (place >= emitters[brood.target].capacity) break;
        float share = float(index) / max(event[EVENT_BIRTHS] - 1.0, 1.0);
        vec3 anchor = brood.anchor;
        vec3 position = mix(VECTOR_OF(event, EVENT_POSITION), VECTOR_OF(event, EVENT_POSITION + 3), share);
        vec3 velocity = VECTOR_OF(event, EVENT_VELOCITY);
        vec3 normal = VECTOR_OF(event, EVENT_NORMAL);
        if (brood.toWorld && !brood.fromWorld) {
            anchor = inputVector(ANCHOR_INPUT);
            position = inputVector(ORIGIN_INPUT) + inputAxes(AXES_INPUT) * position;
            velocity = inputAxes(AXES_INPUT) * velocity;
            normal = inputAxes(AXES_INPUT) * normal;
        } else if (brood.fromWorld && !brood.toWorld) {
            position = inputAxes(INVERSE_INPUT) * (OPL_CANCEL(anchor, inputVector(ANCHOR_INPUT)) + position - inputVector(ORIGIN_INPUT));
            velocity = inputAxes(INVERSE_INPUT) * velocity;
            normal = inputAxes(INVERSE_INPUT) * normal;
            anchor = vec3(0.0);
        }
        child[0] = brood.family << BIRTH_SOURCE_SHIFT | number;
        child[1] = 0xFFu << BIRTH_SOURCE_SHIFT | brood.family >> (32 - BIRTH_SOURCE_SHIFT);
        child[2] = floatBitsToUint((brood.isLate ? 1.0 : 0.0) - mix(event[EVENT_MOMENT], event[EVENT_MOMENT + 1], share));
        setChildVector(3, anchor);
        setChildVector(6, position);
        setChildVector(9, velocity);
        if (CHILD_NORMAL > 0) setChildVector(CHILD_NORMAL, normal);
        for (int word = 0; word < INHERITED_WORDS; ++word) child[CHILD_INHERITED + word] = floatBitsToUint(event[EVENT_INHERITED + word]);
        for (int channel = 0; channel < 4; ++channel) child[12 + channel] = floatBitsToUint(event[EVENT_COLOR + channel]);
        for (int texel = 0; texel < CHILD_TEXELS; ++texel)
            imageStore(store, int(emitters[brood.target].queues[brood.queue] + place * CHILD_TEXELS) + texel,
                       uvec4(child[4 * texel], child[4 * texel + 1], child[4 * texel + 2], child[4 * texel + 3]));
    }
}

void emit(uint trigger, uint target, float kept, bool isLate, bool fromWorld, bool toWorld) {
    if (isLate && endsCycles != 0u) return;
    Brood brood = Brood(hashMix(hashMix(hashMix(trigger + 1u) + words[ID_HIGH]) + words[ID_LOW]), target, isLate ? 1u - newHalf : newHalf,
                        uint(min(event[EVENT_BIRTHS], float(emitters[target].capacity))), kept, isLate, fromWorld, toWorld,
                        fromWorld ? WORDS_OF(ANCHOR) : vec3(0.0));
    uint place = brood.births >= SMALLEST_SHARED_BROOD ? atomicAdd(broodCount, 1u) : MOST_SHARED_BROODS;
    if (place < MOST_SHARED_BROODS) {
        broods[place] = brood;
        broodEvents[place] = event;
        broodChildren[place] = child;
    } else {
        queueChildren(brood, 0u, 1u);
    }
}

// All threads must call it, after a barrier.
void queueSharedBroods() {
    for (uint place = 0u; place < min(broodCount, MOST_SHARED_BROODS); ++place) {
        event = broodEvents[place];
        child = broodChildren[place];
        queueChildren(broods[place], gl_LocalInvocationIndex, TILE);
    }
}

#define EMIT(first, trigger, target, share, isLate, fromWorld, toWorld) if (outcome[first] != 0u) { \
    for (int word = 0; word < EVENT_WORDS; ++word) event[word] = uintBitsToFloat(outcome[first + word]); \
    emit(trigger, target, uintBitsToFloat(extra[shares + share]), isLate, fromWorld, toWorld); }
