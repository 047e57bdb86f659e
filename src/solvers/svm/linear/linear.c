/* The linear support vector machine: minimise
 *
 *     |w|^2 / 2 + the sum over the rows of C_i max(0, 1 - y_i (w.x_i + b)),
 *
 * where C_i is C times the row's weight and b is not regularised. This is SMO's problem, and the
 * answer is SMO's too: alphas whose largest violating pair is within the tolerance. But pair steps
 * are slow on it, so two augmented Lagrangian methods come first. Coordinate descent (coordinate.c)
 * suits many features, and Newton's method (newton.c) few features or a large C. Pair steps solve
 * tiny problems, and finish what neither method could. docs/internals/linear-svm.md has more. */
#include "solvers/svm/linear/linear.h"

#include <float.h>
#include <math.h>

#include "data/compact.h"
#include "solvers/svm/bounds.h"
#include "solvers/svm/linear/hessian.h"
#include "solvers/svm/linear/methods.h"

/* Policy. Coordinate descent's budgets are in passes over all rows. */
enum { MOST_PAIR_ROWS = 200, MOST_SPARSE_PAIR_ROWS = 100 };
enum { FEWEST_PASSES = 18, PASSES_BEFORE_CG = 100, MOST_PASSES = 2000 };

sx_fast_path sx_path_linear_coordinate = {.name = "linear.coordinate"};
sx_fast_path sx_path_linear_cholesky = {.name = "linear.cholesky"};
sx_fast_path sx_path_linear_pairs = {.name = "linear.pairs"};
sx_fast_path sx_path_linear_cg = {.name = "linear.cg"};

static bool suits_cholesky(const sx_linear_state *state) {
    return state->dims < state->rows && sx_hessian_fits(state);
}

/* Coordinate descent may do a part of the work that Newton's method would: some dozens of
 * factorisations. Conjugate gradients overtake it only if most support vectors are at their bound,
 * which takes far more rows than features. */
static sx_descent_budget descent_budget(const sx_linear_state *state) {
    double dims = (double)state->dims, rows = (double)state->rows;
    if (!suits_cholesky(state))
        return (sx_descent_budget){rows > 8 * dims ? PASSES_BEFORE_CG : MOST_PASSES, MOST_PASSES};
    double row_cost = (sx_view_is_sparse(&state->job->view) ? 4 : 1) * (state->row_values + 24);
    /* In these units, a Newton fit costs from 3 to 15 times dims^3. */
    double passes = 3 * dims * dims * dims / (rows * row_cost);
    return (sx_descent_budget){passes / 6, 1.5 * passes};
}

static bool try_coordinate_descent(sx_linear_state *state) {
    sx_descent_budget budget = descent_budget(state);
    bool pays = budget.when_near > FEWEST_PASSES;
    return sx_take_path(&sx_path_linear_coordinate, pays) &&
           sx_coordinate_descent(state,
                                 pays ? budget : (sx_descent_budget){MOST_PASSES, MOST_PASSES});
}

static bool try_newton(sx_linear_state *state) {
    if (!sx_linear_continues(state, 0))
        return false;
    if (sx_hessian_fits(state) && sx_take_path(&sx_path_linear_cholesky, suits_cholesky(state)))
        return sx_newton_method(state, true);
    return sx_take_path(&sx_path_linear_cg, true) && sx_newton_method(state, false);
}

static bool start_is_optimal(sx_linear_state *state) {
    if (!state->job->start)
        return false;
    sx_linear_reset(state, state->job->start);
    return sx_linear_verify(state);
}

static void write_alphas(const sx_linear_state *state, sx_linear_block *block, void *alphas) {
    (void)state;
    const sx_multipliers m = block->active;
    for (size_t i = 0; i < block->size; i++)
        if (m.bound[i] != 0)
            ((double *)alphas)[m.rows[i]] = fabs(m.beta[i]);
}

/* For the rows as given, and not centred. */
static double find_bias(const sx_linear_state *state) {
    double bias = sx_bias(state->verified) + state->weights[state->dims];
    if (state->data.centre)
        bias -= state->row_kernels->dot(state->weights, state->data.centre, state->dims);
    return bias;
}

/* Whether the check is sure to agree. A score's rounding error is some epsilons times the magnitude
 * of its terms, and must be well within the tolerance. */
static bool rounding_is_small(const sx_linear_state *state, double bias) {
    double magnitude = state->alpha_sum * state->largest_square;
    for (size_t k = 0; k < state->dims; k++)
        magnitude += fabs(state->weights[k] * state->mean[k]);
    return 16 * DBL_EPSILON * (magnitude + fabs(bias) + fabs(state->weights[state->dims])) <=
           state->job->params.tolerance;
}

/* Pair steps land on the very optimum of a textbook example, and not just within the tolerance.
 * They are also the quickest while the kernel matrix is cheap. */
static bool try_pair_steps(sx_job *job, const sx_blas *blas, sx_svm_solution *solution) {
    sx_smo_request request = {blas, job->start, .most_steps = 16 * job->view.rows};
    size_t most_rows = sx_view_is_sparse(&job->view) ? MOST_SPARSE_PAIR_ROWS : MOST_PAIR_ROWS;
    return sx_take_path(&sx_path_linear_pairs, job->view.rows <= most_rows) &&
           sx_smo_solve(job, request, solution) && solution->stop == SX_STOP_CONVERGED;
}

/* Unless the methods succeed, `solution` gets no weights, and alphas only if they beat zeros. */
static void run_methods(sx_job *job, double *alphas, sx_svm_solution *solution) {
    sx_linear_state state;
    if (!sx_linear_start(&state, job))
        return;
    bool solved = start_is_optimal(&state) || try_coordinate_descent(&state) || try_newton(&state);
    if (solved && sx_round_to_bounds(state.all.beta, state.all.bound, state.all.count,
                                     job->params.tolerance / state.largest_square))
        solved = sx_linear_verify(&state);
    sx_linear_pass(&state, write_alphas, alphas, 2 * (double)state.rows);
    if (solved) {
        double bias = find_bias(&state);
        sx_stop stop = rounding_is_small(&state, bias) ? SX_STOP_CONVERGED : SX_STOP_NO_PROGRESS;
        *solution = (sx_svm_solution){alphas, state.weights, bias, stop};
        return;
    }
    double square = state.row_kernels->dot(state.weights, state.weights, state.dims);
    double dual_objective = square / 2 - state.alpha_sum; /* which is 0 at alpha = 0 */
    if (dual_objective < 0)
        solution->alphas = alphas;
}

/* The methods keep several values for each feature, so they do without unused ones if most are. */
static void run_on_used_features(sx_job *job, double *alphas, sx_svm_solution *solution) {
    const sx_view whole = job->view;
    size_t stored = sx_view_stored_values(&whole);
    const uint64_t *used = stored > 0 && whole.dims > 2 * stored
                               ? sx_view_compact(&whole, &job->arena, &job->view)
                               : NULL;
    run_methods(job, alphas, solution);
    job->view = whole;
    if (used && solution->weights)
        solution->weights = sx_spread_weights(solution->weights, used, whole.dims, &job->arena);
}

bool sx_linear_solve(sx_job *job, const sx_blas *blas, sx_svm_solution *solution) {
    if (try_pair_steps(job, blas, solution))
        return true;
    *solution = (sx_svm_solution){0};
    double *alphas = SX_NEW(&job->arena, double, job->view.rows);
    sx_arena_mark mark = sx_arena_here(&job->arena);
    run_on_used_features(job, alphas, solution);
    if (job->arena.failed || job->parallel.status != SX_OK)
        return false;
    if (solution->weights)
        return true;
    sx_arena_rewind(&job->arena, mark);
    return sx_smo_solve(job, (sx_smo_request){.blas = blas, .start = solution->alphas}, solution);
}

double sx_linear_seconds(const sx_view *view) {
    double dims = (double)view->dims, values = (double)sx_view_stored_values(view);
    if (sx_view_is_sparse(view))
        return 1e-9 * values;
    return 2e-10 * values * (1 + fmin((double)view->rows, dims) / 16);
}
