/* Pocket over an engine. The walk does not depend on the counts, so it runs far ahead, and its
 * weights are then counted together. */
#include <string.h>

#include "solvers/perceptron/perceptron.h"
#include "solvers/perceptron/relay.h"

/* A walk that converges ends on the only weights without a mistake, so none need counting. */
static sx_status search_plainly(sx_search *search, sx_walker *walker) {
    sx_journal journal = {0};
    while (!walker->over) {
        size_t searched = 0;
        SX_TRY(sx_relay(search, &journal, walker, &searched));
        if (walker->over && walker->stop == SX_STOP_CONVERGED) {
            search->contest.pocket = walker->walk.weights;
            search->contest.mistakes = 0;
            return SX_OK;
        }
        sx_journal rest =
            sx_journal_part(&journal, walker->engine, (sx_span){searched, journal.count});
        SX_TRY(sx_search_journal(search, &rest));
    }
    return SX_OK;
}

/* Half as long as the wait so far. A tree costs more for its rows than for its updates, so it is
 * given more of those once the wait has begun. */
static size_t guess_length(const sx_search *search, const sx_walker *walker) {
    const sx_matrix *data = &walker->walk.course.data;
    size_t wait = walker->walk.updates - search->contest.update, length = wait / 2;
    if (data->dims < SX_CHART_DIMS)
        length = sx_max(length, sx_min(16 * wait, data->rows / 2));
    return sx_round_up(length + 1, walker->engine->group);
}

/* An extra step does depend on the counts. The walk ahead is then a guess that nothing improves;
 * at the first update that does improve, it goes back there. */
static sx_status search_with_extra_steps(sx_search *search, sx_walker *walker) {
    sx_journal journal = {0};
    size_t weights_bytes = (walker->walk.course.data.dims + 1) * sizeof(double);
    while (!walker->over && search->contest.mistakes > 0) {
        sx_walker before = *walker;
        sx_journal_start(&journal, walker);
        SX_TRY(sx_journal_write(&journal, walker, guess_length(search, walker)));
        SX_TRY(sx_search_journal(search, &journal));
        if (search->contest.update <= journal.before)
            continue;
        *walker = before;
        memcpy(walker->walk.weights, journal.checkpoints, weights_bytes);
        SX_TRY(sx_walker_run(walker, search->contest.update));
        bool was_extra_step = before.extra_step && search->contest.update == journal.before + 1;
        walker->extra_step = !was_extra_step;
    }
    return SX_OK;
}

sx_status sx_pocket_on(sx_engine *engine) {
    sx_job *job = engine->watch.job;
    sx_search search = {.contest = {.engine = engine,
                                    .rules.first_wins = job->params.extra_step,
                                    .busy = ATOMIC_FLAG_INIT,
                                    .pocket = sx_perceptron_start(job),
                                    .mistakes = job->data->rows}};
    sx_contest *contest = &search.contest;
    sx_walker walker;
    SX_TRY(sx_walker_start(&walker, engine));
    if (job->params.init != SX_INIT_ZEROS) /* zeros get every row wrong */
        contest->mistakes = engine->plain->mistakes(&(sx_course){*job->data, NULL}, job->data->rows,
                                                    contest->pocket, NULL);
    if (contest->mistakes == SIZE_MAX)
        return SX_ERR_NUMERIC;
    if (contest->mistakes > 0)
        SX_TRY(job->params.extra_step ? search_with_extra_steps(&search, &walker)
                                      : search_plainly(&search, &walker));
    SX_TRY(sx_engine_check_tame(engine)); /* or a score that was skipped might overflow */
    /* The walk may have gone on to confirm weights that Pocket would have stopped at. */
    job->outcome.stop = contest->mistakes == 0 ? SX_STOP_CONVERGED : walker.stop;
    job->outcome.epochs = contest->mistakes == 0 ? walker.last_updated_epoch : walker.epochs;
    job->outcome.updates = walker.walk.updates;
    return sx_perceptron_finish(job, contest->pocket);
}
