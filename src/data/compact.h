/* Sparse rows without the features that none of them has, for solvers that keep a value for each
 * feature. */
#ifndef SX_DATA_COMPACT_H
#define SX_DATA_COMPACT_H

#include "data/view.h"

/* Copies a sparse view's rows into the arena, with the features that occur numbered from 0 in their
 * order. Returns a bit for each original feature that says whether it does, or NULL without memory.
 */
const uint64_t *sx_view_compact(const sx_view *view, sx_arena *arena, sx_view *compact);

/* Weights for all `dims` original features, in the arena. NULL without memory. */
double *sx_spread_weights(const double *compact, const uint64_t *used, size_t dims,
                          sx_arena *arena);

#endif
