#include <math.h>

#include "model/model.h"
#include "solvers/solver.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(smo_textbook, .timeout = 300);

static sx_error error;
static sx_outcome outcome;
static sx_optimality optimality;
static const sx_algorithm both[] = {SX_SMO, SX_SMO_SIMPLIFIED};

static sx_params textbook(sx_algorithm algorithm, sx_kernel kernel, double C) {
    sx_params params = sx_params_default(algorithm);
    params.backend = SX_BACKEND_REFERENCE;
    params.kernel = kernel;
    params.C = C;
    return params;
}

static sx_model *fitted(const sx_matrix *data, sx_params params, const sx_context *context) {
    sx_model *model = NULL;
    assert_ok(sx_fit(data, &params, context, &model, &outcome, &error));
    assert_ok(sx_check(model, data, NULL, &optimality, &error));
    return model;
}

Test(smo_textbook, reaches_libsvms_objective) {
    const sample_shape shapes[] = {
        {.rows = 80, .dims = 2, .separation = 2},
        {.rows = 90, .dims = 3, .separation = 2, .positive_share = 0.04},
        {.rows = 60, .dims = 4},
        {.rows = 20, .dims = 50, .separation = 1},
        {.rows = 2, .dims = 1, .separation = 1},
    };
    const double costs[] = {1e-5, 0.6, 10};
    for (size_t k = 0; k < SX_COUNT(shapes) * SX_COUNT(costs) * 3 * 2; k++) {
        sx_matrix data = sample(shapes[k / 18]);
        sx_params params = textbook(both[k % 2], (sx_kernel)(k / 2 % 3), costs[k / 6 % 3]);
        sx_model_free(fitted(&data, params, NULL));
        double expected = libsvm_objective(&data, &params);
        cr_assert(outcome.stop == SX_STOP_CONVERGED && optimality.converged, "case %zu: %g", k,
                  optimality.kkt_violation);
        cr_assert_float_eq(optimality.objective, expected, 1e-4 * -expected, "case %zu", k);
    }
}

Test(smo_textbook, solves_two_rows_far_from_the_origin) {
    sx_matrix data = {(double[]){10000, 10001}, (int8_t[]){-1, 1}, 2, 1};
    for (size_t k = 0; k < SX_COUNT(both); k++) {
        sx_model *model = fitted(&data, textbook(both[k], SX_KERNEL_LINEAR, 10), NULL);
        cr_assert(model->weights[0] == 2 && model->biases[0] == -20001 && optimality.converged);
        sx_model_free(model);
    }
}

Test(smo_textbook, solves_a_contradiction) {
    sx_matrix data = {(double[]){3, 3}, (int8_t[]){1, -1}, 2, 1};
    for (size_t k = 0; k < SX_COUNT(both); k++) {
        sx_model *model = fitted(&data, textbook(both[k], SX_KERNEL_LINEAR, 1), NULL);
        cr_assert(model->weights[0] == 0 && optimality.objective == -2 && optimality.converged);
        sx_model_free(model);
    }
}

Test(smo_textbook, gives_up_where_pairs_crawl) {
    sx_matrix data = {(double[]){1e5, 2e5, 3e5}, (int8_t[]){1, -1, 1}, 3, 1};
    for (size_t k = 0; k < SX_COUNT(both); k++) {
        sx_model_free(fitted(&data, textbook(both[k], SX_KERNEL_LINEAR, 1), NULL));
        cr_assert(outcome.stop == SX_STOP_NO_PROGRESS && !optimality.converged);
    }
}

static void keep_step(const sx_step *step, void *last) {
    cr_assert_eq(step->update, ((sx_step *)last)->update + 1);
    *(sx_step *)last = *step;
}

/* One step solves x = 1, 3: both alphas 0.5, so w = 1, and both rows ask for b = -2. */
Test(smo_textbook, the_simplified_trace_shows_the_hand_worked_step) {
    sx_matrix data = {(double[]){1, 3}, (int8_t[]){-1, 1}, 2, 1};
    sx_step last = {0};
    sx_context context = {.trace = keep_step, .user = &last};
    sx_model_free(fitted(&data, textbook(SX_SMO_SIMPLIFIED, SX_KERNEL_LINEAR, 0.6), &context));
    cr_assert(last.update == 1 && last.i == 0 && last.j == 1 && last.alpha_i == 0.5 &&
              last.alpha_j == 0.5);
    cr_assert(last.b1 == -2 && last.b2 == -2 && last.bias == -2);
}
