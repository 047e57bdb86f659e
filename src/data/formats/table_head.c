/* Whether a table has a header, and how many columns it has. */
#include <stdio.h>

#include "data/formats/table.h"

enum { LONG_COUNT = 5 }; /* so many fields do not count 1, 2, 3, ... by chance */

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
    return first[1].width == first->count + 1 &&
           (quoted || numbered || sx_sample_aligned(first, first + 1));
}

/* How the first record differs from those below it. */
typedef struct {
    size_t words, numbers;  /* its fields that stand above numbers; a repeated word counts once */
    size_t recurring, lone; /* its words that stand again below, and those above others that do */
    bool named;             /* it holds "label", "id" or the like, and no row below does */
} contrast;

/* As 5more does among 2, 3 and 4. A copy of the whole line may be the header once more. */
static bool recurs_in_another_row(const sx_sample *sample, size_t column) {
    const sx_sampled *first = sample->records;
    size_t length = strcspn(first->start, "\r\n");
    for (const sx_sampled *row = first + 1; row < first + sample->count; row++)
        if (column < row->count && !strcmp(row->fields[column].text, first->fields[column].text) &&
            strncmp(row->start, first->start, length) != 0)
            return true;
    return false;
}

static contrast contrast_first(const sx_sample *sample) {
    const sx_sampled *first = sample->records, *end = first + sample->count;
    const char *last_word = "";
    contrast found = {0};
    for (size_t j = 0; j < first->count; j++) {
        const char *text = first->fields[j].text;
        bool word = first->kinds[j] == SX_WORD;
        size_t below[SX_WORD + 1] = {0};
        for (const sx_sampled *row = first + 1; row < end; row++)
            below[j < row->count ? row->kinds[j] : SX_EMPTY]++;
        bool recurs = word && below[SX_WORD] && sx_sample_recurs(sample, first, j);
        found.named |= word && !recurs && (sx_is_label_name(text) || sx_is_id_name(text));
        if (below[SX_NUMBER] > below[SX_WORD] && !(recurs && recurs_in_another_row(sample, j))) {
            found.words += word && strcmp(text, last_word) != 0;
            found.numbers += first->kinds[j] == SX_NUMBER || first->kinds[j] == SX_FORMATTED;
            last_word = word ? text : last_word;
        } else if (word) {
            found.recurring += recurs;
            found.lone += !recurs && sample->count > 1 && j < first[1].count &&
                          sx_sample_recurs(sample, first + 1, j);
        }
    }
    return found;
}

/* How many fields count up from `start`, as programs name columns; 0 unless all do but the ends. */
static size_t counting_fields(const sx_sampled *record, size_t start) {
    for (size_t begin = 0; begin < 2; begin++) {
        size_t end = begin;
        while (end < record->width && is_count(record->fields[end], start + end - begin))
            end++;
        if (end + 1 >= record->width)
            return end - begin;
    }
    return 0;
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
    size_t from_zero = counting_fields(first, 0), from_one = counting_fields(first, 1);
    bool all_words = !first->numbers && !found.words && first->words > 1;
    bool long_count = sx_max(from_zero, from_one) >= LONG_COUNT;
    bool new_words = all_words && (found.lone > found.recurring || !found.recurring) &&
                     !sx_table_starts_with_category(table);
    /* Names would be checked against the model's. Without them, a wrong guess would lose a row. */
    bool may_guess = table->request->intent != SX_TO_PREDICT || table->schema->names;
    *header = table->dialect.commented || found.named || found.words > found.numbers ||
              (new_words && may_guess) ||
              (from_zero >= 2 && (first->kinds[0] == SX_EMPTY || found.words)) ||
              (long_count && first->words && !found.recurring) ||
              repeats_schema_names(first, table->schema);
    bool counts = from_zero >= 2 && (from_zero > 2 || first->width == 2);
    bool in_doubt = new_words || found.words || (counts && first->kinds[0] == SX_NUMBER) ||
                    (long_count && !first->words);
    if (*header || !in_doubt)
        return SX_OK;
    return SX_FAIL_AT(table->source, first->start, error, "this first row %s" SX_HEADER_OR_DATA,
                      found.words ? "has both words and numbers above numbers"
                      : new_words ? "holds only words that the model does not know"
                                  : "counts 0, 1, 2, ... or 1, 2, 3, ...");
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

/* Passing over a row to predict would shift every prediction, so without a header a line on top
 * that has the form of a row is never taken for a title. */
static sx_status start_at_row_like(sx_table *table, sx_error *error) {
    table->dialect.start = table->dialect.row_like;
    SX_TRY(sx_sample_take(table->source, &table->dialect, &table->arena, &table->sample, error));
    if (table->request->options.header == SX_HEADER_NO || sx_table_starts_with_category(table))
        return SX_OK;
    return SX_FAIL_AT(table->source, table->dialect.start, error,
                      "this line could be a title or a row with empty fields; put # before a "
                      "title, or set header = no for a row");
}

/* Trailing columns that are empty from top to bottom do not count, unless they keep the places of
 * the training file's. */
static void count_columns(sx_table *table, bool header, size_t shift) {
    const sx_sample *sample = &table->sample;
    size_t first_count = sample->records[0].count + shift;
    table->columns = sample->records[0].width + shift;
    for (size_t i = 1; i < sample->count; i++)
        if (sample->records[i].width <= first_count)
            table->columns = sx_max(table->columns, sample->records[i].width);
    if (table->schema && !header && table->columns < first_count)
        table->columns = sx_table_columns_by_place(table, first_count);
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
    rows->reading.format = SX_PHRASE(&rows->arena, "%s-separated table with%s header", word,
                                     table->names ? " a" : "out a");
    if (!only_before(table->source, start, "#" SX_EMPTY_ROW_BYTES)) { /* '#' may mark the header */
        size_t lines = sx_source_line(table->source, start) - 1;
        SX_ROWS_NOTE(rows, "passed over %zu line%s of titles or comments on top", lines,
                     sx_plural(lines));
    }
    return SX_OK;
}

/* Under a lone name, commas and blanks are within the values. */
static bool starts_with_the_only_feature(const sx_source *source, const sx_schema *schema) {
    if (!schema || !schema->names || schema->dims != 1)
        return false;
    size_t length = strlen(schema->names[0]);
    return length && strncmp(source->begin, schema->names[0], length) == 0 &&
           sx_is_line_end(source->begin[length]);
}

sx_status sx_table_read_head(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    const sx_source *source = table->source;
    const sx_read_options *options = &table->request->options;
    sx_dialect *dialect = &table->dialect;
    char delimiter = 0;
    SX_TRY(sx_delimiter_parse(options->delimiter, &delimiter, error));
    if (!delimiter && starts_with_the_only_feature(source, table->schema))
        delimiter = '\t';
    bool declared = table->declared;
    if (!declared)
        SX_TRY(sx_dialect_sniff(source, delimiter, dialect, error));
    if (dialect->commented && options->header == SX_HEADER_NO)
        dialect->start = sx_line_end(dialect->start, source->end);
    SX_TRY(sx_sample_take(source, dialect, &table->arena, &table->sample, error));
    if (!table->sample.count)
        return SX_FAIL(error, SX_ERR_INPUT, "%s holds no data", source->name);

    if (!declared)
        SX_TRY(check_first_row(table, error));
    size_t shift = !declared && options->header != SX_HEADER_NO && has_row_names(&table->sample);
    bool header = options->header == SX_HEADER_YES || shift || declared;
    if (!header && options->header == SX_HEADER_AUTO)
        SX_TRY(detect_header(table, &header, error));
    if (!header && dialect->row_like && table->request->intent == SX_TO_PREDICT)
        SX_TRY(start_at_row_like(table, error));
    size_t attributes = table->columns;
    count_columns(table, header, shift);
    if (declared && table->columns != attributes)
        return SX_FAIL(error, SX_ERR_INPUT, "%s: an attribute's name is missing, or needs quotes",
                       source->name);
    table->body = dialect->start = table->sample.records[0].start;
    if (header)
        SX_TRY(take_names(table, shift, error));
    else if (table->request->intent == SX_TO_PREDICT &&
             only_before(source, table->body, SX_EMPTY_ROW_BYTES))
        table->body = source->begin; /* empty rows may count */
    return declared ? SX_OK : describe(table, dialect->start, rows, error);
}
