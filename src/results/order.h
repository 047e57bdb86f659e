/* Putting rows that were dealt out to shards back in order. */
#ifndef SX_RESULTS_ORDER_H
#define SX_RESULTS_ORDER_H

#include "results/results.h"

/* By experiment, then by each setting in turn, as a sweep lists its cells: numbers rising, and
 * names and words as they first appear. The new list lives in the arena. */
sx_status sx_rows_order(sx_rows *rows, sx_arena *arena, sx_error *error);

#endif
