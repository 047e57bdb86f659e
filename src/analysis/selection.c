#include "analysis/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "data/settings.h"

bool sx_columns_have(const sx_columns *columns, sx_column column) {
    for (size_t i = 0; i < columns->count; i++)
        if (sx_same_column(columns->at[i], column))
            return true;
    return false;
}

void sx_columns_add(sx_columns *columns, sx_column column) {
    if (!sx_columns_have(columns, column))
        columns->at[columns->count++] = column;
}

sx_columns sx_columns_of(sx_setting_set settings) {
    sx_columns columns;
    columns.count = sx_setting_columns(settings, columns.at);
    return columns;
}

sx_groups sx_grouped(sx_arena *arena, sx_rows rows, const sx_columns *columns) {
    sx_groups groups;
    if (sx_group_by(rows, columns->at, columns->count, arena, &groups, NULL) == SX_OK)
        return groups;
    arena->failed = true;
    return (sx_groups){0};
}

sx_numbering sx_numbered(sx_arena *arena, sx_rows rows, const sx_columns *columns) {
    uint32_t *numbers = SX_NEW(arena, uint32_t, rows.count);
    size_t count;
    if (numbers &&
        sx_number_groups(rows, columns->at, columns->count, numbers, &count, NULL) == SX_OK)
        return (sx_numbering){numbers, count};
    arena->failed = true;
    return (sx_numbering){0};
}

typedef struct {
    double number;
    size_t place;
    sx_rows rows;
} ranked_group;

static int by_number_then_place(const void *first, const void *second) {
    const ranked_group *a = first, *b = second;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

sx_groups sx_values(sx_arena *arena, sx_rows rows, sx_column column) {
    sx_groups groups = sx_grouped(arena, rows, &(sx_columns){{column}, 1});
    ranked_group *ranked = SX_NEW(arena, ranked_group, groups.count);
    if (!ranked)
        return (sx_groups){0};
    for (size_t i = 0; i < groups.count; i++) {
        double number = sx_row_number(groups.at[i].at[0], column);
        ranked[i] = (ranked_group){isnan(number) ? HUGE_VAL : number, i, groups.at[i]};
    }
    qsort(ranked, groups.count, sizeof *ranked, by_number_then_place);
    for (size_t i = 0; i < groups.count; i++)
        groups.at[i] = ranked[i].rows;
    return groups;
}

sx_rows sx_concatenated(sx_arena *arena, sx_groups groups) {
    sx_rows rows = {0};
    if (sx_rows_join(groups.at, groups.count, arena, &rows, NULL) == SX_OK)
        return rows;
    arena->failed = true;
    return (sx_rows){0};
}

sx_rows sx_rows_of_files(sx_arena *arena, const sx_results_file *files, size_t count) {
    sx_rows *pieces = SX_NEW(arena, sx_rows, count);
    for (size_t f = 0; pieces && f < count; f++)
        pieces[f] = files[f].rows;
    return sx_concatenated(arena, (sx_groups){pieces, pieces ? count : 0});
}

sx_rows sx_keep(sx_arena *arena, sx_rows rows, sx_row_test *test, const void *argument) {
    const sx_row **kept = SX_NEW(arena, const sx_row *, rows.count);
    size_t count = 0;
    for (size_t i = 0; kept && i < rows.count; i++)
        if (test(rows.at[i], argument))
            kept[count++] = rows.at[i];
    return (sx_rows){kept, count};
}

static bool is_filled(const sx_row *row, const void *column) {
    return sx_row_has(row, *(const sx_column *)column);
}

sx_rows sx_keep_filled(sx_arena *arena, sx_rows rows, sx_column column) {
    return sx_keep(arena, rows, is_filled, &column);
}

static bool was_run(const sx_row *row, const void *unused) {
    (void)unused;
    return row->status <= SX_ROW_TIMEOUT;
}

sx_rows sx_keep_run(sx_arena *arena, sx_rows rows) {
    return sx_keep(arena, rows, was_run, NULL);
}

static bool same_experiment(const sx_row *row, const void *other) {
    return sx_rows_agree(row, other, SX_COLUMN(experiment));
}

sx_rows sx_keep_experiment(sx_arena *arena, sx_rows rows, const sx_row *member) {
    return sx_keep(arena, rows, same_experiment, member);
}

bool sx_row_has(const sx_row *row, sx_column column) {
    return sx_rows_first_with((sx_rows){&row, 1}, column) != NULL;
}

bool sx_row_reads(const sx_row *row, sx_column column, const char *text) {
    char buffer[SX_NUMBER_TEXT];
    const char *value = sx_row_text(row, column, buffer);
    return value && strcmp(value, text) == 0;
}

bool sx_row_reads_file(const sx_row *row) {
    const char *data = row->settings[SX_SETTING_DATA];
    return data && sx_data_kind_of(data) == SX_DATA_FILE;
}

double sx_row_value_or_limit(const sx_row *row, sx_column column) {
    if (row->status == SX_ROW_TIMEOUT && column.offset == offsetof(sx_row, fit_s))
        return sx_row_time_limit(row);
    return sx_row_finished(row) ? sx_row_number(row, column) : (double)NAN;
}

sx_samples sx_samples_in(const sx_row *row, sx_column column) {
    return column.offset == offsetof(sx_row, fit_s)       ? row->fit_samples_s
           : column.offset == offsetof(sx_row, fit_all_s) ? row->fit_all_samples_s
           : column.offset == offsetof(sx_row, predict_s) ? row->predict_samples_s
                                                          : (sx_samples){0};
}

sx_setting_set sx_data_shaping_settings(void) {
    sx_setting_set settings = 0;
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (sx_setting_shapes_data(id))
            settings |= SX_SETTING_BIT(id);
    return settings;
}

sx_setting_set sx_distinguishing_settings(sx_arena *arena, sx_rows rows,
                                          sx_setting_set candidates) {
    sx_setting_set chosen = 0;
    size_t group_count = 1;
    candidates &= sx_varying_settings(rows);
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT && group_count < rows.count; id++) {
        if (!(candidates & SX_SETTING_BIT(id)))
            continue;
        sx_columns columns = sx_columns_of(chosen | SX_SETTING_BIT(id));
        size_t count = sx_numbered(arena, rows, &columns).count;
        if (count > group_count) {
            group_count = count;
            chosen |= SX_SETTING_BIT(id);
        }
    }
    return chosen;
}
