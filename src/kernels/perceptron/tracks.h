/* Tracks: the margins of a block of rows, followed from update to update in 16 bits.
 *
 * An update adds its row to the weights, and so adds that row's products with the block to the
 * margins. Those make its *step*. Every start and step is rounded up by more than it can be off, so
 * a track never falls below the true margin, and a negative one is a mistake. */
#ifndef SX_KERNELS_PERCEPTRON_TRACKS_H
#define SX_KERNELS_PERCEPTRON_TRACKS_H

#include "kernels/perceptron/code.h"

/* A track starts afresh at each page of this many updates. */
enum { SX_TRACK_ROWS = 64, SX_PAGE = 32 };

/* Beyond its blur, a start or step is rounded up by less than this. */
#define SX_TRACK_ROUNDING 1.04

/* In any order of the rows, the same for all. */
typedef struct {
    int16_t of[SX_TRACK_ROWS];
} sx_margins;

/* The cosines of some vectors with a block's rows, vector after vector. */
typedef struct {
    const float *cosines;
    const uint32_t *entries; /* where each goes in a table of margins */
    size_t count;
    const float *lengths; /* by entry, in the units of a track */
    float blur;
    float rise; /* to add to every margin */
} sx_projections;

typedef struct {
    /* The results must fit in 16 bits. */
    void (*round_up)(const sx_projections *vectors, sx_margins *table);

    /* Follows `count` pages from starts[page], where update i takes steps[step_of[i]], and adds the
     * negative margins after it to fresh[i]. The tracks must fit in 16 bits. */
    void (*follow)(const uint32_t *pages, size_t count, const sx_margins *starts,
                   const sx_margins *steps, const uint32_t *step_of, uint32_t *fresh);
} sx_track_kernels;

SX_KERNEL_FAMILY(sx_track_kernels, sx_tracks)

#endif
