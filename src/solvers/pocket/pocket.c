/* The pocket algorithm: PLA, keeping "in the pocket" the weights that have made the fewest mistakes
 * on all the rows so far.
 *
 * Counting those after every update is nearly all of its cost. But the updates do not depend on the
 * counts, so here training runs ahead and writes a log (update_log.h). The log is then searched for
 * its best weights (search.h), and most of them are ruled out without a full count. */
#include <string.h>

#include "solvers/perceptron/perceptron.h"
#include "solvers/pocket/methods.h"
#include "solvers/pocket/search.h"

typedef struct {
    sx_trainer trainer;
    sx_update_log log;
    sx_log_search search;

    double *weights;
    size_t mistakes;
    uint64_t update; /* that gave these weights */
} pocket;

static sx_status keep_best_of_log(pocket *p) {
    size_t update = 0, mistakes = 0;
    SX_TRY(sx_search_log(&p->search, p->mistakes));
    if (sx_best_candidate(&p->search.candidates, &update, &mistakes)) {
        sx_log_replay(&p->log, &(uint32_t){(uint32_t)update}, 1, p->weights);
        p->mistakes = mistakes;
        p->update = p->log.updates_before + update + 1;
    }
    return SX_OK;
}

/* Training that converges ends on the only weights without a mistake, so none need counting. */
static sx_status run_plainly(pocket *p) {
    const sx_training_progress *at = &p->trainer.at;
    while (!at->over && p->mistakes > 0) {
        SX_TRY(sx_log_record(&p->log, &p->trainer, SIZE_MAX));
        if (at->over && at->stop == SX_STOP_CONVERGED) {
            p->weights = at->state.weights;
            p->mistakes = 0;
            return SX_OK;
        }
        SX_TRY(keep_best_of_log(p));
    }
    return SX_OK;
}

/* An extra step does depend on the counts. The log is then a guess that nothing improves, half as
 * long as the wait so far. At the first update that does improve, training goes back there. */
static sx_status run_with_extra_steps(pocket *p) {
    sx_training_progress *at = &p->trainer.at;
    while (!at->over && p->mistakes > 0) {
        sx_training_progress before = *at;
        size_t guess = sx_round_up((at->state.updates - p->update) / 2 + 1, POCKET_LEAST_GUESS);
        SX_TRY(sx_log_record(&p->log, &p->trainer, guess));
        SX_TRY(keep_best_of_log(p));
        if (p->update <= p->log.updates_before)
            continue;
        *at = before;
        memcpy(at->state.weights, p->log.checkpoints, (at->state.rows.dims + 1) * sizeof(double));
        SX_TRY(sx_trainer_run(&p->trainer, p->update));
        bool was_extra_step = before.extra_step && p->update == p->log.updates_before + 1;
        at->extra_step = !was_extra_step;
    }
    return SX_OK;
}

static sx_status train(sx_perceptron *fit) {
    sx_job *job = fit->job;
    pocket p = {
        .log = sx_log_new(fit), .weights = sx_perceptron_start(job), .mistakes = fit->rows.count};
    sx_search_start(&p.search, fit, &p.log);
    size_t quantised_bytes =
        sx_perceptron_can_quantise(fit) ? fit->rows.count * fit->words * sizeof(sx_word32) : 0;
    SX_TRY(
        sx_trainer_start(&p.trainer, fit, job->arena.used + quantised_bytes + sx_team_bytes(fit)));
    if (job->params.init != SX_INIT_ZEROS) /* zeros get every row wrong */
        SX_TRY(
            sx_count_together(&p.search.candidates, (sx_weights){.exact = p.weights}, &p.mistakes));
    SX_TRY(job->params.extra_step ? run_with_extra_steps(&p) : run_plainly(&p));
    SX_TRY(sx_perceptron_check_range(fit)); /* or a score that was skipped might overflow */

    /* Training may have gone on to confirm weights that Pocket would have stopped at. */
    const sx_training_progress *at = &p.trainer.at;
    job->outcome.stop = p.mistakes == 0 ? SX_STOP_CONVERGED : at->stop;
    job->outcome.epochs = p.mistakes == 0 ? at->last_updated_epoch : at->epochs;
    job->outcome.updates = sx_trainer_updates(&p.trainer);
    return sx_perceptron_finish(job, p.weights);
}

static sx_status fit_fast(sx_job *job) {
    return sx_perceptron_solve(job, train, sx_pocket_reference);
}

const sx_solver sx_solver_pocket = {
    .fit = {[SX_BACKEND_SIMD] = fit_fast,
            [SX_BACKEND_BLAS] = fit_fast,
            [SX_BACKEND_REFERENCE] = sx_pocket_reference},
};
