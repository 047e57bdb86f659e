/* Random numbers in bulk, with the same bits on every instruction set.
 *
 * A stream is cut into blocks of SX_DRAW_BLOCK Philox4x32-10 counters, laid out as in
 * base/random.h, so any thread can make any block. */
#ifndef SX_KERNELS_DRAWS_H
#define SX_KERNELS_DRAWS_H

#include "base/random.h"
#include "kernels/isa.h"

enum {
    SX_DRAW_BLOCK = 16,
    SX_WORDS_A_BLOCK = 4 * SX_DRAW_BLOCK,
    SX_NORMALS_A_BLOCK = 2 * SX_DRAW_BLOCK
};

typedef struct {
    /* Each block holds the first two words of every counter, then the last two of every counter. */
    void (*words)(uint64_t seed, sx_stream stream, size_t first_block, size_t blocks,
                  uint32_t *words);
    /* Standard normal values, two from each counter, good to double precision out to 8.5. */
    void (*normals)(uint64_t seed, sx_stream stream, size_t first_block, size_t blocks,
                    double *values);
} sx_draw_kernels;

SX_KERNEL_FAMILY(sx_draw_kernels, sx_draws)

#endif
