/* Kernel values between two sets of rows, the sources and the targets, as prediction needs them.
 * A thread loads some targets, and then goes through the sources a few at a time. */
#ifndef SX_KMATRIX_CROSS_H
#define SX_KMATRIX_CROSS_H

#include "kmatrix/kmatrix.h"

/* The most sources that are loaded at once, the most targets, and the targets of one block. */
enum {
    SX_CROSS_SOURCES = 2 * SX_SHORT_SUM,
    SX_CROSS_TARGETS = 8 * SX_WIDEST_PANEL,
    SX_CROSS_COLUMNS = SX_WIDEST_PANEL
};

/* Either both are dense, or the targets are the last rows, or all rows, of sparse sources. */
typedef struct {
    sx_view sources, targets;
} sx_cross_rows;

/* Copies rows into the arena where they are not yet in that form. False without memory. */
bool sx_cross_rows_of(const sx_features *sources, const sx_view *targets, sx_arena *arena,
                      sx_cross_rows *rows);

typedef struct sx_cross sx_cross;

/* For the running team, in the arena of `use`, whose matrix is a new one of the sources. Exact
 * values are doubles; of dense rows, they depend on their own two rows alone. NULL on failure. */
sx_cross *sx_cross_exact(sx_kmatrix_use use, const sx_view *targets);

/* The same for rough values; one matrix may serve for several precisions. Also NULL if this one
 * does not suit the rows, or coefficients up to the given size. */
sx_cross *sx_cross_rough(sx_kmatrix_use use, const sx_view *targets, sx_precision precision,
                         double largest_coefficient);

/* sx_kmatrix_variance, in the precision of rough values. */
double sx_cross_variance(const sx_cross *cross, sx_subvector coefficients);

/* Roughly, for one value on one thread. */
double sx_cross_seconds(const sx_cross *cross);

/* How many of `count` targets a thread should load at once, if it keeps so many sums for each. */
size_t sx_cross_width(const sx_cross *cross, size_t count, size_t sums);

/* Sets `valid` to whether each target is finite, and within the range of the precision. */
void sx_cross_load_targets(sx_cross *cross, int rank, const uint32_t *rows, size_t count,
                           bool *valid);
void sx_cross_load_sources(sx_cross *cross, int rank, const uint32_t *rows, size_t count);

/* Computes the block of the loaded sources with the loaded targets from `first` on. For each
 * load of sources, `first` starts at 0. */
sx_block sx_cross_compute(sx_cross *cross, int rank, size_t first);

/* sums[j] -= the sum over i of weights[i] * block[rows[i]][j]. Without a list, rows[i] is i. */
void sx_cross_subtract(const sx_cross *cross, int rank, const uint32_t *rows, const double *weights,
                       size_t count, double *sums);

#endif
