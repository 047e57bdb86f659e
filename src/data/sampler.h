/* Choosing exactly so many of a run of items, in one pass and with every choice equally likely. */
#ifndef SX_DATA_SAMPLER_H
#define SX_DATA_SAMPLER_H

#include "kernels/draws.h"

enum { SX_SAMPLER_BLOCKS = 4, SX_SAMPLER_WORDS = SX_SAMPLER_BLOCKS * SX_WORDS_A_BLOCK };

/* Kept apart from the sampler, so that the rest of it can stay in registers. */
typedef uint32_t sx_words[SX_SAMPLER_WORDS];

typedef struct {
    uint64_t seed;
    sx_stream stream;
    size_t drawn; /* from 0 */
    uint32_t *words;
} sx_sampler;

typedef struct {
    size_t wanted, left; /* items still to choose, and still to come */
} sx_quota;

/* Whether the next item is chosen, which it is with probability wanted / left. */
static inline bool sx_sampler_takes(sx_sampler *sampler, sx_quota *quota) {
    size_t slot = sampler->drawn % SX_SAMPLER_WORDS;
    if (slot == 0)
        sx_draws_for(SX_ISA_AUTO)
            ->words(sampler->seed, sampler->stream, sampler->drawn / SX_WORDS_A_BLOCK,
                    SX_SAMPLER_BLOCKS, sampler->words);
    sampler->drawn++;
    bool taken = (uint64_t)sampler->words[slot] * quota->left-- >> 32 < quota->wanted;
    quota->wanted -= taken;
    return taken;
}

#endif
