/* The filter by incremental margins, for logs that return to the same rows again and again.
 *
 * For a block of rows, the products with each distinct row of the log are computed once. The
 * block's margins then start from each checkpoint and follow the updates by additions alone
 * (kernels/perceptron/margins.h). The team takes the ranked rows in stages. After each, the chunks
 * whose updates are all ruled out are closed, and a forecast winner may be counted exactly. */

#include <string.h>

#include "solvers/pocket/methods.h"

enum { VECTORS_AT_ONCE = 32, CHUNKS_AT_ONCE = 64 };

/* The distinct rows, or the checkpoints. */
typedef struct {
    const sx_word32 *array;
    uint32_t *numbers; /* by entry, its vector in the array */
    float *lengths;    /* by entry, over the rate and in the unit of the margins */
    float offset;
    size_t count;
    uint32_t *needed; /* the entries that the open chunks use */
    size_t needed_count;
} vectors;

/* A thread's scratch, for one block of rows at a time. */
typedef struct {
    sx_word32 *panels;
    sx_block_margins *starts;
    sx_block_margins *increments; /* and after them zeros, which fill up the last chunk */
} member;

typedef struct {
    sx_candidates *all;
    const sx_margin_kernels *kernels;
    vectors rows, checkpoints; /* a chunk is open while its checkpoint is needed */
    float error;               /* the most by which quantising any of them moves a cosine */
    uint32_t *entry_of;        /* by update, in `rows` */
    size_t listed_chunks;      /* those open when the needed rows were last listed */
    size_t team;
    member *members;
    sx_stage_counts counts;
    sx_span ranks;            /* of the stage */
    sx_chunk_summary *chunks; /* by open chunk, after the stage */
    sx_log_cursor cursor;
    sx_word32 *winner;
} filter;

static double work_per_row(const sx_perceptron *fit, size_t distinct_rows, size_t chunks) {
    return (double)(distinct_rows + chunks) * POCKET_INCREMENT_WORK(fit->words) +
           (double)(chunks * SX_CHUNK_UPDATES) * POCKET_ADDITION_WORK;
}

/* Chunks meet more rows than single candidates do. The share that the filter leaves open grows with
 * its error, measured against the spread of the cosines; with one feature too many tie with the
 * best. A quantised row is the direction of its update only where the bias unit is 1. */
double sx_margins_work(const sx_candidates *all, size_t distinct_rows) {
    const sx_perceptron *fit = all->fit;
    size_t chunks = sx_log_checkpoint_count(all->log);
    if (isinf(sx_panels_work(all)) || fit->rows.dims == 1 || fit->bias_unit != 1 ||
        (distinct_rows + chunks) * sizeof(sx_block_margins) > sx_team_bytes(fit))
        return INFINITY;
    double rows = fmin(1.25 * sx_rows_to_rule_out(all), (double)fit->rows.count);
    double left_open = POCKET_MARGINS_LEFT_OPEN(fit->error, fit->rows.dims);
    return rows * work_per_row(fit, distinct_rows, chunks) +
           (double)all->count * POCKET_LISTING_WORK + left_open * sx_panels_work(all);
}

/* Numbers the log's rows in ascending order, which is how an epoch meets them. */
static sx_status list_distinct_rows(filter *f) {
    const sx_update_log *log = f->all->log;
    sx_arena *arena = &f->all->fit->job->arena;
    size_t rows = log->fit->rows.count, padded = f->checkpoints.count * SX_CHUNK_UPDATES;
    uint32_t distinct = 0, *entries = SX_ZEROS(arena, uint32_t, rows);
    uint32_t *numbers = f->rows.numbers = SX_NEW(arena, uint32_t, sx_min(log->count, rows) + 1);
    uint32_t *entry_of = f->entry_of = SX_NEW(arena, uint32_t, padded);
    SX_TRY(sx_perceptron_status(log->fit));
    for (size_t t = 0; t < log->count; t++)
        entries[log->rows[t]] = 1;
    for (uint32_t row = 0; row < rows; row++) {
        uint32_t used = entries[row];
        numbers[distinct] = row;
        entries[row] = distinct;
        distinct += used;
    }
    for (size_t t = 0; t < padded; t++)
        entry_of[t] = t < log->count ? entries[log->rows[t]] : distinct;
    f->rows.count = distinct;
    return SX_OK;
}

/* Measures the vectors, and returns a bound on the length of any update's weights. An update is
 * with a row whose margin is not positive, so it adds at most that row's squared length to theirs.
 */
static double measure(const filter *f) {
    const sx_perceptron *fit = f->all->fit;
    double rate = fit->job->params.rate, most = 0;
    float *lengths = f->rows.lengths;
    for (size_t entry = 0; entry < f->rows.count; entry++)
        lengths[entry] = fit->lengths[f->rows.numbers[entry]];
    lengths[f->rows.count] = 0;
    for (size_t chunk = 0; chunk < f->checkpoints.count; chunk++) {
        const double *weights =
            f->all->log->checkpoints + chunk * sx_weights_stride(fit->rows.dims);
        const uint32_t *entries = f->entry_of + chunk * SX_CHUNK_UPDATES;
        double square = sx_square_of(weights, fit->rows.dims + 1) / (rate * rate);
        f->checkpoints.lengths[chunk] = sx_float_length(sqrt(square));
        float gain = 0;
#pragma omp simd reduction(+ : gain)
        for (size_t t = 0; t < SX_CHUNK_UPDATES; t++)
            gain += lengths[entries[t]] * lengths[entries[t]];
        most = square + gain > most ? square + gain : most;
    }
    return 1.001 * sqrt(most);
}

static void start_vectors(vectors *all, float unit) {
    all->needed_count = all->count;
    sx_number_from(0, all->needed, all->count);
    for (size_t entry = 0; entry < all->count; entry++)
        all->lengths[entry] *= unit;
}

/* Chooses the unit of the margins. False for lengths that single precision cannot hold.
 *
 * A margin errs by the quantisation error of each vector in it, and once by its own row's, on the
 * weights as a whole. Rounding up may double that, and those vectors' lengths add up to at most
 * sqrt(SX_CHUNK_UPDATES + 1) times the longest weights. */
static bool scale_margins(filter *f) {
    const sx_perceptron *fit = f->all->fit;
    double longest = measure(f), least = f->all->least_margin / fit->job->params.rate;
    double largest = longest * (1 + 4 * f->error * (sqrt(SX_CHUNK_UPDATES + 1) + 1)) + least;
    if (!(largest < SX_MOST_FLOAT_LENGTH))
        return false;
    float unit = (float)((INT16_MAX - (SX_CHUNK_UPDATES + 1) * SX_MARGIN_ROUNDING) / largest);
    start_vectors(&f->rows, unit);
    start_vectors(&f->checkpoints, unit);
    f->checkpoints.offset = (float)(longest * f->error - least) * unit;
    return true;
}

/* Fills the needed entries of a table with the margins that their vectors give a block. */
static void project(const filter *f, const sx_word32 *panels, const vectors *all,
                    sx_block_margins *table) {
    const sx_perceptron *fit = f->all->fit;
    for (size_t first = 0; first < all->needed_count; first += VECTORS_AT_ONCE) {
        _Alignas(64) float cosines[VECTORS_AT_ONCE * SX_MARGIN_ROWS];
        uint32_t list[VECTORS_AT_ONCE];
        sx_quantised_list some = {all->array, fit->words, list,
                                  sx_min(VECTORS_AT_ONCE, all->needed_count - first)};
        for (size_t k = 0; k < some.count; k++)
            list[k] = (uint32_t)sx_list_item(all->numbers, all->needed[first + k]);
        for (size_t lane = 0; lane < SX_MARGIN_ROWS; lane += fit->cosines->lanes)
            fit->cosines->with_panel(fit->cosines, &some, panels + lane * fit->words,
                                     cosines + lane, SX_MARGIN_ROWS);
        f->kernels->round_up(cosines, all->needed + first, some.count, all->lengths, f->error,
                             all->offset, table);
    }
}

/* Zeros fill up a short block. Their margins never fall below the offset. */
static void count_block(void *work, sx_span items, int rank) {
    const filter *f = work;
    const sx_perceptron *fit = f->all->fit;
    const member *me = &f->members[rank];
    vectors checkpoints = f->checkpoints;
    sx_quantised_list block = sx_quantised_rows(fit, f->all->ranking + f->ranks.begin + items.begin,
                                                items.end - items.begin);
    if (block.count < SX_MARGIN_ROWS) {
        memset(me->panels, 0, SX_MARGIN_ROWS * fit->words * sizeof(sx_word32));
        checkpoints.offset = fmaxf(checkpoints.offset, 0);
    }
    fit->cosines->pack(&block, me->panels);
    memset(me->increments + f->rows.count, 0, sizeof *me->increments);
    project(f, me->panels, &f->rows, me->increments);
    project(f, me->panels, &checkpoints, me->starts);
    f->kernels->follow(checkpoints.needed, checkpoints.needed_count, me->starts, me->increments,
                       f->entry_of, f->counts.fresh + (size_t)rank * f->counts.stride);
}

static void summarise_chunks(void *work, sx_span items, int rank) {
    const filter *f = work;
    (void)rank;
    f->kernels->summarise(&f->counts, f->checkpoints.needed + items.begin, items.end - items.begin,
                          f->chunks + items.begin);
}

/* Once the chunks have thinned out enough to leave some rows unused. */
static void list_needed_rows(filter *f) {
    size_t chunks = f->checkpoints.needed_count;
    if (chunks * SX_CHUNK_UPDATES > 4 * f->rows.needed_count || chunks > f->listed_chunks * 7 / 8)
        return;
    uint32_t *needed = memset(f->rows.needed, 0, f->rows.count * sizeof(uint32_t)), count = 0;
    for (size_t k = 0; k < chunks; k++)
        for (size_t t = 0; t < SX_CHUNK_UPDATES; t++)
            needed[f->entry_of[(size_t)f->checkpoints.needed[k] * SX_CHUNK_UPDATES + t]] = 1;
    for (uint32_t entry = 0; entry < f->rows.count; entry++) {
        uint32_t used = needed[entry];
        needed[count] = entry;
        count += used;
    }
    f->rows.needed_count = count;
    f->listed_chunks = chunks;
}

/* Closes the chunks without an open update, and sums up the rest. */
static sx_chunk_summary close_chunks(filter *f) {
    sx_chunk_summary total = {0, UINT32_MAX, 0};
    size_t kept = 0;
    for (size_t k = 0; k < f->checkpoints.needed_count; k++) {
        f->checkpoints.needed[kept] = f->checkpoints.needed[k];
        kept += f->chunks[k].open > 0;
        total.open += f->chunks[k].open;
        if (f->chunks[k].forecast < total.forecast)
            total = (sx_chunk_summary){total.open, f->chunks[k].forecast, f->chunks[k].update};
    }
    f->checkpoints.needed_count = kept;
    list_needed_rows(f);
    return total;
}

static void count_forecast_winner(filter *f, size_t update) {
    sx_perceptron *fit = f->all->fit;
    const double *exact = sx_log_seek(f->all->log, &f->cursor, update);
    sx_weights weights = {exact, f->winner, sx_quantise_weights(fit, exact, 1, f->winner)};
    size_t mistakes = 0;
    if (sx_count_together(f->all, weights, &mistakes) == SX_OK)
        sx_offer(f->all, update, mistakes);
    f->counts.totals[update] = SX_RULED_OUT;
}

/* Returns its work. A forecast looks half as far again as the rows so far. */
static double run_stage(filter *f) {
    sx_perceptron *fit = f->all->fit;
    size_t rows = f->ranks.end - f->ranks.begin, chunks = f->checkpoints.needed_count;
    double work = (double)rows * work_per_row(fit, f->rows.needed_count, chunks);
    sx_parallel_for(&fit->job->parallel,
                    (sx_loop){count_block, f, rows, SX_MARGIN_ROWS, sx_seconds_of(work)});
    f->counts.cutoff = sx_cutoff(f->all, 0);
    f->counts.stages_ahead =
        (float)sx_min(f->ranks.end / 2, fit->rows.count - f->ranks.end) / (float)rows;
    sx_parallel_for(&fit->job->parallel,
                    (sx_loop){summarise_chunks, f, chunks, CHUNKS_AT_ONCE,
                              sx_seconds_of((double)(chunks * f->team) * POCKET_SUMMARY_WORK)});
    return work;
}

/* It ends once most updates are out, and a stage costs more than panels would for those that it
 * rules out. Hardly any is out within its usual mistakes, so the first stage passes those. */
static void run_stages(void *work) {
    filter *f = work;
    sx_candidates *all = f->all;
    size_t rows = all->fit->rows.count, open = all->count;
    double credit = 0, panel_work = (double)rows * POCKET_PRODUCT_WORK(all->fit->words);
    for (f->ranks.end = all->log->usual_mistakes * 3 / 4; f->ranks.begin < rows;
         f->ranks.begin = f->ranks.end) {
        size_t step = SX_MARGIN_ROWS * sx_min(f->team, rows / (4 * SX_MARGIN_ROWS) + 1);
        f->ranks.end =
            sx_min(sx_round_up(f->ranks.end + f->ranks.end / POCKET_STAGE_SHARE + 1, step), rows);
        double stage_work = run_stage(f);
        if (sx_perceptron_status(all->fit) != SX_OK)
            return;
        sx_chunk_summary found = close_chunks(f);
        sx_report_progress(all, 0, (double)f->ranks.end / (double)rows);
        credit += stage_work / POCKET_FORECAST_SHARE;
        if (found.forecast < f->counts.cutoff && credit >= 0 && !all->first_wins) {
            credit -= (double)rows * POCKET_VECTOR_WORK(all->fit->words);
            count_forecast_winner(f, found.update);
        }
        if (found.open < all->count / 4 &&
            (double)sx_min(found.open, open - found.open) * panel_work < stage_work)
            return;
        open = found.open;
    }
}

static void allocate(filter *f) {
    const sx_perceptron *fit = f->all->fit;
    sx_arena *arena = &fit->job->arena;
    size_t chunks = f->checkpoints.count, entries = f->rows.count + 1,
           panel_words = SX_MARGIN_ROWS * fit->words;
    size_t bytes =
        (entries + 2 * chunks) * sizeof(sx_block_margins) + panel_words * sizeof(sx_word32);
    f->team = sx_search_team(fit, sx_margins_work(f->all, f->rows.count), bytes);
    f->rows.lengths = SX_NEW(arena, float, entries);
    f->rows.needed = SX_NEW(arena, uint32_t, entries);
    f->checkpoints.lengths = SX_NEW(arena, float, chunks);
    f->checkpoints.needed = SX_NEW(arena, uint32_t, chunks);
    f->chunks = SX_NEW(arena, sx_chunk_summary, chunks);
    f->counts.members = f->team;
    f->counts.stride = chunks * SX_CHUNK_UPDATES;
    f->counts.fresh = SX_ZEROS(arena, uint32_t, f->team * f->counts.stride);
    f->cursor = sx_log_cursor_new(f->all->log);
    f->winner = SX_NEW(arena, sx_word32, fit->words + SX_WORD_PADDING);
    f->members = SX_NEW(arena, member, f->team);
    for (size_t rank = 0; f->members && rank < f->team; rank++)
        f->members[rank] =
            (member){SX_NEW(arena, sx_word32, panel_words), SX_NEW(arena, sx_block_margins, chunks),
                     SX_NEW(arena, sx_block_margins, entries)};
}

sx_status sx_filter_by_margins(sx_candidates *all) {
    sx_perceptron *fit = all->fit;
    size_t chunks = sx_log_checkpoint_count(all->log);
    sx_word32 *checkpoints =
        SX_NEW(&fit->job->arena, sx_word32, chunks * fit->words + SX_WORD_PADDING);
    filter f = {.all = all,
                .kernels = sx_incremental_margins_for(fit->isa),
                .rows.array = fit->quantised,
                .checkpoints = {.array = checkpoints, .count = chunks},
                .listed_chunks = chunks,
                .counts.totals = all->lower_bounds};
    SX_TRY(list_distinct_rows(&f));

    allocate(&f);
    SX_TRY(sx_perceptron_status(fit));
    f.error =
        fmaxf(fit->row_error, fit->cosines->quantise_weights(all->log->checkpoints, fit->rows.dims,
                                                             1, chunks, checkpoints));
    for (size_t t = all->count; t < f.counts.stride; t++)
        all->lower_bounds[t] = SX_RULED_OUT;
    return scale_margins(&f) ? sx_job_run(fit->job, (int)f.team, run_stages, &f) : SX_OK;
}
