/* What every solver in the table owes its caller. */
#include <math.h>

#include "model/params.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(fit, .timeout = 300);

static sx_error error;

/* Every algorithm, backend and kernel must end the same way, and without a model. */
static void all_fail(const sx_matrix *data, const sx_context *context, sx_status expected) {
    for (size_t k = 0; k < SX_ALGORITHM_COUNT * SX_BACKEND_COUNT * 3; k++) {
        sx_params params = sx_params_default((sx_algorithm)(k / 3 / SX_BACKEND_COUNT));
        params.backend = (sx_backend)(k / 3 % SX_BACKEND_COUNT);
        params.kernel = (sx_kernel)(k % 3);
        params.max_epochs = SX_NO_LIMIT;
        params.C = 1e4;
        if (!sx_has_backend(params.algorithm, params.backend) ||
            (k % 3 && !sx_has_trait(&params, SX_TRAIT_DUAL)))
            continue;
        sx_model *model = NULL;
        cr_assert_eq(sx_fit(data, &params, context, &model, NULL, &error), expected,
                     "%s on %s, %s: %s", sx_algorithm_names[params.algorithm],
                     sx_backend_names[params.backend], sx_kernel_names[params.kernel],
                     error.message);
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

Test(fit, refuses_data_that_is_malformed) {
    const double values[] = {1, 2, 3};
    const sx_data good = {.x = {values, (size_t[]){0, 2, 2, 3}, (uint32_t[]){0, 1, 0}, 3, 2},
                          .classes = (int32_t[]){0, 1, 1},
                          .class_count = 2};
    sx_data bad[10];
    for (size_t i = 0; i < SX_COUNT(bad); i++)
        bad[i] = good;
    bad[0].x.columns = (uint32_t[]){1, 0, 1};
    bad[1].x.columns = (uint32_t[]){0, 0, 1};
    bad[2].x.columns = (uint32_t[]){0, 1, 2};
    bad[3].x.columns = NULL;
    bad[4].x.starts = (size_t[]){0, 2, 1, 3};
    bad[5].classes = (int32_t[]){0, 1, 2};
    bad[6].classes = (int32_t[]){0, 1, -2};
    bad[7].weights = (double[]){1, NAN, 1};
    bad[8].weights = (double[]){0, 1, 1};
    bad[9].class_count = SX_MAX_CLASSES + 1;
    sx_params params = sx_params_default(SX_SMO);
    sx_model *model = NULL;
    for (size_t i = 0; i < SX_COUNT(bad); i++)
        cr_expect_eq(sx_fit_data(&bad[i], &params, NULL, &model, NULL, &error), SX_ERR_INPUT, "%zu",
                     i);
    assert_ok(sx_fit_data(&good, &params, NULL, &model, NULL, &error));
    sx_model_free(model);
}

/* Unscaled rows make gradients drift, and few passes leave the teaching version short. */
Test(fit, smo_says_converged_exactly_when_the_check_does) {
    size_t converged = 0, cases = 36;
    for (size_t k = 0; k < cases; k++) {
        sx_matrix data = sample((sample_shape){.rows = 40,
                                               .dims = 3,
                                               .seed = k,
                                               .separation = 1,
                                               .scale = k % 2 ? 300 : 1,
                                               .offset = k % 2 ? 1e4 : 0});
        sx_params params = sx_params_default(k % 3 ? SX_SMO : SX_SMO_SIMPLIFIED);
        params.backend = k % 3 == 1 ? SX_BACKEND_SIMD : SX_BACKEND_REFERENCE;
        params.C = pow(10, (double)(k % 5));
        params.max_passes = 1;
        params.max_steps = 20000;
        sx_model *model = NULL;
        sx_outcome outcome;
        sx_optimality found;
        assert_ok(sx_fit(&data, &params, NULL, &model, &outcome, &error));
        assert_ok(sx_check(model, &data, NULL, &found, &error));
        cr_expect_eq(outcome.stop == SX_STOP_CONVERGED, found.converged, "case %zu", k);
        cr_expect_eq(sx_model_stop(model), outcome.stop);
        converged += found.converged;
        sx_model_free(model);
    }
    cr_expect(converged > 0 && converged < cases);
}
