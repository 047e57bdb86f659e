/* A table's rows. Plain lines are parsed in place. Any other line, and so every error, is left to
 * the record reader, which has the last word on what a line means. */
#include <math.h>
#include <stdlib.h>

#include "data/decimal.h"
#include "data/formats/stops.h"
#include "data/formats/table.h"

/* Why a failed chunk might succeed on another attempt. */
typedef enum { NO_RETRY, RETRY_UNCUT, RETRY_WITH_COMMA } retry;

typedef struct {
    const sx_table *table;
    retry *retries; /* one a chunk */
} body;

/* What a line holds besides its features. */
typedef struct {
    sx_field label;
    size_t missing, empty;
} line_facts;

static const char *read_feature(const sx_table *table, sx_field field, double *value,
                                line_facts *facts) {
    return sx_read_feature(table->request, field, table->dialect.point, value, &facts->missing);
}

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

static inline bool read_other_field(const sx_table *table, sx_field field, int32_t target,
                                    double *x, line_facts *facts) {
    /* Blanks, quotes and the bytes of a no-break space are all at most '"' as signed bytes. */
    bool bare =
        field.length && (int8_t)field.text[0] > '"' && (int8_t)field.text[field.length - 1] > '"';
    if (!bare && !unwrap(&field))
        return false;
    if (target == SX_TO_LABEL)
        facts->label = field;
    facts->empty += !field.length;
    return target < 0 || !read_feature(table, field, &x[target], facts);
}

/* Returns the line's end, or NULL if it is not a plain, valid row. A field's end comes from the
 * stops and not from parsing it, so the CPU can work on several numbers at once. */
static const char *read_plain_line(const sx_table *table, sx_stops *stops, const char *at,
                                   double *x, line_facts *facts) {
    const char delimiter = table->dialect.delimiter, point = table->dialect.point;
    const int32_t *target = table->targets, *last = target + table->columns - 1;
    for (const char *end = NULL;; at = end + 1) {
        end = sx_stops_next(stops);
        if (*target < 0 || sx_quick_decimal(at, point, &x[*target]) != end) {
            if (delimiter == ' ' && end == at && sx_is_blank(*end))
                continue;
            if ((delimiter == ' ' && end == at) ||
                !read_other_field(table, (sx_field){at, (size_t)(end - at)}, *target, x, facts))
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
    return ended && facts->empty < table->columns ? at : NULL;
}

static bool mostly_numbers(const sx_sample *sample, size_t column) {
    size_t numbers = 0;
    for (const sx_sampled *row = sample->records; row < sample->records + sample->count; row++)
        numbers += column < row->count && row->kinds[column] == SX_NUMBER;
    return 2 * numbers > sample->count;
}

static sx_status refuse_value(const body *job, const sx_chunk *chunk, const sx_records *records,
                              size_t column, const char *cause, sx_error *error) {
    const sx_table *table = job->table;
    sx_field field = records->fields[column];
    sx_field_kind kind = sx_field_kind_of(field);
    char point = table->dialect.point, name[SX_COLUMN_TEXT];
    double value = 0;
    if (kind == SX_WORD && mostly_numbers(&table->sample, column)) {
        cause = "is not a number, unlike most of its column; mend it, or delete the row if it "
                "holds totals, units or a note";
    } else if (kind == SX_WORD) {
        cause = "is not a number; if the column is no feature, leave it out with drop";
    } else if (kind == SX_GARBLED) {
        cause = "is not a plain number; save it without thousands separators or formatting, or "
                "leave the column out with drop";
    } else if (kind == SX_NUMBER && !sx_field_number(field, point, &value)) {
        cause = "does not have the decimal mark of the other numbers; save the file with one mark "
                "and no thousands separators";
        if (point == '.' && (table->dialect.delimiter == ';' || !sx_may_group_thousands(field)))
            job->retries[chunk->index] = RETRY_WITH_COMMA;
    }
    return SX_FAIL_AT(table->source, records->start, error, "%s: \"%.60s\" %s",
                      sx_table_column_text(table, column, name), field.text, cause);
}

static sx_status check_width(const sx_table *table, const sx_records *records, sx_error *error) {
    bool fits = records->count >= table->columns && records->count <= table->most_fields;
    for (size_t j = table->columns; fits && j < records->count; j++)
        fits = !records->fields[j].length;
    if (fits)
        return SX_OK;
    const char *advice = "";
    if (records->count < table->columns && sx_field_kind_of(records->fields[0]) == SX_WORD &&
        (records->count == 1 || mostly_numbers(&table->sample, 0)))
        advice = "; delete the line if it is a total or a note";
    else if (records->count + 1 == table->columns && table->label + 1 == table->columns)
        advice = "; for a row without a label, write ? in its place";
    else if (records->count > table->columns && table->dialect.delimiter == ',')
        advice = "; a value that holds a comma needs quotes";
    return SX_FAIL_AT(table->source, records->start, error,
                      "%zu field%s, but the table that starts at line %zu has %zu column%s%s",
                      records->count, sx_plural(records->count),
                      sx_source_line(table->source, table->dialect.start), table->columns,
                      sx_plural(table->columns), advice);
}

static sx_status read_record(const body *job, const sx_chunk *chunk, const sx_records *records,
                             double *x, line_facts *facts, sx_error *error) {
    const sx_table *table = job->table;
    SX_TRY(check_width(table, records, error));
    *facts = (line_facts){.label = {records->start, 0}};
    for (size_t j = 0; j < table->columns; j++) {
        int32_t target = table->targets[j];
        const char *cause = NULL;
        if (target == SX_TO_LABEL)
            facts->label = records->fields[j];
        else if (target >= 0 &&
                 (cause = read_feature(table, records->fields[j], &x[target], facts)))
            return refuse_value(job, chunk, records, j, cause, error);
    }
    return SX_OK;
}

/* Only where a number is due can "# " not be the start of a row. */
static bool is_comment(const sx_table *table, const char *line) {
    return line[0] == '#' && line[1] == ' ' && table->targets[0] >= 0;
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
           (chunk->count &&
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
static sx_status refuse_cut(const body *job, const sx_chunk *chunk, sx_error *error) {
    job->retries[chunk->index] = RETRY_UNCUT;
    return SX_FAIL(error, SX_ERR_INPUT, "the text was cut at an empty row");
}

static sx_status read_lines(const body *job, sx_chunk *chunk, sx_records *records,
                            sx_error *error) {
    const sx_table *table = job->table;
    sx_stops stops;
    sx_stops_start(&stops, table->source, chunk->begin, table->dialect.delimiter);
    size_t empty_rows = 0; /* since the last row; those that end the file are never rows */
    for (const char *at = chunk->begin;;) {
        while (at < chunk->end && sx_is_line_end(*at))
            at++;
        if (at == chunk->end)
            return empty_rows && at < table->source->end ? refuse_cut(job, chunk, error) : SX_OK;
        if (table->columns == 1 && at > table->body)
            empty_rows += blank_lines_above(table->source, at);
        sx_stops_skip_to(&stops, at);
        double *x = chunk->x + chunk->count * table->dims;
        line_facts facts = {.label = {at, 0}};
        const char *start = at;
        at = read_plain_line(table, &stops, start, x, &facts);
        if (!at || (size_t)(at - start) > SX_MAX_LINE) {
            if (is_comment(table, start)) {
                at = sx_line_end(start, chunk->end);
                chunk->comments++;
                continue;
            }
            records->next = start;
            SX_TRY(sx_records_read(records, error));
            at = records->next;
            if (sx_records_empty(records)) {
                empty_rows += records->count >= table->columns;
                continue;
            }
            SX_TRY(read_record(job, chunk, records, x, &facts, error));
        }
        if (empty_rows && chunk->index && !chunk->count)
            return refuse_cut(job, chunk, error);
        if (empty_rows && empty_rows_count(table, chunk))
            SX_TRY(insert_empty_rows(table, chunk, empty_rows, start, error));
        empty_rows = 0;
        chunk->missing += facts.missing;
        SX_TRY(sx_chunk_add_row(chunk, table->source, start, facts.label, error));
    }
}

static sx_status read_chunk(void *work, sx_chunk *chunk, sx_error *error) {
    const body *job = work;
    sx_records records;
    sx_records_open(&records, job->table->source, &job->table->dialect);
    records.end = chunk->end;
    sx_status status = read_lines(job, chunk, &records, error);
    if (records.quote_open && chunk->end < job->table->source->end)
        job->retries[chunk->index] = RETRY_UNCUT; /* the cut fell inside quotes */
    sx_records_close(&records);
    return status;
}

static sx_status attempt(sx_table *table, bool parallel, sx_chunks *chunks, sx_raw_rows *rows,
                         retry *again, sx_error *error) {
    rows->x.dims = table->dims;
    SX_TRY(sx_chunks_cut(chunks, table->request, table->source, table->body, parallel,
                         table->columns, error));
    body job = {table, SX_ZEROS(&table->arena, retry, chunks->count)};
    if (!job.retries)
        return SX_OUT_OF_MEMORY(error);
    sx_status status = sx_chunks_parse(chunks, read_chunk, &job, rows, error);
    size_t comments = 0;
    for (size_t i = chunks->count; i-- > 0;) {
        comments += chunks->items[i].comments;
        if (chunks->items[i].status != SX_OK)
            *again = job.retries[i];
    }
    if (status == SX_OK && comments)
        SX_ROWS_NOTE(rows, "passed over %zu comment%s among the rows", comments,
                     sx_plural(comments));
    return status;
}

static bool sample_shows_a_point(const sx_sample *sample) {
    for (const sx_sampled *row = sample->records; row < sample->records + sample->count; row++)
        for (size_t j = 0; j < row->count; j++)
            if (row->kinds[j] == SX_NUMBER && strchr(row->fields[j].text, '.'))
                return true;
    return false;
}

sx_status sx_table_read_body(sx_table *table, sx_chunks *chunks, sx_raw_rows *rows,
                             sx_error *error) {
    /* One column is not cut, since its blank lines need room in the chunk of the row below. */
    for (bool parallel = table->columns > 1;;) {
        retry again = NO_RETRY;
        sx_status status = attempt(table, parallel, chunks, rows, &again, error);
        if (again == RETRY_UNCUT)
            parallel = false;
        else if (again == RETRY_WITH_COMMA && !sample_shows_a_point(&table->sample))
            table->dialect.point = ',';
        else
            return status;
        sx_chunks_free(chunks);
        sx_storage_free(&rows->x);
    }
}
