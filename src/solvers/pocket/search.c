/* Filters rule out most of the log's updates, as far as they pay, and the rest are counted exactly.
 * methods.h lists them. */
#include "solvers/pocket/search.h"

#include "solvers/pocket/methods.h"

sx_fast_path sx_path_pocket_ranking = {.name = "pocket.ranking"};
sx_fast_path sx_path_pocket_whole = {.name = "pocket.whole"};
sx_fast_path sx_path_pocket_boxes = {.name = "pocket.boxes"};
sx_fast_path sx_path_pocket_margins = {.name = "pocket.margins"};
sx_fast_path sx_path_pocket_panels = {.name = "pocket.panels"};
sx_fast_path sx_path_pocket_centroids = {.name = "pocket.centroids"};
sx_fast_path sx_path_pocket_table = {.name = "pocket.table"};

void sx_search_start(sx_log_search *search, sx_perceptron *fit, const sx_update_log *log) {
    *search = (sx_log_search){
        .candidates = {.fit = fit,
                       .log = log,
                       .first_wins = fit->job->params.extra_step,
                       .lower_bounds = SX_NEW(&fit->job->arena, uint32_t, log->capacity),
                       .open = SX_NEW(&fit->job->arena, uint32_t, log->capacity)}};
}

typedef struct {
    const sx_examples *rows;
    atomic_bool fractional;
} whole_check;

/* Values below 2^51 leave this sum no room for a fraction. */
static void check_rows(void *work, sx_span rows, int rank) {
    whole_check *check = work;
    (void)rank;
    for (size_t i = rows.begin, count = 0; i < rows.end && !check->fractional; i++) {
        const double *x = sx_example_values(check->rows, i, &count);
        double fractions = 0;
#pragma omp simd reduction(+ : fractions)
        for (size_t j = 0; j < count; j++)
            fractions += fabs(x[j] + 0x1.8p52 - 0x1.8p52 - x[j]);
        if (fractions > 0)
            check->fractional = true;
    }
}

/* Long rows have few scores of 0, and too large an error to tell them from 1. A tenth of the least
 * margin is left for rounding. */
static sx_status find_least_margin(sx_candidates *all) {
    sx_perceptron *fit = all->fit;
    whole_check check = {&fit->rows, fit->job->params.rate != floor(fit->job->params.rate)};
    check_rows(&check, (sx_span){0, sx_min(fit->rows.count, POCKET_LEAST_STAGE)}, 0);
    float longest = 0;
    for (size_t i = 0; !check.fractional && i < fit->rows.count; i++)
        longest = fit->lengths[i] > longest ? fit->lengths[i] : longest;
    if (check.fractional || longest > POCKET_WHOLE_ROW_LENGTH)
        return SX_OK;
    double work = (double)fit->rows.count * PLA_VISIT_WORK(fit->row_values);
    SX_TRY(sx_perceptron_for(fit, (sx_loop){check_rows, &check, fit->rows.count, POCKET_LEAST_STAGE,
                                            sx_seconds_of(work)}));
    if (!check.fractional && sx_take_path(&sx_path_pocket_whole, true))
        all->least_margin = 0.9 / longest;
    return SX_OK;
}

static sx_status run_method(sx_candidates *all, sx_status (*method)(sx_candidates *all)) {
    sx_arena *arena = &all->fit->job->arena;
    sx_arena_mark mark = sx_arena_here(arena);
    SX_TRY(method(all));
    sx_arena_rewind(arena, mark);
    return SX_OK;
}

/* Gets the rows ready for a method of this much work. A later ranking gains less than the first,
 * and little until training has run several times as long. */
static sx_status prepare_rows(sx_log_search *search, bool quantised, double work) {
    sx_candidates *all = &search->candidates;
    sx_perceptron *fit = all->fit;
    SX_TRY(quantised ? sx_perceptron_quantise(fit) : sx_perceptron_measure(fit));
    if (!all->ranking) {
        all->ranking = SX_NEW(&fit->job->arena, uint32_t, fit->rows.count);
        SX_TRY(sx_perceptron_status(fit));
        sx_number_from(0, all->ranking, fit->rows.count);
        SX_TRY(find_least_margin(all));
    }
    uint64_t updates = all->log->updates_before + all->log->count;
    double rankings = (search->unranked_work += work) / sx_ranking_work(fit);
    bool pays = rankings > (search->ranked_at ? POCKET_NEXT_RANKING : POCKET_FIRST_RANKING);
    if (updates >= 4 * search->ranked_at && sx_take_path(&sx_path_pocket_ranking, pays)) {
        search->unranked_work = 0;
        search->ranked_at = updates;
        return run_method(all, sx_rank_rows);
    }
    return SX_OK;
}

/* Of getting the rows ready for panels or margins. */
static double quantising_work(const sx_perceptron *fit) {
    return fit->quantised ? 0
                          : (double)fit->rows.count * PERCEPTRON_PACK_WORK(fit->rows.dims) +
                                sx_ranking_work(fit);
}

/* An epoch's updates are all with distinct rows, which often shows that margins cannot beat a rival
 * without counting the log's distinct rows. */
static double margins_work(const sx_candidates *all, double rival) {
    const sx_update_log *log = all->log;
    double least =
        sx_margins_work(all, sx_min(log->count, log->usual_mistakes)) + quantising_work(all->fit);
    return least >= rival
               ? least
               : sx_margins_work(all, sx_log_distinct_rows(log)) + quantising_work(all->fit);
}

/* Whether to take a filter of this much work, where the cheapest way takes `least`. */
static bool takes(sx_fast_path *path, double work, double least) {
    return isfinite(work) && sx_take_path(path, work <= least);
}

static sx_status run_filter(sx_log_search *search, sx_status (*filter)(sx_candidates *all),
                            double work) {
    sx_candidates *all = &search->candidates;
    if (filter != sx_filter_by_boxes)
        SX_TRY(prepare_rows(search, filter != sx_filter_by_table, work));
    SX_TRY(run_method(all, filter));
    sx_close_beaten(all);
    return SX_OK;
}

/* Panels come last, for margins may leave them many candidates. */
static sx_status run_filters(sx_log_search *search) {
    sx_candidates *all = &search->candidates;
    double panels = sx_panels_work(all) + quantising_work(all->fit), table = sx_table_work(all);
    double least = fmin(sx_exact_work(all), panels), boxes = sx_boxes_work(all);
    double margins = margins_work(all, fmin(fmin(least, table), boxes));
    if (takes(&sx_path_pocket_boxes, boxes, fmin(least, margins)))
        return run_filter(search, sx_filter_by_boxes, boxes);
    if (takes(&sx_path_pocket_margins, margins, fmin(least, table)))
        SX_TRY(run_filter(search, sx_filter_by_margins, margins));
    else if (takes(&sx_path_pocket_table, table, least))
        return run_filter(search, sx_filter_by_table, table);
    panels = sx_panels_work(all) + quantising_work(all->fit);
    if (all->count > 0 && takes(&sx_path_pocket_panels, panels, sx_exact_work(all)))
        return run_filter(search, sx_filter_by_panels, panels);
    return SX_OK;
}

sx_status sx_search_log(sx_log_search *search, size_t pocket_mistakes) {
    sx_candidates *all = &search->candidates;
    sx_candidates_reset(all, pocket_mistakes);
    if (all->count > 0)
        SX_TRY(run_filters(search));
    if (all->count > 0)
        SX_TRY(run_method(all, sx_count_exactly));
    sx_report_progress(all, 0, 1);
    return SX_OK;
}
