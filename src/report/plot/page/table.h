/* The rows, as the data that the page's script sorts and filters. */
#ifndef SX_REPORT_PLOT_PAGE_TABLE_H
#define SX_REPORT_PLOT_PAGE_TABLE_H

#include "results/results.h"

/* JSON that the caller frees, or NULL without memory: an array of columns, each with its `name`,
 * `meaning`, `unit` and `cells`. So that many rows stay small enough to mail, a column of text has
 * its distinct `texts`, and cells that index them. Settings that never vary are left out. */
char *sx_table_json(sx_arena *arena, sx_rows rows);

#endif
