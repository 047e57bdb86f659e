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

enum { FIRST_BATCH = 64, MOST_CANDIDATES = 1024, BATCH_BYTES = 2 << 20, TEAM_BYTES = 14 << 20 };

/* Work is counted in products of two words, of which a core does about this many in a second. */
static const double work_a_second = 40e9;
static const double round_growth = 16;
static const double most_batch_work = 4e7;

typedef struct {
    sx_engine *engine;
    size_t stride;

    /* Constant during a round */
    bool first_wins;
    size_t mistakes_before; /* the pocket's, as the round began */
    size_t capacity;
    double last_update;  /* no batch starts after it */
    uint64_t guess_from; /* the update after which the walk last went back */
    sx_batch *batches;

    atomic_flag busy; /* guards the rest */
    sx_walker walker;
    double *pocket;
    size_t mistakes;
    uint64_t update; /* that gave the pocket */
    bool judged;     /* any batch */

    /* Batches count in the order of the newest ranking, and a new one takes any that is not in use.
     */
    sx_ranking *rankings, *newest;
    size_t ranking_count;
    double unranked_work;  /* foreseen for the batches begun since then */
    double work_an_update; /* in the last batch */
    uint64_t
        ranked_at; /* updates; 0 until the first batch is done, as each before that needs its own */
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

/* To walk, encode and seat one candidate. */
static double update_work(const sx_engine *engine) {
    return 1500 + 30 * (double)engine->words;
}

/* Batches shrink to share out the end. A guess is about as long as the last ones have held. */
static size_t batch_size(const search *s, int members) {
    uint64_t done = s->walker.walk.updates, team = (uint64_t)members;
    uint64_t size = (s->engine->watch.job->params.max_updates - done - 1) / team + 1;
    size = sx_min(size, s->first_wins ? (done - s->guess_from) / (2 * team) + 1
                                      : FIRST_BATCH + done / team);
    return sx_min(sx_round_up(size, s->engine->group), s->capacity);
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

/* Weights of few features keep returning to the same direction, and one ranking lasts long. Weights
 * of many drift, and repay a ranking for nearly every batch. */
static double work_between_rankings(const sx_engine *engine) {
    double work = (double)engine->course.data.rows * (sx_cosine_work(engine) + 80);
    return work * (5 + 150 / (double)engine->words);
}

/* Returns the ranking for a batch, with one more reader. */
static sx_ranking *take_ranking(search *s, const sx_batch *batch) {
    sx_ranking *spare = s->rankings, *end = s->rankings + s->ranking_count;
    while (spare < end && (spare == s->newest || spare->readers > 0))
        spare++;
    s->unranked_work += (double)batch->count * s->work_an_update;
    bool due = s->unranked_work >= work_between_rankings(s->engine) ||
               s->walker.walk.updates >= 4 * s->ranked_at;
    if (!due || spare == end) {
        s->newest->readers++;
        return s->newest;
    }
    s->unranked_work = 0;
    if (s->judged)
        s->ranked_at = s->walker.walk.updates;
    spare->readers++;
    unlock(s);
    sx_rank(s->engine, batch->weights, batch->count, spare);
    lock(s, batch->rank);
    return s->newest = spare;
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
    return !s->walker.over && (double)s->walker.walk.updates < s->last_update &&
           !(s->first_wins && improved(s)) && sx_watch_status(&s->engine->watch) == SX_OK;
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
        sx_ranking *used = take_ranking(s, &batch);
        batch.ranking = used->places;
        unlock(s);
        sx_batch_judge(&batch);
        lock(s, me.rank);
        used->readers--;
        s->work_an_update = batch.work / (double)batch.count + update_work(s->engine);
        s->judged = true;
        if (batch.best.mistakes < batch.cutoff)
            offer(s, batch.weights + batch.best.index * s->stride, batch.best.mistakes,
                  first_update + batch.best.index);
    }
    unlock(s);
}

/* What the batches may take together, and so may the rankings. */
static size_t team_bytes(const sx_matrix *data) {
    return TEAM_BYTES + data->rows * data->dims * sizeof(double) / 8;
}

/* The walk's length is unknown, so each round plans for a multiple of the updates so far. Returns
 * the team's size. */
static int plan_round(search *s) {
    const sx_engine *engine = s->engine;
    double done = (double)s->walker.walk.updates;
    double updates = (double)engine->watch.job->params.max_updates - done;
    updates = fmin(updates, s->first_wins ? 2 * (done - (double)s->guess_from) + 32
                                          : round_growth * done + 2 * FIRST_BATCH);
    double work = updates * s->work_an_update;
    s->last_update = done > 0 ? done * (round_growth + 1) : 2 * FIRST_BATCH;

    size_t each = sx_batch_bytes_each(engine), budget = team_bytes(&engine->course.data);
    size_t team = (size_t)sx_engine_team_size(engine, work / work_a_second);
    team = sx_max(sx_min(team, budget / (each * engine->group)), 1);
    size_t most = sx_min(sx_min(BATCH_BYTES, budget / team) / each, MOST_CANDIDATES);
    most = sx_min(most, 128 + engine->course.data.rows / 4);
    most = sx_min(most, (size_t)(most_batch_work / s->work_an_update) + 256);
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
                  .work_an_update = (double)rows * sx_pair_work(engine) / 2 + update_work(engine)};
    size_t members =
        (size_t)sx_engine_team_size(engine, s->work_an_update * MOST_CANDIDATES / work_a_second);
    s->ranking_count = sx_min(members, team_bytes(job->data) / sx_ranking_bytes(engine) + 1) + 1;
    s->newest = s->rankings = SX_NEW(&job->arena, sx_ranking, s->ranking_count);
    for (size_t k = 0; s->rankings && k < s->ranking_count; k++)
        s->rankings[k] = sx_ranking_new(engine, &job->arena);
    SX_TRY(sx_walker_start(&s->walker, engine));
    SX_TRY(sx_engine_need_codes(engine));
    for (size_t place = 0; place < rows; place++)
        s->newest->places[place] = (uint32_t)place;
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
