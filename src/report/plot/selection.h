/* Picking and ordering rows. Results live in the arena. Without memory they are empty and the
 * arena's `failed` is set, so that a report tests it once. */
#ifndef SX_REPORT_PLOT_SELECTION_H
#define SX_REPORT_PLOT_SELECTION_H

#include "results/group.h"

#define SX_SETTING(name) sx_setting_column(SX_SETTING_##name)

/* A few columns. All zeros is none. */
typedef struct {
    sx_column at[SX_MAX_COLUMNS / 2];
    size_t count;
} sx_columns;

bool sx_columns_have(const sx_columns *columns, sx_column column);
void sx_columns_add(sx_columns *columns, sx_column column); /* unless it is there */

static inline bool sx_same_column(sx_column a, sx_column b) {
    return a.offset == b.offset;
}

sx_groups sx_grouped(sx_arena *arena, sx_rows rows, const sx_columns *columns);

/* One group for each value of a column: numbers ascending, then the rest as they first appear. */
sx_groups sx_values(sx_arena *arena, sx_rows rows, sx_column column);

/* Pools the runs of each cell of an experiment and machine, unless they differ in `apart`. */
sx_rows sx_cells_once(sx_arena *arena, sx_rows runs, sx_columns apart);

typedef bool sx_row_test(const sx_row *row, const void *argument);
sx_rows sx_keep(sx_arena *arena, sx_rows rows, sx_row_test *test, const void *argument);

/* The rows in which a column is not empty. */
sx_rows sx_keep_filled(sx_arena *arena, sx_rows rows, sx_column column);

/* As sx_rows_vary, but an empty value counts as one too. */
bool sx_rows_differ(sx_rows rows, sx_column column);

/* As sx_rows_vary, but passing over what only tells experiments apart. */
bool sx_varies_in_an_experiment(sx_arena *arena, sx_rows rows, sx_column column);

bool sx_row_has(const sx_row *row, sx_column column);
bool sx_row_reads(const sx_row *row, sx_column column, const char *text);

#endif
