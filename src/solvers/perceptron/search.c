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

/* Gets codes and a ranking ready for this much work. A later ranking gains less than the first, and
 * little until the walk is several times as long. */
static sx_status prepare(sx_search *search, double work) {
    sx_contest *contest = &search->contest;
    const sx_journal *journal = contest->journal;
    if (!contest->rules.ranking)
        SX_TRY(set_up(contest));
    search->unranked_work += work;
    uint64_t updates = journal->before + journal->count;
    if (search->unranked_work < (search->ranked_at ? 16 : 2) * sx_ranking_work(contest->engine) ||
        updates < 4 * search->ranked_at)
        return SX_OK;
    search->unranked_work = 0;
    search->ranked_at = updates;
    return sx_rank(contest->engine, journal->checkpoints, sx_journal_pages(journal),
                   contest->rules.ranking);
}

/* Shortens the list of all updates, unless racing them is the least work. Only the tracker can tell
 * what it would cost, and only the tree needs no codes. */
static sx_status screen(sx_search *search, double race_work, sx_shortlist *list) {
    sx_contest *contest = &search->contest;
    const sx_journal *journal = contest->journal;
    sx_arena *arena = &contest->engine->watch.job->arena;
    double tree_work = sx_tree_work(contest), anchors_work = sx_anchors_work(contest);
    double least = fmin(race_work, fmin(tree_work, anchors_work));
    bool may_track = sx_least_tracking_work(contest) < least, tracked = false;
    if (may_track || least < tree_work)
        SX_TRY(prepare(search, race_work));
    memset(journal->floors, 0, sx_journal_pages(journal) * SX_PAGE * sizeof *journal->floors);
    sx_arena_mark mark = sx_arena_here(arena);
    if (may_track)
        SX_TRY(sx_track(contest, least, &tracked));
    sx_arena_rewind(arena, mark);
    if (!tracked && least == race_work)
        return SX_OK;
    if (!tracked)
        SX_TRY(least == tree_work ? sx_tree_screen(contest) : sx_anchors_screen(contest));
    sx_arena_rewind(arena, mark);
    *list = sx_contest_shortlist(contest);
    return SX_OK;
}

double sx_search_work(const sx_search *search, const sx_journal *journal) {
    sx_contest contest = {.engine = search->contest.engine, .journal = journal};
    double race_work =
        (double)journal->count * sx_race_work(contest.engine, journal->usual_mistakes);
    return fmin(fmin(race_work, sx_anchors_work(&contest)),
                fmin(sx_tree_work(&contest), sx_least_tracking_work(&contest)));
}

/* Updates that a screen leaves are close to the cutoff, and race through nearly all the rows. */
sx_status sx_search_journal(sx_search *search, const sx_journal *journal) {
    sx_contest *contest = &search->contest;
    sx_engine *engine = contest->engine;
    sx_job *job = engine->watch.job;
    contest->journal = journal;
    sx_shortlist list = {NULL, journal->count};
    double work = (double)list.count * sx_race_work(engine, journal->usual_mistakes);
    if (suits_codes(contest, list.count))
        SX_TRY(screen(search, work, &list));
    bool batched = suits_codes(contest, list.count);
    if (list.updates)
        work = (double)list.count * sx_race_work(engine, job->data->rows);
    if (batched)
        SX_TRY(prepare(search, list.updates && !search->ranked_at ? work : 0));
    sx_arena_mark mark = sx_arena_here(&job->arena);
    SX_TRY(batched ? sx_judge_in_batches(contest, list, work) : sx_judge_one_by_one(contest, list));
    sx_arena_rewind(&job->arena, mark);
    sx_contest_report(contest, 1);
    return SX_OK;
}
