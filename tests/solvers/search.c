#include "solvers/search.h"

#include "base/fast_path.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(search, .timeout = 300);

extern sx_fast_path sx_path_search_warm_start, sx_path_search_shared_kernel;

static sx_error error;

static sx_grid_result searched(const sx_data *data, const sx_grid *grid, int threads) {
    sx_params params = sx_params_default(SX_SMO);
    params.kernel = SX_KERNEL_RBF;
    params.tolerance = 1e-6;
    sx_grid_result result;
    assert_ok(sx_grid_search(data, &params, grid, &(sx_context){.threads = threads}, test_arena(),
                             &result, &error));
    return result;
}

/* With as many folds as rows the folds are known, so separate fits from zero can give the answer.
 */
static double leave_one_out(const sx_data *data, double C, double gamma) {
    sx_params params = sx_params_default(SX_SMO);
    params.backend = SX_BACKEND_REFERENCE;
    params.kernel = SX_KERNEL_RBF;
    params.C = C;
    params.gamma = gamma;
    params.tolerance = 1e-6;
    int32_t *classes = (int32_t *)data->classes, predicted;
    size_t right = 0, dims = data->x.dims;
    for (size_t i = 0; i < data->x.rows; i++) {
        int32_t truth = classes[i];
        sx_model *model;
        classes[i] = SX_NO_CLASS;
        assert_ok(sx_fit_data(data, &params, NULL, &model, NULL, &error));
        classes[i] = truth;
        sx_features row = {.values = data->x.values + i * dims, .rows = 1, .dims = dims};
        assert_ok(sx_predict_data(model, &row, NULL, &predicted, &error));
        right += predicted == truth;
        sx_model_free(model);
    }
    return (double)right / (double)data->x.rows;
}

Test(search, scores_are_those_of_separate_fits) {
    const double Cs[] = {30, 0.5, 3}, gammas[] = {2, 0.1};
    const sx_grid grid = {.C = {Cs, 3}, .gamma = {gammas, 2}, .folds = 40};
    for (size_t class_count = 2; class_count <= 3; class_count++) {
        sx_data data = class_sample(40, 3, class_count, 1);
        double expected[6];
        for (size_t i = 0; i < 6; i++)
            expected[i] = leave_one_out(&data, Cs[i % 3], gammas[i / 3]);
        for (int paths = 0; paths < 4; paths++) {
            sx_path_search_warm_start.mode = paths & 1 ? SX_PATH_FORCED : SX_PATH_DISABLED;
            sx_path_search_shared_kernel.mode = paths & 2 ? SX_PATH_FORCED : SX_PATH_DISABLED;
            sx_grid_result result = searched(&data, &grid, 2);
            cr_expect_arr_eq(result.scores, expected, sizeof expected, "paths %d", paths);
            for (size_t i = 0; i < 6; i++)
                cr_expect_leq(expected[i], expected[result.best_gamma * 3 + result.best_C]);
        }
    }
    cr_expect(sx_path_search_warm_start.runs > 0 && sx_path_search_shared_kernel.runs > 0);
}

Test(search, threads_change_no_score) {
    const sx_grid grid = {
        .C = {(double[]){1, 100}, 2}, .gamma = {(double[]){SX_GAMMA_SCALE, 1}, 2}, .folds = 3};
    sx_data data = class_sample(600, 4, 2, 2);
    cr_expect_arr_eq(searched(&data, &grid, 1).scores, searched(&data, &grid, 3).scores,
                     4 * sizeof(double));
}

Test(search, a_tie_goes_to_the_least_C_and_gamma) {
    const sx_data data = {.x = {.values = (double[]){0, 0, 0, 0, 9, 9, 9, 9}, .rows = 8, .dims = 1},
                          .classes = (int32_t[]){0, 0, 0, 0, 1, 1, 1, 1},
                          .class_count = 2};
    const sx_grid grid = {
        .C = {(double[]){10, 1, 100}, 3}, .gamma = {(double[]){2, 1}, 2}, .folds = 4};
    sx_grid_result result = searched(&data, &grid, 1);
    cr_expect(result.scores[0] == 1 && result.best_C == 1 && result.best_gamma == 1);
    cr_expect(result.C_edge == -1 && result.gamma_edge == -1);
}
