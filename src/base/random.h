/* Seeded random numbers (Philox), the same on every machine. */
#ifndef SX_BASE_RANDOM_H
#define SX_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* One seed serves many purposes; each draws from its own stream. The numbers are part of every
 * published hash, so add at the end. */
typedef enum {
    SX_STREAM_FEATURES,
    SX_STREAM_LABELS,
    SX_STREAM_NOISE,
    SX_STREAM_SUBSAMPLE,
    SX_STREAM_SPLIT,
    SX_STREAM_ORDER,
    SX_STREAM_SOLVER,
    SX_STREAM_SCHEDULE,
    SX_STREAM_PICK
} sx_stream;

typedef struct {
    uint64_t seed, position;
    uint32_t stream, left;
    uint32_t words[4];
} sx_random;

sx_random sx_random_start(uint64_t seed, sx_stream stream);
uint32_t sx_random_next(sx_random *random);
uint32_t sx_random_below(sx_random *random, uint32_t bound); /* unbiased; bound > 0 */
double sx_random_unit(sx_random *random);                    /* in [0, 1) */
void sx_random_shuffle(sx_random *random, uint32_t *items, size_t count);
/* Fills `items` with 0 .. count - 1 in random order. */
void sx_random_permutation(sx_random *random, uint32_t *items, size_t count);

/* A hash of a counter and a seed, for choices that need only look random. */
static inline uint32_t sx_cheap_random(uint64_t counter, uint64_t seed) {
    uint32_t value = (uint32_t)(counter + seed) * 0x9E3779B1U;
    return (value ^ value >> 15) * 0x85EBCA6BU;
}

#endif
