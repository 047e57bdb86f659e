/* Picking, grouping and ordering rows. Results live in the arena. Without memory they are empty and
 * the arena's `failed` is set, so that a report tests it once. */
#ifndef SX_ANALYSIS_SELECTION_H
#define SX_ANALYSIS_SELECTION_H

#include "results/group.h"

#define SX_SETTING(name) sx_setting_column(SX_SETTING_##name)

/* A list of columns. All zeros is none. */
typedef struct {
    sx_column at[SX_MAX_COLUMNS];
    size_t count;
} sx_columns;

bool sx_columns_have(const sx_columns *columns, sx_column column);
void sx_columns_add(sx_columns *columns, sx_column column); /* unless it is there */
sx_columns sx_columns_of(sx_setting_set settings);

static inline bool sx_same_column(sx_column a, sx_column b) {
    return a.offset == b.offset;
}

/* In order of first appearance. */
sx_groups sx_grouped(sx_arena *arena, sx_rows rows, const sx_columns *columns);

/* One group for each value of a column: numbers ascending, then the rest as they first appear. */
sx_groups sx_values(sx_arena *arena, sx_rows rows, sx_column column);

typedef bool sx_row_test(const sx_row *row, const void *argument);
sx_rows sx_keep(sx_arena *arena, sx_rows rows, sx_row_test *test, const void *argument);

/* The rows in which a column is not empty. */
sx_rows sx_keep_filled(sx_arena *arena, sx_rows rows, sx_column column);

bool sx_row_has(const sx_row *row, sx_column column);
bool sx_row_reads(const sx_row *row, sx_column column, const char *text);

/* The settings among `candidates` that it takes to tell the rows apart. One that follows from
 * those before it, as `separation` does from `means`, is left out. */
sx_setting_set sx_telling_settings(sx_arena *arena, sx_rows rows, sx_setting_set candidates);

#endif
