#include "report/export.h"

#include <jansson.h>
#include <math.h>

#include "base/text.h"

struct sx_export {
    sx_document *document;
    sx_csv csv;
    bool json, naming;
    size_t fields; /* of this record so far */
};

/* True if the field's value is to follow. */
static bool start_field(sx_export *out, const char *name) {
    if (out->naming)
        sx_csv_text(&out->csv, name);
    if (out->json)
        fprintf(out->document->stream, "%s\"%s\": ", out->fields++ ? ", " : "{", name);
    return !out->naming;
}

static void put_json_text(sx_document *document, const char *text) {
    json_t *value = text ? json_string(sx_valid_utf8(document->arena, text)) : json_null();
    document->arena->failed |= !value;
    json_dumpf(value, document->stream, JSON_ENCODE_ANY);
    json_decref(value);
}

void sx_export_text(sx_export *out, const char *name, const char *text) {
    if (!start_field(out, name))
        return;
    if (out->json)
        put_json_text(out->document, text);
    else
        sx_csv_text(&out->csv, text);
}

void sx_export_number(sx_export *out, const char *name, double value) {
    char text[SX_NUMBER_TEXT] = "null";
    if (!start_field(out, name))
        return;
    if (out->json && isfinite(value))
        sx_format_double(value, text);
    if (out->json)
        fputs(text, out->document->stream);
    else
        sx_csv_number(&out->csv, value);
}

void sx_export_list(sx_document *document, sx_sentences list) {
    fputc('[', document->stream);
    for (size_t i = 0; i < list.count; i++) {
        fputs(i ? ", " : "", document->stream);
        put_json_text(document, list.at[i]);
    }
    fputc(']', document->stream);
}

void sx_export_sentences(sx_export *out, const char *name, sx_sentences list) {
    start_field(out, name);
    sx_export_list(out->document, list);
}

void sx_export_column(sx_export *out, const sx_row *row, sx_column column) {
    sx_setting_id setting = sx_column_setting(column);
    bool numeric = setting == SX_SETTING_COUNT || (out->json && sx_setting_is_numeric(setting));
    double number = numeric ? sx_row_number(row, column) : (double)NAN;
    char buffer[SX_NUMBER_TEXT];
    if (isfinite(number))
        sx_export_number(out, column.name, number);
    else
        sx_export_text(out, column.name, sx_row_text(row, column, buffer));
}

void sx_export_records(sx_document *document, sx_record_writer *write, const void *records,
                       size_t count, size_t size, const void *blank) {
    sx_export out = {
        document, {.stream = document->stream}, .json = document->format == SX_AS_JSON};
    if (out.json) {
        fputc('[', document->stream);
    } else {
        out.naming = true;
        write(&out, blank);
        sx_csv_end_line(&out.csv);
        out.naming = false;
    }
    for (size_t i = 0; i < count; i++) {
        out.fields = 0;
        if (out.json)
            fputs(i ? ",\n  " : "\n  ", document->stream);
        write(&out, (const char *)records + i * size);
        if (out.json)
            fputc('}', document->stream);
        else
            sx_csv_end_line(&out.csv);
    }
    if (out.json)
        fputs("\n]", document->stream);
}
