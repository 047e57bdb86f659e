/* Incremental margins: the margins of a block of rows, followed from update to update in 16 bits.
 *
 * An update adds its row to the weights, and so adds that row's products with the block, its
 * *increments*, to the margins. Starting margins and increments are rounded up by more than their
 * error, so a margin never falls below the true one, and a negative one is a mistake. */
#ifndef SX_KERNELS_PERCEPTRON_MARGINS_H
#define SX_KERNELS_PERCEPTRON_MARGINS_H

#include "kernels/perceptron/examples.h"

/* Margins start afresh from the true weights at a checkpoint, before each *chunk* of updates. */
enum { SX_MARGIN_ROWS = 64, SX_CHUNK_UPDATES = 32 };

/* Besides its quantisation error, a value is rounded up by less than this. */
#define SX_MARGIN_ROUNDING 1.04

/* The rows come in an order that is the kernels' own. */
typedef struct {
    int16_t of[SX_MARGIN_ROWS];
} sx_block_margins;

/* A count that is above any cutoff, even after more rows. */
#define SX_RULED_OUT (1U << 30)

/* The mistakes of every update, after a stage of the rows. */
typedef struct {
    uint32_t *totals; /* before the stage */
    uint32_t *fresh;  /* in the stage: an array for each of `members`, `stride` apart */
    size_t members, stride;
    uint32_t cutoff;
    float stages_ahead; /* a forecast is the total plus this many times the fresh mistakes */
} sx_stage_counts;

typedef struct {
    uint32_t open;             /* the updates under the cutoff */
    uint32_t forecast, update; /* the lowest forecast, and whose it is */
} sx_chunk_summary;

typedef struct {
    /* Takes `count` vectors' cosines with a block, vector after vector. For the vector that has
     * entry e, table[e] becomes (cosine + error) * lengths[e] + offset, which must fit in 16 bits.
     */
    void (*round_up)(const float *cosines, const uint32_t *entries, size_t count,
                     const float *lengths, float error, float offset, sx_block_margins *table);

    /* Follows the listed chunks from starts[chunk]. Update t adds increments[entry_of[t]], and then
     * adds its negative margins to mistakes[t]. The margins must fit in 16 bits. */
    void (*follow)(const uint32_t *chunks, size_t count, const sx_block_margins *starts,
                   const sx_block_margins *increments, const uint32_t *entry_of,
                   uint32_t *mistakes);

    /* Moves the fresh mistakes of the listed chunks to their totals, and sums each chunk up. */
    void (*summarise)(const sx_stage_counts *counts, const uint32_t *chunks, size_t count,
                      sx_chunk_summary *summaries);
} sx_margin_kernels;

SX_KERNEL_FAMILY(sx_margin_kernels, sx_incremental_margins)

#endif
