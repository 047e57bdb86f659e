/* Rows that agree in some columns. Everything returned lives in the arena. Without memory it is
 * empty and the arena's `failed` is set, so that a caller tests it once. */
#ifndef SX_RESULTS_GROUP_H
#define SX_RESULTS_GROUP_H

#include "results/results.h"
#include "results/statistics.h"

/* A list of columns. All zeros is none. */
typedef struct {
    sx_column at[SX_MAX_COLUMNS];
    size_t count;
} sx_columns;

#define SX_COLUMNS(...) ((sx_columns){{__VA_ARGS__}, SX_COUNT(((sx_column[]){__VA_ARGS__}))})

bool sx_columns_have(const sx_columns *columns, sx_column column);

/* These add only what the list lacks. */
void sx_columns_add(sx_columns *columns, sx_column column);
sx_columns sx_columns_and(sx_columns columns, sx_setting_set settings);

/* Times may be pooled only within one machine name, CPU, number of cores and version. */
sx_columns sx_machine_identity(void);

/* In order of first appearance; within a group, rows keep their order. */
typedef struct {
    sx_rows *at;
    size_t count;
} sx_groups;

/* The same groups as a number for each row, from 0. */
typedef struct {
    const uint32_t *of;
    size_t count;             /* of the groups */
    const char *const *names; /* of the groups, if they have been given any */
} sx_numbering;

bool sx_rows_agree_in(const sx_row *a, const sx_row *b, const sx_columns *columns);
bool sx_same_machine(const sx_row *a, const sx_row *b);

/* Both are linear in the rows. */
sx_groups sx_grouped(sx_arena *arena, sx_rows rows, sx_columns columns);
sx_numbering sx_numbered(sx_arena *arena, sx_rows rows, sx_columns columns);

/* The first row of each group. */
sx_rows sx_firsts(sx_arena *arena, sx_groups groups);

/* The settings that say what a cell is, as opposed to how long to measure it. */
sx_setting_set sx_cell_settings(void);

/* NULL if the column is empty in every row. */
const sx_row *sx_rows_first_with(sx_rows rows, sx_column column);

/* True if the rows hold more than one value in a column, empty ones aside. */
bool sx_rows_vary(sx_rows rows, sx_column column);

/* The settings in which the rows are not all alike; here, empty counts as a value. */
sx_setting_set sx_varying_settings(sx_rows rows);

/* Of the numbers in a column. */
sx_tally sx_rows_tally(sx_rows rows, sx_column column);

#endif
