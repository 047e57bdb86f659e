/* A table's rows. Plain lines are parsed in place. Any other line, is left to
 * the record reader, which has the last word on what a line means. */
#include <math.h>
#include <stdlib.h>

#include "data/decimal.h"
#include "data/formats/stops.h"
#include "data/formats/table.h"

/* A field that is not a plain number. It is stored once its line is known to be a row. */
typedef struct {
    sx_field field;
    size_t column;
} pending_field;

/* One chunk's parser. */
typedef struct {
    const sx_table *table;
    const int32_t *quick; /* for each column, its target if it holds numbers, and otherwise -1 */
    sx_chunk *chunk;
    sx_column_part *parts;
    sx_records records;

    /* The present line */
    pending_field *pending;
    size_t pending_count, empty_fields;
    sx_field label;
} parser;

/* Takes off blanks, and quotes that stand only around the field. False if it has others. */
static bool unwrap(sx_field *field) {
    *field = sx_field_trimmed(*field);
    const char *text = field->text;
    if (!field->length || *text != '"')
        return true;
    if (field->length < 2 || memchr(text + 1, '"', field->length - 1) != text + field->length - 1)
        return false;
    *field = sx_field_trimmed((sx_field){text + 1, field->length - 2});
    return true;
}

static inline void hold_field(parser *reader, sx_field field, size_t column) {
    int32_t target = reader->table->targets[column];
    reader->empty_fields += !field.length;
    if (target == SX_TO_LABEL)
        reader->label = field;
    else if (target >= 0)
        reader->pending[reader->pending_count++] = (pending_field){field, column};
}

static inline bool hold_plain_field(parser *reader, sx_field field, size_t column) {
    /* Blanks, quotes and the bytes of a no-break space are all at most '"' as signed bytes. */
    size_t blank = field.length > 1 && field.text[0] == ' ';
    field = (sx_field){field.text + blank, field.length - blank};
    bool bare =
        field.length && (int8_t)field.text[0] > '"' && (int8_t)field.text[field.length - 1] > '"';
    if (!bare && !unwrap(&field))
        return false;
    hold_field(reader, field, column);
    return true;
}

static void start_line(parser *reader, const char *start) {
    reader->pending_count = reader->empty_fields = 0;
    reader->label = (sx_field){start, 0};
}

/* Returns the line's end, or NULL if it is not a plain row. A field's end comes from the
 * stops and not from parsing it, so the CPU can work on several numbers at once. */
static const char *read_plain_line(parser *reader, sx_stops *stops, const char *at, double *x) {
    const sx_table *table = reader->table;
    start_line(reader, at);
    const char delimiter = table->dialect.delimiter, point = table->dialect.point;
    const int32_t *target = reader->quick, *last = target + table->columns - 1;
    for (const char *end = NULL;; at = end + 1) {
        end = sx_stops_next(stops);
        if (*target < 0 || sx_quick_decimal(at, point, &x[*target]) != end) {
            if (delimiter == ' ' && end == at && sx_is_blank(*end))
                continue;
            if ((delimiter == ' ' && end == at) ||
                !hold_plain_field(reader, (sx_field){at, (size_t)(end - at)},
                                  (size_t)(target - reader->quick)))
                return NULL;
        }
        if (target++ == last) {
            at = end;
            break;
        }
        if (*end != delimiter && *end != '\t')
            return NULL;
    }
    if (delimiter == ' ')
        at = sx_skip_blanks(at);
    for (size_t fields = table->columns; *at == delimiter && fields < table->most_fields; fields++)
        at++;
    bool ended = sx_is_line_end(*at) || at == table->source->end;
    return ended && reader->empty_fields < table->columns ? at : NULL;
}

static sx_status store_word(sx_column_part *part, sx_field word, double *value, sx_error *error) {
    sx_spelling_id id = 0;
    if (part->words.count == SX_MAX_SPELLINGS)
        part->overflowed = true;
    else
        SX_TRY(sx_spellings_add(&part->words, word, 1, &id, error));
    *value = part->overflowed ? (double)NAN : id;
    return SX_OK;
}

static void store_number(const sx_table *table, pending_field held, const char *record,
                         sx_column_part *part, double *value) {
    sx_field field = held.field;
    char point = table->dialect.point;
    if (sx_quick_decimal(field.text, point, value) == field.text + field.length ||
        (table->plan[held.column].type == SX_BOOLEANS && sx_field_boolean(field, value)))
        return;
    bool missing = sx_field_missing(field);
    if (!missing && !sx_read_feature(table->request, field, point, value, &part->missing))
        return;
    const char **first = missing ? &part->first_missing : &part->first_bad;
    *first = *first ? *first : record;
    part->missing += missing;
    *value = NAN;
}

static sx_status store_pending(parser *reader, const char *record, double *x, sx_error *error) {
    const sx_table *table = reader->table;
    for (size_t i = 0; i < reader->pending_count; i++) {
        pending_field held = reader->pending[i];
        sx_column_part *part = &reader->parts[held.column];
        double *value = &x[table->targets[held.column]];
        if (table->plan[held.column].type == SX_WORDS)
            SX_TRY(store_word(part, held.field, value, error));
        else
            store_number(table, held, record, part, value);
    }
    return SX_OK;
}

static sx_status check_width(const sx_table *table, const sx_records *records, sx_error *error) {
    bool fits = records->count >= table->columns && records->count <= table->most_fields;
    for (size_t j = table->columns; fits && j < records->count; j++)
        fits = !records->fields[j].length;
    if (fits)
        return SX_OK;
    const char *advice = "";
    if (records->count < table->columns && sx_field_kind_of(records->fields[0]) == SX_WORD &&
        (records->count == 1 || table->has_comments))
        advice = "; delete the line if it is a total or a note";
    else if (records->count + 1 == table->columns && table->label + 1 == table->columns)
        advice = "; for a row without a label, write ? in its place";
    else if (records->count == table->columns + 1 && table->names &&
             records->start == table->sample.records[0].start)
        advice =
            "; the header is one name short, or else a value that holds the delimiter needs quotes";
    else if (records->count > table->columns && table->dialect.delimiter == ',')
        advice = "; a value that holds a comma needs quotes";
    return SX_FAIL_AT(table->source, records->start, error,
                      "%zu field%s, but the table that starts at line %zu has %zu column%s%s",
                      records->count, sx_plural(records->count),
                      sx_source_line(table->source, table->dialect.start), table->columns,
                      sx_plural(table->columns), advice);
}

static sx_status hold_record(parser *reader, sx_error *error) {
    const sx_records *records = &reader->records;
    SX_TRY(check_width(reader->table, records, error));
    start_line(reader, records->start);
    for (size_t j = 0; j < reader->table->columns; j++)
        hold_field(reader, records->fields[j], j);
    return SX_OK;
}

/* In a table of one column, an empty cell is saved as a blank line. */
static size_t blank_lines_above(const sx_source *source, const char *line) {
    size_t feeds = 0, returns = 0;
    for (; line > source->begin && sx_is_line_end(line[-1]); line--)
        ++*(line[-1] == '\n' ? &feeds : &returns);
    return (feeds ? feeds : returns) - (line > source->begin);
}

/* Rows of empty fields are blank, unless passing over them would shift the predictions below. */
static bool empty_rows_count(const sx_table *table, const sx_chunk *chunk) {
    return table->request->intent == SX_TO_PREDICT ||
           (chunk->count && table->label != SX_NO_COLUMN &&
            sx_field_missing(chunk->spellings.items[chunk->ids[chunk->count - 1]].field));
}

/* Puts rows without values before the one just parsed, whose line is at `start`. */
static sx_status insert_empty_rows(const sx_table *table, sx_chunk *chunk, size_t count,
                                   const char *start, sx_error *error) {
    double *x = chunk->x + chunk->count * table->dims;
    size_t values = count * table->dims;
    memcpy(x + values, x, table->dims * sizeof *x);
    for (size_t i = 0; i < values; i++)
        x[i] = NAN;
    chunk->missing += values;
    for (size_t i = 0; i < count; i++)
        SX_TRY(sx_chunk_add_row(chunk, table->source, start, (sx_field){start, 0}, error));
    return SX_OK;
}

/* What empty rows mean depends on the rows around them, so they must all be in one chunk. */
static sx_status refuse_cut(sx_chunk *chunk, sx_error *error) {
    chunk->badly_cut = true;
    return SX_FAIL(error, SX_ERR_INPUT, "the text was cut at an empty row");
}

static sx_status read_lines(parser *reader, sx_error *error) {
    const sx_table *table = reader->table;
    sx_chunk *chunk = reader->chunk;
    sx_records *records = &reader->records;
    sx_stops stops;
    sx_stops_start(&stops, table->source, chunk->begin, table->dialect.delimiter);
    size_t empty_rows = 0; /* since the last row; those that end the file are never rows */
    for (const char *at = chunk->begin;;) {
        while (at < chunk->end && sx_is_line_end(*at))
            at++;
        if (at == chunk->end)
            return empty_rows && at < table->source->end ? refuse_cut(chunk, error) : SX_OK;
        if (table->columns == 1 && at > table->body)
            empty_rows += blank_lines_above(table->source, at);
        if (at[0] == '#' && at[1] == ' ' && table->has_comments) {
            at = sx_line_end(at, chunk->end);
            chunk->comments++;
            continue;
        }
        sx_stops_skip_to(&stops, at);
        double *x = chunk->x + chunk->count * table->dims;
        const char *start = at;
        at = read_plain_line(reader, &stops, start, x);
        if (!at || (size_t)(at - start) > SX_MAX_LINE) {
            records->next = start;
            SX_TRY(sx_records_read(records, error));
            at = records->next;
            if (sx_records_empty(records)) {
                empty_rows += records->count >= table->columns;
                continue;
            }
            SX_TRY(hold_record(reader, error));
        }
        SX_TRY(store_pending(reader, start, x, error));
        if (empty_rows && chunk->index && !chunk->count)
            return refuse_cut(chunk, error);
        if (empty_rows && empty_rows_count(table, chunk))
            SX_TRY(insert_empty_rows(table, chunk, empty_rows, start, error));
        empty_rows = 0;
        SX_TRY(sx_chunk_add_row(chunk, table->source, start, reader->label, error));
    }
}

static sx_status read_chunk(void *shared, sx_chunk *chunk, sx_error *error) {
    parser reader = *(const parser *)shared;
    const sx_table *table = reader.table;
    reader.chunk = chunk;
    reader.parts = table->parts + chunk->index * table->columns;
    reader.pending = sx_alloc_large(table->columns, sizeof *reader.pending);
    sx_records_open(&reader.records, table->source, &table->dialect);
    reader.records.end = chunk->end;
    sx_status status = reader.pending ? read_lines(&reader, error) : SX_OUT_OF_MEMORY(error);
    chunk->badly_cut |= reader.records.quote_open && chunk->end < table->source->end;
    sx_records_close(&reader.records);
    free(reader.pending);
    return status;
}

/* Adds a later chunk's part to the first one's, whose own words keep their ids. */
static sx_status join_part(sx_column_part *total, const sx_column_part *part, sx_error *error) {
    total->missing += part->missing;
    total->first_missing = total->first_missing ? total->first_missing : part->first_missing;
    total->first_bad = total->first_bad ? total->first_bad : part->first_bad;
    total->overflowed |= part->overflowed;
    for (size_t i = 0; i < part->words.count && !total->overflowed; i++) {
        const sx_spelling *word = &part->words.items[i];
        SX_TRY(
            sx_spellings_add(&total->words, word->field, word->rows, &(sx_spelling_id){0}, error));
        total->overflowed = total->words.count == SX_MAX_SPELLINGS;
    }
    return SX_OK;
}

static sx_status parse_chunks(sx_table *table, bool parallel, sx_raw_rows *rows, sx_error *error) {
    sx_chunks *chunks = &table->chunks;
    size_t columns = table->columns;
    sx_table_free_body(table);
    sx_storage_free(&rows->x);
    rows->x.dims = table->dims;
    SX_TRY(sx_chunks_cut(chunks, table->request, table->source, table->body, parallel, columns,
                         error));
    int32_t *quick = SX_NEW(&table->arena, int32_t, columns);
    table->parts = calloc(chunks->count * columns, sizeof *table->parts);
    if (!quick || !table->parts)
        return SX_OUT_OF_MEMORY(error);
    for (size_t j = 0; j < columns; j++)
        quick[j] = table->plan[j].type == SX_WORDS ? -1 : table->targets[j];
    SX_TRY(sx_chunks_parse(chunks, read_chunk, &(parser){.table = table, .quick = quick}, rows,
                           error));
    for (size_t k = columns; k < chunks->count * columns; k++)
        SX_TRY(join_part(&table->parts[k % columns], &table->parts[k], error));
    return SX_OK;
}

/* One column is not cut, since its blank lines need room in the chunk of the row below. */
sx_status sx_table_parse(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    sx_status status = parse_chunks(table, table->columns > 1, rows, error);
    for (size_t i = 0; i < table->chunks.count; i++)
        if (table->chunks.items[i].status != SX_OK)
            return table->chunks.items[i].badly_cut ? parse_chunks(table, false, rows, error)
                                                    : status;
    return status;
}

void sx_table_free_body(sx_table *table) {
    for (size_t k = 0; table->parts && k < table->chunks.count * table->columns; k++)
        if (table->parts[k].words.slots)
            sx_spellings_free(&table->parts[k].words);
    free(table->parts);
    table->parts = NULL;
    sx_chunks_free(&table->chunks);
}
