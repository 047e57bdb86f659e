/* Each screen's floors against exact counts. A fit would show a floor that is too high only if it
 * fell on the winner. */
#include "kernels/score.h"
#include "problems.h"
#include "solvers/perceptron/anchors.h"
#include "solvers/perceptron/perceptron.h"
#include "solvers/perceptron/ranking.h"
#include "solvers/perceptron/ties.h"
#include "solvers/perceptron/tracker.h"
#include "solvers/perceptron/tree.h"
#include "support/support.h"

#include <string.h>

TestSuite(perceptron_screens, .timeout = 600);

typedef sx_status screen(sx_contest *contest);

/* What an engine's user works on, and adds up. */
static struct {
    screen *method;
    size_t floors, mistakes;
} trial;

static sx_status track(sx_contest *contest) {
    bool tracked = false;
    return sx_track(contest, INFINITY, &tracked);
}

/* The rough race's counts, with nobody dropping out. BLAS has no bytes, and counts in full. */
static sx_status count_roughly(sx_contest *contest) {
    sx_engine *engine = contest->engine;
    const sx_journal *journal = contest->journal;
    size_t lanes = sx_round_up(journal->count, engine->group);
    sx_batch batch = sx_batch_new(engine, &contest->rules, lanes, 0, &engine->watch.job->arena);
    for (; batch.count < journal->count; batch.count++)
        batch.updates[batch.count] = (uint32_t)batch.count;
    sx_journal_replay(journal, engine, batch.updates, batch.count, batch.weights);
    sx_batch_seat(&batch);
    sx_selection rows = sx_engine_select(engine, contest->rules.ranking, engine->course.data.rows);
    sx_panels panels = {batch.panels, lanes, batch.certain, batch.wrong, NULL};
    if (engine->bytes)
        engine->bytes->tally_roughly(&rows, &panels);
    else
        engine->tally(engine, &rows, &panels, batch.scratch);
    memcpy(journal->floors, batch.wrong, journal->count * sizeof *journal->floors);
    return SX_OK;
}

static size_t exact_mistakes(const sx_matrix *data, const double *weights) {
    size_t mistakes = 0, dims = data->dims;
    for (size_t i = 0; i < data->rows; i++)
        mistakes += data->y[i] * sx_score(weights, weights[dims], data->x + i * dims, dims) <= 0;
    return mistakes;
}

static void check_floors(const sx_journal *journal, sx_job *job) {
    const sx_matrix *data = job->data;
    double *weights = sx_perceptron_start(job);
    for (size_t i = 0; i < journal->count; i++) {
        double step = job->params.rate * data->y[journal->log[i]];
        for (size_t j = 0; j < data->dims; j++)
            weights[j] += step * data->x[journal->log[i] * data->dims + j];
        weights[data->dims] += step;
        size_t mistakes = exact_mistakes(data, weights);
        if (journal->floors[i] > mistakes)
            cr_assert_fail("%zu x %zu, seed %d, update %zu: a floor of %u for %zu mistakes",
                           data->rows, data->dims, (int)job->params.seed, i, journal->floors[i],
                           mistakes);
        trial.floors += journal->floors[i];
        trial.mistakes += mistakes;
    }
}

/* Where the first wins, a screen judges nothing itself. No floor can reach this pocket's count, so
 * every update meets every row. */
static sx_status screen_a_journal(sx_engine *engine) {
    sx_job *job = engine->watch.job;
    sx_walker walker;
    sx_journal journal = {0};
    SX_TRY(sx_walker_start(&walker, engine));
    sx_journal_start(&journal, &walker);
    SX_TRY(sx_journal_write(&journal, &walker, SX_NO_LIMIT));
    SX_TRY(sx_engine_need_codes(engine));
    uint32_t *ranking = SX_NEW(&job->arena, uint32_t, job->data->rows);
    SX_TRY(sx_rank(engine, journal.checkpoints, sx_journal_pages(&journal), ranking));
    sx_contest contest = {engine,
                          {true, sx_whole_row_length(engine), ranking},
                          &journal,
                          ATOMIC_FLAG_INIT,
                          .mistakes = job->data->rows + 1};
    memset(journal.floors, 0, sx_journal_pages(&journal) * SX_PAGE * sizeof *journal.floors);
    SX_TRY(trial.method(&contest));
    check_floors(&journal, job);
    return SX_OK;
}

/* Returns the share of the mistakes that the floors found. SX_ISA_AUTO stands for BLAS. */
static double share_found(screen *method, const sx_matrix *data, sx_isa isa, uint64_t seed,
                          uint64_t updates) {
    static const double rates[] = {1, 3, 0.1, 1e-99, 1e19};
    sx_job job = {.data = data,
                  .params = sx_params_default(SX_POCKET),
                  .context = {.isa = isa, .threads = 1 + (int)(seed % 3)},
                  .deadline = INFINITY};
    job.params.seed = seed;
    job.params.rate = rates[seed % (seed % KINDS == FEW_VALUES ? 2 : SX_COUNT(rates))];
    job.params.order = seed / 2 % 2 ? SX_ORDER_SHUFFLED : SX_ORDER_CYCLIC;
    job.params.max_epochs = SX_NO_LIMIT;
    job.params.max_updates = updates;
    sx_engine engine = {
        .watch.job = &job,
        .course = {*data, sx_perceptron_shuffle(&job.arena, &job.params, data->rows)}};
    trial.method = method;
    trial.floors = trial.mistakes = 0;
    sx_status status =
        (isa == SX_ISA_AUTO ? sx_with_blas_engine : sx_with_simd_engine)(&engine, screen_a_journal);
    sx_arena_free(&job.arena);
    cr_assert(status == SX_OK || status == SX_ERR_NUMERIC);
    return (double)trial.floors / (double)trial.mistakes;
}

/* The floors must hold on all kinds. On plain rows they must be tight, and so on whole ones if the
 * screen can see their ties. */
static void try_screen(screen *method, const size_t *widths, size_t count, double plain_share,
                       double whole_share) {
    for (uint64_t seed = 0; seed < count * KINDS; seed++) {
        kind how = (kind)(seed % KINDS);
        size_t dims = widths[seed / KINDS];
        size_t rows = 3 * dims + 100 + seed * 7 % 150;
        if (how == FEW_VALUES) /* tracks miss the ties in a short block */
            rows = sx_round_up(rows, SX_TRACK_ROWS);
        sx_matrix data = awkward_problem(rows, dims, 0.5, how, seed);
        double least = how == PLAIN ? plain_share : how == FEW_VALUES ? whole_share : 0;
        for (sx_isa isa = SX_ISA_AUTO; isa <= SX_ISA_GENERIC; isa++) {
            if (!sx_isa_available(isa))
                continue;
            double share = share_found(method, &data, isa, seed, 200 + seed % 97);
            cr_assert(!(share < least), "%zu features, seed %d: %g", dims, (int)seed, share);
        }
    }
}

Test(perceptron_screens, tracks_stay_under_the_counts_and_close) {
    static const size_t widths[] = {2, 3, 8, 17, 50, 130};
    try_screen(track, widths, SX_COUNT(widths), 0.97, 0.999);
}

Test(perceptron_screens, anchors_stay_under_the_counts_and_close) {
    static const size_t widths[] = {12, 13, 14, 15, 32, 58, 64, 90, 91, 270};
    try_screen(sx_anchors_screen, widths, SX_COUNT(widths), 0.85, 0.85);
}

Test(perceptron_screens, rough_counts_stay_under_the_counts_and_close) {
    static const size_t widths[] = {1, 2, 3, 4, 6, 9, 10, 12, 13};
    try_screen(count_roughly, widths, SX_COUNT(widths), 0.85, 0.85);
}

Test(perceptron_screens, boxes_stay_under_the_counts_and_close) {
    static const size_t widths[] = {1, 1, 2, 2, 3, 3};
    try_screen(sx_tree_screen, widths, SX_COUNT(widths), 0.999, 0);
}

/* The wide rows repeat four features, so that their walk does not converge. */
Test(perceptron_screens, a_journal_too_long_to_hold_is_screened_in_spans) {
    sx_matrix wide = awkward_problem(30, 6000, 0, PLAIN, 1),
              narrow = awkward_problem(30, 2, 0, PLAIN, 1);
    for (size_t i = 0; i < wide.rows * wide.dims; i++)
        ((double *)wide.x)[i] = wide.x[i - i % wide.dims + i % 4];
    sx_isa isa = sx_isa_resolve(SX_ISA_AUTO);
    cr_assert_gt(share_found(sx_anchors_screen, &wide, isa, 0, 1500), 0.8);
    cr_assert_gt(share_found(sx_tree_screen, &narrow, isa, 0, 300000), 0.999);
}
