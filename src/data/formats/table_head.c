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
        if (below[SX_NUMBER] > below[SX_WORD]) {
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

/* The first record's numbers, if they stand together, with at most one other field at an end. */
static sx_span run_of_numbers(const sx_sampled *record) {
    size_t begin = record->kinds[0] != SX_NUMBER;
    size_t end = record->width - (record->width > 3 && record->kinds[record->width - 1] == SX_WORD);
    for (size_t j = begin; j < end; j++)
        if (record->kinds[j] != SX_NUMBER)
            return (sx_span){0, 0};
    return (sx_span){begin, sx_max(begin, end)};
}

/* How many fields count up from `start`, as programs name columns; 0 unless all the numbers do. */
static size_t counting_fields(const sx_sampled *record, size_t start) {
    sx_span run = run_of_numbers(record);
    for (size_t j = run.begin; j < run.end; j++)
        if (!is_count(record->fields[j], start + j - run.begin))
            return 0;
    return run.end - run.begin;
}

/* As in "400,410,420,kind": rising numbers, and a word at one end that is none of the classes. */
static bool may_name_measurements(const sx_sample *sample) {
    enum { ENOUGH_ROWS = 20 };
    const sx_sampled *first = sample->records;
    size_t word = first->kinds[0] == SX_WORD ? 0 : first->width - 1, begin = word == 0;
    if (sample->count < ENOUGH_ROWS || first->numbers < 2 || first->numbers + 1 != first->width ||
        first->kinds[word] != SX_WORD || first[1].count <= word)
        return false;
    for (size_t j = begin + 1; j < begin + first->numbers; j++)
        if (sx_label_compare(first->fields[j - 1], first->fields[j]) >= 0)
            return false;
    return !sx_sample_recurs(sample, first, word) && sx_sample_recurs(sample, first + 1, word);
}

/* A row to predict may have none below it to compare with. */
static bool holds_a_known_category(const sx_sampled *record, const sx_schema *schema) {
    for (size_t k = 0; schema && schema->categories && k < schema->dims; k++) {
        size_t j = schema->feature_columns[k] - 1;
        j -= j && record->count < schema->column_count && j >= schema->label_column;
        if (schema->categories[k] && j < record->count && record->kinds[j] == SX_WORD &&
            sx_word_compare(record->fields[j], sx_field_of(schema->categories[k])) == 0)
            return true;
    }
    return false;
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
    *header = table->dialect.commented || found.named || found.words > found.numbers ||
              (all_words && (found.lone > found.recurring || !found.recurring) &&
               !holds_a_known_category(first, table->request->schema)) ||
              (first->kinds[0] == SX_EMPTY && from_zero >= 2) ||
              (long_count && first->words && !found.recurring) ||
              repeats_schema_names(first, table->schema);
    const char *doubt = NULL;
    if (found.words)
        doubt = "has both words and numbers above numbers";
    else if ((from_zero >= 2 && first->kinds[0] == SX_NUMBER) || (long_count && !first->words))
        doubt = "counts 0, 1, 2, ... or 1, 2, 3, ...";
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

sx_status sx_table_read_head(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    const sx_source *source = table->source;
    const sx_read_options *options = &table->request->options;
    sx_dialect *dialect = &table->dialect;
    char delimiter = 0;
    SX_TRY(sx_delimiter_parse(options->delimiter, &delimiter, error));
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
    size_t attributes = table->columns;
    count_columns(table, shift);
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
