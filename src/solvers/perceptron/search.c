/* The cheapest screen that suits a journal rules out most of its updates, and the rest are judged.
 */
#include "solvers/perceptron/search.h"

#include <string.h>

#include "solvers/perceptron/anchors.h"
#include "solvers/perceptron/judging.h"
#include "solvers/perceptron/ranking.h"
#include "solvers/perceptron/ties.h"
#include "solvers/perceptron/tracker.h"
#include "solvers/perceptron/tree.h"

/* Packing costs about as much as this many counts on the rows as given. */
enum { FEWEST_TO_PACK_FOR = 6 };

/* Not for too few updates to repay packing, nor for rows too long to hold a batch of. */
static bool suits_codes(const sx_contest *contest, size_t updates) {
    const sx_engine *engine = contest->engine;
    return updates >= (contest->rules.ranking ? 1 : FEWEST_TO_PACK_FOR) &&
           sx_batch_bytes(engine, engine->group) <= sx_team_bytes(engine);
}

/* Packs the rows, and starts with a ranking that leaves them in order. */
static sx_status set_up(sx_contest *contest) {
    sx_job *job = contest->engine->watch.job;
    SX_TRY(sx_engine_need_codes(contest->engine));
    contest->rules.whole_row_length = sx_whole_row_length(contest->engine);
    uint32_t *places = contest->rules.ranking = SX_NEW(&job->arena, uint32_t, job->data->rows);
    if (!places)
        return SX_OUT_OF_MEMORY(job->error);
    for (uint32_t place = 0, rows = (uint32_t)job->data->rows; place < rows; place++)
        places[place] = place;
    return SX_OK;
}

/* Unranked, a race goes through most of the rows. A later ranking gains less than the first, and
 * little until the walk is several times as long. */
static bool ranking_is_due(sx_search *search, size_t updates) {
    const sx_engine *engine = search->contest.engine;
    const sx_journal *journal = search->contest.journal;
    search->unranked_work += (double)(updates * engine->course.data.rows) * sx_pair_work(engine);
    return search->unranked_work > (search->ranked_at ? 32 : 3) * sx_ranking_work(engine) &&
           journal->before + journal->count >= 4 * search->ranked_at;
}

/* Gets codes and a ranking ready for so many updates. */
static sx_status prepare(sx_search *search, size_t updates) {
    sx_contest *contest = &search->contest;
    const sx_journal *journal = contest->journal;
    if (!contest->rules.ranking)
        SX_TRY(set_up(contest));
    if (!ranking_is_due(search, updates))
        return SX_OK;
    search->unranked_work = 0;
    search->ranked_at = journal->before + journal->count;
    return sx_rank(contest->engine, journal->checkpoints, sx_journal_pages(journal),
                   contest->rules.ranking);
}

/* What each method would take for a journal. Only the tracker can tell its own exactly. */
typedef struct {
    double race, anchors, least_tracking;
    double codes; /* that those three need, and a few exact counts on them */
    double tree;
} estimates;

static estimates estimates_for(const sx_contest *contest) {
    const sx_engine *engine = contest->engine;
    const sx_journal *journal = contest->journal;
    double counts = 3 * (double)engine->course.data.rows * sx_cosine_work(engine);
    /* A rough race costs as much as a full one to a lower cutoff. Where mistakes are few, the rows
     * that it misses use up that gain. */
    bool rough = sx_races_roughly(engine) &&
                 journal->usual_mistakes > engine->course.data.rows / 8 &&
                 sx_min(journal->count, engine->course.data.rows) >= 4 * SX_FEWEST_ROUGH;
    size_t cutoff = rough ? journal->usual_mistakes * 2 / 3 : journal->usual_mistakes;
    return (estimates){
        .race = (double)journal->count * sx_race_work(engine, cutoff),
        .anchors = sx_anchors_work(contest),
        .least_tracking = sx_least_tracking_work(contest),
        .codes = counts + (engine->codes ? 0 : sx_packing_work(engine) + sx_ranking_work(engine)),
        .tree = sx_tree_work(contest)};
}

double sx_search_work(const sx_search *search, const sx_journal *journal) {
    estimates work = estimates_for(&(sx_contest){search->contest.engine, .journal = journal});
    return fmin(work.tree, work.codes + fmin(work.race, fmin(work.anchors, work.least_tracking)));
}

/* Shortens the list of all updates, unless racing them is the least work. */
static sx_status screen(sx_search *search, sx_shortlist *list) {
    sx_contest *contest = &search->contest;
    const sx_journal *journal = contest->journal;
    sx_arena *arena = &contest->engine->watch.job->arena;
    estimates work = estimates_for(contest);
    double untracked = fmin(work.race, work.anchors),
           rival = fmin(untracked, work.tree - work.codes);
    bool by_tree = rival < untracked, may_track = work.least_tracking < rival, tracked = false;
    if (may_track || !by_tree)
        SX_TRY(prepare(search, journal->count));
    memset(journal->floors, 0, sx_journal_pages(journal) * SX_PAGE * sizeof *journal->floors);
    sx_arena_mark mark = sx_arena_here(arena);
    if (may_track)
        SX_TRY(sx_track(contest, rival, &tracked));
    sx_arena_rewind(arena, mark);
    if (!tracked && rival == work.race)
        return SX_OK;
    if (!tracked)
        SX_TRY(by_tree ? sx_tree_screen(contest) : sx_anchors_screen(contest));
    sx_arena_rewind(arena, mark);
    *list = sx_contest_shortlist(contest);
    return SX_OK;
}

/* Updates that a screen leaves are close to the cutoff, and race through nearly all the rows. */
sx_status sx_search_journal(sx_search *search, const sx_journal *journal) {
    sx_contest *contest = &search->contest;
    sx_engine *engine = contest->engine;
    sx_job *job = engine->watch.job;
    contest->journal = journal;
    sx_shortlist list = {NULL, journal->count};
    if (suits_codes(contest, list.count))
        SX_TRY(screen(search, &list));
    bool batched = suits_codes(contest, list.count);
    if (batched && list.updates)
        SX_TRY(prepare(search, list.count));
    double each = sx_race_work(engine, list.updates ? job->data->rows : journal->usual_mistakes);
    sx_arena_mark mark = sx_arena_here(&job->arena);
    SX_TRY(batched ? sx_judge_in_batches(contest, list, (double)list.count * each)
                   : sx_judge_one_by_one(contest, list));
    sx_arena_rewind(&job->arena, mark);
    sx_contest_report(contest, 1);
    return SX_OK;
}
