#include "results/write.h"

#include <math.h>

#include "base/text.h"
#include "results/csv.h"

static void write_header(FILE *stream) {
    sx_csv csv = {.stream = stream};
    for (size_t i = 0; i < sx_column_count(); i++)
        sx_csv_text(&csv, sx_column_at(i).name);
    sx_csv_end_line(&csv);
}

static void write_row(FILE *stream, const sx_row *row) {
    sx_csv csv = {.stream = stream};
    for (size_t i = 0, count = sx_column_count(); i < count; i++)
        sx_csv_value(&csv, row, sx_column_at(i));
    sx_csv_end_line(&csv);
}

void sx_results_write(FILE *stream, sx_rows rows) {
    write_header(stream);
    for (size_t i = 0; i < rows.count && !ferror(stream); i++)
        write_row(stream, rows.at[i]);
}

static json_t *samples_json(sx_samples samples) {
    json_t *array = samples.count ? json_array() : json_null();
    for (size_t i = 0; array && i < samples.count; i++) {
        if (json_array_append_new(array, json_real(samples.values[i])) != 0) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

static json_t *value_json(const sx_row *row, sx_column column, sx_arena *arena) {
    if (column.type == SX_COLUMN_SAMPLES)
        return samples_json(sx_held_samples(row, column));

    sx_setting_id setting = sx_column_setting(column);
    bool numeric = setting == SX_SETTING_COUNT || sx_setting_is_numeric(setting);
    double number = numeric ? sx_row_number(row, column) : (double)NAN;
    if (isfinite(number)) {
        bool whole = number == floor(number) && fabs(number) <= SX_MAX_WHOLE;
        return whole ? json_integer((json_int_t)number) : json_real(number);
    }
    char buffer[SX_NUMBER_TEXT];
    const char *text = sx_row_text(row, column, buffer);
    return text ? json_string(sx_valid_utf8(arena, text)) : json_null();
}

json_t *sx_row_json(const sx_row *row) {
    sx_arena arena = {0};
    json_t *object = json_object();
    for (size_t i = 0; object && i < sx_column_count(); i++) {
        sx_column column = sx_column_at(i);
        if (json_object_set_new(object, column.name, value_json(row, column, &arena)) != 0) {
            json_decref(object);
            object = NULL;
        }
    }
    sx_arena_free(&arena);
    return object;
}
