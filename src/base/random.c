#include "base/random.h"

#include <Random123/philox.h>
#include <string.h>

sx_random sx_random_start(uint64_t seed, sx_stream stream) {
    return (sx_random){.seed = seed, .stream = stream};
}

static void refill(sx_random *random) {
    uint64_t position = random->position++;
    philox4x32_ctr_t counter = {
        {(uint32_t)position, (uint32_t)(position >> 32), 0, random->stream}};
    philox4x32_key_t key = {{(uint32_t)random->seed, (uint32_t)(random->seed >> 32)}};
    philox4x32_ctr_t block = philox4x32(counter, key);
    memcpy(random->words, block.v, sizeof random->words);
    random->left = 4;
}

uint32_t sx_random_next(sx_random *random) {
    if (!random->left)
        refill(random);
    return random->words[4 - random->left--];
}

/* Scales a word into the range, and draws again in the few cases that would favour some results. */
uint32_t sx_random_below(sx_random *random, uint32_t bound) {
    for (;;) {
        uint64_t scaled = (uint64_t)sx_random_next(random) * bound;
        uint32_t fraction = (uint32_t)scaled;
        if (fraction >= bound || fraction >= (0U - bound) % bound)
            return (uint32_t)(scaled >> 32);
    }
}

double sx_random_unit(sx_random *random) {
    uint64_t high = sx_random_next(random);
    uint64_t low = sx_random_next(random);
    return (double)((high << 32 | low) >> 11) * 0x1p-53;
}

void sx_random_shuffle(sx_random *random, uint32_t *items, size_t count) {
    sx_random local = *random; /* stays in registers: stores to `items` cannot touch it */
    for (size_t left = count; left > 1; left--) {
        uint32_t chosen = sx_random_below(&local, (uint32_t)left);
        uint32_t item = items[chosen];
        items[chosen] = items[left - 1];
        items[left - 1] = item;
    }
    *random = local;
}

void sx_random_permutation(sx_random *random, uint32_t *items, size_t count) {
    for (size_t i = 0; i < count; i++)
        items[i] = (uint32_t)i;
    sx_random_shuffle(random, items, count);
}
