#include "data/formats/table.h"

#include <stdio.h>
#include <strings.h>

#include "data/formats/formats.h"

const char *sx_table_column_text(const sx_table *table, size_t column, char text[SX_COLUMN_TEXT]) {
    if (table->names && *table->names[column])
        snprintf(text, SX_COLUMN_TEXT, "column %zu (%.60s)", column + 1, table->names[column]);
    else
        snprintf(text, SX_COLUMN_TEXT, "column %zu", column + 1);
    return text;
}

/* Weka's header is no table, though the rows below it are one. */
static sx_status refuse_arff(const sx_source *source, sx_error *error) {
    const char *at = source->begin;
    while (*(at += strspn(at, " \t\r\n")) == '%')
        at = sx_line_end(at, source->end);
    if (strncasecmp(at, "@relation", strlen("@relation")) != 0)
        return SX_OK;
    return SX_FAIL(error, SX_ERR_INPUT,
                   "%s is an ARFF file, which cannot be read; save it as CSV, or keep only the "
                   "lines below @data",
                   source->name);
}

static sx_status classify(sx_table *table, sx_chunks *chunks, sx_raw_rows *rows, sx_error *error) {
    sx_status status = sx_chunks_classify(chunks, rows, error);
    char column[SX_COLUMN_TEXT];
    if (status == SX_OK || table->label == SX_NO_COLUMN || !rows->reading.rows)
        return sx_in_file(table->source->name, status, error);
    sx_error_prefix(error, "%s, label %s: ", table->source->name,
                    sx_table_column_text(table, table->label, column));
    return status;
}

static sx_status read_table(sx_table *table, sx_chunks *chunks, sx_raw_rows *rows,
                            sx_error *error) {
    SX_TRY(refuse_arff(table->source, error));
    SX_TRY(sx_table_read_head(table, rows, error));
    SX_TRY(sx_in_file(table->source->name, sx_table_choose_columns(table, rows, error), error));
    SX_TRY(sx_table_refuse_total(table, error));
    sx_status status = sx_table_read_body(table, chunks, rows, error);
    if (status == SX_OK)
        status = classify(table, chunks, rows, error);
    if (status == SX_ERR_INPUT && error && table->request->intent == SX_TO_TRAIN)
        sx_table_suggest_labels(table, error);
    SX_TRY(status);
    const sx_spellings *labels = &chunks->items[0].spellings;
    return sx_in_file(table->source->name, sx_table_check_places(table, labels, rows, error),
                      error);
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
