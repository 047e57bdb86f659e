/* What every solver in the table owes its caller. */
#include <math.h>

#include "solvers/solver.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(fit, .timeout = 300);

static sx_error error;

/* Every algorithm, backend and kernel must end the same way, and without a model. */
static void all_fail(const sx_matrix *data, const sx_context *context, sx_status expected) {
    for (size_t k = 0; k < sx_solver_count * SX_BACKEND_COUNT * 3; k++) {
        sx_params params = sx_params_default((sx_algorithm)(k / 3 / SX_BACKEND_COUNT));
        params.backend = (sx_backend)(k / 3 % SX_BACKEND_COUNT);
        params.kernel = (sx_kernel)(k % 3);
        params.max_epochs = SX_NO_LIMIT;
        params.C = 1e4;
        const sx_solver *solver = sx_solvers[params.algorithm];
        if (!solver->fit[params.backend] || (k % 3 && !(solver->traits & SX_TRAIT_DUAL)))
            continue;
        sx_model *model = NULL;
        cr_assert_eq(sx_fit(data, &params, context, &model, NULL, &error), expected,
                     "%s on %s, %s: %s", solver->name, sx_backend_names[params.backend],
                     sx_kernel_names[params.kernel], error.message);
        cr_assert_null(model);
    }
}

Test(fit, stops_when_cancelled_or_out_of_time) {
    sx_matrix data = sample((sample_shape){.rows = 3000, .dims = 20});
    sig_atomic_t raised = 1;
    all_fail(&data, &(sx_context){.cancel = &raised}, SX_ERR_CANCELLED);
    all_fail(&data, &(sx_context){.time_limit = 1e-9}, SX_ERR_TIMEOUT);
}

Test(fit, refuses_values_that_are_not_finite) {
    const double values[] = {NAN, INFINITY};
    for (size_t k = 0; k < SX_COUNT(values); k++) {
        sx_matrix data = sample((sample_shape){.rows = 300, .dims = 5});
        ((double *)data.x)[777] = values[k];
        all_fail(&data, NULL, SX_ERR_NUMERIC);
    }
}

Test(fit, refuses_bad_labels) {
    all_fail(&(sx_matrix){(double[]){1, 2}, (int8_t[]){1, 0}, 2, 1}, NULL, SX_ERR_INPUT);
    assert_contains(error.message, "1 or -1");
    all_fail(&(sx_matrix){(double[]){1, 2}, (int8_t[]){1, 1}, 2, 1}, NULL, SX_ERR_INPUT);
    assert_contains(error.message, "one class");
}

Test(fit, names_a_bad_parameter) {
    sx_matrix data = sample((sample_shape){.rows = 4, .dims = 1});
    sx_model *model = NULL;
    sx_params params = sx_params_default(SX_SMO_SIMPLIFIED);
    params.C = NAN;
    cr_assert_eq(sx_fit(&data, &params, NULL, &model, NULL, &error), SX_ERR_INPUT);
    assert_contains(error.message, "C must");
    params.C = 1;
    params.backend = SX_BACKEND_SIMD;
    cr_assert_eq(sx_fit(&data, &params, NULL, &model, NULL, &error), SX_ERR_UNSUPPORTED);
}
