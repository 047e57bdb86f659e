/* Counting the mistakes of one set of weights exactly. */
#include "solvers/pocket/methods.h"

enum { BLOCK = 256 };

float sx_mistake_cosine(const sx_candidates *all, const double *weights, size_t count) {
    const sx_perceptron *fit = all->fit;
    size_t dims = fit->rows.dims;
    double square = 1;
    for (size_t k = 0; all->least_margin > 0 && k < count;
         k++, weights += sx_weights_stride(dims)) {
        double bias = weights[dims] / fit->bias_unit;
        square = fmax(square, sx_square_of(weights, dims) + bias * bias);
    }
    return (float)(all->least_margin / sqrt(square)) - 2 * fit->error;
}

/* Among at most a block of listed rows. Only those that their cosine leaves undecided are scored.
 */
static size_t mistakes_by_cosines(const sx_candidates *all, sx_weights weights,
                                  const uint32_t *list, size_t count) {
    const sx_perceptron *fit = all->fit;
    float cosines[BLOCK], low = sx_mistake_cosine(all, weights.exact, 1);
    float high = fmaxf(low, 2 * fit->error);
    uint32_t certain = 0, possible = 0, undecided[BLOCK];
    sx_quantised_list rows = sx_quantised_rows(fit, list, count);
    fit->cosines->with_vector(fit->cosines, &rows, weights.quantised, cosines);
#pragma omp simd reduction(+ : certain, possible)
    for (size_t i = 0; i < count; i++) {
        certain += cosines[i] < low;
        possible += cosines[i] <= high;
    }
    size_t found = 0;
    for (size_t i = 0; found < possible - certain; i++) {
        undecided[found] = list[i];
        found += (cosines[i] >= low) & (cosines[i] <= high);
    }
    return certain + fit->kernels->mistakes(&fit->rows, undecided, 0, found, weights.exact, NULL);
}

/* Among at most a block of a list's items. The list may be NULL. */
static size_t mistakes_among(const sx_candidates *all, sx_weights weights, const uint32_t *list,
                             sx_span items) {
    const sx_perceptron *fit = all->fit;
    if (!weights.quantised)
        return fit->kernels->mistakes(&fit->rows, list, items.begin, items.end, weights.exact,
                                      NULL);
    uint32_t in_order[BLOCK], first = (uint32_t)items.begin;
#pragma omp simd
    for (uint32_t i = 0; i < BLOCK; i++)
        in_order[i] = first + i;
    return mistakes_by_cosines(all, weights, list ? list + first : in_order, items.end - first);
}

static double row_work(const sx_perceptron *fit, sx_weights weights) {
    return weights.quantised ? POCKET_VECTOR_WORK(fit->words) : PLA_VISIT_WORK(fit->row_values);
}

void sx_count_alone(sx_candidates *all, size_t update, sx_weights weights, int rank) {
    size_t rows = all->fit->rows.count, cutoff = sx_cutoff(all, update), mistakes = 0;
    const uint32_t *list = cutoff < rows / POCKET_RANKED_COUNT_SHARE ? all->ranking : NULL;
    for (size_t first = 0; first < rows; first += BLOCK) {
        mistakes +=
            mistakes_among(all, weights, list, (sx_span){first, sx_min(first + BLOCK, rows)});
        if (mistakes >= cutoff ||
            !sx_search_continues(all, rank, BLOCK * row_work(all->fit, weights)))
            return;
    }
    sx_offer(all, update, mistakes);
}

typedef struct {
    const sx_candidates *all;
    sx_weights weights;
    atomic_size_t mistakes;
} shared_count;

static void count_rows(void *work, sx_span rows, int rank) {
    shared_count *count = work;
    size_t total = 0;
    (void)rank;
    for (size_t first = rows.begin; first < rows.end; first += BLOCK) {
        sx_span block = {first, sx_min(first + BLOCK, rows.end)};
        size_t mistakes = mistakes_among(count->all, count->weights, NULL, block);
        if (mistakes == SIZE_MAX)
            sx_parallel_fail(&count->all->fit->job->parallel, SX_ERR_NUMERIC);
        total += mistakes;
    }
    count->mistakes += total;
}

sx_status sx_count_together(const sx_candidates *all, sx_weights weights, size_t *mistakes) {
    sx_perceptron *fit = all->fit;
    shared_count count = {all, weights, 0};
    size_t grain = (size_t)(PLA_VALUES_PER_CALL / (fit->row_values + 32)) + 1;
    SX_TRY(sx_perceptron_for(
        fit, (sx_loop){count_rows, &count, fit->rows.count, grain,
                       sx_seconds_of((double)fit->rows.count * row_work(fit, weights))}));
    *mistakes = count.mistakes;
    return SX_OK;
}

double sx_singly_work(const sx_candidates *all) {
    return (double)(all->count * all->fit->rows.count) * PLA_VISIT_WORK(all->fit->row_values);
}

sx_status sx_count_singly(sx_candidates *all) {
    sx_log_cursor cursor = sx_log_cursor_new(all->log);
    SX_TRY(sx_perceptron_status(all->fit));
    for (size_t k = 0, mistakes = 0; k < all->count && sx_cutoff(all, all->open[k]) > 0; k++) {
        sx_weights weights = {sx_log_seek(all->log, &cursor, all->open[k]), NULL};
        SX_TRY(sx_count_together(all, weights, &mistakes));
        sx_offer(all, all->open[k], mistakes);
        sx_report_progress(all, 0, (double)k / (double)all->count);
    }
    return SX_OK;
}
