/* A candidate is ruled out once enough of its mistakes are found, so the rows that the log's mean
 * weights get most wrong are tried first. Any order gives the same result. */
#include <string.h>

#include "solvers/pocket/methods.h"

enum { BLOCK = 256, STEPS = 64, BUCKETS = 2 * STEPS, MOST_PARTS = 64 };

/* A counting sort, of which each part of the rows does its share. It is stable, so a bucket's rows
 * are read in the order in which they lie in memory. */
typedef struct {
    const sx_candidates *all;
    sx_weights mean;
    double mean_length;
    size_t part_rows;
    uint8_t *buckets;            /* by row */
    uint32_t (*counts)[BUCKETS]; /* by part; then where its rows of each bucket go */
} sorting;

double sx_ranking_work(const sx_perceptron *fit) {
    double cosine =
        fit->rows.starts ? PLA_VISIT_WORK(fit->row_values) : POCKET_VECTOR_WORK(fit->words);
    return (double)fit->rows.count * (cosine + POCKET_SORT_WORK);
}

/* Four buckets to each doubling, on either side of zero, which suits cosines of any spread. They
 * are a float's exponent and its first two bits. */
static uint8_t bucket_of(float cosine) {
    int32_t bits = 0;
    memcpy(&bits, &cosine, sizeof bits);
    int32_t step = ((bits & INT32_MAX) >> 21) - (128 * 4 - STEPS);
    step = step < 0 ? 0 : step < STEPS ? step : STEPS - 1;
    return (uint8_t)(bits < 0 ? STEPS - 1 - step : STEPS + step);
}

static float sparse_cosine(const sorting *s, size_t row) {
    const sx_examples *rows = &s->all->fit->rows;
    const size_t *start = rows->starts + sx_list_item(rows->index, row);
    double score = s->mean.exact[rows->dims];
    for (size_t k = start[0]; k < start[1]; k++)
        score += s->mean.exact[rows->columns[k]] * rows->values[k];
    return (float)(rows->y[row] * score / (s->mean_length * s->all->fit->lengths[row]));
}

static void find_buckets(const sorting *s, size_t first, size_t count) {
    const sx_perceptron *fit = s->all->fit;
    float cosines[BLOCK];
    uint32_t list[BLOCK];

    sx_quantised_list rows = sx_quantised_rows(fit, sx_number_from(first, list, count), count);
    if (s->mean.quantised)
        fit->cosines->with_vector(fit->cosines, &rows, s->mean.quantised, cosines);
    for (size_t i = 0; !s->mean.quantised && i < count; i++)
        cosines[i] = sparse_cosine(s, first + i);
    uint8_t *buckets = s->buckets + first;
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        buckets[i] = bucket_of(cosines[i]);
}

static void count_part(void *work, sx_span rows, int rank) {
    const sorting s = *(const sorting *)work;
    uint32_t *counts = s.counts[rows.begin / s.part_rows];
    (void)rank;
    for (size_t first = rows.begin; first < rows.end; first += BLOCK)
        find_buckets(&s, first, sx_min(BLOCK, rows.end - first));
    for (size_t row = rows.begin; row < rows.end; row++)
        counts[s.buckets[row]]++;
}

static void place_part(void *work, sx_span rows, int rank) {
    const sorting s = *(const sorting *)work;
    uint32_t *next = s.counts[rows.begin / s.part_rows], *ranking = s.all->ranking;
    (void)rank;
    for (size_t row = rows.begin; row < rows.end; row++)
        ranking[next[s.buckets[row]]++] = (uint32_t)row;
}

sx_status sx_rank_rows(sx_candidates *all) {
    sx_perceptron *fit = all->fit;
    sx_arena *arena = &fit->job->arena;
    size_t rows = fit->rows.count, dims = fit->rows.dims;
    size_t parts = sx_min(rows / (4 * BLOCK) + 1, MOST_PARTS);
    double *mean = SX_NEW(arena, double, sx_weights_stride(dims));
    sx_word32 *quantised =
        fit->quantised ? SX_NEW(arena, sx_word32, fit->words + SX_WORD_PADDING) : NULL;
    sorting s = {.all = all,
                 .mean = {mean, quantised, 0},
                 .part_rows = rows / parts + 1,
                 .buckets = SX_NEW(arena, uint8_t, rows),
                 .counts = sx_arena_zeros(arena, parts, sizeof *s.counts)};
    SX_TRY(sx_perceptron_status(fit));
    sx_log_mean(all->log, mean);
    s.mean_length = sqrt(sx_square_of(mean, dims + 1));
    if (quantised)
        sx_quantise_weights(fit, mean, 1, quantised);
    SX_TRY(sx_perceptron_for(
        fit, (sx_loop){count_part, &s, rows, s.part_rows, sx_seconds_of(sx_ranking_work(fit))}));
    for (uint32_t bucket = 0, before = 0; bucket < BUCKETS; bucket++) {
        for (size_t part = 0; part < parts; part++) {
            before += s.counts[part][bucket];
            s.counts[part][bucket] = before - s.counts[part][bucket];
        }
    }
    return sx_perceptron_for(fit, (sx_loop){place_part, &s, rows, s.part_rows,
                                            sx_seconds_of((double)rows * POCKET_SORT_WORK / 2)});
}
