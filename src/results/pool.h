/* Several runs of one cell on one machine. */
#ifndef SX_RESULTS_POOL_H
#define SX_RESULTS_POOL_H

#include "results/results.h"

/* Each cell of a machine once: one that ran several times gets all its samples, and is otherwise
 * its first finished run. A copy of a row is no second run. Runs that differ in a column of `apart`
 * stay apart. */
sx_status sx_pool_cells(sx_rows rows, const sx_column *apart, size_t apart_count, sx_arena *arena,
                        sx_rows *cells, sx_error *error);

/* The same within each experiment, for those who tell cells by their settings: it refuses rows that
 * have the same settings but are not the same cell. */
sx_status sx_pool_runs(sx_rows rows, sx_arena *arena, sx_rows *cells, sx_error *error);

#endif
