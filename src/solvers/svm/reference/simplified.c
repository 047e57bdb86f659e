/* The teaching version of SMO: each row that violates the KKT conditions gets a random partner. */
#include <math.h>

#include "base/random.h"
#include "solvers/svm/reference/pair_step.h"

typedef struct {
    sx_textbook dual;
    sx_random random;
    double bias;
} simplified;

static bool violates_kkt(const simplified *state, size_t i) {
    const sx_textbook *dual = &state->dual;
    double error = dual->error[i] + state->bias, tolerance = dual->job->params.tolerance;
    return (error < -tolerance && sx_textbook_can_rise(dual, i)) ||
           (error > tolerance && sx_textbook_can_fall(dual, i));
}

static size_t random_partner(simplified *state, size_t i) {
    size_t j = sx_random_below(&state->random, (uint32_t)state->dual.rows - 1);
    return j < i ? j : j + 1;
}

static void trace(simplified *state, sx_step step) {
    sx_job *job = state->dual.job;
    double shift = sx_textbook_bias_shift(&state->dual);
    step.update = job->outcome.updates;
    step.b1 += shift;
    step.b2 += shift;
    step.bias = state->bias + shift;
    job->context.trace(&step, job->context.user);
}

/* False if the pair is at its optimum, or so near that the step would be rounding noise. */
static bool improve_pair(simplified *state, size_t i, size_t j) {
    sx_textbook *dual = &state->dual;
    sx_step step = {.i = i, .j = j};
    if (fabs(dual->error[i] - dual->error[j]) < 1e-3 * dual->job->params.tolerance ||
        !sx_textbook_solve_pair(dual, i, j, &step.alpha_i, &step.alpha_j))
        return false;
    sx_textbook_load_row(dual, i);
    sx_textbook_move(dual, i, j, step.alpha_i, step.alpha_j);

    /* b1 puts row i on the margin and b2 row j, which is where a free row belongs. */
    step.b1 = -dual->error[i];
    step.b2 = -dual->error[j];
    if (sx_textbook_is_free(dual, i))
        state->bias = step.b1;
    else if (sx_textbook_is_free(dual, j))
        state->bias = step.b2;
    else
        state->bias = (step.b1 + step.b2) / 2;
    if (dual->job->context.trace)
        trace(state, step);
    return true;
}

static sx_status run_pass(simplified *state) {
    sx_job *job = state->dual.job;
    sx_bias_range range = sx_textbook_bias_range(&state->dual);
    double gap = range.lowest - range.highest;
    for (size_t i = 0; i < state->dual.rows; i++) {
        if (!violates_kkt(state, i))
            continue;
        if (sx_textbook_must_stop(&state->dual, gap))
            break;
        if (improve_pair(state, i, random_partner(state, i)))
            SX_TRY(sx_textbook_poll(&state->dual, job->outcome.updates, gap));
    }
    return sx_textbook_poll(&state->dual, ++job->outcome.epochs, gap);
}

static sx_status fit(sx_job *job) {
    simplified state = {.random = sx_random_start(job->params.seed, SX_STREAM_SOLVER)};
    SX_TRY(sx_textbook_start(&state.dual, job));
    for (uint64_t quiet = 0;
         quiet < job->params.max_passes && job->outcome.stop == SX_STOP_CONVERGED;) {
        uint64_t before = job->outcome.updates;
        SX_TRY(run_pass(&state));
        quiet = job->outcome.updates == before ? quiet + 1 : 0;
    }
    /* A last step between two bounded rows can leave optimal alphas with a bias that is not. */
    sx_bias_range range = sx_textbook_bias_range(&state.dual);
    if (range.lowest <= range.highest)
        state.bias = fmin(fmax(state.bias, range.lowest), range.highest);
    if (job->outcome.stop == SX_STOP_CONVERGED &&
        range.lowest - range.highest > 2 * job->params.tolerance)
        job->outcome.stop = SX_STOP_NO_PROGRESS;
    return sx_textbook_finish(&state.dual, state.bias);
}

const sx_solver sx_solver_smo_simplified = {
    .fit = {[SX_BACKEND_REFERENCE] = fit},
};
