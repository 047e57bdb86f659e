#include "solvers/perceptron/relay.h"

#include <sched.h>

/* The walk tells of its updates this many at a time. It is searched in about so many parts. */
enum { LEG = 8 * SX_PAGE, PARTS = 4 };

typedef struct {
    sx_search *search;
    sx_journal *journal;
    sx_walker *walker;
    sx_journal start; /* the journal as it was, for the search to read */
    size_t goal, searched;

    _Alignas(64) atomic_size_t written;
    atomic_bool over;
} relay;

/* The updates that the limits leave to the journal, at the rate so far. */
static size_t goal_for(const sx_journal *journal, const sx_walker *walker) {
    const sx_params *params = &walker->engine->watch.job->params;
    double left =
        fmin((double)(params->max_updates - walker->walk.updates),
             (double)(params->max_epochs - walker->epochs + 1) * (double)journal->usual_mistakes);
    double goal = fmin((double)journal->count + left, (double)sx_journal_limit(walker->engine));
    return sx_round_up((size_t)goal, SX_PAGE);
}

/* Parts cost more to search than a whole, and only one thread searches them. */
static bool pays(const sx_search *search, const sx_journal *journal, size_t goal) {
    const sx_engine *engine = search->contest.engine;
    sx_journal part = sx_journal_part(journal, engine, (sx_span){0, goal / PARTS + 1});
    double update_work = sx_walk_work(engine, journal->usual_mistakes);
    double walk_work = (double)(goal - journal->count) * update_work;
    double search_work = PARTS * sx_search_work(search, &part);
    return search_work < 2 * walk_work && sx_team_for(engine, walk_work + search_work, 1) > 1;
}

/* Works on copies, which no other thread's memory lies beside. The rows are packed by now or never.
 */
static void walk_ahead(relay *r, int rank) {
    sx_journal journal = *r->journal;
    sx_walker walker = *r->walker;
    sx_watch *watch = &walker.engine->watch;
    walker.rank = rank;
    walker.prepare_at = UINT64_MAX;
    for (size_t goal = r->goal;
         !walker.over && journal.count < goal && sx_watch_status(watch) == SX_OK;) {
        sx_watch_fail(watch,
                      sx_journal_write(&journal, &walker, sx_min(journal.count + LEG, goal)));
        atomic_store_explicit(&r->written, journal.count / SX_PAGE * SX_PAGE, memory_order_release);
    }
    walker.rank = r->walker->rank;
    walker.prepare_at = r->walker->prepare_at;
    *r->journal = journal;
    *r->walker = walker;
    r->over = true;
}

/* Waits for a part that is worth a search, but starts at once, to get the rows ready. */
static void search_behind(relay *r) {
    sx_engine *engine = r->search->contest.engine;
    size_t most = sx_round_up(r->goal / PARTS + 1, SX_PAGE);
    while (!r->over && sx_watch_allows(&engine->watch, 0, SX_WAIT_PRODUCTS)) {
        size_t count =
            sx_min(atomic_load_explicit(&r->written, memory_order_acquire) - r->searched, 2 * most);
        if (r->searched > 0 && count < most / 2) {
            sched_yield();
            continue;
        }
        sx_journal part =
            sx_journal_part(&r->start, engine, (sx_span){r->searched, r->searched + count});
        sx_watch_fail(&engine->watch, sx_search_journal(r->search, &part));
        r->searched += count;
    }
}

/* The calling thread searches, since it alone may allocate and poll. */
static void take_part(void *work, sx_member me) {
    if (me.rank == me.size - 1)
        walk_ahead(work, me.rank);
    else
        search_behind(work);
}

static sx_status run(sx_search *search, sx_journal *journal, sx_walker *walker, size_t goal,
                     size_t *searched) {
    sx_engine *engine = walker->engine;
    SX_TRY(sx_journal_reserve(journal, engine, goal));
    relay r = {search, journal, walker, *journal, goal, .written = journal->count};
    int most_threads = engine->most_threads;
    engine->most_threads = 1;
    sx_status status = sx_engine_run(engine, 2, take_part, &r);
    engine->most_threads = most_threads;
    *searched = r.searched;
    return status;
}

/* The walk starts alone, until its mistakes stop thinning out. Before that it may well converge,
 * and then nothing needs searching. */
sx_status sx_relay(sx_search *search, sx_journal *journal, sx_walker *walker, size_t *searched) {
    size_t limit = sx_journal_limit(walker->engine), earlier_mistakes = SIZE_MAX;
    *searched = 0;
    sx_journal_start(journal, walker);
    for (size_t count = LEG;; count *= 2) {
        SX_TRY(sx_journal_write(journal, walker, count));
        if (walker->over || journal->count == limit)
            return SX_OK;
        size_t goal = goal_for(journal, walker);
        bool steady = journal->usual_mistakes >= earlier_mistakes - earlier_mistakes / 8;
        if (steady && goal > journal->count && pays(search, journal, goal))
            return run(search, journal, walker, goal, searched);
        earlier_mistakes = journal->usual_mistakes;
    }
}
