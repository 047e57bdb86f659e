#include "solvers/perceptron/judging.h"

enum { LEAST_BATCH = 128, LARGEST_BATCH = 2560, BATCH_BYTES = 2 << 20 };

/* The team's pass over a list of updates. */
typedef struct {
    sx_contest *contest;
    sx_shortlist list;
    size_t batch_size, batch_count;
    sx_batch *batches; /* by member */
    size_t claimed;    /* under the contest's lock */
} pass;

/* Late weights tend to be better, so the first batches come from the end, to lower the cutoff. The
 * rest go in order, which lets a tie lose to the pocket. */
static sx_span claim(pass *p, sx_member me) {
    const sx_contest *contest = p->contest;
    size_t late = contest->rules.first_wins ? 0 : sx_min((size_t)me.size, p->batch_count);
    size_t turn = p->claimed++, index = turn < late ? p->batch_count - 1 - turn : turn - late;
    if (me.rank == 0 && !p->list.updates)
        sx_contest_report(contest, (double)turn / (double)p->batch_count);
    return (sx_span){index * p->batch_size, sx_min((index + 1) * p->batch_size, p->list.count)};
}

static uint32_t update_at(sx_shortlist list, size_t index) {
    return list.updates ? list.updates[index] : (uint32_t)index;
}

static void judge_batches(void *work, sx_member me) {
    pass *p = work;
    sx_contest *contest = p->contest;
    sx_batch batch = p->batches[me.rank];
    sx_contest_lock(contest);
    while (p->claimed < p->batch_count && !sx_contest_is_decided(contest)) {
        sx_span items = claim(p, me);
        batch.count = items.end - items.begin;
        for (size_t k = 0; k < batch.count; k++)
            batch.updates[k] = update_at(p->list, items.begin + k);
        sx_contest_enter(contest, &batch);
        sx_contest_judge(contest, &batch);
        sx_contest_lock(contest);
    }
    sx_contest_unlock(contest);
}

/* A member needs a panel of candidates, and several if one winner would make the rest needless. */
static size_t team_for(const pass *p, double work) {
    const sx_engine *engine = p->contest->engine;
    size_t least = engine->group * (p->contest->rules.first_wins ? 3 : 1);
    return sx_min(sx_team_for(engine, work, sx_batch_bytes(engine, engine->group)),
                  (p->list.count - 1) / least + 1);
}

/* Small enough to stay in cache and to share out evenly, and large enough that the few candidates
 * who run far are a small part of it. */
static size_t batch_size(const pass *p, size_t team) {
    const sx_engine *engine = p->contest->engine;
    size_t group = engine->group, fixed = sx_batch_bytes(engine, 0),
           each = sx_batch_bytes(engine, group) - fixed;
    size_t most = sx_min(BATCH_BYTES, sx_team_bytes(engine) / team - fixed) / each * group;
    most = sx_min(most, LARGEST_BATCH);
    most = sx_min(most, LEAST_BATCH + engine->course.data.rows / 4);
    most = sx_max(most / group, 1) * group;
    size_t count = sx_round_up((p->list.count + most - 1) / most, team);
    return sx_round_up((p->list.count + count - 1) / count, group);
}

sx_status sx_judge_in_batches(sx_contest *contest, sx_shortlist list, double work) {
    sx_engine *engine = contest->engine;
    sx_job *job = engine->watch.job;
    pass p = {.contest = contest, .list = list};
    size_t team = team_for(&p, work);
    p.batch_size = batch_size(&p, team);
    p.batch_count = (list.count + p.batch_size - 1) / p.batch_size;
    p.batches = SX_NEW(&job->arena, sx_batch, team);
    for (size_t rank = 0; p.batches && rank < team; rank++)
        p.batches[rank] =
            sx_batch_new(engine, &contest->rules, p.batch_size, (int)rank, &job->arena);
    if (job->arena.failed)
        return SX_OUT_OF_MEMORY(job->error);
    return sx_engine_run(engine, (int)team, judge_batches, &p);
}

sx_status sx_judge_one_by_one(sx_contest *contest, sx_shortlist list) {
    sx_engine *engine = contest->engine;
    sx_job *job = engine->watch.job;
    const sx_matrix *data = job->data;
    double *weights = SX_NEW(&job->arena, double, sx_weights_stride(data->dims));
    if (!weights)
        return SX_OUT_OF_MEMORY(job->error);
    for (size_t i = 0; i < list.count && !sx_contest_is_decided(contest); i++) {
        uint32_t update = update_at(list, i);
        if (i > 0 && update == update_at(list, i - 1) + 1)
            engine->plain->replay(data, job->params.rate, contest->journal->log + update, 1,
                                  weights, weights, 0);
        else
            sx_journal_replay(contest->journal, engine, &update, 1, weights);
        size_t mistakes =
            engine->plain->mistakes(&(sx_course){*data, NULL}, data->rows, weights, NULL);
        sx_contest_offer(contest, weights, mistakes, update);
        sx_watch_allows(&engine->watch, 0, data->rows * data->dims);
    }
    return sx_watch_status(&engine->watch);
}
