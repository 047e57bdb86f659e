/* Threads claim batches of the journal's updates and judge them apart. The pocket ends with the
 * fewest mistakes and the earliest update among equals, in whatever order the batches finish. */
#include "solvers/perceptron/search.h"

#include <sched.h>
#include <string.h>

#include "solvers/perceptron/batch.h"
#include "solvers/perceptron/ties.h"

/* Packing costs about as much as this many counts on the rows as given. */
enum { FEWEST_TO_PACK_FOR = 6 };

enum { FAIR_BATCH = 256, LARGEST_BATCH = 1024, BATCH_BYTES = 2 << 20, TEAM_BYTES = 10 << 20 };

/* Rough figures for one core, in the units of sx_pair_work. They steer only the speed. */
static const double work_a_second = 32e9, most_batch_work = 4e7, sift_work = 200;

/* The team's pass over one journal. */
typedef struct {
    const sx_journal *journal;
    size_t skipped; /* updates before the first batch */
    size_t batch_size, batch_count;
    sx_batch *batches; /* by member */

    atomic_flag busy; /* guards the rest */
    sx_search *search;
    size_t claimed;
} pass;

/* The lock is held too briefly to sleep on, but its holder may need this core. */
static void lock(pass *p) {
    while (atomic_flag_test_and_set_explicit(&p->busy, memory_order_acquire))
        sched_yield();
}

static void unlock(pass *p) {
    atomic_flag_clear_explicit(&p->busy, memory_order_release);
}

/* Weights of this update need fewer mistakes than this to enter the pocket. */
static size_t cutoff_for(const sx_search *search, uint64_t update) {
    return search->mistakes + (update < search->update);
}

static bool improved(const sx_search *search, const sx_journal *journal) {
    return search->update > journal->before;
}

static void offer(sx_search *search, const sx_journal *journal, const double *weights,
                  size_t mistakes, uint64_t update) {
    bool race_for_first = search->first_wins && improved(search, journal);
    if (race_for_first ? update < search->update : mistakes < cutoff_for(search, update)) {
        memcpy(search->pocket, weights, (search->engine->course.data.dims + 1) * sizeof(double));
        search->mistakes = mistakes;
        search->update = update;
    }
}

/* Whether further updates can change nothing. */
static bool is_decided(const sx_search *search, const sx_journal *journal) {
    return (search->first_wins && improved(search, journal)) ||
           sx_watch_status(&search->engine->watch) != SX_OK;
}

/* To score and sort the rows. */
static double ranking_work(const sx_engine *engine) {
    return (double)engine->course.data.rows * (sx_cosine_work(engine) + 80);
}

/* Weights of few features keep returning to the same direction, and one ranking lasts long. Weights
 * of many drift, and repay a ranking for nearly every batch. */
static bool ranking_is_due(const pass *p) {
    const sx_search *search = p->search;
    double work = ranking_work(search->engine);
    if (!search->ranked)
        return (double)p->journal->count * search->work_an_update + search->unranked_work >
               2 * work;
    return search->unranked_work > work * (5 + 150 / (double)search->engine->words);
}

/* Returns the ranking for a batch, with one more reader. */
static sx_ranking *take_ranking(pass *p, const sx_batch *batch) {
    sx_search *search = p->search;
    sx_ranking *spare = search->rankings, *end = spare + search->ranking_count;
    while (spare < end && (spare == search->newest || spare->readers > 0))
        spare++;
    if (spare == end || batch->count == 0 || !ranking_is_due(p)) {
        search->newest->readers++;
        return search->newest;
    }
    search->unranked_work = 0;
    spare->readers++;
    unlock(p);
    sx_rank(search->engine, batch->weights, batch->count, spare);
    lock(p);
    search->ranked = true;
    search->newest = spare;
    return spare;
}

static void report_progress(sx_job *job, const sx_journal *journal, size_t judged) {
    job->outcome.updates = journal->before + judged;
    job->outcome.epochs = journal->epochs_before + journal->epochs * judged / journal->count;
}

/* Late weights tend to be better, so the first batches come from the end, to lower the cutoff. The
 * rest go in order, which lets a tie lose to the pocket. */
static sx_span claim(pass *p, sx_member me) {
    size_t late = p->search->first_wins ? 0 : sx_min((size_t)me.size, p->batch_count);
    size_t turn = p->claimed++, index = turn < late ? p->batch_count - 1 - turn : turn - late;
    size_t begin = p->skipped + index * p->batch_size;
    if (me.rank == 0)
        report_progress(p->search->engine->watch.job, p->journal, turn * p->batch_size);
    return (sx_span){begin, sx_min(begin + p->batch_size, p->journal->count)};
}

/* Holds the lock at its start and end, but not for the work. About `later` updates follow. */
static void judge_updates(pass *p, sx_span updates, size_t later, sx_batch *batch) {
    sx_search *search = p->search;
    size_t stride = sx_weights_stride(search->engine->course.data.dims);
    uint64_t first = p->journal->before + updates.begin + 1;
    double count = (double)(updates.end - updates.begin);
    batch->cutoff = (uint32_t)cutoff_for(search, first);
    batch->whole_row_length = search->whole_row_length;
    batch->first_wins = search->first_wins;
    batch->count = updates.end - updates.begin;
    unlock(p);
    sx_journal_replay(p->journal, search->engine, updates, batch->weights);
    if (search->sieve)
        sx_sieve_sift(search->sieve, batch, later);
    lock(p);
    search->unranked_work += count * search->work_an_update;
    sx_ranking *ranking = take_ranking(p, batch);
    unlock(p);
    batch->ranking = ranking->places;
    sx_batch_judge(batch);
    lock(p);
    ranking->readers--;
    search->work_an_update =
        (batch->work + (double)batch->count * sx_update_work(search->engine)) / count +
        (search->sieve ? sift_work : 0);
    if (batch->mistakes < batch->cutoff)
        offer(search, p->journal, batch->weights + batch->winner * stride, batch->mistakes,
              first + (search->sieve ? batch->origins[batch->winner] : batch->winner));
}

static void judge_batches(void *work, sx_member me) {
    pass *p = work;
    sx_batch batch = p->batches[me.rank];
    lock(p);
    while (p->claimed < p->batch_count && !is_decided(p->search, p->journal)) {
        size_t later = p->journal->before + (p->batch_count - p->claimed - 1) * p->batch_size;
        judge_updates(p, claim(p, me), later, &batch);
    }
    unlock(p);
}

/* A sieve needs a fair cutoff from the start. The first page gives one that later ties lose to, and
 * the last page one from a walk that has settled. */
static void judge_samples(pass *p) {
    size_t page = p->journal->page, end = p->journal->count / page * page;
    lock(p);
    judge_updates(p, (sx_span){0, page}, 0, &p->batches[0]);
    judge_updates(p, (sx_span){end - page, end}, 0, &p->batches[0]);
    unlock(p);
}

/* What the batches may take together, and so may the rankings. */
static size_t team_bytes(const sx_engine *engine) {
    return TEAM_BYTES + engine->course.data.rows * engine->course.data.dims * sizeof(double) / 8;
}

/* A member needs a panel of candidates, and several if one winner would make the rest needless. */
static size_t team_for(const sx_search *search, size_t updates) {
    const sx_engine *engine = search->engine;
    int paying =
        sx_engine_team_size(engine, (double)updates * search->work_an_update / work_a_second);
    size_t fitting = team_bytes(engine) / sx_batch_bytes(engine, engine->group);
    size_t busy = (updates - 1) / (engine->group * (search->first_wins ? 3 : 1)) + 1;
    return sx_min((size_t)paying, sx_min(fitting, busy));
}

/* Small enough to stay in cache and to share out evenly, and large enough that the few candidates
 * who run far are a small part of it. */
static size_t batch_size(const sx_search *search, const sx_journal *journal, size_t team) {
    const sx_engine *engine = search->engine;
    size_t fixed = sx_batch_bytes(engine, 0), each = sx_batch_bytes(engine, 1) - fixed;
    size_t most = sx_min(BATCH_BYTES, team_bytes(engine) / team - fixed) / each;
    most = sx_min(most, FAIR_BATCH + (size_t)(most_batch_work / search->work_an_update));
    most = sx_min(most, LARGEST_BATCH);
    if (!search->sieve)
        most = sx_min(most, FAIR_BATCH / 2 + engine->course.data.rows / 4);
    most = sx_max(most / journal->page, 1) * journal->page;
    size_t count = sx_round_up((journal->count + most - 1) / most, team);
    return sx_round_up((journal->count + count - 1) / count, journal->page);
}

/* Packs the rows, and starts with a ranking that leaves them in order. */
static sx_status set_up(sx_search *search, const sx_journal *journal) {
    sx_engine *engine = search->engine;
    sx_job *job = engine->watch.job;
    SX_TRY(sx_engine_need_codes(engine));
    search->whole_row_length = sx_whole_row_length(engine);
    size_t usual_mistakes = job->data->rows * journal->count / journal->visits;
    search->work_an_update = sx_race_work(engine, usual_mistakes);
    size_t spares = sx_min(team_for(search, 16 * (size_t)LARGEST_BATCH),
                           team_bytes(engine) / sx_ranking_bytes(engine) + 1);
    search->ranking_count = spares + 1;
    search->newest = search->rankings = SX_NEW(&job->arena, sx_ranking, search->ranking_count);
    for (size_t k = 0; search->rankings && k < search->ranking_count; k++)
        search->rankings[k] = sx_ranking_new(engine, &job->arena);
    if (!search->rankings || job->arena.failed)
        return SX_OUT_OF_MEMORY(job->error);
    for (size_t place = 0; place < job->data->rows; place++)
        search->newest->places[place] = (uint32_t)place;
    return SX_OK;
}

/* The updates so far stand in for those that no journal has shown yet. */
static sx_status consider_sieve(sx_search *search, const sx_journal *journal) {
    sx_job *job = search->engine->watch.job;
    double work = (double)(journal->before + journal->count) * search->work_an_update;
    if (search->sieve || !sx_sieve_pays(job->data, work))
        return SX_OK;
    search->sieve = sx_sieve_new(search->engine, &job->arena);
    return search->sieve ? SX_OK : SX_OUT_OF_MEMORY(job->error);
}

static sx_status search_in_batches(sx_search *search, const sx_journal *journal) {
    sx_job *job = search->engine->watch.job;
    size_t team = team_for(search, journal->count);
    bool sampled = search->sieve && !search->first_wins && journal->before == 0 &&
                   journal->count > 2 * journal->page;
    pass p = {.journal = journal,
              .skipped = sampled ? journal->page : 0,
              .batch_size = batch_size(search, journal, team),
              .batches = SX_NEW(&job->arena, sx_batch, team),
              .busy = ATOMIC_FLAG_INIT,
              .search = search};
    p.batch_count = (journal->count - p.skipped + p.batch_size - 1) / p.batch_size;
    for (size_t rank = 0; p.batches && rank < team; rank++)
        p.batches[rank] = sx_batch_new(search->engine, p.batch_size, (int)rank, &job->arena);
    if (job->arena.failed)
        return SX_OUT_OF_MEMORY(job->error);
    if (sampled)
        judge_samples(&p);
    return sx_engine_run(search->engine, (int)team, judge_batches, &p);
}

/* For too few updates to repay packing, and for rows too long to hold a batch of. */
static sx_status search_one_by_one(sx_search *search, const sx_journal *journal) {
    sx_engine *engine = search->engine;
    sx_job *job = engine->watch.job;
    const sx_matrix *data = job->data;
    double *weights = SX_NEW(&job->arena, double, sx_weights_stride(data->dims));
    if (!weights)
        return SX_OUT_OF_MEMORY(job->error);
    for (size_t i = 0; i < journal->count && !is_decided(search, journal); i++) {
        engine->plain->replay(data, job->params.rate, journal->log + i, 1,
                              i ? weights : journal->checkpoints, weights);
        size_t mistakes =
            engine->plain->mistakes(&(sx_course){*data, NULL}, data->rows, weights, NULL);
        offer(search, journal, weights, mistakes, journal->before + i + 1);
        sx_watch_allows(&engine->watch, 0, data->rows * data->dims);
    }
    return sx_watch_status(&engine->watch);
}

sx_status sx_search_journal(sx_search *search, const sx_journal *journal) {
    sx_engine *engine = search->engine;
    sx_arena *arena = &engine->watch.job->arena;
    bool batched = (search->rankings || journal->count >= FEWEST_TO_PACK_FOR) &&
                   journal->count > 0 &&
                   sx_batch_bytes(engine, engine->group) <= team_bytes(engine);
    if (batched && !search->rankings)
        SX_TRY(set_up(search, journal));
    if (batched)
        SX_TRY(consider_sieve(search, journal));
    sx_arena_mark mark = sx_arena_here(arena);
    SX_TRY(batched ? search_in_batches(search, journal) : search_one_by_one(search, journal));
    sx_arena_rewind(arena, mark);
    return SX_OK;
}
