/* Counting mistakes exactly. Where the rows are quantised, only those that their cosine leaves
 * undecided are scored. */
#include <assert.h>

#include "solvers/pocket/methods.h"

enum { BLOCK = 256 };

float sx_mistake_cosine(const sx_candidates *all, const double *weights, size_t count,
                        float error) {
    const sx_perceptron *fit = all->fit;
    size_t dims = fit->rows.dims;
    double square = 1;
    for (size_t k = 0; all->least_margin > 0 && k < count;
         k++, weights += sx_weights_stride(dims)) {
        double bias = weights[dims] / fit->bias_unit;
        square = fmax(square, sx_square_of(weights, dims) + bias * bias);
    }
    return (float)(all->least_margin / sqrt(square)) - error;
}

/* Among at most a block of listed rows. */
static size_t mistakes_by_cosines(const sx_candidates *all, sx_weights weights,
                                  const uint32_t *list, size_t count) {
    const sx_perceptron *fit = all->fit;
    float cosines[BLOCK], low = sx_mistake_cosine(all, weights.exact, 1, weights.error);
    float high = fmaxf(low, weights.error);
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
    uint32_t in_order[BLOCK];
    list = list ? list + items.begin : sx_number_from(items.begin, in_order, BLOCK);
    return mistakes_by_cosines(all, weights, list, items.end - items.begin);
}

static double row_work(const sx_perceptron *fit, sx_weights weights) {
    return weights.quantised ? POCKET_VECTOR_WORK(fit->words) : PLA_VISIT_WORK(fit->row_values);
}

void sx_count_alone(sx_candidates *all, size_t update, sx_weights weights, int rank) {
    size_t rows = all->fit->rows.count, cutoff = sx_cutoff(all, update), mistakes = 0;
    const uint32_t *list = cutoff < rows / POCKET_RANKED_SHARE ? all->ranking : NULL;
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

static void offer_exact(sx_candidates *all, size_t update, size_t mistakes) {
    if (sx_perceptron_status(all->fit) != SX_OK)
        return;
    assert(all->lower_bounds[update] <= mistakes);
    sx_offer(all, update, mistakes);
    all->lower_bounds[update] = SX_RULED_OUT;
}

/* A panel of candidates that the team counts together. */
typedef struct {
    sx_candidates *all;
    size_t count;
    uint32_t updates[SX_MOST_PANEL_LANES];
    _Atomic uint32_t mistakes[SX_MOST_PANEL_LANES];
    sx_log_cursor cursor;
    double *weights; /* NULL, like the next two, if candidates are counted one by one */
    sx_word32 *quantised, *panel;
    float low, error;
} exact_count;

static void count_panel_rows(void *work, sx_span rows, int rank) {
    exact_count *c = work;
    const sx_perceptron *fit = c->all->fit;
    uint32_t list[BLOCK], undecided[BLOCK], mistakes[SX_MOST_PANEL_LANES] = {0};
    float highs[SX_MOST_PANEL_LANES];
    (void)rank;
    for (size_t k = 0; k < SX_MOST_PANEL_LANES; k++)
        highs[k] = k < c->count ? c->error : -2;
    sx_quantised_list block =
        sx_quantised_rows(fit, sx_number_from(rows.begin, list, BLOCK), rows.end - rows.begin);
    fit->cosines->compare(fit->cosines, &block, c->panel,
                          &(sx_cosine_test){c->low, mistakes, highs, undecided});
    for (size_t row = rows.begin; row < rows.end; row++) {
        for (uint32_t bits = undecided[row - rows.begin]; bits; bits &= bits - 1) {
            size_t k = (size_t)__builtin_ctz(bits);
            const double *weights = c->weights + k * sx_weights_stride(fit->rows.dims);
            mistakes[k] +=
                (uint32_t)fit->kernels->mistakes(&fit->rows, NULL, row, row + 1, weights, NULL);
        }
    }
    for (size_t k = 0; k < c->count; k++)
        c->mistakes[k] += mistakes[k];
}

static void count_panel(exact_count *c) {
    sx_perceptron *fit = c->all->fit;
    uint32_t lanes[SX_MOST_PANEL_LANES];
    sx_log_replay(c->all->log, c->updates, c->count, c->weights);
    c->error = sx_quantise_weights(fit, c->weights, c->count, c->quantised);
    fit->cosines->pack(&(sx_quantised_list){c->quantised, fit->words,
                                            sx_number_from(0, lanes, c->count), c->count},
                       c->panel);
    c->low = sx_mistake_cosine(c->all, c->weights, c->count, c->error);
    for (size_t k = 0; k < c->count; k++)
        c->mistakes[k] = 0;
    double work = (double)(fit->rows.count * fit->cosines->lanes) * POCKET_PRODUCT_WORK(fit->words);
    sx_parallel_for(&fit->job->parallel,
                    (sx_loop){count_panel_rows, c, fit->rows.count, BLOCK, sx_seconds_of(work)});
    for (size_t k = 0; k < c->count; k++)
        offer_exact(c->all, c->updates[k], c->mistakes[k]);
}

static bool can_win(const sx_candidates *all, size_t update) {
    return all->lower_bounds[update] < sx_cutoff(all, update);
}

static void count_one(exact_count *c, size_t update) {
    const sx_perceptron *fit = c->all->fit;
    if (!can_win(c->all, update))
        return;
    sx_weights weights = {sx_log_seek(c->all->log, &c->cursor, update), c->quantised, 0};
    if (c->quantised)
        weights.error = sx_quantise_weights(fit, weights.exact, 1, c->quantised);
    size_t mistakes = 0;
    if (sx_count_together(c->all, weights, &mistakes) == SX_OK)
        offer_exact(c->all, update, mistakes);
}

/* The one with the lowest bound usually rules out the others. Many remain where many weights point
 * the same way, or many rows are undecided. */
static void count_open(void *work) {
    exact_count *c = work;
    const sx_candidates *all = c->all;
    size_t likeliest = all->open[0], lanes = c->panel ? all->fit->cosines->lanes : 1;
    for (size_t k = 0; k < all->count && !all->first_wins; k++)
        likeliest = all->lower_bounds[all->open[k]] < all->lower_bounds[likeliest] ? all->open[k]
                                                                                   : likeliest;
    count_one(c, likeliest);
    for (size_t next = 0; next < all->count && sx_search_continues(all, 0, 0);) {
        for (c->count = 0; next < all->count && c->count < lanes; next++) {
            c->updates[c->count] = all->open[next];
            c->count += can_win(all, all->open[next]);
        }
        if (c->count > POCKET_FEW_CANDIDATES)
            count_panel(c);
        for (size_t k = 0; c->count <= POCKET_FEW_CANDIDATES && k < c->count; k++)
            count_one(c, c->updates[k]);
        sx_report_progress(all, 0, (double)next / (double)all->count);
    }
}

/* Quantised rows with a ranking show that a filter has found room for a panel. */
static bool uses_panels(const sx_candidates *all) {
    return all->fit->quantised && all->ranking;
}

double sx_exact_work(const sx_candidates *all) {
    const sx_perceptron *fit = all->fit;
    double rows = (double)fit->rows.count;
    if (!uses_panels(all))
        return (double)all->count * rows * PLA_VISIT_WORK(fit->row_values);
    return rows * (POCKET_VECTOR_WORK(fit->words) +
                   (double)(all->count - 1) * POCKET_PRODUCT_WORK(fit->words));
}

sx_status sx_count_exactly(sx_candidates *all) {
    sx_perceptron *fit = all->fit;
    sx_arena *arena = &fit->job->arena;
    exact_count c = {all, .cursor = sx_log_cursor_new(all->log)};
    if (uses_panels(all)) {
        size_t lanes = fit->cosines->lanes;
        c.weights = SX_NEW(arena, double, lanes *sx_weights_stride(fit->rows.dims));
        c.quantised = SX_NEW(arena, sx_word32, lanes * fit->words + SX_WORD_PADDING);
        c.panel = SX_NEW(arena, sx_word32, lanes * fit->words);
    }
    SX_TRY(sx_perceptron_status(fit));
    return sx_job_run(fit->job, (int)sx_perceptron_team(fit, sx_exact_work(all)), count_open, &c);
}
