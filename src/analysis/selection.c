#include "analysis/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lists.h"
#include "data/settings.h"

sx_columns sx_columns_with(sx_columns columns, sx_column column) {
    sx_columns_add(&columns, column);
    return columns;
}

sx_columns sx_columns_of(sx_setting_set settings) {
    return sx_columns_and((sx_columns){0}, settings);
}

sx_columns sx_columns_union(sx_columns columns, sx_columns more) {
    for (size_t i = 0; i < more.count; i++)
        sx_columns_add(&columns, more.at[i]);
    return columns;
}

sx_columns sx_pooling_columns(void) {
    return sx_columns_with(sx_machine_identity(), SX_COLUMN(jobs));
}

sx_columns sx_replicate_columns(void) {
    sx_columns columns = sx_columns_union(SX_COLUMNS(SX_COLUMN(experiment)), sx_pooling_columns());
    return sx_columns_and(columns, sx_cell_settings() & ~SX_REPLICATE_SETTINGS);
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
    sx_groups groups = sx_grouped(arena, rows, SX_COLUMNS(column));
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

sx_rows sx_keep_like(sx_arena *arena, sx_rows rows, const sx_row *member, sx_columns columns) {
    const sx_row **kept = NULL;
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++)
        if (sx_rows_agree_in(rows.at[i], member, &columns))
            SX_APPEND(arena, kept, count, rows.at[i]);
    return (sx_rows){kept, count};
}

bool sx_rows_differ(sx_rows rows, sx_column column) {
    for (size_t i = 1; i < rows.count; i++)
        if (!sx_rows_agree(rows.at[0], rows.at[i], column))
            return true;
    return false;
}

bool sx_varies_within(sx_arena *arena, sx_rows rows, sx_columns groups_by, sx_column column) {
    sx_groups groups =
        sx_rows_vary(rows, column) ? sx_grouped(arena, rows, groups_by) : (sx_groups){0};
    for (size_t i = 0; i < groups.count; i++)
        if (sx_rows_vary(groups.at[i], column))
            return true;
    return false;
}

sx_columns sx_varying_columns(sx_rows rows, sx_columns columns) {
    sx_columns varying = {0};
    for (size_t i = 0; i < columns.count; i++)
        if (sx_choice_varies(rows, columns.at[i]))
            sx_columns_add(&varying, columns.at[i]);
    return varying;
}

size_t sx_count_status(sx_rows rows, sx_row_status status) {
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++)
        count += rows.at[i]->status == status;
    return count;
}

double sx_rows_mean(sx_rows rows, sx_column column) {
    sx_tally tally = sx_rows_tally(rows, column);
    return sx_tally_mean(&tally);
}

const char *sx_text_in(sx_arena *arena, const sx_row *row, sx_column column) {
    char buffer[SX_NUMBER_TEXT];
    const char *text = sx_row_text(row, column, buffer);
    return text == buffer ? SX_PHRASE(arena, "%s", buffer) : sx_or_empty(text);
}

bool sx_row_has(const sx_row *row, sx_column column) {
    return sx_rows_first_with((sx_rows){&row, 1}, column) != NULL;
}

bool sx_row_reads(const sx_row *row, sx_column column, const char *text) {
    char buffer[SX_NUMBER_TEXT];
    const char *value = sx_row_text(row, column, buffer);
    return value && strcmp(value, text) == 0;
}

bool sx_column_applies(const sx_row *row, sx_column column) {
    sx_setting_set optional = SX_ONLY(FOLDS) | SX_ONLY(COPIES) | SX_ONLY(SUSTAIN);
    if (column.type != SX_COLUMN_SETTING || sx_row_has(row, column))
        return true;
    if (row->settings[SX_SETTING_C])
        optional |= SX_ONLY(CLASS_WEIGHT);
    if (sx_row_is(row, SX_SETTING_DATA, "gaussian"))
        optional |= SX_ONLY(MEANS);
    else if (sx_row_reads_file(row))
        optional |= SX_FILE_SETTINGS | SX_ONLY(LABEL) | SX_ONLY(POSITIVE) | SX_ONLY(NEGATIVE) |
                    SX_ONLY(DROP) | SX_ONLY(KEEP) | SX_ONLY(ENCODING);
    return optional & SX_SETTING_BIT(sx_column_setting(column));
}

bool sx_choice_varies(sx_rows rows, sx_column column) {
    const sx_row *first = sx_rows_first_with(rows, column);
    for (size_t i = 0; first && i < rows.count; i++)
        if (!sx_rows_agree(first, rows.at[i], column) && sx_column_applies(rows.at[i], column))
            return true;
    return false;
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
        size_t count = sx_numbered(arena, rows, sx_columns_of(chosen | SX_SETTING_BIT(id))).count;
        if (count > group_count) {
            group_count = count;
            chosen |= SX_SETTING_BIT(id);
        }
    }
    return chosen;
}
