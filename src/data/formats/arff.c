/* Weka's ARFF. It is rewritten as CSV line for line, so that messages name the right line, and read
 * as a table. The @data line becomes the header. */
#include <stdlib.h>
#include <strings.h>

#include "data/buffer.h"
#include "data/formats/formats.h"
#include "data/formats/table.h"

typedef struct {
    sx_field name;
    sx_field zero; /* what a sparse row means by leaving it out: 0, or the first category */
    bool nominal;
} attribute;

typedef struct {
    const sx_source *source;
    const char *line, *at, *end; /* the present line, and what is left of it */
    attribute *attributes;
    size_t count, capacity;
    bool in_data;
    sx_buffer csv;
} translation;

static bool is_keyword(const char *at, const char *keyword) {
    return strncasecmp(at, keyword, strlen(keyword)) == 0;
}

bool sx_is_arff(const sx_source *source) {
    const char *at = source->begin;
    while (*(at += strspn(at, " \t\r\n")) == '%')
        at = sx_line_end(at, source->end);
    return is_keyword(at, "@relation") || is_keyword(at, "@attribute");
}

/* Moves past blanks, and says whether anything but a comment follows. */
static bool has_more(translation *job) {
    job->at = sx_skip_blanks(job->at);
    return job->at < job->end && *job->at != '%';
}

static bool take_mark(translation *job, char mark) {
    bool found = has_more(job) && *job->at == mark;
    job->at += found;
    return found;
}

/* A value with its quotes, if it has any; otherwise up to one of `stops`. */
static sx_field take_value(translation *job, const char *stops) {
    const char *begin = job->at = sx_skip_blanks(job->at);
    if (*begin != '\'' && *begin != '"') {
        while (job->at < job->end && !strchr(stops, *job->at))
            job->at++;
        return sx_field_trimmed((sx_field){begin, (size_t)(job->at - begin)});
    }
    for (job->at++; job->at < job->end && *job->at != *begin; job->at++)
        job->at += *job->at == '\\' && job->at + 1 < job->end;
    job->at += job->at < job->end;
    return (sx_field){begin, (size_t)(job->at - begin)};
}

static sx_status write_value(translation *job, size_t column, sx_field value, sx_error *error) {
    SX_TRY(sx_buffer_reserve(&job->csv, 2 * value.length + 3, error));
    char *out = job->csv.bytes + job->csv.size;
    const char *at = value.text, *end = at + value.length;
    bool quoted = value.length && (*at == '\'' || *at == '"');
    if (column)
        *out++ = ',';
    if (quoted) {
        end -= value.length > 1 && end[-1] == *at;
        at++;
        *out++ = '"';
    }
    for (; at < end; at++) {
        at += quoted && *at == '\\' && at + 1 < end;
        if (quoted && *at == '"')
            *out++ = '"';
        *out++ = *at;
    }
    if (quoted)
        *out++ = '"';
    job->csv.size = (size_t)(out - job->csv.bytes);
    return SX_OK;
}

static sx_status read_attribute(translation *job, sx_error *error) {
    attribute found = {.name = take_value(job, " \t{"), .zero = sx_field_of("0")};
    found.nominal = take_mark(job, '{');
    if (found.nominal)
        found.zero = take_value(job, ",}");
    else if (is_keyword(job->at, "relational"))
        return SX_FAIL_AT(job->source, job->line, error, "relational attributes cannot be read");
    if (!sx_reserve(&job->attributes, &job->capacity, job->count + 1, sizeof found))
        return SX_OUT_OF_MEMORY(error);
    job->attributes[job->count++] = found;
    return SX_OK;
}

static sx_status translate_declaration(translation *job, sx_error *error) {
    sx_field keyword = take_value(job, " \t'\"");
    if (is_keyword(keyword.text, "@attribute"))
        return read_attribute(job, error);
    job->in_data = is_keyword(keyword.text, "@data");
    for (size_t j = 0; job->in_data && j < job->count; j++)
        SX_TRY(write_value(job, j, job->attributes[j].name, error));
    return SX_OK;
}

/* {3 X, 7 "a b"}, with ascending indices from 0. */
static sx_status translate_sparse_row(translation *job, sx_error *error) {
    for (size_t column = 0; column < job->count;) {
        char *after = NULL;
        bool ended = !has_more(job) || *job->at == '}';
        size_t index = ended ? job->count : strtoul(job->at, &after, 10);
        if (!ended &&
            (after == job->at || after > job->end || index < column || index >= job->count))
            return SX_FAIL_AT(job->source, job->line, error,
                              "the indices of a sparse row must ascend, from 0 to %zu",
                              job->count - 1);
        for (; column < index; column++)
            SX_TRY(write_value(job, column, job->attributes[column].zero, error));
        if (ended)
            break;
        job->at = after;
        SX_TRY(write_value(job, column++, take_value(job, ",}"), error));
        take_mark(job, ',');
    }
    return take_mark(job, '}')
               ? SX_OK
               : SX_FAIL_AT(job->source, job->line, error, "this sparse row does not end with }");
}

static sx_status translate_row(translation *job, sx_error *error) {
    const char *stops = memchr(job->at, ',', (size_t)(job->end - job->at)) ? ",%" : " \t%";
    if (take_mark(job, '{'))
        SX_TRY(translate_sparse_row(job, error));
    else
        for (size_t column = 0; has_more(job) && *job->at != '{'; column++) {
            SX_TRY(write_value(job, column, take_value(job, stops), error));
            take_mark(job, ',');
        }
    take_mark(job, ',');
    return has_more(job)
               ? SX_FAIL_AT(job->source, job->line, error,
                            "a row's weight in { } cannot be read; save the file without weights")
               : SX_OK;
}

static sx_status translate(translation *job, sx_error *error) {
    const char *end = job->source->end;
    for (job->line = job->source->begin; job->line < end;) {
        job->at = job->line;
        job->end = sx_line_end(job->line, end);
        SX_TRY(sx_line_check(job->source, job->line, job->end, error));
        if (has_more(job))
            SX_TRY(job->in_data ? translate_row(job, error) : translate_declaration(job, error));
        SX_TRY(sx_buffer_reserve(&job->csv, 1, error));
        job->csv.bytes[job->csv.size++] = '\n';
        job->line = job->end + 1 + (job->end[0] == '\r' && job->end[1] == '\n');
    }
    if (!job->in_data || !job->count)
        return SX_FAIL(error, SX_ERR_INPUT, "%s is an ARFF file without %s", job->source->name,
                       job->count ? "a @data line" : "attributes");
    return SX_OK;
}

static sx_status read_csv(const sx_request *request, const translation *job, const sx_source *csv,
                          sx_raw_rows *rows, sx_error *error) {
    bool *nominal = SX_NEW(&rows->arena, bool, job->count);
    if (!nominal)
        return SX_OUT_OF_MEMORY(error);
    for (size_t j = 0; j < job->count; j++)
        nominal[j] = job->attributes[j].nominal;
    rows->reading.format = "ARFF";
    sx_dialect dialect = {.delimiter = ',', .point = '.', .start = csv->begin};
    sx_table table = {request, csv, dialect, nominal, .columns = job->count};
    return sx_table_read(&table, rows, error);
}

sx_status sx_read_arff(const sx_request *request, const sx_source *source, sx_raw_rows *rows,
                       sx_error *error) {
    translation job = {source, .csv = {.name = source->name}};
    sx_source csv = {0};
    sx_status status = sx_buffer_finish(&job.csv, translate(&job, error), &csv, error);
    if (status == SX_OK)
        status = read_csv(request, &job, &csv, rows, error);
    sx_source_close(&csv);
    free(job.attributes);
    return status;
}
