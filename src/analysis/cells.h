/* From rows as they were read to cells that may be grouped and averaged by their columns. Results
 * live in the arena; without memory, its `failed` is set. */
#ifndef SX_ANALYSIS_CELLS_H
#define SX_ANALYSIS_CELLS_H

#include "analysis/selection.h"

/* The same rows in the same order. Where a data file had other contents in some of them, `data`
 * says which, oldest first: "iris.csv (version 2)". */
sx_rows sx_with_file_versions(sx_arena *arena, sx_rows rows);

/* Likewise, with a long `data` path cut to its file's name unless another path has that too. */
sx_rows sx_with_short_paths(sx_arena *arena, sx_rows rows);

/* File versions, and `machine` made distinct where one name stands for times that must not be
 * pooled: another CPU, number of cores, version or number of jobs. */
sx_rows sx_with_unique_names(sx_arena *arena, sx_rows rows);

/* Each cell of a machine once, unless its runs differ in a column of `apart`. A cell that ran
 * several times gets all its samples, and is otherwise its first finished run. A copy of a row is
 * no second run. */
sx_rows sx_pooled(sx_arena *arena, sx_rows runs, sx_columns apart);

/* The same within each experiment. */
sx_rows sx_cells_once(sx_arena *arena, sx_rows runs, sx_columns apart);

/* For those who tell cells by their settings: refuses rows that show the same settings and yet are
 * different cells. Name the versions apart first. */
sx_status sx_check_settings_intact(sx_arena *arena, sx_rows rows, sx_error *error);

#endif
