// Picks out the buffer slots whose last pass had an impact with one of the `wanted` flags.

uniform int wanted;

flat out uvec4 found0;
flat out uvec4 found1;
flat out uvec4 found2;
flat out int matches;

void main() {
    load();
#if COLLIDES
    bool isLate = wanted == STOPS_FLAG && texelFetch(stop, 0).w != 0u;
    matches = int((words[FLAGS] & uint(wanted)) != 0u && !isLate);
    found0 = uvec4(words[ID_LOW], words[ID_HIGH], words[MOMENT], stepMark());
    found1 = uvec4(words[MOMENT + 1], words[MOMENT + 2], words[MOMENT + 3], 0u);
    found2 = uvec4(words[MOMENT + 4], words[MOMENT + 5], words[MOMENT + 6], words[MOMENT + 7]);
#endif
}
