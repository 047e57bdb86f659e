#include "report/plot/page/table.h"

#include <jansson.h>
#include <math.h>

#include "analysis/algorithms.h"
#include "base/text.h"
#include "report/plot/figures/slice.h"
#include "report/plot/wording.h"

/* The main results come before the settings, so that a phone shows them without scrolling. */
static sx_columns columns_to_show(sx_rows rows) {
    const sx_column details[] = {SX_COLUMN(fit_lo_s),        SX_COLUMN(fit_hi_s),
                                 SX_COLUMN(train_accuracy),  SX_COLUMN(test_balanced_accuracy),
                                 SX_COLUMN(test_auc),        SX_COLUMN(updates),
                                 SX_COLUMN(support_vectors), SX_COLUMN(note),
                                 SX_COLUMN(warnings)};
    sx_columns shown = {
        {SX_SETTING(ALGORITHM), SX_COLUMN(fit_s), sx_accuracy_column(rows), SX_COLUMN(status)}, 4};
    sx_columns factors = {{SX_COLUMN(machine), SX_SETTING(BACKEND), SX_COLUMN(experiment)}, 3};
    factors.count += sx_setting_columns(sx_cell_settings(), factors.at + factors.count);
    sx_columns_add(&factors, SX_COLUMN(classes));
    for (size_t i = 0; i < factors.count; i++)
        if (sx_rows_vary(rows, factors.at[i]))
            sx_columns_add(&shown, factors.at[i]);
    if (sx_rows_differ(rows, SX_SETTING(COPIES))) /* empty is one fit, not "does not apply" */
        sx_columns_add(&shown, SX_SETTING(COPIES));
    for (size_t i = 0; i < SX_COUNT(details); i++)
        if (sx_rows_first_with(rows, details[i]))
            sx_columns_add(&shown, details[i]);
    return shown;
}

/* jansson's appends take NULL for either argument, and then fail. */
static bool fill_numbers(json_t *cells, sx_rows rows, sx_column column) {
    for (size_t i = 0; i < rows.count; i++) {
        double number = sx_row_number(rows.at[i], column);
        bool whole = number == floor(number) && fabs(number) < 1e15;
        json_t *cell = whole              ? json_integer((json_int_t)number)
                       : isfinite(number) ? json_real(number)
                                          : json_null();
        if (json_array_append_new(cells, cell) != 0)
            return false;
    }
    return true;
}

static bool fill_texts(sx_arena *arena, json_t *cells, json_t *texts, sx_rows rows,
                       sx_column column) {
    uint32_t *indices = SX_NEW(arena, uint32_t, rows.count);
    size_t distinct;
    if (!indices || sx_number_groups(rows, &column, 1, indices, &distinct, NULL) != SX_OK)
        return false;
    for (size_t i = 0; i < rows.count; i++) {
        if (indices[i] == json_array_size(texts)) {
            char buffer[SX_NUMBER_TEXT];
            const char *text = sx_or_empty(sx_row_text(rows.at[i], column, buffer));
            if (json_array_append_new(texts, json_string(sx_printable(arena, text))) != 0)
                return false;
        }
        if (json_array_append_new(cells, json_integer(indices[i])) != 0)
            return false;
    }
    return true;
}

static json_t *column_json(sx_arena *arena, sx_rows rows, sx_column column) {
    bool numeric = sx_column_holds_number(column);
    sx_unit unit = sx_column_unit(column);
    json_t *cells = json_array(), *texts = numeric ? json_null() : json_array();
    json_t *object =
        json_pack("{ss ss ss so so}", "name", column.name, "meaning", column.meaning, "unit",
                  unit == SX_UNIT_SECONDS ? "seconds"
                  : unit == SX_UNIT_SHARE ? "share"
                                          : "",
                  "texts", texts, "cells", cells);
    if (object && (numeric ? fill_numbers(cells, rows, column)
                           : fill_texts(arena, cells, texts, rows, column)))
        return object;
    json_decref(object);
    return NULL;
}

char *sx_table_json(sx_arena *arena, sx_rows rows) {
    sx_columns columns = columns_to_show(rows);
    json_t *table = json_array();
    bool whole = true;
    for (size_t i = 0; i < columns.count && whole; i++)
        whole = json_array_append_new(table, column_json(arena, rows, columns.at[i])) == 0;
    char *text = whole ? json_dumps(table, JSON_COMPACT | JSON_REAL_PRECISION(17)) : NULL;
    json_decref(table);
    return text;
}
