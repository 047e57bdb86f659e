/* Rows that agree in some columns. Everything returned lives in the arena. */
#ifndef SX_RESULTS_GROUP_H
#define SX_RESULTS_GROUP_H

#include "results/results.h"
#include "results/statistics.h"

/* In order of first appearance; within a group, rows keep their order. */
typedef struct {
    sx_rows *at;
    size_t count;
} sx_groups;

bool sx_rows_agree_in(const sx_row *a, const sx_row *b, const sx_column *columns, size_t count);

/* Linear in the rows. */
sx_status sx_group_by(sx_rows rows, const sx_column *columns, size_t column_count, sx_arena *arena,
                      sx_groups *groups, sx_error *error);

/* Groups whose times may be pooled: one machine name, CPU, number of cores and version each. */
sx_status sx_group_machines(sx_rows rows, sx_arena *arena, sx_groups *groups, sx_error *error);
bool sx_same_machine(const sx_row *a, const sx_row *b);

/* Rows of one experiment and machine that differ only in `seed` or `fold`. */
sx_status sx_group_replicates(sx_rows rows, sx_arena *arena, sx_groups *groups, sx_error *error);

/* The first row of each group. */
sx_status sx_groups_firsts(sx_groups groups, sx_arena *arena, sx_rows *firsts, sx_error *error);

/* Only numbers each row's group, from 0 in order of first appearance. */
sx_status sx_number_groups(sx_rows rows, const sx_column *columns, size_t column_count,
                           uint32_t *numbers, size_t *group_count, sx_error *error);

/* Each writes the columns to group by, at most SX_MAX_COLUMNS in all, and returns how many. */
size_t sx_machine_columns(sx_column *columns);
size_t sx_replicate_columns(sx_column *columns);
size_t sx_setting_columns(sx_setting_set settings, sx_column *columns);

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
