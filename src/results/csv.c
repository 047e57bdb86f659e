#include "results/csv.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

static void flush(sx_csv *csv) {
    fwrite(csv->pending, 1, csv->used, csv->stream);
    csv->used = 0;
}

/* Where to write up to `size` bytes next. */
static char *room(sx_csv *csv, size_t size) {
    if (csv->used + size > sizeof csv->pending)
        flush(csv);
    return csv->pending + csv->used;
}

static void put(sx_csv *csv, char byte) {
    *room(csv, 1) = byte;
    csv->used++;
}

static void put_number(sx_csv *csv, double value) {
    size_t length = sx_format_double(value, room(csv, SX_NUMBER_TEXT));
    csv->used += length;
}

static void start_field(sx_csv *csv) {
    if (csv->in_line)
        put(csv, ',');
    csv->in_line = true;
}

static bool may_end_field(char byte) {
    return byte == ';' || byte == '\t' || byte == '\n' || byte == '\r';
}

/* Apostrophes are passed over, so that text which already looks guarded reads back as it was. */
static bool starts_formula(const char *text) {
    while (*text == '\'' || *text == ' ' || *text == '"')
        text++;
    return *text == '=' || *text == '+' || *text == '-' || *text == '@';
}

static bool is_negative_number(const char *text) {
    double value;
    return *text == '-' && sx_parse_double(text, &value);
}

static void put_text(sx_csv *csv, const char *text) {
    bool quoted = strpbrk(text, ",\";\t\n\r");
    if (quoted)
        put(csv, '"');
    for (bool at_start = !is_negative_number(text); *text; text++) {
        if (at_start && starts_formula(text))
            put(csv, '\'');
        at_start = may_end_field(*text);
        if (*text == '"')
            put(csv, '"');
        put(csv, *text);
    }
    if (quoted)
        put(csv, '"');
}

static bool is_ascii(const char *text) {
    while (*text && (unsigned char)*text < 0x80)
        text++;
    return !*text;
}

void sx_csv_text(sx_csv *csv, const char *text) {
    start_field(csv);
    if (!text)
        return;
    sx_arena arena = {0};
    const char *valid = is_ascii(text) ? text : sx_valid_utf8(&arena, text);
    put_text(csv, valid ? valid : text);
    sx_arena_free(&arena);
}

void sx_csv_number(sx_csv *csv, double value) {
    start_field(csv);
    if (isfinite(value))
        put_number(csv, value);
}

static void csv_samples(sx_csv *csv, sx_samples samples) {
    start_field(csv);
    for (size_t i = 0; i < samples.count; i++) {
        if (i > 0)
            put(csv, ' ');
        put_number(csv, samples.values[i]);
    }
}

void sx_csv_value(sx_csv *csv, const sx_row *row, sx_column column) {
    if (sx_column_holds_text(column))
        sx_csv_text(csv, sx_held_text(row, column));
    else if (sx_column_holds_number(column))
        sx_csv_number(csv, sx_held_number(row, column));
    else if (column.type == SX_COLUMN_STATUS)
        sx_csv_text(csv, sx_row_status_name(row->status));
    else
        csv_samples(csv, sx_held_samples(row, column));
}

void sx_csv_end_line(sx_csv *csv) {
    put(csv, '\n');
    flush(csv);
    csv->in_line = false;
}

void sx_csv_unguard(char *text) {
    char *out = text;
    for (bool at_start = true; *text; text++) {
        if (!(at_start && *text == '\'' && starts_formula(text)))
            *out++ = *text;
        at_start = may_end_field(*text);
    }
    *out = '\0';
}
