/* LIBSVM's sparse text: a label, then index:value pairs with rising indices. One pass finds the
 * range of the indices from the ends of each line, and a second fills the matrix. */
#include <inttypes.h>

#include "data/decimal.h"
#include "data/formats/chunks.h"
#include "data/formats/formats.h"

enum { SNIFFED_LINES = 64, MOST_INDEX_DIGITS = 18 };

typedef struct {
    const char *start, *next; /* the line, and the one after it */
    sx_field label;           /* empty if the line starts with a pair */
    const char *pairs, *end;  /* without outer blanks or a comment */
} line;

typedef struct {
    uint64_t lowest, highest;
} index_range;

typedef struct {
    const sx_request *request;
    const sx_source *source;
    index_range *ranges; /* one a chunk */
    uint64_t first_index;
    size_t dims;
} job;

static const char *token_end(const char *at, const char *end) {
    while (at < end && !sx_is_blank(*at))
        at++;
    return at;
}

static const char *next_token(const char *at, const char *end) {
    while (at < end && sx_is_blank(*at))
        at++;
    return at;
}

static line split_line(const char *start, const char *text_end) {
    const char *full_end = sx_line_end(start, text_end);
    const char *comment = memchr(start, '#', (size_t)(full_end - start));
    const char *end = comment ? comment : full_end;
    while (end > start && sx_is_blank(end[-1]))
        end--;
    const char *first = next_token(start, end), *pairs = token_end(first, end);
    if (memchr(first, ':', (size_t)(pairs - first)))
        pairs = first;
    sx_field label = {first, (size_t)(pairs - first)};
    pairs = next_token(pairs, end);
    if (end - pairs > 4 &&
        memcmp(pairs, "qid:", 4) == 0) /* SVMlight's query, which is no feature */
        pairs = next_token(token_end(pairs, end), end);
    return (line){start, full_end + (full_end < text_end), label, pairs, end};
}

static const char *last_pair(const line *text) {
    const char *last = text->end;
    while (last > text->pairs && !sx_is_blank(last[-1]))
        last--;
    return last;
}

/* Returns what follows the colon, or NULL if no index starts here. */
static const char *read_index(const char *at, uint64_t *index) {
    *index = 0;
    const char *end = sx_scan_digits(at, index);
    return end > at && end - at <= MOST_INDEX_DIGITS && *end == ':' ? end + 1 : NULL;
}

/* Looks for a line that starts and ends with a pair, and that is no table row with a time of day.
 */
bool sx_is_libsvm(const sx_source *source) {
    const char *at = source->begin;
    for (int lines = 0; lines < SNIFFED_LINES && at < source->end;) {
        line text = split_line(at, source->end);
        at = text.next;
        lines += text.end > text.start;
        uint64_t index = 0;
        const char *value = text.pairs < text.end ? read_index(text.pairs, &index) : NULL;
        if (!value)
            continue;
        size_t length = (size_t)(text.end - text.start);
        if (read_index(last_pair(&text), &index) && !memchr(text.start, ',', length) &&
            !memchr(text.start, ';', length) && !memchr(value, ':', strcspn(value, " \t\r\n")))
            return true;
    }
    return false;
}

static sx_status refuse_pair(const job *work, const line *text, const char *pair, const char *cause,
                             sx_error *error) {
    int length = (int)sx_min((size_t)(token_end(pair, text->end) - pair), 60);
    return SX_FAIL_AT(work->source, text->start, error, "column %td: \"%.*s\" %s",
                      pair - text->start + 1, length, pair, cause);
}

static sx_status find_range(void *user, sx_chunk *chunk, sx_error *error) {
    const job *work = user;
    index_range range = {UINT64_MAX, 0};
    for (const char *at = chunk->begin; at < chunk->end;) {
        line text = split_line(at, chunk->end);
        at = text.next;
        SX_TRY(sx_line_check(work->source, text.start, text.end, error));
        if (text.pairs == text.end)
            continue;
        const char *ends[] = {text.pairs, last_pair(&text)};
        for (size_t i = 0; i < SX_COUNT(ends); i++) {
            uint64_t index = 0;
            if (!read_index(ends[i], &index))
                return refuse_pair(work, &text, ends[i], "is not an index:value pair", error);
            if (index > SX_MAX_DIMS)
                return refuse_pair(work, &text, ends[i],
                                   "has an index past the limit of 1000000 features", error);
            range.lowest = index < range.lowest ? index : range.lowest;
            range.highest = index > range.highest ? index : range.highest;
        }
    }
    work->ranges[chunk->index] = range;
    return SX_OK;
}

static sx_status read_pairs(const job *work, const line *text, double *x, size_t *missing,
                            sx_error *error) {
    memset(x, 0, work->dims * sizeof *x);
    uint64_t least = 0;
    for (const char *pair = text->pairs; pair < text->end;) {
        uint64_t index = 0;
        const char *at = read_index(pair, &index);
        if (!at)
            return refuse_pair(work, text, pair, "is not an index:value pair", error);
        if (index < least)
            return refuse_pair(work, text, pair, "is out of order: indices must rise along a line",
                               error);
        least = index + 1;
        double value = 0;
        const char *end = sx_quick_decimal(at, '.', &value);
        if (!end || (*end != ' ' && end != text->end)) {
            end = token_end(at, text->end);
            sx_field field = {at, (size_t)(end - at)};
            const char *cause = sx_read_feature(work->request, field, '.', &value, missing);
            if (cause)
                return refuse_pair(work, text, pair, cause, error);
        }
        if (index - work->first_index < work->dims)
            x[index - work->first_index] = value;
        pair = sx_skip_blanks(end);
    }
    return SX_OK;
}

static sx_status read_chunk(void *user, sx_chunk *chunk, sx_error *error) {
    const job *work = user;
    for (const char *at = chunk->begin; at < chunk->end;) {
        line text = split_line(at, chunk->end);
        at = text.next;
        if (text.end == text.start)
            continue;
        SX_TRY(
            read_pairs(work, &text, chunk->x + chunk->count * work->dims, &chunk->missing, error));
        SX_TRY(sx_chunk_add_row(chunk, work->source, text.start, text.label, error));
    }
    return SX_OK;
}

/* A file counts as the training file did, unless it has an index 0 and fits the model only so. */
static void choose_width(job *work, index_range range, sx_raw_rows *rows) {
    const sx_schema *schema = work->request->schema;
    bool from_zero = range.lowest == 0;
    if (schema)
        from_zero = schema->counts_from_zero || (from_zero && range.highest < schema->dims);
    work->first_index = !from_zero;
    rows->dims = work->dims = schema ? schema->dims : range.highest + from_zero;
    rows->schema.counts_from_zero = from_zero;
    rows->reading.format = from_zero ? "LIBSVM text that counts from 0" : "LIBSVM text";
    if (schema && from_zero && !schema->counts_from_zero)
        SX_ROWS_NOTE(rows, "index 0 is taken as the first feature");
    if (range.lowest < work->first_index || range.highest >= work->dims + work->first_index)
        SX_ROWS_NOTE(
            rows, "left out indices outside %" PRIu64 " to %" PRIu64 ", which training did not see",
            work->first_index, work->dims + work->first_index - 1);
}

static sx_status read_chunks(job *work, sx_chunks *chunks, sx_raw_rows *rows, sx_error *error) {
    SX_TRY(sx_chunks_cut(chunks, work->request, work->source, work->source->begin, true, 2, error));
    work->ranges = SX_NEW(&rows->arena, index_range, chunks->count);
    if (!work->ranges)
        return SX_OUT_OF_MEMORY(error);
    SX_TRY(sx_chunks_run(chunks, find_range, work, error));
    index_range range = work->ranges[0];
    for (size_t i = 1; i < chunks->count; i++)
        range = (index_range){sx_min(range.lowest, work->ranges[i].lowest),
                              sx_max(range.highest, work->ranges[i].highest)};
    choose_width(work, range, rows);
    SX_TRY(sx_chunks_parse(chunks, read_chunk, work, rows, error));
    return sx_in_file(work->source->name, sx_chunks_classify(chunks, rows, error), error);
}

sx_status sx_read_libsvm(const sx_request *request, const sx_source *source, sx_raw_rows *rows,
                         sx_error *error) {
    job work = {.request = request, .source = source};
    sx_chunks chunks = {0};
    sx_status status = read_chunks(&work, &chunks, rows, error);
    sx_chunks_free(&chunks);
    return status;
}
