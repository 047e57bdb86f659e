/* The bias when every alpha is at its bound. */
#include <math.h>

#include "support/samples.h"
#include "support/support.h"

TestSuite(bounds, .timeout = 120);

/* The middle of the optimal range puts the highest positive row as far above 0 as the lowest
 * negative row is below it. */
static void expect_middle_bias(const sx_data *data, const sx_params *params) {
    sx_error error;
    sx_model *model = NULL;
    sx_optimality found;
    double *scores = SX_NEW(test_arena(), double, data->x.rows), extremes[2] = {1, -1};
    assert_ok(sx_fit_data(data, params, NULL, &model, NULL, &error));
    assert_ok(sx_check_data(model, data, NULL, &found, &error));
    assert_ok(sx_scores_data(model, &data->x, NULL, scores, &error));
    for (size_t i = 0; i < data->x.rows; i++) {
        int32_t c = data->classes[i];
        extremes[c] = c ? fmax(extremes[c], scores[i]) : fmin(extremes[c], scores[i]);
    }
    cr_expect(found.converged && sx_model_stop(model) == SX_STOP_CONVERGED);
    cr_expect_lt(fabs(extremes[0] + extremes[1]), 1e-3, "%zu rows, kernel %d, backend %d: %g, %g",
                 data->x.rows, params->kernel, params->backend, extremes[0], extremes[1]);
    sx_model_free(model);
}

Test(bounds, balanced_classes_at_a_small_C_get_the_middle_bias) {
    for (size_t n = 0; n < 36; n++) {
        sx_data data = class_sample(40 + 37 * n, 5, 2, n);
        int32_t *classes = (int32_t *)data.classes;
        for (size_t i = 0; i < data.x.rows; i++)
            classes[i] &= i % 3 == 0;
        data.x = n % 2 ? sparse_form(data.x) : data.x;
        sx_params params = sx_params_default(SX_SMO);
        params.kernel = (sx_kernel)(n / 2 % 3);
        params.backend = n / 6 % 2 ? SX_BACKEND_SIMD : SX_BACKEND_REFERENCE;
        params.C = 1e-6;
        params.class_weight = "balanced";
        expect_middle_bias(&data, &params);
    }
}
