/* The perceptron learning algorithm. It visits the rows in turn, and for each one with
 *
 *     y * (w . x + b) <= 0    sets    w += rate * y * x,  b += rate * y,
 *
 * until an epoch has no such mistake or a limit is reached. Pocket runs the same loop, so that is
 * in solvers/perceptron/. */
#include "solvers/perceptron/perceptron.h"
#include "solvers/perceptron/trainer.h"

static sx_status train(sx_perceptron *fit) {
    sx_trainer trainer;
    SX_TRY(sx_trainer_start(&trainer, fit, 0));
    SX_TRY(sx_trainer_run(&trainer, SX_NO_LIMIT));
    fit->job->outcome.stop = trainer.at.stop;
    return sx_perceptron_finish(fit->job, trainer.at.state.weights);
}

static sx_status fit_fast(sx_job *job) {
    return sx_perceptron_solve(job, train, sx_pla_reference);
}

const sx_solver sx_solver_pla = {
    .fit = {[SX_BACKEND_SIMD] = fit_fast,
            [SX_BACKEND_BLAS] = fit_fast,
            [SX_BACKEND_REFERENCE] = sx_pla_reference},
};
