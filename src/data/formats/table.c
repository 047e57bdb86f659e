#include "data/formats/table.h"

#include <stdio.h>

#include "data/formats/formats.h"

const char *sx_table_column_text(const sx_table *table, size_t column, char text[SX_COLUMN_TEXT]) {
    if (table->names && *table->names[column])
        snprintf(text, SX_COLUMN_TEXT, "column %zu (%.60s)", column + 1, table->names[column]);
    else
        snprintf(text, SX_COLUMN_TEXT, "column %zu", column + 1);
    return text;
}

/* A column that only its place made the label, and whose numbers are never a class, is likelier a
 * feature: another column, such as an id, has then pushed every feature out of its place. */
static sx_status doubt_label(const sx_table *table, const sx_spellings *labels,
                             const sx_raw_rows *rows, sx_error *error) {
    const sx_schema *schema = table->request->schema;
    if (!table->label_by_place || memchr(rows->y, 1, rows->count) ||
        memchr(rows->y, -1, rows->count))
        return SX_OK;
    for (size_t i = 0; i < labels->count; i++)
        if (sx_field_kind_of(labels->items[i].field) == SX_NUMBER)
            return SX_FAIL(
                error, SX_ERR_INPUT,
                "no row has one of the classes, %.80s and %.80s. If this is the label, "
                "set label = %zu; if it is a feature, use drop on the column that is none",
                schema->positive, schema->negative, table->label + 1);
    return SX_OK;
}

static sx_status classify(sx_table *table, sx_chunks *chunks, sx_raw_rows *rows, sx_error *error) {
    sx_status status = sx_chunks_classify(chunks, rows, error);
    if (status == SX_OK)
        status = doubt_label(table, &chunks->items[0].spellings, rows, error);
    char column[SX_COLUMN_TEXT];
    if (status == SX_OK || table->label == SX_NO_COLUMN || !rows->reading.rows)
        return sx_in_file(table->source->name, status, error);
    sx_error_prefix(error, "%s, label %s: ", table->source->name,
                    sx_table_column_text(table, table->label, column));
    return status;
}

static sx_status read_table(sx_table *table, sx_chunks *chunks, sx_raw_rows *rows,
                            sx_error *error) {
    SX_TRY(sx_table_read_head(table, rows, error));
    SX_TRY(sx_in_file(table->source->name, sx_table_choose_columns(table, rows, error), error));
    sx_status status = sx_table_read_body(table, chunks, rows, error);
    if (status == SX_OK)
        status = classify(table, chunks, rows, error);
    if (status == SX_ERR_INPUT && error && table->request->intent == SX_TO_TRAIN)
        sx_table_suggest_labels(table, error);
    return status;
}

sx_status sx_read_table(const sx_request *request, const sx_source *source, sx_raw_rows *rows,
                        sx_error *error) {
    sx_table table = {.request = request, .source = source};
    sx_chunks chunks = {0};
    sx_status status = read_table(&table, &chunks, rows, error);
    sx_chunks_free(&chunks);
    sx_arena_free(&table.arena);
    return status;
}
