/* Each fast path of the kernel SMO alone, against LIBSVM. */
#include <math.h>

#include "base/fast_path.h"
#include "separatrix/data.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(smo_paths, .timeout = 300);

extern sx_fast_path sx_path_smo_multilevel, sx_path_smo_newton, sx_path_smo_deferred,
    sx_path_kmatrix_int16, sx_path_kmatrix_series, sx_path_kmatrix_on_demand, sx_path_kmatrix_cache,
    sx_path_kmatrix_cache_reads, sx_path_kmatrix_inverted;

static sx_fast_path *const paths[] = {&sx_path_smo_multilevel, &sx_path_smo_newton,
                                      &sx_path_smo_deferred,   &sx_path_kmatrix_int16,
                                      &sx_path_kmatrix_series, &sx_path_kmatrix_on_demand,
                                      &sx_path_kmatrix_cache,  &sx_path_kmatrix_inverted};

static sx_params rbf(double C) {
    sx_params params = sx_params_default(SX_SMO);
    params.kernel = SX_KERNEL_RBF;
    params.C = C;
    return params;
}

static sx_outcome expect_libsvm(sx_matrix data, sx_params params) {
    sx_error error;
    sx_model *model = NULL;
    sx_outcome outcome;
    sx_optimality found;
    assert_ok(sx_fit(&data, &params, NULL, &model, &outcome, &error));
    assert_ok(sx_check(model, &data, NULL, &found, &error));
    sx_model_free(model);
    cr_expect(outcome.stop == SX_STOP_CONVERGED && found.converged, "%g", found.kkt_violation);
    double theirs = libsvm_objective(&data, &params);
    cr_expect_float_eq(found.objective, theirs, 1e-5 * fabs(theirs));
    cr_expect_eq(outcome.pair_steps + outcome.newton_steps, outcome.updates);
    return outcome;
}

/* Without a path, all are disabled. */
static sx_outcome expect_alone(const sx_fast_path *path, sx_matrix data, sx_params params) {
    for (size_t p = 0; p < SX_COUNT(paths); p++)
        paths[p]->mode = paths[p] == path ? SX_PATH_FORCED : SX_PATH_DISABLED;
    sx_outcome outcome = expect_libsvm(data, params);
    for (size_t p = 0; p < SX_COUNT(paths); p++)
        cr_expect_eq(paths[p]->runs > 0, paths[p] == path, "%s", paths[p]->name);
    return outcome;
}

static sx_matrix overlapping(size_t rows, size_t dims) {
    return sample((sample_shape){rows, dims, rows, .separation = 2});
}

Test(smo_paths, none) {
    expect_alone(NULL, overlapping(1301, 7), rbf(3));
}

Test(smo_paths, multilevel_start) {
    expect_alone(&sx_path_smo_multilevel, overlapping(1301, 7), rbf(1));
}

Test(smo_paths, newton_steps) {
    cr_expect_gt(expect_alone(&sx_path_smo_newton, overlapping(601, 2), rbf(300)).newton_steps, 0);
}

Test(smo_paths, deferred_updates) {
    expect_alone(&sx_path_smo_deferred, overlapping(1301, 7), rbf(3));
}

Test(smo_paths, int16_products) {
    static const size_t widths[] = {1, 13, 64, 67};
    for (size_t w = 0; w < SX_COUNT(widths); w++)
        expect_alone(&sx_path_kmatrix_int16, overlapping(501 + w, widths[w]), rbf(w % 2 ? 5 : 0.3));
}

Test(smo_paths, series) {
    expect_alone(&sx_path_kmatrix_series, overlapping(3001, 1), rbf(1));
    sx_matrix data = overlapping(2503, 2);
    for (size_t i = 0; i < 40; i++) /* beyond the series' reach */
        ((double *)data.x)[i * 61] *= 2.5;
    expect_alone(&sx_path_kmatrix_series, data, rbf(0.5));
}

Test(smo_paths, gram_rows_on_demand) {
    expect_alone(&sx_path_kmatrix_on_demand, overlapping(701, 5), rbf(3));
}

Test(smo_paths, cache) {
    sx_path_kmatrix_cache_reads.mode = SX_PATH_FORCED;
    expect_alone(&sx_path_kmatrix_cache, overlapping(1301, 21), rbf(3));
    cr_expect_gt(sx_path_kmatrix_cache_reads.runs, 0);
}

/* Also the check and prediction, which go through the index too. Later features are rarer. */
Test(smo_paths, inverted_index) {
    enum { ROWS = 1101, DIMS = 150 };
    sx_matrix dense = overlapping(ROWS, DIMS);
    int32_t classes[ROWS];
    for (size_t k = 0; k < (size_t)ROWS * DIMS; k++) {
        ((double *)dense.x)[k] *= (size_t)fabs(1e6 * dense.x[k]) % (1 + k % DIMS / 3) == 0;
        classes[k / DIMS] = dense.y[k / DIMS] > 0;
    }
    sx_data data = {sparse_form((sx_features){dense.x, .rows = ROWS, .dims = DIMS}), classes,
                    .class_count = 2};
    sx_params params = rbf(3);
    params.gamma = 0.05;
    for (size_t p = 0; p < SX_COUNT(paths); p++)
        paths[p]->mode = paths[p] == &sx_path_kmatrix_inverted ? SX_PATH_FORCED : SX_PATH_DISABLED;
    double theirs = libsvm_objective(&dense, &params), scores[2][ROWS];
    for (int n = 0; n < 2; n++) {
        sx_context context = {.threads = 1 + 2 * n};
        sx_error error;
        sx_model *model = NULL;
        sx_optimality found;
        assert_ok(sx_fit_data(&data, &params, &context, &model, NULL, &error));
        assert_ok(sx_check_data(model, &data, &context, &found, &error));
        cr_expect(found.converged);
        cr_expect_float_eq(found.objective, theirs, 1e-5 * fabs(theirs));
        assert_ok(sx_scores(model, &dense, &context, scores[n], &error));
        sx_model_free(model);
    }
    cr_expect_arr_eq(scores[0], scores[1], sizeof scores[0]);
    cr_expect_geq(sx_path_kmatrix_inverted.runs, 8);
}

Test(smo_paths, pairs_means_pair_steps_from_zero_and_nothing_else) {
    static const sx_kernel kernels[] = {SX_KERNEL_LINEAR, SX_KERNEL_RBF, SX_KERNEL_POLY};
    for (size_t n = 0; n < 2 * SX_COUNT(kernels); n++) {
        sx_params params = rbf(n / 2 == 1 ? 100 : 1);
        params.kernel = kernels[n / 2];
        params.backend = n % 2 ? SX_BACKEND_BLAS : SX_BACKEND_SIMD;
        params.steps = SX_STEPS_PAIRS;
        sx_outcome outcome = expect_libsvm(overlapping(901, 2), params);
        cr_expect(outcome.pair_steps > 100 && outcome.newton_steps == 0);
    }
    cr_expect_eq(sx_path_smo_multilevel.runs + sx_path_smo_newton.runs, 0);
}
