/* Pocket over an engine. The walk does not depend on the counts, so threads take turns to walk a
 * batch of updates, and each then judges its own batch while the next one walks. The pocket ends
 * with the fewest mistakes and the earliest update among equals, in whatever order batches finish.
 *
 * An extra step does depend on the counts. Batches are then a guess that nothing improves; at the
 * first update that does, the round ends and the walk goes back to it. */
#include <sched.h>
#include <string.h>

#include "solvers/perceptron/batch.h"
#include "solvers/perceptron/perceptron.h"
#include "solvers/perceptron/ranking.h"
#include "solvers/perceptron/walker.h"

enum { MOST_CANDIDATES = 1024, BATCH_BYTES = 2 << 20, TEAM_BYTES = 16 << 20 };

/* Work is counted in products of two words, of which a core does about this many in a second. */
static const double work_a_second = 40e9;
static const double first_round_work = 4e6, round_growth = 8;
static const double most_batch_work = 4e9;

typedef struct {
    uint32_t *places;
    int readers;
} ranking;

typedef struct {
    sx_engine *engine;
    size_t stride;

    /* Constant during a round */
    bool first_wins;
    size_t mistakes_before; /* the pocket's, as the round began */
    size_t capacity;
    double last_work;
    uint64_t guess_from; /* the update after which the walk last went back */
    sx_batch *batches;

    atomic_flag busy; /* guards the rest */
    sx_walker walker;
    double *pocket;
    size_t mistakes;
    uint64_t update; /* that gave the pocket */
    double work;

    /* One ranking is in use while a thread writes the other. */
    ranking rankings[2], *current;
    sx_ranker ranker;
    double rank_at; /* work */
} search;

/* A turn is too short to sleep through, but its owner may need this core. */
static void lock(search *s, int rank) {
    while (atomic_flag_test_and_set_explicit(&s->busy, memory_order_acquire)) {
        sx_watch_allows(&s->engine->watch, rank, 1 << 12);
        sched_yield();
    }
}

static void unlock(search *s) {
    atomic_flag_clear_explicit(&s->busy, memory_order_release);
}

static double pair_work(const sx_engine *engine) {
    return (double)engine->words + 1;
}

static double ranking_work(const sx_engine *engine) {
    return (double)engine->course.data.rows * (8 * (double)engine->words + 200);
}

/* Batches start small, while the cutoff is falling fast, and shrink again to share out the end. */
static size_t batch_size(const search *s, int members) {
    uint64_t done = s->walker.walk.updates, team = (uint64_t)members;
    uint64_t left = s->engine->watch.job->params.max_updates - done;
    uint64_t size = sx_min((done - s->guess_from) / (2 * team), left / team + 1);
    return sx_min(sx_round_up(sx_max(size, 1), s->engine->group), s->capacity);
}

/* Fills the batch with the weights after each of the next updates. */
static void walk_batch(search *s, sx_batch *batch, sx_member me) {
    sx_walk *walk = &s->walker.walk;
    double *home = walk->weights;
    uint64_t before = walk->updates, until = before + batch_size(s, me.size);
    walk->trail = batch->weights;
    walk->stride = s->stride;
    while (sx_walker_advance(&s->walker, until, me.rank))
        continue;
    batch->count = walk->updates - before;
    memmove(home, walk->weights, s->stride * sizeof(double));
    walk->weights = walk->trail = home;
    walk->stride = 0;
}

/* Rankings take a small share of the work, and come sooner while the weights are young. */
static void rank_if_due(search *s, const sx_batch *batch) {
    ranking *spare = &s->rankings[s->current == &s->rankings[0]];
    if (s->work < s->rank_at || spare->readers > 0)
        return;
    s->rank_at = INFINITY;
    unlock(s);
    sx_rank(s->engine, &s->ranker, batch->weights, batch->count, spare->places);
    lock(s, batch->rank);
    s->current = spare;
    s->rank_at = s->work + fmin(4 * s->work, 32 * ranking_work(s->engine));
}

static bool improved(const search *s) {
    return s->mistakes < s->mistakes_before;
}

static void offer(search *s, const double *weights, size_t mistakes, uint64_t update) {
    bool by_order = (s->first_wins && improved(s)) || mistakes == s->mistakes;
    if (by_order ? update < s->update : mistakes < s->mistakes) {
        memcpy(s->pocket, weights, s->stride * sizeof(double));
        s->mistakes = mistakes;
        s->update = update;
    }
}

static bool round_goes_on(const search *s) {
    return !s->walker.over && s->work < s->last_work && !(s->first_wins && improved(s)) &&
           sx_watch_status(&s->engine->watch) == SX_OK;
}

/* Holds the lock but while counting. The cutoff comes from earlier updates, so a tie loses to it.
 */
static void take_turns(void *work, sx_member me) {
    search *s = work;
    sx_batch batch = s->batches[me.rank];
    lock(s, me.rank);
    while (round_goes_on(s)) {
        uint64_t first_update = s->walker.walk.updates + 1;
        batch.cutoff = s->mistakes;
        batch.first_wins = s->first_wins;
        walk_batch(s, &batch, me);
        if (batch.count == 0)
            break;
        rank_if_due(s, &batch);
        ranking *used = s->current;
        batch.ranking = used ? used->places : NULL;
        if (used)
            used->readers++;
        unlock(s);
        sx_winner winner = sx_batch_judge(&batch);
        lock(s, me.rank);
        if (used)
            used->readers--;
        s->work += (double)(batch.pairs + 256 * batch.count) * pair_work(s->engine);
        if (winner.mistakes < batch.cutoff)
            offer(s, batch.weights + winner.index * s->stride, winner.mistakes,
                  first_update + winner.index);
    }
    unlock(s);
}

static size_t team_bytes(const sx_matrix *data) {
    return TEAM_BYTES + data->rows * data->dims * sizeof(double) / 4;
}

/* The walk's length is unknown, so each round plans for a multiple of the work so far. */
static int plan_round(search *s) {
    const sx_engine *engine = s->engine;
    double done = (double)s->walker.walk.updates;
    double left = (double)engine->watch.job->params.max_updates - done;
    double full_count = (double)engine->course.data.rows * pair_work(engine);
    double work = fmax(round_growth * s->work, fmax(first_round_work, 64 * full_count));
    s->last_work = s->work + work;
    work = fmin(work, left * (done > 0 ? s->work / done : full_count));
    if (s->first_wins)
        work = fmin(work, (done - (double)s->guess_from + 32) * full_count);

    size_t each = sx_batch_bytes_each(engine), budget = team_bytes(&engine->course.data);
    size_t team = (size_t)sx_engine_team_size(engine, work / work_a_second);
    team = sx_max(sx_min(team, budget / (each * engine->group)), 1);
    size_t most = sx_min(sx_min(BATCH_BYTES, budget / team) / each, MOST_CANDIDATES);
    most = sx_min(most, (size_t)(most_batch_work / full_count) + 64);
    s->capacity = sx_max(most / engine->group, 1) * engine->group;
    return (int)team;
}

static sx_status run_round(search *s) {
    sx_job *job = s->engine->watch.job;
    SX_TRY(sx_walker_prepare(&s->walker));
    int team = plan_round(s);
    sx_arena_mark mark = sx_arena_here(&job->arena);
    s->mistakes_before = s->mistakes;
    s->batches = SX_NEW(&job->arena, sx_batch, (size_t)team);
    for (int rank = 0; s->batches && rank < team; rank++)
        s->batches[rank] = sx_batch_new(s->engine, s->capacity, rank, &job->arena);
    if (job->arena.failed)
        return SX_OUT_OF_MEMORY(job->error);
    SX_TRY(sx_engine_run(s->engine, team, take_turns, s));
    sx_arena_rewind(&job->arena, mark);
    return SX_OK;
}

/* `weights_before` is scratch. */
static sx_status run_round_with_extra_step(search *s, double *weights_before) {
    sx_walker before = s->walker;
    memcpy(weights_before, before.walk.weights, s->stride * sizeof(double));
    SX_TRY(run_round(s));
    if (!improved(s) || s->mistakes == 0)
        return SX_OK;
    s->walker = before;
    memcpy(before.walk.weights, weights_before, s->stride * sizeof(double));
    while (sx_walker_advance(&s->walker, s->update, 0))
        continue;
    bool was_extra_step = before.extra_step && s->update == before.walk.updates + 1;
    s->walker.extra_step = !was_extra_step;
    s->guess_from = s->update;
    return sx_watch_status(&s->engine->watch);
}

static sx_status start(search *s, sx_engine *engine) {
    sx_job *job = engine->watch.job;
    size_t rows = job->data->rows;
    *s = (search){.engine = engine,
                  .stride = sx_weights_stride(job->data->dims),
                  .first_wins = job->params.extra_step,
                  .busy = ATOMIC_FLAG_INIT,
                  .pocket = sx_perceptron_start(job),
                  .mistakes = rows,
                  .rankings = {{.places = SX_NEW(&job->arena, uint32_t, rows)},
                               {.places = SX_NEW(&job->arena, uint32_t, rows)}},
                  .ranker = sx_ranker_new(engine, &job->arena),
                  .rank_at = ranking_work(engine)};
    SX_TRY(sx_walker_start(&s->walker, engine));
    SX_TRY(sx_engine_need_codes(engine));
    if (job->params.init != SX_INIT_ZEROS) /* zeros get every row wrong */
        s->mistakes =
            engine->plain->mistakes(&(sx_course){*job->data, NULL}, rows, s->pocket, NULL);
    return SX_OK;
}

sx_status sx_pocket_on(sx_engine *engine) {
    sx_job *job = engine->watch.job;
    search s;
    double *scratch = sx_perceptron_start(job);
    SX_TRY(start(&s, engine));
    while (s.mistakes > 0 && !s.walker.over)
        SX_TRY(s.first_wins ? run_round_with_extra_step(&s, scratch) : run_round(&s));
    /* Weights without a mistake are the walk's last, but it may have gone on to confirm them. */
    job->outcome.stop = s.mistakes == 0 ? SX_STOP_CONVERGED : s.walker.stop;
    job->outcome.epochs = s.mistakes == 0 ? s.walker.last_updated_epoch : s.walker.epochs;
    job->outcome.updates = s.walker.walk.updates;
    return sx_perceptron_finish(job, s.pocket);
}
