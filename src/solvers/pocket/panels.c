/* The filter by matrix products of quantised rows and weights.
 *
 * A thread takes a batch of candidates and packs their weights into panels. They meet the ranked
 * rows in stages, and a candidate drops out once its certain mistakes reach its cutoff. One that is
 * forecast to win is counted exactly on the way, which lowers the cutoff of all the others.
 *
 * With many features an update barely turns the weights. The *centroid filter* then counts a panel
 * only on the rows that its mean gets wrong or nearly so. That choice needs no proof, because the
 * mistakes among any rows are a lower bound. */
#include <string.h>

#include "solvers/pocket/methods.h"

enum { BLOCK = SX_MOST_COMPARED, SAMPLED_ROWS = 16 };

/* A thread's scratch. A candidate is named by its index in `updates`. */
typedef struct {
    sx_candidates *all;
    int rank;
    const uint32_t *updates;
    double *weights;      /* of one panel's candidates */
    sx_word32 *quantised; /* by candidate */
    float error;          /* of their cosines */
    float low;            /* a cosine below this is a mistake */
    double credit;        /* the work that may still go to forecast winners */

    /* By lane. The first `live` lanes hold the candidates that have not dropped out. */
    size_t live;
    sx_word32 *panels;
    uint32_t *candidates;
    uint32_t *wrong, *wrong_before; /* certain mistakes now, and before the last stage */

    /* By panel; NULL without the centroid filter */
    sx_word32 *centroids, *centroid_panels;
    float *reaches; /* a row is counted if its cosine with the centroid is at most this */

} batch;

static size_t lanes_of(const batch *b) {
    return b->all->fit->cosines->lanes;
}

static const sx_word32 *panel_at(const batch *b, size_t lane) {
    return b->panels + lane * b->all->fit->words;
}

/* How far the cosines of a panel's candidates stray from their mean, on rows that matter. */
static float deviation_of(const batch *b, size_t lane, size_t count) {
    const sx_perceptron *fit = b->all->fit;
    uint32_t list[SAMPLED_ROWS];
    for (size_t i = 0; i < SAMPLED_ROWS; i++)
        list[i] = b->all->ranking[i * (size_t)sx_rows_to_rule_out(b->all) / SAMPLED_ROWS];
    float cosines[SAMPLED_ROWS][SX_MOST_PANEL_LANES], total = 0;
    sx_quantised_list sample = sx_quantised_rows(fit, list, SAMPLED_ROWS);
    fit->cosines->with_panel(fit->cosines, &sample, panel_at(b, lane), cosines[0],
                             SX_MOST_PANEL_LANES);
    for (size_t i = 0; i < SAMPLED_ROWS; i++) {
        float sum = 0, squares = 0;
#pragma omp simd reduction(+ : sum, squares)
        for (size_t k = 0; k < count; k++) {
            sum += cosines[i][k];
            squares += cosines[i][k] * cosines[i][k];
        }
        total += squares - sum * sum / (float)count;
    }
    return sqrtf(fabsf(total) / (float)(SAMPLED_ROWS * count));
}

static void pack_live(const batch *b) {
    const sx_perceptron *fit = b->all->fit;
    fit->cosines->pack(&(sx_quantised_list){b->quantised, fit->words, b->candidates, b->live},
                       b->panels);
    if (!b->centroids)
        return;
    size_t lanes = lanes_of(b), panels = 0;
    uint32_t numbers[POCKET_BATCH_CANDIDATES];
    for (size_t lane = 0; lane < b->live; lane += lanes, panels++) {
        sx_quantised_list members = {b->quantised, fit->words, b->candidates + lane,
                                     sx_min(lanes, b->live - lane)};
        fit->cosines->mean(&members, b->centroids + panels * fit->words);
        b->reaches[panels] =
            POCKET_CENTROID_REACH(fit->rows.dims) * deviation_of(b, lane, members.count);
    }
    fit->cosines->pack(
        &(sx_quantised_list){b->centroids, fit->words, sx_number_from(0, numbers, panels), panels},
        b->centroid_panels);
}

/* Keeps the lanes that may still win, in order, if they are at most `most`. */
static bool drop_losers(batch *b, size_t most) {
    uint32_t highest = sx_cutoff(b->all, b->updates[0]), *wrong = b->wrong, kept = 0;
    size_t live = b->live;
#pragma omp simd reduction(+ : kept)
    for (size_t lane = 0; lane < live; lane++)
        kept += wrong[lane] < highest;
    if (kept > most)
        return false;
    b->live = 0;
    for (size_t lane = 0; lane < live; lane++) {
        b->candidates[b->live] = b->candidates[lane];
        wrong[b->live] = wrong[lane];
        b->live += wrong[lane] < highest;
    }
    return true;
}

/* Counts the lane that would win if each went on to make `stages` times the mistakes of its last
 * stage, if there is one. */
static void count_forecast_winner(batch *b, uint32_t stages) {
    size_t chosen = SIZE_MAX;
    uint64_t lowest = sx_cutoff(b->all, b->updates[b->candidates[b->live - 1]]);
    lowest -= b->all->first_wins ? 0 : lowest / POCKET_FORECAST_GAIN;
    for (size_t lane = 0; lane < b->live && !(b->all->first_wins && chosen != SIZE_MAX); lane++) {
        uint64_t forecast =
            b->wrong[lane] + (uint64_t)stages * (b->wrong[lane] - b->wrong_before[lane]);
        if (forecast < lowest) {
            chosen = lane;
            lowest = forecast;
        }
    }
    if (chosen == SIZE_MAX)
        return;
    const sx_perceptron *fit = b->all->fit;
    const uint32_t *update = b->updates + b->candidates[chosen];
    sx_log_replay(b->all->log, update, 1, b->weights);
    sx_weights weights = {b->weights, b->quantised + b->candidates[chosen] * fit->words, b->error};
    sx_count_alone(b->all, *update, weights, b->rank);
    b->wrong[chosen] = SX_RULED_OUT;
    b->credit -= (double)fit->rows.count * POCKET_VECTOR_WORK(fit->words);
}

static void count_block(const batch *b, sx_quantised_list rows) {
    const sx_cosine_kernels *kernels = b->all->fit->cosines;
    size_t lanes = kernels->lanes;
    uint32_t near[BLOCK], picked[BLOCK + SX_WORD_PADDING], unused[SX_MOST_PANEL_LANES] = {0};
    for (size_t lane = 0, panel = 0; lane < b->live; lane += lanes, panel++) {
        sx_quantised_list chosen = rows;
        if (b->centroids && panel % lanes == 0)
            kernels->compare(kernels, &rows, b->centroid_panels + panel * rows.words,
                             &(sx_cosine_test){-2, unused, b->reaches + panel, near});
        if (b->centroids) {
            chosen.list = picked;
            chosen.count = kernels->pick(rows.list, near, rows.count, panel % lanes, picked);
        }
        kernels->compare(kernels, &chosen, panel_at(b, lane),
                         &(sx_cosine_test){b->low, b->wrong + lane, NULL, NULL});
    }
}

static bool run_stage(batch *b, sx_span ranks) {
    const sx_perceptron *fit = b->all->fit;
    double block_work =
        BLOCK * (double)sx_round_up(b->live, lanes_of(b)) * POCKET_PRODUCT_WORK(fit->words);
    memcpy(b->wrong_before, b->wrong, b->live * sizeof *b->wrong);
    for (size_t first = ranks.begin; first < ranks.end; first += BLOCK) {
        count_block(
            b, sx_quantised_rows(fit, b->all->ranking + first, sx_min(BLOCK, ranks.end - first)));
        b->credit += block_work / POCKET_FORECAST_SHARE;
        if (!sx_search_continues(b->all, b->rank, block_work))
            return false;
    }
    return true;
}

/* No candidate can drop out in fewer rows than its cutoff, so the first stage passes those. */
static void run_stages(batch *b) {
    size_t rows = b->all->fit->rows.count, lanes = lanes_of(b);
    sx_span ranks = {0, sx_min(sx_cutoff(b->all, b->updates[0]), b->all->log->usual_mistakes)};
    for (; b->live > 0 && ranks.begin < rows; ranks.begin = ranks.end) {
        ranks.end = sx_min(
            sx_round_up(ranks.end + ranks.end / POCKET_STAGE_SHARE + 1, POCKET_LEAST_STAGE), rows);
        if (!run_stage(b, ranks))
            return;
        size_t ahead =
            sx_min(POCKET_STAGE_SHARE, (rows - ranks.end) / sx_max(ranks.end - ranks.begin, 1));
        if (ranks.begin > 0 && b->credit >= 0)
            count_forecast_winner(b, (uint32_t)ahead);
        size_t panels = (b->live + lanes - 1) / lanes;
        if (drop_losers(b, (panels - 1 - panels / 8) * lanes) && b->live > 0)
            pack_live(b);
    }
}

static void count_batch(batch *b, size_t count) {
    const sx_perceptron *fit = b->all->fit;
    b->low = 1;
    b->error = 0;
    for (size_t first = 0, lanes = lanes_of(b); first < count; first += lanes) {
        size_t some = sx_min(lanes, count - first);
        sx_log_replay(b->all->log, b->updates + first, some, b->weights);
        float error = sx_quantise_weights(fit, b->weights, some, b->quantised + first * fit->words);
        b->error = fmaxf(b->error, error);
        b->low = fminf(b->low, sx_mistake_cosine(b->all, b->weights, some, error));
    }
    b->live = count;
    sx_number_from(0, b->candidates, count);
    memset(b->wrong, 0, sx_round_up(count, lanes_of(b)) * sizeof *b->wrong);
    pack_live(b);
    run_stages(b);
    for (size_t k = 0; k < count; k++)
        b->all->lower_bounds[b->updates[k]] = SX_RULED_OUT;
    for (size_t lane = 0; lane < b->live; lane++)
        b->all->lower_bounds[b->updates[b->candidates[lane]]] = b->wrong[lane];
}

typedef struct {
    batch *batches; /* by thread */
    size_t size, count;
} batching;

static void count_batches(void *work, sx_span items, int rank) {
    const batching *plan = work;
    batch b = plan->batches[rank];
    size_t index = sx_part_in_turn(b.all, items.begin, plan->count);
    b.updates = b.all->open + index * plan->size;
    sx_report_progress(b.all, rank, (double)items.begin / (double)plan->count);
    if (sx_cutoff(b.all, b.updates[0]) > 0)
        count_batch(&b, sx_min(plan->size, b.all->count - index * plan->size));
    plan->batches[rank].credit = fmin(b.credit, 0);
}

/* The scratch of a batch is this for each candidate, and a panel of weights and one of centroids.
 */
static size_t candidate_bytes(const sx_perceptron *fit) {
    return (9 * fit->words / 4 + 5) * sizeof(sx_word32);
}

static size_t batch_bytes(const sx_perceptron *fit, size_t size) {
    return size * candidate_bytes(fit) +
           fit->cosines->lanes * (sx_weights_stride(fit->rows.dims) * sizeof(double) +
                                  fit->words * sizeof(sx_word32));
}

static bool centroids_pay(const sx_candidates *all) {
    return all->fit->rows.dims >= POCKET_CENTROID_DIMS && all->count == all->log->count &&
           all->count >= 4 * all->fit->cosines->lanes;
}

double sx_panels_work(const sx_candidates *all) {
    const sx_perceptron *fit = all->fit;
    if (!sx_perceptron_can_quantise(fit) ||
        batch_bytes(fit, fit->cosines->lanes) > sx_team_bytes(fit))
        return INFINITY;
    double rows = sx_rows_to_rule_out(all) * (all->count < all->log->count ? 1.5 : 1);
    rows = fmin(rows, (double)fit->rows.count);
    rows *= centroids_pay(all) ? POCKET_CENTROID_ROWS(fit->rows.dims) : 1;
    return (double)all->count *
               (rows * POCKET_PRODUCT_WORK(fit->words) + POCKET_CANDIDATE_WORK(fit->words)) +
           (double)fit->rows.count * POCKET_VECTOR_WORK(fit->words) * POCKET_FEW_CANDIDATES;
}

static batch new_batch(sx_candidates *all, size_t size, bool with_centroids, size_t rank) {
    const sx_perceptron *fit = all->fit;
    sx_arena *arena = &fit->job->arena;
    size_t lanes = fit->cosines->lanes, panels = sx_round_up(size / lanes, lanes);
    batch b = {.all = all,
               .rank = (int)rank,
               .weights = SX_NEW(arena, double, lanes *sx_weights_stride(fit->rows.dims)),
               .quantised = SX_NEW(arena, sx_word32, size * fit->words + SX_WORD_PADDING),
               .panels = SX_NEW(arena, sx_word32, size * fit->words),
               .candidates = SX_NEW(arena, uint32_t, size),
               .wrong = SX_NEW(arena, uint32_t, size),
               .wrong_before = SX_NEW(arena, uint32_t, size)};

    if (with_centroids) {
        b.centroids = SX_NEW(arena, sx_word32, size / lanes * fit->words + SX_WORD_PADDING);
        b.centroid_panels = SX_NEW(arena, sx_word32, panels * fit->words);
        b.reaches = SX_ZEROS(arena, float, panels);
    }
    return b;
}

/* Batches are small enough to stay in cache and to share out evenly, and large enough that reading
 * the rows is a small part of their work. */
static size_t batch_size(const sx_perceptron *fit, size_t candidates, size_t team) {
    size_t lanes = fit->cosines->lanes, last_panel = (candidates - 1) / lanes;
    size_t bytes = sx_min(sx_team_bytes(fit) / team - batch_bytes(fit, 0), POCKET_BATCH_BYTES);
    size_t most = sx_max(sx_min(bytes / candidate_bytes(fit), POCKET_BATCH_CANDIDATES) / lanes, 1);
    size_t rounds = last_panel / team / most + 1;
    return (last_panel / team / rounds + 1) * lanes;
}

sx_status sx_filter_by_panels(sx_candidates *all) {
    sx_perceptron *fit = all->fit;
    size_t lanes = fit->cosines->lanes;
    double work = sx_panels_work(all);
    size_t team = sx_search_team(fit, work, batch_bytes(fit, lanes));
    size_t size = batch_size(fit, all->count, team), count = (all->count - 1) / size + 1;
    team = sx_min(team, count);
    batching plan = {SX_NEW(&fit->job->arena, batch, team), size, count};
    bool with_centroids = sx_take_path(&sx_path_pocket_centroids, centroids_pay(all));
    for (size_t rank = 0; plan.batches && rank < team; rank++)
        plan.batches[rank] = new_batch(all, plan.size, with_centroids, rank);
    return sx_perceptron_for_team(
        fit, team, (sx_loop){count_batches, &plan, plan.count, 1, sx_seconds_of(work)});
}
