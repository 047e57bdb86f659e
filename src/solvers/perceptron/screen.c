#include "solvers/perceptron/screen.h"

#include <string.h>

/* Each stage adds a share of the rows so far. Another share of the work may go into favourites. */
enum { STAGE_SHARE = 16, FAVOURITES_SHARE = 24 };

typedef struct {
    sx_ledger ledger;
    sx_batch batch;
} member;

typedef struct {
    sx_screen screen;
    member *members;

    /* Under the contest's lock, like the floors */
    size_t claimed;  /* ranks */
    size_t hopefuls; /* updates under the cutoff */
    double credit;   /* work left for favourites */
    bool over;
} screening;

size_t sx_screen_bytes(const sx_contest *contest) {
    return 2 * contest->journal->count * sizeof(uint32_t) +
           sx_batch_bytes(contest->engine, contest->engine->group);
}

/* Hardly any update is out within its usual number of mistakes, so the first stages pass those. */
static sx_span claim_stage(screening *s, size_t team) {
    const sx_contest *contest = s->screen.contest;
    size_t begin = s->claimed, quiet = sx_max(contest->journal->usual_mistakes, begin);
    size_t size = sx_max(quiet - begin, quiet / STAGE_SHARE) / team;
    s->claimed =
        sx_min(begin + sx_round_up(size + 1, s->screen.block), contest->engine->course.data.rows);
    return (sx_span){begin, s->claimed};
}

static double run_stage(const sx_screen *screen, const member *me, sx_span ranks) {
    sx_contest *contest = screen->contest;
    double total = 0;
    for (size_t first = ranks.begin; first < ranks.end; first += screen->block) {
        double work =
            screen->count(screen->method, &me->batch, &me->ledger, contest->rules.ranking + first,
                          sx_min(screen->block, ranks.end - first));
        total += work;
        if (!sx_watch_allows(&contest->engine->watch, me->batch.rank, (size_t)work))
            break;
    }
    return total;
}

/* The screen ends once most updates are out, and a stage costs more than racing those that it rules
 * out. A forecast looks half as far again as the rows so far. */
static void review_stage(screening *s, member *me, sx_span ranks, double work) {
    sx_contest *contest = s->screen.contest;
    const sx_engine *engine = contest->engine;
    sx_span updates = s->screen.updates;
    double rows = (double)engine->course.data.rows, race_work = rows * sx_pair_work(engine);
    sx_forecast forecast = {(float)ranks.begin / (float)(2 * (ranks.end - ranks.begin)),
                            (float)contest->mistakes, SIZE_MAX};
    size_t before = s->hopefuls;
    s->hopefuls =
        engine->ledgers->merge(&me->ledger, sx_contest_cutoff(contest, updates.begin), &forecast);
    s->over |= s->hopefuls < (updates.end - updates.begin) / 4 &&
               (double)sx_min(s->hopefuls, before - s->hopefuls) * race_work < work;
    s->credit += work / FAVOURITES_SHARE;
    if (forecast.update >= updates.end || contest->rules.first_wins ||
        ranks.begin < contest->journal->usual_mistakes || s->credit < 0)
        return;
    s->credit -= rows * sx_cosine_work(engine);
    me->ledger.floors[forecast.update] =
        (uint32_t)contest->mistakes + 1; /* it needs no second try */
    sx_contest_try(contest, &me->batch, forecast.update);
}

static void open_ledger(sx_ledger *ledger, sx_span updates) {
    memset(ledger->fresh + updates.begin, 0, ledger->open_count * ledger->bunch * sizeof(uint32_t));
    for (size_t k = 0; k < ledger->open_count; k++)
        ledger->open[k] = (uint32_t)(updates.begin / ledger->bunch + k);
}

static void take_part(void *work, sx_member who) {
    screening *s = work;
    const sx_screen screen = s->screen;
    const sx_engine *engine = screen.contest->engine;
    member me = s->members[who.rank];
    open_ledger(&me.ledger, screen.updates);
    screen.start(screen.method, who, &me.batch);
    sx_team_barrier(who);
    sx_contest_lock(screen.contest);
    while (!s->over && s->claimed < engine->course.data.rows &&
           sx_watch_status(&engine->watch) == SX_OK) {
        sx_span ranks = claim_stage(s, (size_t)who.size);
        sx_contest_unlock(screen.contest);
        double spent = run_stage(&screen, &me, ranks);
        sx_contest_lock(screen.contest);
        if (who.rank == 0)
            sx_contest_report(screen.contest, (double)ranks.end / (double)engine->course.data.rows);
        review_stage(s, &me, ranks, spent);
    }
    sx_contest_unlock(screen.contest);
}

sx_status sx_screen_run(const sx_screen *screen, size_t team) {
    sx_engine *engine = screen->contest->engine;
    sx_job *job = engine->watch.job;
    size_t end = sx_round_up(screen->updates.end, screen->bunch),
           count = end - screen->updates.begin;
    screening s = {*screen, SX_NEW(&job->arena, member, team), .hopefuls = count};
    for (size_t rank = 0; s.members && rank < team; rank++)
        s.members[rank] = (member){
            {screen->contest->journal->floors, SX_NEW(&job->arena, uint32_t, end), screen->bunch,
             SX_NEW(&job->arena, uint32_t, count / screen->bunch), count / screen->bunch},
            sx_batch_new(engine, &screen->contest->rules, engine->group, (int)rank, &job->arena)};
    if (job->arena.failed)
        return SX_OUT_OF_MEMORY(job->error);
    SX_TRY(sx_engine_run(engine, (int)team, take_part, &s));
    return SX_OK;
}
