/* LIBSVM's sparse text: a label, then index:value pairs. The colons bound the count of values, so
 * one pass parses the text straight into sparse rows. */
#include <stdlib.h>

#include "data/decimal.h"
#include "data/formats/chunks.h"
#include "data/formats/formats.h"
#include "kernels/lines.h"

enum { SNIFFED_LINES = 64, MOST_INDEX_DIGITS = 18 };
#define SECONDS_A_VALUE 1e-9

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

static bool is_label_list(sx_field label) {
    return strspn(label.text, "0123456789,") == label.length && label.text[label.length - 1] != ',';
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
        if (read_index(last_pair(&text), &index) &&
            !memchr(text.pairs, ',', (size_t)(text.end - text.pairs)) &&
            (!memchr(text.start, ',', length) || is_label_list(text.label)) &&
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

static sx_status count_pairs(void *work, sx_chunk *chunk, sx_error *error) {
    (void)work, (void)error;
    size_t size = (size_t)(chunk->end - chunk->begin);
    chunk->value_room = sx_lines_for(SX_ISA_AUTO)->occurrences(chunk->begin, size, ':');
    return SX_OK;
}

typedef struct {
    uint32_t index;
    double value;
} pair_read;

static int by_index(const void *left, const void *right) {
    const pair_read *a = left, *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

static sx_status sort_pairs(const job *work, const line *text, uint32_t *indices, double *values,
                            size_t count, sx_error *error) {
    pair_read *pairs = malloc(count * sizeof *pairs);
    if (!pairs)
        return SX_OUT_OF_MEMORY(error);
    for (size_t k = 0; k < count; k++)
        pairs[k] = (pair_read){indices[k], values[k]};
    qsort(pairs, count, sizeof *pairs, by_index);
    for (size_t k = 0; k < count; k++) {
        indices[k] = pairs[k].index;
        values[k] = pairs[k].value;
    }
    free(pairs);
    for (size_t k = 1; k < count; k++)
        if (indices[k] == indices[k - 1])
            return SX_FAIL_AT(work->source, text->start, error, "index %u has two values",
                              indices[k]);
    return SX_OK;
}

/* Stores the indices as they are written, in ascending order, and zeros too. */
static sx_status read_pairs(const job *work, const line *text, sx_chunk *chunk, sx_error *error) {
    uint32_t *indices = chunk->columns + chunk->stored;
    double *values = chunk->x + chunk->stored;
    size_t count = 0;
    bool unsorted = false;
    uint64_t least = 0;
    for (const char *pair = text->pairs; pair < text->end; count++) {
        uint64_t index = 0;
        const char *at = read_index(pair, &index);
        if (!at)
            return refuse_pair(work, text, pair, "is not an index:value pair", error);
        if (index > SX_MAX_SPARSE_DIMS)
            return refuse_pair(work, text, pair,
                               "has an index past the limit of 100000000 features", error);
        unsorted |= index < least;
        least = index + 1;
        indices[count] = (uint32_t)index;
        const char *end = sx_quick_decimal(at, '.', &values[count]);
        if (!end || (*end != ' ' && end != text->end)) {
            end = token_end(at, text->end);
            sx_field field = {at, (size_t)(end - at)};
            const char *cause =
                sx_read_feature(work->request, field, '.', &values[count], &chunk->missing);
            if (cause)
                return refuse_pair(work, text, pair, cause, error);
        }
        pair = sx_skip_blanks(end);
    }
    chunk->stored += count;
    return unsorted ? sort_pairs(work, text, indices, values, count, error) : SX_OK;
}

static index_range joined(index_range a, index_range b) {
    return (index_range){sx_min(a.lowest, b.lowest), sx_max(a.highest, b.highest)};
}

static sx_status read_chunk(void *user, sx_chunk *chunk, sx_error *error) {
    const job *work = user;
    index_range range = {UINT64_MAX, 0};
    for (const char *at = chunk->begin; at < chunk->end;) {
        line text = split_line(at, chunk->end);
        at = text.next;
        if (text.end == text.start)
            continue;
        SX_TRY(sx_line_check(work->source, text.start, text.end, error));
        if (memchr(text.label.text, ',', text.label.length))
            return SX_FAIL_AT(work->source, text.start, error,
                              "\"%.*s\" is several labels; multi-label data cannot be fitted, so "
                              "give each row one",
                              (int)sx_min(text.label.length, 60), text.label.text);
        size_t first = chunk->stored;
        SX_TRY(read_pairs(work, &text, chunk, error));
        if (chunk->stored > first)
            range = joined(range,
                           (index_range){chunk->columns[first], chunk->columns[chunk->stored - 1]});
        chunk->ends[chunk->count] = chunk->stored;
        SX_TRY(sx_chunk_add_row(chunk, work->source, text.start, text.label, error));
    }
    work->ranges[chunk->index] = range;
    return SX_OK;
}

/* An index means the same feature in every file. One whose range is the training file's, moved by
 * one, may have been written by a program that counts the other way. */
static sx_status choose_width(const job *work, index_range range, sx_raw_rows *rows,
                              sx_error *error) {
    const sx_schema *schema = work->request->schema;
    bool from_zero = schema ? schema->counts_from_zero : range.lowest == 0;
    size_t dims = rows->x.dims = schema ? schema->dims : range.highest + from_zero;
    size_t first = !from_zero, last = first + dims - 1;
    rows->schema.counts_from_zero = from_zero;
    rows->reading.format = from_zero ? "LIBSVM text that counts from 0" : "LIBSVM text";
    if (from_zero ? range.lowest > 0 && range.highest == dims
                  : range.lowest == 0 && range.highest < dims)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s has indices from %zu to %zu, and the training file from %zu to %zu, so "
                       "the two may count differently. Write both with the same first index; if "
                       "they have it, add %zu:0 to a line of this file",
                       work->source->name, (size_t)range.lowest, (size_t)range.highest, first, last,
                       from_zero ? first : last);
    if (range.lowest < first || range.highest > last)
        SX_ROWS_NOTE(rows, "left out indices outside %zu to %zu, which training did not see", first,
                     last);
    return sx_storage_check(work->source->name, 0, dims, 0, 0, error);
}

typedef struct {
    sx_storage *x;
    uint32_t first_index;
    atomic_bool has_zeros;
} renumbering;

/* Turns indices into columns, and the values outside the width into zeros. */
static void renumber(void *work, sx_span share) {
    renumbering *task = work;
    const sx_storage x = *task->x;
    size_t zeros = 0;
    for (size_t k = x.starts[share.begin], end = x.starts[share.end]; k < end; k++) {
        x.columns[k] -= task->first_index;
        if (x.columns[k] >= x.dims)
            x.values[k] = 0;
        zeros += x.values[k] == 0;
    }
    if (zeros)
        task->has_zeros = true;
}

static sx_status read_chunks(job *work, sx_chunks *chunks, sx_raw_rows *rows, sx_error *error) {
    SX_TRY(sx_chunks_cut(chunks, work->request, work->source, work->source->begin, true, 2, error));
    work->ranges = SX_NEW(&rows->arena, index_range, chunks->count);
    if (!work->ranges)
        return SX_OUT_OF_MEMORY(error);
    chunks->sparse = true;
    SX_TRY(sx_chunks_run(chunks, count_pairs, NULL, error));
    SX_TRY(sx_chunks_parse(chunks, read_chunk, work, rows, error));
    index_range range = work->ranges[0];
    size_t missing = 0;
    for (size_t i = 0; i < chunks->count; i++) {
        range = joined(range, work->ranges[i]);
        missing += chunks->items[i].missing;
    }
    sx_note_missing(work->request, missing, rows);
    SX_TRY(choose_width(work, range, rows, error));
    sx_storage *x = &rows->x;
    renumbering task = {x, !rows->schema.counts_from_zero, false};
    sx_share_rows(work->request->context, x->rows, (double)x->starts[x->rows] * SECONDS_A_VALUE,
                  renumber, &task);
    if (task.has_zeros)
        sx_storage_remove_zeros(x);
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
