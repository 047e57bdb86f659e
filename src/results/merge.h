/* Joining the shards of a sweep. */
#ifndef SX_RESULTS_MERGE_H
#define SX_RESULTS_MERGE_H

#include "results/results.h"

/* The rows of all files, ordered by sx_rows_order, each cell of an experiment once. A row that is
 * repeated exactly counts once; two different rows for one cell are refused. The result lives in
 * the results' arena. */
sx_status sx_results_merge(sx_results *results, sx_rows *merged, sx_error *error);

/* Says which shards the rows lack, or else how many cells, in a sentence in the arena. NULL if they
 * are a whole sweep, or do not say which sweep they are of. */
const char *sx_missing_shards(sx_rows rows, sx_arena *arena);

#endif
