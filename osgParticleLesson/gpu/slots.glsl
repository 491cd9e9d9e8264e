// What the step shader and the filter share. Plan.cpp puts the emitter's #defines before this.

uniform usamplerBuffer slots;
uniform usamplerBuffer tables;
uniform usamplerBuffer stop; // Its first texel is a filtered hit, whose w is 0 until the emitter has stopped.
uniform uvec4 inputs[INPUT_TEXELS];

uint words[4 * TEXELS];
uint outcome[OUTCOME_COUNT];

#define WORDS(first) uvec4(words[first], words[first + 1], words[first + 2], words[first + 3])

void load() {
    for (int texel = 0; texel < TEXELS; ++texel) {
        uvec4 four = texelFetch(slots, gl_VertexID * TEXELS + texel);
        for (int part = 0; part < 4; ++part) words[4 * texel + part] = four[part];
    }
}

float fetchTable(uint index) { return uintBitsToFloat(texelFetch(tables, int(index >> 2u))[index & 3u]); }

// The tag of this step in a filtered hit. It is never 0.
uint stepMark() { return inputs[STEP_INPUT / 4][STEP_INPUT % 4] | 0x80000000u; }
