/* Whether a table has a header, and how many columns it has. */
#include <stdio.h>

#include "data/formats/table.h"

static bool is_count(sx_field field, size_t count) {
    char text[24];
    snprintf(text, sizeof text, "%zu", count);
    return strcmp(field.text, text) == 0;
}

/* R's write.table leaves out the header's field above its row names. */
static bool has_row_names(const sx_sample *sample) {
    const sx_sampled *first = sample->records;
    if (sample->count < 2 || first->numbers || first->width != first->count)
        return false;
    bool quoted = *first->start == '"', numbered = sample->count > 3;
    size_t from = is_count(first[1].fields[0], 1);
    for (size_t i = 1; i < sample->count; i++) {
        quoted &= *first[i].start == '"';
        numbered &= is_count(first[i].fields[0], from + i - 1);
    }
    return first[1].width == first->count + 1 && (quoted || numbered);
}

/* How the first record differs from those below it. */
typedef struct {
    size_t words, numbers; /* its fields that stand above numbers */
    bool named;            /* it holds "label", "id" or the like, and no row below does */
} contrast;

static contrast contrast_first(const sx_sample *sample) {
    const sx_sampled *first = sample->records, *end = first + sample->count;
    contrast found = {0};
    for (size_t j = 0; j < first->count; j++) {
        const char *text = first->fields[j].text;
        bool name = first->kinds[j] == SX_WORD && (sx_is_label_name(text) || sx_is_id_name(text));
        size_t below[SX_WORD + 1] = {0};
        for (const sx_sampled *row = first + 1; row < end; row++)
            if (j < row->count) {
                below[row->kinds[j]]++;
                name = name && sx_word_compare(row->fields[j], first->fields[j]) != 0;
            }
        found.named |= name;
        if (below[SX_NUMBER] > below[SX_WORD]) {
            found.words += first->kinds[j] == SX_WORD;
            found.numbers += first->kinds[j] == SX_NUMBER || first->kinds[j] == SX_GARBLED;
        }
    }
    return found;
}

/* 0, 1, 2, ... from field `from` on, as pandas names columns; the last may have a real name. */
static bool counts_up(const sx_sampled *record, size_t from) {
    size_t end = record->width - (record->width > 3 && record->kinds[record->width - 1] == SX_WORD);
    for (size_t j = from; j < end; j++)
        if (!is_count(record->fields[j], j - from))
            return false;
    return end >= from + 2;
}

/* As in "400,410,420,kind": rising numbers, and a last word that is none of the classes below. */
static bool may_name_measurements(const sx_sample *sample) {
    enum { ENOUGH_ROWS = 20 };
    const sx_sampled *first = sample->records;
    size_t last = first->width - 1, like_second = 0;
    if (sample->count < ENOUGH_ROWS || last < 2 || first->numbers != last ||
        first->kinds[last] != SX_WORD || first[1].count <= last)
        return false;
    for (size_t j = 1; j < last; j++)
        if (sx_label_compare(first->fields[j - 1], first->fields[j]) >= 0)
            return false;
    for (const sx_sampled *row = first + 1; row < first + sample->count; row++) {
        if (row->count <= last || sx_word_compare(row->fields[last], first->fields[last]) == 0)
            return false;
        like_second += sx_word_compare(row->fields[last], first[1].fields[last]) == 0;
    }
    return like_second > 1;
}

static bool repeats_schema_names(const sx_sampled *record, const sx_schema *schema) {
    size_t found = 0;
    for (size_t j = 0; schema && schema->names && j < record->count && found < schema->dims; j++)
        found += strcmp(record->fields[j].text, schema->names[found]) == 0;
    return schema && found == schema->dims;
}

static sx_status detect_header(const sx_table *table, bool *header, sx_error *error) {
    const sx_sampled *first = table->sample.records;
    contrast found = contrast_first(&table->sample);
    *header = table->dialect.commented || found.named || found.words > found.numbers ||
              (!first->numbers && !found.words && first->words > 1) ||
              (first->kinds[0] == SX_EMPTY && counts_up(first, 1)) ||
              repeats_schema_names(first, table->request->schema);
    const char *doubt = NULL;
    if (found.words)
        doubt = "has both words and numbers above numbers";
    else if (counts_up(first, 0))
        doubt = "is 0, 1, 2, ...";
    else if (may_name_measurements(&table->sample))
        doubt = "has rising numbers and a word that no row below has";
    if (*header || !doubt)
        return SX_OK;
    return SX_FAIL_AT(table->source, first->start, error,
                      "this first row %s, so it could be a header or data; set header = yes or no",
                      doubt);
}

/* The first row sets the width, so if it is the odd one out, the blame would fall on another. */
static sx_status check_first_row(const sx_table *table, sx_error *error) {
    const sx_sampled *first = table->sample.records;
    if (table->sample.count < 3 || !first->numbers || first->count >= first[1].width ||
        first[1].width != first[2].width)
        return SX_OK;
    return SX_FAIL_AT(table->source, first->start, error,
                      "%zu field%s, but the rows below have %zu; if this line is a title, put # "
                      "before it",
                      first->count, sx_plural(first->count), first[1].width);
}

/* Trailing columns that are empty from top to bottom do not count. */
static void count_columns(sx_table *table, size_t shift) {
    const sx_sample *sample = &table->sample;
    size_t first_count = sample->records[0].count + shift;
    table->columns = sample->records[0].width + shift;
    for (size_t i = 1; i < sample->count; i++)
        if (sample->records[i].width <= first_count)
            table->columns = sx_max(table->columns, sample->records[i].width);
    table->most_fields = sx_max(first_count, sample->count > 1 ? sample->records[1].count : 0);
}

static sx_status take_names(sx_table *table, size_t shift, sx_error *error) {
    const sx_sampled *header = table->sample.records++;
    table->sample.count--;
    table->body = header->next;
    table->names = SX_NEW(&table->arena, const char *, table->columns);
    if (!table->names)
        return SX_OUT_OF_MEMORY(error);
    for (size_t j = 0; j < table->columns; j++)
        table->names[j] = j < shift ? "" : header->fields[j - shift].text;
    return SX_OK;
}

bool sx_may_group_thousands(sx_field number) {
    const char *digits = number.text + (*number.text == '-' || *number.text == '+');
    size_t whole = strspn(digits, "0123456789");
    return whole >= 1 && whole <= 3 && *digits != '0' && digits[whole] == ',' &&
           strspn(digits + whole + 1, "0123456789") == 3 && !digits[whole + 4];
}

/* Semicolons go with decimal commas. Elsewhere, some number must show that its comma is one. */
static sx_status check_decimal_comma(const sx_table *table, sx_error *error) {
    const sx_sampled *doubtful = NULL, *end = table->sample.records + table->sample.count;
    size_t column = 0;
    if (table->dialect.point != ',' || table->dialect.delimiter == ';')
        return SX_OK;
    for (const sx_sampled *row = table->sample.records; row < end; row++)
        for (size_t j = 0; j < row->count; j++) {
            if (row->kinds[j] != SX_NUMBER || !strchr(row->fields[j].text, ','))
                continue;
            if (!sx_may_group_thousands(row->fields[j]))
                return SX_OK;
            column = doubtful ? column : j;
            doubtful = doubtful ? doubtful : row;
        }
    if (!doubtful)
        return SX_OK;
    return SX_FAIL_AT(table->source, doubtful->start, error,
                      "column %zu: the comma in \"%s\" could mark decimals or thousands; save the "
                      "file with decimal points and no thousands separators",
                      column + 1, doubtful->fields[column].text);
}

static const char *delimiter_word(char delimiter, sx_arena *arena) {
    static const char marks[] = "\t;, ";
    static const char *const words[] = {"tab", "semicolon", "comma", "blank"};
    const char *known = strchr(marks, delimiter);
    return known ? words[known - marks] : sx_arena_printf(arena, "\"%c\"", delimiter);
}

/* True if the text up to `start` has none but these bytes. */
static bool only_before(const sx_source *source, const char *start, const char *bytes) {
    return source->begin + strspn(source->begin, bytes) >= start;
}

static sx_status describe(sx_table *table, const char *start, sx_raw_rows *rows, sx_error *error) {
    const char *word = delimiter_word(table->dialect.delimiter, &table->arena);
    if (!word)
        return SX_OUT_OF_MEMORY(error);
    rows->reading.format = sx_arena_printf(
        &rows->arena, "%s-separated table with%s header%s", word, table->names ? " a" : "out a",
        table->dialect.point == ',' ? ", with decimal commas" : "");
    if (!only_before(table->source, start, "#" SX_EMPTY_ROW_BYTES)) { /* '#' may mark the header */
        size_t lines = sx_source_line(table->source, start) - 1;
        SX_ROWS_NOTE(rows, "passed over %zu line%s of titles or comments on top", lines,
                     sx_plural(lines));
    }
    return SX_OK;
}

sx_status sx_table_read_head(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    const sx_source *source = table->source;
    const sx_read_options *options = &table->request->options;
    sx_dialect *dialect = &table->dialect;
    char delimiter = 0;
    SX_TRY(sx_delimiter_parse(options->delimiter, &delimiter, error));
    SX_TRY(sx_dialect_sniff(source, delimiter, dialect, error));
    if (dialect->commented && options->header == SX_HEADER_NO)
        dialect->start = sx_line_end(dialect->start, source->end);
    SX_TRY(sx_sample_take(source, dialect, &table->arena, &table->sample, error));
    if (!table->sample.count)
        return SX_FAIL(error, SX_ERR_INPUT, "%s holds no data", source->name);

    SX_TRY(check_first_row(table, error));
    size_t shift = options->header != SX_HEADER_NO && has_row_names(&table->sample);
    bool header = options->header == SX_HEADER_YES || shift;
    if (!header && options->header == SX_HEADER_AUTO)
        SX_TRY(detect_header(table, &header, error));
    count_columns(table, shift);
    table->body = dialect->start = table->sample.records[0].start;
    if (header)
        SX_TRY(take_names(table, shift, error));
    else if (table->request->intent == SX_TO_PREDICT &&
             only_before(source, table->body, SX_EMPTY_ROW_BYTES))
        table->body = source->begin; /* empty rows may count */
    SX_TRY(check_decimal_comma(table, error));
    return describe(table, dialect->start, rows, error);
}
