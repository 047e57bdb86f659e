/* Several runs of one cell on one machine. */
#ifndef SX_RESULTS_POOL_H
#define SX_RESULTS_POOL_H

#include "results/results.h"

/* Each cell of an experiment and machine once: one that ran several times gets all its samples.
 * Refuses rows that have the same settings but are not the same cell. */
sx_status sx_pool_runs(sx_rows rows, sx_arena *arena, sx_rows *cells, sx_error *error);

#endif
