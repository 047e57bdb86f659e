/* Choosing rows by a condition, such as "dims=2,16", "rows>=10k" or "backend!=reference". */
#ifndef SX_REPORT_PLOT_WHERE_H
#define SX_REPORT_PLOT_WHERE_H

#include "results/results.h"

/* Narrows `rows`, in the arena. A solver's setting spares the rows that it does not apply to, so
 * that "C=1" keeps PLA. A condition that no row meets is an error, which lists the values. */
sx_status sx_rows_where(sx_arena *arena, const char *text, sx_rows *rows, sx_error *error);

#endif
