/* Hand-worked on x = -1, 1, 3 with labels -1, 1, 1: the optimum is w = 1, b = 0, alphas 0.5, 0.5,
 * 0. */
#include <math.h>

#include "solvers/model.h"
#include "support/support.h"

TestSuite(check, .timeout = 60);

static sx_error error;
static const sx_matrix line = {(const double[]){-1, 1, 3}, (const int8_t[]){-1, 1, 1}, 3, 1};

static sx_optimality checked(const double *alphas, const double *weights, double bias, double C) {
    sx_params params = sx_params_default(SX_SMO);
    params.C = C;
    sx_model *model = NULL;
    sx_optimality found;
    assert_ok(sx_model_from_alphas(&params, &line, alphas, weights, bias, &model, &error));
    assert_ok(sx_check(model, &line, NULL, &found, &error));
    sx_model_free(model);
    return found;
}

Test(check, accepts_the_optimum) {
    sx_optimality found = checked((double[]){0.5, 0.5, 0}, NULL, 0, 1);
    cr_assert(found.converged && found.objective == -0.5 && found.kkt_violation == 0 &&
              found.duality_gap == 0);
}

/* w = 0.5: the dual is 0.5 - 0.125 and the primal 0.125 + 1; the margin rows want biases 0.5 and
 * -0.5. */
Test(check, measures_a_point_short_of_it) {
    sx_optimality found = checked((double[]){0.25, 0.25, 0}, NULL, 0, 1);
    cr_assert(!found.converged && found.objective == -0.375 && found.kkt_violation == 1);
    cr_assert_float_eq(found.duality_gap, 0.75 / 1.125, 1e-15);
    cr_assert(checked((double[]){0.25, 0.25, 0}, NULL, 0, 0.25).converged);
}

Test(check, refuses_alphas_that_do_not_balance) {
    sx_optimality found = checked((double[]){1, 0, 0}, NULL, 0, 1);
    cr_assert_not(found.converged);
}

Test(check, refuses_a_bias_or_weights_that_the_alphas_do_not_give) {
    sx_optimality found = checked((double[]){0.5, 0.5, 0}, NULL, 0.5, 1);
    cr_assert(!found.converged && found.duality_gap == 0.5);
    cr_assert_not(checked((double[]){0.5, 0.5, 0}, (double[]){-1}, 0, 1).converged);
}

Test(check, gives_the_primal_of_a_model_without_alphas) {
    sx_optimality found = checked((double[]){0, 0, 0}, (double[]){2}, 0, 1);
    cr_assert(!found.converged && found.objective == -2 && isnan(found.kkt_violation));
}
