#include "solvers/perceptron/walker.h"

#include "solvers/perceptron/perceptron.h"

enum { STRETCH_VALUES = 1 << 16 };

/* A walk that gets this far is seldom near its end. */
enum { LASTING_UPDATES = 64, LASTING_EPOCHS = 4 };

static const sx_params *params_of(const sx_walker *walker) {
    return &walker->engine->watch.job->params;
}

static void stop(sx_walker *walker, sx_stop why) {
    walker->stop = why;
    walker->over = true;
}

sx_status sx_walker_start(sx_walker *walker, sx_engine *engine) {
    sx_job *job = engine->watch.job;

    *walker = (sx_walker){.engine = engine,
                          .walk = {.course = engine->course,
                                   .rate = job->params.rate,
                                   .weights = sx_perceptron_start(job),

                                   .next = job->data->rows},
                          .tries = sx_random_start(job->params.seed, SX_STREAM_SOLVER),
                          .picks = sx_random_start(job->params.seed, SX_STREAM_PICK),
                          .tried = SX_TRIES_AHEAD,
                          .wrong_rows = sx_perceptron_row_list(job)};
    if (job->params.max_updates == 0)
        stop(walker, SX_STOP_MAX_UPDATES);
    return job->arena.failed ? SX_OUT_OF_MEMORY(job->error) : SX_OK;
}

/* These three walk a stretch each, and return false if a score is not finite. */
static bool walk_in_order(sx_walker *walker, uint64_t until) {
    sx_walk *walk = &walker->walk;
    size_t rows = walk->course.data.rows;
    if (walk->next == rows) {
        if (walker->epochs > 0 && walk->clean_since == 0)
            stop(walker, SX_STOP_CONVERGED);
        else if (walker->epochs == params_of(walker)->max_epochs)
            stop(walker, SX_STOP_MAX_EPOCHS);
        if (walker->over)
            return true;
        walker->epochs++;
        walk->next = walk->clean_since = 0;
    }
    size_t begin = walk->next, stretch = STRETCH_VALUES / (walk->course.data.dims + 16) + 16;
    bool finite = walker->engine->walk(walker->engine, walk, sx_min(begin + stretch, rows), until);
    walker->visits += walk->next - begin;
    return finite;
}

/* Takes an update made on the side, which leaves the place in the epoch as it was. */
static void adopt(sx_walk *walk, const sx_walk *side) {
    walk->log = side->log;
    walk->updates = side->updates;
}

/* The rows to try do not depend on the weights, so they are drawn ahead and walked like any others.
 */
static bool try_random_rows(sx_walker *walker, uint64_t until) {
    sx_walk side = walker->walk;
    size_t rows = side.course.data.rows;
    if (walker->tried == SX_TRIES_AHEAD) {
        for (size_t i = 0; i < SX_TRIES_AHEAD; i++)
            walker->to_try[i] = sx_random_below(&walker->tries, (uint32_t)rows);
        walker->tried = 0;
    }
    side.course.order = walker->to_try;
    side.next = side.clean_since = walker->tried;
    size_t end = sx_min(side.next + sx_perceptron_tries(rows) - walker->misses, SX_TRIES_AHEAD);
    if (!walker->engine->plain->walk(&side, end, until))
        return false;
    if (side.updates > walker->walk.updates)
        walker->misses = 0;
    walker->misses += side.next - side.clean_since;
    walker->visits += side.next - walker->tried;
    walker->tried = side.next;
    adopt(&walker->walk, &side);
    return true;
}

static bool pick_from_list(sx_walker *walker) {
    const sx_row_kernels *plain = walker->engine->plain;
    sx_walk side = walker->walk;
    sx_course all = {side.course.data, NULL};
    size_t count = plain->mistakes(&all, all.data.rows, side.weights, walker->wrong_rows);
    if (count == SIZE_MAX)
        return false;
    if (count == 0)
        stop(walker, SX_STOP_CONVERGED);
    else
        plain->update(&side, walker->wrong_rows[sx_random_below(&walker->picks, (uint32_t)count)],
                      0);
    walker->misses = 0;
    walker->visits += all.data.rows;
    adopt(&walker->walk, &side);
    return true;
}

static bool walk_stretch(sx_walker *walker, uint64_t until) {
    if (!walker->extra_step && params_of(walker)->order != SX_ORDER_RANDOM_MISTAKE)
        return walk_in_order(walker, until);
    if (walker->misses == sx_perceptron_tries(walker->walk.course.data.rows))
        return pick_from_list(walker);
    return try_random_rows(walker, walker->extra_step ? walker->walk.updates + 1 : until);
}

/* Tells the engine how the walk is going, ever more rarely. */
static sx_status prepare(sx_walker *walker) {
    const sx_params *params = params_of(walker);
    if (walker->visits < walker->prepare_at || params->order == SX_ORDER_RANDOM_MISTAKE)
        return SX_OK;
    walker->prepare_at = walker->visits + walker->visits / 4;
    double updates = (double)walker->walk.updates + 1;
    double epochs = (double)(walker->visits + 1) / (double)walker->walk.course.data.rows;
    double left = fmin((double)params->max_epochs - epochs,
                       ((double)params->max_updates - updates) * epochs / updates);
    bool lasting = updates > LASTING_UPDATES || walker->epochs >= LASTING_EPOCHS;
    return walker->engine->prepare_walk(walker->engine, left, lasting);
}

sx_status sx_walker_run(sx_walker *walker, uint64_t until) {
    sx_watch *watch = &walker->engine->watch;
    const sx_walk *walk = &walker->walk;
    uint64_t limit = params_of(walker)->max_updates;
    while (!walker->over && walk->updates < until) {
        uint64_t updates = walk->updates, visits = walker->visits;
        SX_TRY(prepare(walker));
        if (!walk_stretch(walker, until < limit ? until : limit))
            return SX_ERR_NUMERIC;
        if (walk->updates > updates) {
            walker->extra_step = false;
            walker->last_updated_epoch = walker->epochs;
        }
        if (walk->updates == limit)
            stop(walker, SX_STOP_MAX_UPDATES);
        if (!walk->log) { /* a logged walk runs ahead of the fit */
            watch->job->outcome.epochs = walker->epochs;
            watch->job->outcome.updates = walk->updates;
        }
        if (!sx_watch_allows(watch, walker->rank,
                             (walker->visits - visits) * walk->course.data.dims))
            return sx_watch_status(watch);
    }
    return SX_OK;
}
