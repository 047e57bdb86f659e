#include "results/field.h"

#include <math.h>
#include <string.h>

#include "results/csv.h"
#include "settings/value.h"

static sx_status refuse(sx_field field, const char *why, sx_error *error) {
    return SX_FAIL(error, SX_ERR_INPUT, "\"%.*s\" %s", (int)sx_min(field.length, 60), field.text,
                   why);
}

/* As "12,345" is, where the decimal mark is a point. */
static bool may_be_thousands(sx_field field, char mark) {
    return field.length >= 5 && field.length <= 7 && field.text[0] != '0' &&
           field.text[field.length - 4] == mark && !memchr(field.text, 'e', field.length);
}

/* A file may mix the decimal marks: pandas converts only the columns that it took for numbers. */
static sx_status read_number(sx_field field, char point, double *value, sx_error *error) {
    if (sx_field_number(field, point, value) && isfinite(*value))
        return SX_OK;
    char other_mark = point == '.' ? ',' : '.';
    if (!sx_field_number(field, other_mark, value) || !isfinite(*value))
        return refuse(field, "is not a number; save the file with plain number formats", error);
    if (may_be_thousands(field, other_mark))
        return refuse(field, "may hold a thousands separator; save the file without them", error);
    return SX_OK;
}

static sx_status read_measure(const sx_field_reader *reader, sx_field field, sx_row *row,
                              sx_error *error) {
    bool percent = field.text[field.length - 1] == '%';
    if (percent)
        field = sx_field_trimmed((sx_field){field.text, field.length - 1});
    double *value = sx_number_slot(row, reader->column);
    SX_TRY(read_number(field, reader->point, value, error));
    if (percent)
        *value /= 100;
    return SX_OK;
}

static sx_status read_samples(sx_field field, sx_arena *arena, sx_samples *samples,
                              sx_error *error) {
    const char *at = field.text, *end = at + field.length;
    size_t most = 1, count = 0;
    for (const char *byte = at; byte < end; byte++)
        most += *byte == ' ';
    double *values = SX_NEW(arena, double, most);
    if (!values)
        return SX_OUT_OF_MEMORY(error);
    char point = memchr(at, ',', field.length) ? ',' : '.';
    for (; at < end; count++) {
        at = sx_scan_double(at, end, point, &values[count]);
        if (!at || (at < end && *at != ' ') || !(values[count] >= 0 && isfinite(values[count])))
            return refuse(field, "is not a list of times in seconds", error);
        at += strspn(at, " ");
    }
    *samples = (sx_samples){values, count};
    return SX_OK;
}

static sx_status read_status(sx_field field, sx_row *row, sx_error *error) {
    for (row->status = 0; row->status < SX_ROW_STATUS_COUNT; row->status++)
        if (sx_same_word(field.text, sx_row_status_name(row->status)))
            return SX_OK;
    return refuse(field, "is none of converged, limit, timeout, skipped and failed", error);
}

/* Gives a setting its canonical text. One that is out of range, as 0.001 is once rounded to 0.00,
 * is kept: its row still pairs by `cell`, and only a replay must refuse it. */
static sx_status canonicalise(const sx_field_reader *reader, sx_arena *arena, const char **text,
                              sx_error *error) {
    sx_setting_id id = sx_column_setting(reader->column);
    sx_field field = {*text, strlen(*text)};
    char plain[SX_NUMBER_TEXT];
    const char *given = *text;
    double number;
    bool numeric = sx_setting_is_numeric(id) || sx_settings[id].type == SX_TYPE_FLAG;
    bool is_number =
        numeric && (sx_field_number(field, '.', &number) || sx_field_number(field, ',', &number));
    if (is_number) {
        SX_TRY(read_number(field, reader->point, &number, error));
        sx_format_double(number, plain);
        given = plain;
    }
    sx_value value;
    sx_status status = sx_value_parse(arena, id, given, &value, error);
    if (status == SX_OK)
        *text = value.text;
    else if (status == SX_ERR_INPUT && is_number)
        return (*text = sx_arena_text(arena, plain, strlen(plain))) ? SX_OK
                                                                    : SX_OUT_OF_MEMORY(error);
    return status;
}

static sx_status learn_text(const sx_field_reader *reader, sx_field field, sx_arena *arena,
                            struct sx_known_text *known, sx_error *error) {
    char *raw = sx_arena_text(arena, field.text, field.length), *unguarded = raw;
    if (raw && strchr(raw, '\'') && (unguarded = sx_arena_text(arena, raw, field.length)))
        sx_csv_unguard(unguarded);
    if (!unguarded)
        return SX_OUT_OF_MEMORY(error);
    const char *text = unguarded;
    if (reader->column.type == SX_COLUMN_SETTING && *text)
        SX_TRY(canonicalise(reader, arena, &text, error));
    *known = (struct sx_known_text){{raw, field.length}, text};
    return SX_OK;
}

static sx_status read_text(sx_field_reader *reader, sx_field field, sx_arena *arena, sx_row *row,
                           sx_error *error) {
    size_t mix = field.length + 3 * (size_t)field.text[0] + (size_t)field.text[field.length - 1];
    struct sx_known_text *known = &reader->known[mix % SX_COUNT(reader->known)];
    if (known->raw.length != field.length || memcmp(known->raw.text, field.text, field.length) != 0)
        SX_TRY(learn_text(reader, field, arena, known, error));
    *sx_text_slot(row, reader->column) = known->text;
    return SX_OK;
}

/* R writes NA for an empty field, and pandas may write NaN; but a user may so name a machine. */
static bool is_empty(const sx_field_reader *reader, sx_field field) {
    if (field.length == 0)
        return true;
    bool is_name = reader->column.offset == offsetof(sx_row, machine) ||
                   reader->column.offset == offsetof(sx_row, experiment);
    return !is_name && (field.text[0] == 'N' || field.text[0] == 'n') &&
           (strcmp(field.text, "NA") == 0 || sx_same_word(field.text, "NaN"));
}

sx_status sx_field_read(sx_field_reader *reader, sx_field field, sx_arena *arena, sx_row *row,
                        sx_error *error) {
    if (reader->column.type == SX_COLUMN_STATUS)
        return read_status(field, row, error);
    if (is_empty(reader, field))
        return SX_OK;
    if (sx_column_holds_text(reader->column))
        return read_text(reader, field, arena, row, error);
    if (sx_column_holds_number(reader->column))
        return read_measure(reader, field, row, error);
    return read_samples(field, arena, sx_samples_slot(row, reader->column), error);
}
