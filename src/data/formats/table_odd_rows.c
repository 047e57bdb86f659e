/* Rows that are no data: a spreadsheet's totals, and a header that was read as a row. */
#include <strings.h>

#include "data/formats/table.h"

static bool names_a_total(const char *text) {
    static const char *const names[] = {"total", "totals", "total:", "grand total", "sum"};
    for (size_t i = 0; i < SX_COUNT(names); i++)
        if (strcasecmp(text, names[i]) == 0)
            return true;
    return false;
}

/* Then the word is a class or a category. */
static bool stands_above(const sx_table *table, const sx_records *last, size_t column) {
    for (size_t i = 0; i < table->sample.count; i++) {
        const sx_sampled *row = &table->sample.records[i];
        if (row->start < last->start && column < row->count &&
            sx_word_compare(row->fields[column], last->fields[column]) == 0)
            return true;
    }
    return false;
}

/* A total that has all its features but no label does no harm: it is only one more prediction. */
static bool is_only_predicted(const sx_table *table, const sx_records *last) {
    if (last->count < table->columns)
        return false;
    for (size_t j = 0; j < table->columns; j++)
        if (table->targets[j] >= 0 && table->plan[j].type != SX_WORDS &&
            sx_field_kind_of(last->fields[j]) != SX_NUMBER)
            return false;
    return table->label == SX_NO_COLUMN || sx_field_missing(last->fields[table->label]);
}

static const char *last_line(const sx_table *table) {
    const char *at = table->source->end;
    while (at > table->body && strchr(SX_EMPTY_ROW_BYTES, at[-1]))
        at--;
    while (at > table->body && !sx_is_line_end(at[-1]))
        at--;
    return at;
}

sx_status sx_table_refuse_total(const sx_table *table, sx_error *error) {
    sx_records last;
    sx_records_open(&last, table->source, &table->dialect);
    last.next = last_line(table);
    sx_status status = sx_records_next(&last, NULL);
    size_t column = 0;
    while (status == SX_OK && column < last.count && !last.fields[column].length)
        column++;
    bool total = status == SX_OK && column < last.count &&
                 names_a_total(last.fields[column].text) && !stands_above(table, &last, column) &&
                 !is_only_predicted(table, &last);
    const char *start = last.start;
    sx_records_close(&last);
    if (total)
        return SX_FAIL_AT(table->source, start, error,
                          "this last row is a total, which is not data; delete it");
    return status == SX_ERR_MEMORY ? SX_OUT_OF_MEMORY(error) : SX_OK; /* the body tells the rest */
}

/* Where files were joined, a later line may be the header again. NULL if none is. */
static const char *find_second_header(const sx_table *table) {
    const char *header = table->dialect.start, *end = table->source->end;
    size_t length = (size_t)(sx_line_end(header, end) - header);
    for (const char *at = table->body, *stop = NULL; at < end; at = stop + 1) {
        stop = sx_line_end(at, end);
        if ((size_t)(stop - at) == length && memcmp(at, header, length) == 0)
            return at;
    }
    return NULL;
}

sx_status sx_table_refuse_header_rows(const sx_table *table, sx_error *error) {
    const sx_spellings *labels = &table->chunks.items[0].spellings;
    if (!table->names && !table->schema && table->request->options.header == SX_HEADER_AUTO &&
        sx_first_may_be_a_header(labels))
        return SX_FAIL_AT(table->source, table->body, error,
                          "this first row has a label that no other has" SX_HEADER_OR_DATA);
    for (size_t i = 0; table->names && table->label != SX_NO_COLUMN && i < labels->count; i++) {
        sx_field label = labels->items[i].field;
        bool named =
            !strcmp(label.text, table->names[table->label]) && sx_field_kind_of(label) == SX_WORD;
        const char *line = named ? find_second_header(table) : NULL;
        if (line)
            return SX_FAIL_AT(table->source, line, error, "this is the header again; delete it");
    }
    return SX_OK;
}
