/* Picking and ordering rows. Results live in the arena. Without memory they are empty and the
 * arena's `failed` is set, so that a report tests it once. */
#ifndef SX_REPORT_PLOT_SELECTION_H
#define SX_REPORT_PLOT_SELECTION_H

#include "analysis/cells.h"

/* As sx_rows_vary, but an empty value counts as one too. */
bool sx_rows_differ(sx_rows rows, sx_column column);

/* As sx_rows_vary, but passing over what only tells experiments apart. */
bool sx_varies_in_an_experiment(sx_arena *arena, sx_rows rows, sx_column column);

#endif
