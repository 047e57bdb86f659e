#include "report/export.h"

#include <jansson.h>
#include <math.h>

#include "base/text.h"

sx_export sx_export_start(sx_document *document, const char *list) {
    sx_export out = {document, document->format == SX_AS_JSON, .csv = {.stream = document->stream}};
    sx_export_list(&out, list);
    return out;
}

void sx_export_list(sx_export *out, const char *list) {
    if (out->json)
        fprintf(out->csv.stream, "%s\"%s\": [", out->lists++ ? "\n],\n" : "{", list);
    out->records = 0;
}

static void put_json_name(sx_export *out, const char *name) {
    const char *before = out->fields++ ? ", " : out->records ? ",\n  {" : "\n  {";
    fprintf(out->csv.stream, "%s\"%s\": ", before, name);
}

static void put_json_text(sx_export *out, const char *text) {
    sx_arena *arena = out->document->arena;
    json_t *value = text ? json_string(sx_valid_utf8(arena, text)) : json_null();
    arena->failed |= !value;
    json_dumpf(value, out->csv.stream, JSON_ENCODE_ANY);
    json_decref(value);
}

void sx_export_text(sx_export *out, const char *name, const char *text) {
    if (out->json) {
        put_json_name(out, name);
        put_json_text(out, text);
    } else {
        sx_csv_text(&out->csv, out->records ? text : name);
    }
}

void sx_export_number(sx_export *out, const char *name, double value) {
    char text[SX_NUMBER_TEXT];
    if (!isfinite(value) || (!out->json && out->records == 0)) {
        sx_export_text(out, name, NULL);
    } else if (out->json) {
        put_json_name(out, name);
        fwrite(text, 1, sx_format_double(value, text), out->csv.stream);
    } else {
        sx_csv_number(&out->csv, value);
    }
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

void sx_export_end_record(sx_export *out) {
    if (out->json)
        fputc('}', out->csv.stream);
    else
        sx_csv_end_line(&out->csv);
    out->records++;
    out->fields = 0;
}

void sx_export_texts(sx_export *out, const char *name, sx_texts texts) {
    bool is_field = out->fields > 0;
    (is_field ? put_json_name : sx_export_list)(out, name);
    fputs(is_field ? "[" : "", out->csv.stream);
    for (size_t i = 0; i < texts.count; i++) {
        fputs(i ? ", " : "", out->csv.stream);
        put_json_text(out, texts.at[i]);
    }
    fputs(is_field ? "]" : "", out->csv.stream);
}

void sx_export_finish(sx_export *out) {
    if (out->json)
        fputs("\n]}\n", out->csv.stream);
}
