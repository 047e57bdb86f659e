/* Word-like rows. Features 2m and 2m + 1 are a pair, of which the even one is commoner in the
 * negative class and the odd one in the positive class. A row draws some pairs, the early ones far
 * more often, and one feature of each. Stored value k takes words 2k and 2k + 1 of the seed's
 * stream, so nothing depends on which thread made it. */
#include <math.h>

#include "data/generate.h"

#define SECONDS_A_VALUE 8e-9
enum { BLOCKS = 8, WORDS = BLOCKS * SX_WORDS_A_BLOCK, LEVELS = 1000 };

typedef struct {
    const sx_data_settings *settings;
    const sx_draw_kernels *draws;
    sx_raw_rows *rows;
} generation;

typedef struct {
    const generation *job;
    size_t first; /* the number of the first word held; SIZE_MAX before any are */
    uint32_t words[WORDS];
} word_buffer;

static const uint32_t *words_of(word_buffer *buffer, size_t value) {
    size_t first = 2 * value / WORDS * WORDS;
    if (first != buffer->first)
        buffer->job->draws->words(buffer->job->settings->seed, SX_STREAM_FEATURES,
                                  first / SX_WORDS_A_BLOCK, BLOCKS, buffer->words);
    buffer->first = first;
    return buffer->words + (2 * value - first);
}

/* Rows differ in length by one at most. The mean is a multiple of 2^-16, so that all is exact. */
static size_t start_of(const sx_data_settings *settings, size_t row) {
    double most = (double)(settings->dims - settings->dims % 2);
    double length = fmin(fmax(settings->density * (double)settings->dims, 1), most);
    size_t fixed = (size_t)round(length * 65536);
    return row * (fixed >> 16) + (row * (fixed & 65535) >> 16);
}

size_t sx_generated_values(const sx_data_settings *settings) {
    bool sparse = sx_data_kind_of(settings->data) == SX_DATA_SPARSE;
    return sparse ? start_of(settings, settings->rows) : SX_DENSE;
}

/* Draw n of `count` is uniform in the n-th of `count` equal parts of [0, 1), and its fourth power
 * places it among the pairs. So the pairs ascend without sorting, and follow a power law. */
static size_t draw_pair(uint32_t word, size_t n, size_t count, size_t pairs) {
    double u = ((double)n + word * 0x1p-32) / (double)count, square = u * u;
    return n + sx_min((size_t)(square * square * (double)(pairs - count + 1)), pairs - count);
}

/* A row of more values than there are pairs has both features of its first pairs. Among the others,
 * the count of odd features differs between the classes by `separation` standard deviations. */
static void make_row(const generation *job, size_t row, word_buffer *buffer) {
    sx_storage *x = &job->rows->x;
    size_t begin = start_of(job->settings, row), end = start_of(job->settings, row + 1);
    size_t length = end - begin, pairs = x->dims / 2;
    size_t whole = length > pairs ? length - pairs : 0, drawn = length - 2 * whole;
    double separation = job->settings->separation;
    double lean = drawn ? separation / sqrt(4 * (double)drawn + separation * separation) : 0;
    uint32_t odd_below = (uint32_t)(32768 * (job->rows->classes[row] ? 1 + lean : 1 - lean));
    for (size_t n = 0; n < length; n++) {
        const uint32_t *words = words_of(buffer, begin + n);
        size_t column = n;
        if (n >= 2 * whole)
            column = 2 * (whole + draw_pair(words[0], n - 2 * whole, drawn, pairs - whole)) +
                     (words[1] >> 16 < odd_below);
        x->columns[begin + n] = (uint32_t)column;
        x->values[begin + n] = (double)(((words[1] & 65535) * LEVELS >> 16) + 1) / LEVELS;
    }
    x->starts[row + 1] = end;
}

static void make_rows(void *work, sx_span share) {
    word_buffer buffer = {work, SIZE_MAX, {0}};
    for (size_t row = share.begin; row < share.end; row++)
        make_row(work, row, &buffer);
}

void sx_generate_sparse(const sx_data_settings *settings, const sx_draw_kernels *draws,
                        const sx_context *context, sx_raw_rows *rows) {
    sx_share_rows(context, settings->rows, (double)sx_generated_values(settings) * SECONDS_A_VALUE,
                  make_rows, &(generation){settings, draws, rows});
}
