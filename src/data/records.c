#include "data/records.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/arena.h"
#include "base/number.h"
#include "separatrix/matrix.h"

/* Room for the most features there may be, and for columns that are left out. */
#define MAX_FIELDS (2 * SX_MAX_DIMS)

sx_status sx_delimiter_parse(const char *text, char *delimiter, sx_error *error) {
    static const struct {
        const char *name;
        char delimiter;
    } known[] = {{"", 0},        {"auto", 0},    {"tab", '\t'}, {"\\t", '\t'}, {"semicolon", ';'},
                 {"comma", ','}, {"space", ' '}, {"blank", ' '}};
    text = text ? text : "";
    for (size_t i = 0; i < SX_COUNT(known); i++)
        if (strcasecmp(text, known[i].name) == 0) {
            *delimiter = known[i].delimiter;
            return SX_OK;
        }
    if (text[1] || strchr("\"\r\n0123456789.+-eE", text[0]))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "delimiter must be tab, semicolon, comma, space or one character that no "
                       "number holds, not \"%.20s\"",
                       text);
    *delimiter = text[0];
    return SX_OK;
}

sx_field sx_field_trimmed(sx_field field) {
    static const char no_break[] = "\xc2\xa0";
    for (size_t before = SIZE_MAX; field.length && field.length < before;) {
        const char *end = field.text + (before = field.length);
        if (sx_is_blank(field.text[0]))
            field = (sx_field){field.text + 1, field.length - 1};
        else if (sx_is_blank(end[-1]))
            field.length--;
        else if (field.length >= 2 && memcmp(field.text, no_break, 2) == 0)
            field = (sx_field){field.text + 2, field.length - 2};
        else if (field.length >= 2 && memcmp(end - 2, no_break, 2) == 0)
            field.length -= 2;
    }
    return field;
}

/* libcsv gives NULL for an empty field without quotes, which between blanks is no field at all. */
static void add_field(void *bytes, size_t length, void *user) {
    sx_records *records = user;
    if ((!bytes && records->delimiter == ' ') || records->count > MAX_FIELDS)
        return;
    sx_field field = sx_field_trimmed((sx_field){bytes ? bytes : "", length});
    size_t size = records->text_size + field.length + 1;
    if (!sx_reserve(&records->text, &records->text_capacity, size + SX_SOURCE_PADDING, 1) ||
        !sx_reserve(&records->slots, &records->slot_capacity, records->count + 1, sizeof field)) {
        records->failed = true;
        return;
    }
    memcpy(records->text + records->text_size, field.text, field.length);
    records->text[size - 1] = '\0';
    records->text_size = size;
    records->slots[records->count++].length = field.length;
}

static void end_record(int line_end, void *user) {
    (void)line_end;
    ((sx_records *)user)->complete = true;
}

void sx_records_open(sx_records *records, const sx_source *source, const sx_dialect *dialect) {
    *records = (sx_records){.next = dialect->start,
                            .end = source->end,
                            .source = source,
                            .delimiter = dialect->delimiter};
    csv_init(&records->parser, 0);
    csv_set_delim(&records->parser, (unsigned char)dialect->delimiter);
    csv_set_blk_size(&records->parser, 16 << 10);
}

void sx_records_close(sx_records *records) {
    csv_free(&records->parser);
    free(records->slots);
    free(records->text);
    *records = (sx_records){0};
}

static bool feed(sx_records *records, const char *bytes, size_t size) {
    return csv_parse(&records->parser, bytes, size, add_field, end_record, records) == size;
}

/* libcsv knows one delimiter, so between blanks each tab is handed over as a space. */
static bool feed_line(sx_records *records, const char *at, const char *end) {
    const char *tab = NULL;
    for (; records->delimiter == ' ' && (tab = memchr(at, '\t', (size_t)(end - at))); at = tab + 1)
        if (!feed(records, at, (size_t)(tab - at)) || !feed(records, " ", 1))
            return false;
    return feed(records, at, (size_t)(end - at)) && feed(records, "\n", 1);
}

/* The field at `at`, if it has no quotes or just a pair around it. Returns its end, or else NULL.
 */
static const char *simple_field(const char *at, const char *end, char delimiter, sx_field *field) {
    const char *stop = at;
    if (at < end && *at == '"') {
        stop = memchr(at + 1, '"', (size_t)(end - at - 1));
        if (!stop)
            return NULL;
        *field = (sx_field){at + 1, (size_t)(stop++ - at - 1)};
    } else {
        while (stop < end && *stop != delimiter && *stop != '"')
            stop++;
        *field = (sx_field){at, (size_t)(stop - at)};
    }
    return stop == end || *stop == delimiter ? stop : NULL;
}

/* Most lines hold only simple fields, and are cut here at several times libcsv's speed. */
static bool cut_simple_line(sx_records *records, const char *at, const char *end) {
    size_t count = 0, size = 0, most = (size_t)(end - at) + 1;
    if (records->delimiter == ' ' || most > MAX_FIELDS ||
        !sx_reserve(&records->text, &records->text_capacity, most + SX_SOURCE_PADDING, 1))
        return false;
    for (sx_field field; at <= end; at++) {
        at = simple_field(at, end, records->delimiter, &field);
        if (!at || (count == records->slot_capacity &&
                    !sx_reserve(&records->slots, &records->slot_capacity, count + 1, sizeof field)))
            return false;
        if (field.length) {
            field = sx_field_trimmed(field);
            memcpy(records->text + size, field.text, field.length);
        }
        size += field.length;
        records->text[size++] = '\0';
        records->slots[count++].length = field.length;
    }
    records->count = count;
    records->text_size = size;
    return true;
}

static sx_status unclosed_quote(const sx_records *records, sx_error *error) {
    return SX_FAIL_AT(records->source, records->start, error,
                      "a quote opens here and is not closed properly");
}

/* A stray quote within a line, as in 5" disk, is just a character. Once quotes run past a line's
 * end the rules are strict, or one stray quote could swallow the rows below it. */
static sx_status read_record(sx_records *records, sx_error *error) {
    records->start = records->next;
    records->count = records->text_size = 0;
    records->complete = false;
    for (unsigned char strict = 0; !records->complete; strict = CSV_STRICT) {
        const char *line = records->next, *end = sx_line_end(line, records->end);
        records->quote_open = line == records->end;
        if (records->quote_open || (size_t)(line - records->start) > SX_MAX_LINE)
            return unclosed_quote(records, error);
        SX_TRY(sx_line_check(records->source, line, end, error));
        records->next = end == records->end ? end : end + 1 + (end[0] == '\r' && end[1] == '\n');
        if (!strict && cut_simple_line(records, line, end))
            return SX_OK;
        csv_set_opts(&records->parser, CSV_REPALL_NL | CSV_EMPTY_IS_NULL | strict);
        bool fed = feed_line(records, line, end);
        if (!fed && csv_error(&records->parser) == CSV_EPARSE)
            return unclosed_quote(records, error);
        if (!fed || records->failed)
            return SX_OUT_OF_MEMORY(error);
    }
    if (records->count > MAX_FIELDS)
        return SX_FAIL_AT(records->source, records->start, error,
                          "more columns than the limit of %zu features allows", SX_MAX_DIMS);
    return SX_OK;
}

sx_status sx_records_read(sx_records *records, sx_error *error) {
    SX_TRY(read_record(records, error));
    const char *text = records->text;
    for (size_t i = 0; i < records->count; text += records->slots[i++].length + 1)
        records->slots[i].text = text;
    records->fields = records->slots;
    return SX_OK;
}

sx_status sx_records_next(sx_records *records, sx_error *error) {
    do {
        while (records->next < records->end && sx_is_line_end(*records->next))
            records->next++;
        if (records->next >= records->end) {
            records->count = 0;
            return SX_OK;
        }
        SX_TRY(sx_records_read(records, error));
    } while (sx_records_empty(records));
    return SX_OK;
}

bool sx_field_number(sx_field field, char point, double *value) {
    const char *end = field.text + field.length;
    static const char minus[] = "\xe2\x88\x92"; /* as typeset, and as Nordic spreadsheets save it */
    if (field.length <= 3 || memcmp(field.text, minus, 3) != 0 || strchr("+-", field.text[3]))
        return sx_scan_double(field.text, end, point, value) == end;
    if (sx_scan_double(field.text + 3, end, point, value) != end)
        return false;
    *value = -*value;
    return true;
}

bool sx_field_boolean(sx_field field, double *value) {
    bool truth = field.length == 4;
    if ((!truth && field.length != 5) ||
        strncasecmp(field.text, truth ? "true" : "false", field.length) != 0)
        return false;
    *value = truth;
    return true;
}

bool sx_field_missing(sx_field field) {
    static const char *const marks[] = {"",    "?",    "NA",   "NaN",  "nan",  "NAN",    "N/A",
                                        "n/a", "#N/A", "NULL", "null", "<NA>", "<null>", "\\N"};
    for (size_t i = 0; i < SX_COUNT(marks); i++)
        if (field.length == strlen(marks[i]) && memcmp(field.text, marks[i], field.length) == 0)
            return true;
    return false;
}
