/* Picking, grouping and ordering rows. Results live in the arena. Without memory they are empty and
 * the arena's `failed` is set, so that a report tests it once. */
#ifndef SX_ANALYSIS_SELECTION_H
#define SX_ANALYSIS_SELECTION_H

#include "results/group.h"

#define SX_SETTING(name) sx_setting_column(SX_SETTING_##name)

#define SX_FAMILY_SETTINGS (SX_ONLY(ALGORITHM) | SX_ONLY(KERNEL))
#define SX_EXECUTION_SETTINGS (SX_ONLY(BACKEND) | SX_ONLY(ISA) | SX_ONLY(COPIES) | SX_ONLY(THREADS))
#define SX_FILE_SETTINGS (SX_ONLY(DATA) | SX_ONLY(TEST) | SX_ONLY(LABELS) | SX_ONLY(TEST_LABELS))
#define SX_REPLICATE_SETTINGS (SX_ONLY(SEED) | SX_ONLY(FOLD))

sx_columns sx_columns_with(sx_columns columns, sx_column column);
sx_columns sx_columns_of(sx_setting_set settings);
sx_columns sx_columns_union(sx_columns columns, sx_columns more);

/* Those in which runs must agree for their times to be pooled: the machine and the number of jobs.
 */
sx_columns sx_pooling_columns(void);

/* Those in which the rows of one experiment and machine agree if only seed or fold differs. */
sx_columns sx_replicate_columns(void);

static inline bool sx_same_column(sx_column a, sx_column b) {
    return a.offset == b.offset;
}

static inline sx_rows sx_concatenated(sx_arena *arena, sx_groups groups) {
    return sx_rows_join(arena, groups.at, groups.count);
}

/* One group for each value of a column: numbers ascending, then the rest as they first appear. */
sx_groups sx_values(sx_arena *arena, sx_rows rows, sx_column column);

sx_rows sx_rows_of_files(sx_arena *arena, const sx_results_file *files, size_t count);

typedef bool sx_row_test(const sx_row *row, const void *argument);
sx_rows sx_keep(sx_arena *arena, sx_rows rows, sx_row_test *test, const void *argument);

/* The rows in which a column is not empty. */
sx_rows sx_keep_filled(sx_arena *arena, sx_rows rows, sx_column column);

/* The rows that finished or timed out. */
sx_rows sx_keep_run(sx_arena *arena, sx_rows rows);

/* The rows that agree with `member` in some columns. */
sx_rows sx_keep_like(sx_arena *arena, sx_rows rows, const sx_row *member, sx_columns columns);

/* As sx_rows_vary, but an empty value counts as one too. */
bool sx_rows_differ(sx_rows rows, sx_column column);

/* Whether sx_rows_vary holds in any one group by some columns. */
bool sx_varies_within(sx_arena *arena, sx_rows rows, sx_columns groups_by, sx_column column);

/* Those of the columns for which sx_choice_varies. */
sx_columns sx_varying_columns(sx_rows rows, sx_columns columns);

size_t sx_count_status(sx_rows rows, sx_row_status status);

/* NaN if the column is empty. */
double sx_rows_mean(sx_rows rows, sx_column column);

/* As sx_row_text, but "" for an empty value. */
const char *sx_text_in(sx_arena *arena, const sx_row *row, sx_column column);

bool sx_row_has(const sx_row *row, sx_column column);
bool sx_row_reads(const sx_row *row, sx_column column, const char *text);

/* A setting is empty where it does not apply, but an optional one also where it was not given. That
 * is a choice like any other, as `class_weight = none` is beside `balanced`. */
bool sx_column_applies(const sx_row *row, sx_column column);

/* True if the rows that a column applies to differ in it. */
bool sx_choice_varies(sx_rows rows, sx_column column);

/* False for generated data. */
bool sx_row_reads_file(const sx_row *row);

/* A finished row's value. For fit_s after a time-out, the limit that it exceeds. Otherwise NaN. */
double sx_row_value_or_limit(const sx_row *row, sx_column column);

/* Those of which a column is the median; none for most. */
sx_samples sx_samples_in(const sx_row *row, sx_column column);

/* The settings that decide a cell's data, `seed` and `fold` among them. */
sx_setting_set sx_data_shaping_settings(void);

/* The settings among `candidates` that it takes to tell the rows apart. One that follows from
 * those before it, as `separation` does from `means`, is left out. */
sx_setting_set sx_distinguishing_settings(sx_arena *arena, sx_rows rows, sx_setting_set candidates);

#endif
