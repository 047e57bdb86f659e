/* Many classes, and weights for classes and rows. */
#include <math.h>
#include <string.h>
#include <sys/resource.h>

#include "kernels/isa.h"
#include "model/model_check.h"
#include "solvers/one_vs_rest.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(multiclass, .timeout = 300);

enum { ROWS = 150, DIMS = 4, CLASSES = 5, PAIRS = 10 };

static sx_error error;

static sx_params params_for(sx_algorithm algorithm, sx_kernel kernel) {
    sx_params params = sx_params_default(algorithm);
    params.kernel = kernel;
    params.tolerance = 1e-6;
    params.max_epochs = 5;
    return params;
}

static sx_model *fitted(const sx_data *data, sx_params params, int threads, sx_outcome *outcome) {
    sx_model *model = NULL;
    assert_ok(
        sx_fit_data(data, &params, &(sx_context){.threads = threads}, &model, outcome, &error));
    return model;
}

static double objective_of(const sx_data *data, sx_params params) {
    sx_model *model = fitted(data, params, 1, NULL);
    sx_optimality found;
    assert_ok(sx_check_data(model, data, NULL, &found, &error));
    cr_expect(found.converged);
    sx_model_free(model);
    return found.objective;
}

/* The rows of one binary fit, copied. */
static sx_data two_classes(const sx_data *data, sx_binary_fit fit) {
    double *x = SX_NEW(test_arena(), double, ROWS *DIMS);
    int32_t *classes = SX_NEW(test_arena(), int32_t, ROWS);
    size_t count = 0;
    for (size_t i = 0; i < ROWS; i++) {
        int32_t own = data->classes[i];
        if (own != fit.positive && own != fit.negative && fit.negative != SX_NO_CLASS)
            continue;
        memcpy(x + count * DIMS, data->x.values + i * DIMS, sizeof(double[DIMS]));
        classes[count++] = own == fit.positive;
    }
    return (sx_data){
        .x = {.values = x, .rows = count, .dims = DIMS}, .classes = classes, .class_count = 2};
}

Test(multiclass, each_binary_fit_is_the_fit_of_its_two_classes) {
    sx_data data = class_sample(ROWS, DIMS, CLASSES, 1);
    const sx_params all[] = {
        params_for(SX_PLA, SX_KERNEL_LINEAR), params_for(SX_POCKET, SX_KERNEL_LINEAR),
        params_for(SX_SMO, SX_KERNEL_LINEAR), params_for(SX_SMO, SX_KERNEL_RBF)};
    for (size_t k = 0; k < SX_COUNT(all); k++) {
        sx_outcome total, one;
        sx_model *model = fitted(&data, all[k], 2, &total);
        size_t fits = sx_model_fit_count(model), updates = 0;
        cr_assert_eq(fits, all[k].algorithm == SX_SMO ? PAIRS : CLASSES);
        double scores[ROWS * PAIRS], own_scores[ROWS];
        assert_ok(sx_scores_data(model, &data.x, NULL, scores, &error));
        for (size_t f = 0; f < fits; f++) {
            sx_data pair = two_classes(&data, sx_model_binary_fit(model, f));
            sx_model *alone = fitted(&pair, all[k], 1, &one);
            cr_expect_eq(sx_model_binary_fit(model, f).bias, sx_model_bias(alone));
            assert_ok(sx_scores_data(alone, &data.x, NULL, own_scores, &error));
            for (size_t i = 0; i < ROWS; i++)
                cr_assert_float_eq(scores[i * fits + f], own_scores[i], 1e-9);
            updates += one.updates;
            sx_model_free(alone);
        }
        cr_expect_eq(total.updates, updates);
        sx_model_free(model);
    }
}

Test(multiclass, smo_predicts_as_libsvm_does_with_and_without_class_weights) {
    sx_data data = class_sample(ROWS, DIMS, CLASSES, 2),
            unseen = class_sample(600, DIMS, CLASSES, 3);
    const double weights[2][CLASSES] = {{1, 1, 1, 1, 1}, {0.1, 1, 1, 7, 1}};
    for (size_t k = 0; k < 6; k++) {
        sx_params params = params_for(SX_SMO, (sx_kernel)(k / 2));
        params.class_weight = k % 2 ? "3:7, 0:0.1" : NULL;
        sx_model *model = fitted(&data, params, 0, NULL);
        const int32_t *expected =
            libsvm_classes(&data, sx_model_params(model), weights[k % 2], unseen.x);
        int32_t classes[600];
        assert_ok(sx_predict_data(model, &unseen.x, NULL, classes, &error));
        size_t differing = 0;
        for (size_t i = 0; i < 600; i++)
            differing += classes[i] != expected[i];
        cr_expect_leq(differing, 1, "case %zu: %zu rows differ", k, differing);
        sx_model_free(model);
    }
}

Test(multiclass, threads_change_no_bit_and_storage_no_answer) {
    sx_data dense = class_sample(ROWS, DIMS, CLASSES, 4), sparse = dense;
    sparse.x = sparse_form(dense.x);
    for (sx_algorithm algorithm = SX_PLA; algorithm <= SX_SMO; algorithm++) {
        sx_params params = params_for(algorithm, SX_KERNEL_RBF);
        params.gamma = SX_GAMMA_SCALE;
        sx_model *models[] = {fitted(&dense, params, 1, NULL), fitted(&dense, params, 3, NULL),
                              fitted(&sparse, params, 2, NULL)};
        cr_expect_eq(sx_model_hash(models[0]), sx_model_hash(models[1]));
        if (algorithm == SX_SMO)
            cr_expect_float_eq(objective_of(&dense, params), objective_of(&sparse, params), 1e-5);
        else
            cr_expect_eq(sx_model_hash(models[0]), sx_model_hash(models[2]));
        for (size_t i = 0; i < SX_COUNT(models); i++)
            sx_model_free(models[i]);
    }
}

static void expect_same_fits(const sx_model *a, const sx_model *b) {
    cr_expect_eq(sx_model_hash(a), sx_model_hash(b));
    cr_expect_arr_eq(a->records, b->records, a->fit_count * sizeof *a->records);
}

/* With many features some classes converge, and with few none does. One class has no rows. */
Test(multiclass, pla_gives_the_reference_bits_with_its_classes_in_groups) {
    sx_path_pla_class_groups.mode = SX_PATH_FORCED;
    size_t converged = 0, fits = 0;
    for (size_t k = 0; k < 24; k++) {
        sx_data data = class_sample(61 + k, 1 + k * 7 % 45, 3 + k, k);
        for (size_t i = 0; k % 4 == 1 && i < data.x.rows; i++)
            ((int32_t *)data.classes)[i] -= data.classes[i] == 0;
        data.x = k % 3 ? data.x : sparse_form(data.x);
        sx_params params = params_for(SX_PLA, SX_KERNEL_LINEAR);
        params.order = k % 2 ? SX_ORDER_SHUFFLED : SX_ORDER_CYCLIC;
        params.init = k % 5 ? SX_INIT_ZEROS : SX_INIT_ONES;
        params.rate = 0.3;
        params.max_epochs = 12;
        params.backend = SX_BACKEND_REFERENCE;
        sx_model *expected = fitted(&data, params, 1, NULL), *model;
        params.backend = SX_BACKEND_SIMD;
        for (sx_isa isa = SX_ISA_AVX512; isa <= SX_ISA_GENERIC; isa++) {
            if (!sx_isa_available(isa))
                continue;
            size_t runs = sx_path_pla_class_groups.runs;
            sx_context context = {.isa = isa, .threads = 1 + (int)(k % 5 == 2)};
            assert_ok(sx_fit_data(&data, &params, &context, &model, NULL, &error));
            cr_assert_gt(sx_path_pla_class_groups.runs, runs);
            expect_same_fits(model, expected);
            sx_model_free(model);
        }
        for (size_t f = 0; f < expected->fit_count; f++, fits++)
            converged += expected->records[f].stop == SX_STOP_CONVERGED;
        sx_model_free(expected);
    }
    cr_expect(converged > fits / 5 && converged < fits * 4 / 5, "%zu of %zu", converged, fits);
}

Test(multiclass, groups_of_classes_stop_for_overflow_and_for_the_time_limit) {
    sx_path_pla_class_groups.mode = SX_PATH_FORCED;
    sx_data data = class_sample(ROWS, DIMS, CLASSES, 1);
    sx_params params = sx_params_default(SX_PLA);
    params.max_epochs = SX_NO_LIMIT;
    sx_model *model;
    const sx_context limited = {.threads = 2, .time_limit = 0.01};
    cr_expect_eq(sx_fit_data(&data, &params, &limited, &model, NULL, &error), SX_ERR_TIMEOUT);
    ((double *)data.x.values)[77] = 1e308;
    cr_expect_eq(sx_fit_data(&data, &params, NULL, &model, NULL, &error), SX_ERR_NUMERIC);
    cr_expect_eq(sx_path_pla_class_groups.runs, 2);
}

Test(multiclass, the_check_sums_the_fits_and_finds_the_classes_that_prediction_does) {
    sx_data data = class_sample(ROWS, DIMS, CLASSES, 5);
    sx_params params = params_for(SX_SMO, SX_KERNEL_RBF);
    sx_model *model = fitted(&data, params, 0, NULL);
    int32_t checked[ROWS], predicted[ROWS];
    sx_optimality found;
    assert_ok(
        sx_check_model(model, &data, NULL, &found, (sx_check_extras){.classes = checked}, &error));
    assert_ok(sx_predict_data(model, &data.x, NULL, predicted, &error));
    cr_expect_arr_eq(checked, predicted, sizeof checked);
    cr_expect_arr_neq(checked, data.classes, sizeof checked);
    double sum = 0;
    for (size_t f = 0; f < PAIRS; f++) {
        sx_data pair = two_classes(&data, sx_model_binary_fit(model, f));
        sum += objective_of(&pair, params);
    }
    cr_expect(found.converged && fabs(found.objective - sum) < 1e-6);

    model->biases[PAIRS - 1] += 0.1;
    assert_ok(sx_check_data(model, &data, NULL, &found, &error));
    cr_expect_not(found.converged);
    ((double *)data.x.values)[model->support_rows[3] * DIMS] += 1;
    cr_expect_eq(sx_check_data(model, &data, NULL, &found, &error), SX_ERR_INPUT);
    sx_model_free(model);
}

Test(multiclass, a_row_of_weight_n_counts_as_n_copies) {
    for (size_t class_count = 2; class_count <= 3; class_count++) {
        sx_data weighted = class_sample(60, DIMS, class_count, 6);
        double weights[60], x[120 * DIMS];
        int32_t classes[120];
        sx_data copied = {
            .x = {.values = x, .dims = DIMS}, .classes = classes, .class_count = class_count};
        for (size_t i = 0; i < 60; i++) {
            weights[i] = (double)(i % 3);
            for (size_t n = 0; n < i % 3; n++, copied.x.rows++) {
                memcpy(x + copied.x.rows * DIMS, weighted.x.values + i * DIMS,
                       sizeof(double[DIMS]));
                classes[copied.x.rows] = weighted.classes[i];
            }
        }
        weighted.weights = weights;
        for (int k = 0; k < 2 * SX_BACKEND_COUNT; k++) {
            sx_params params = params_for(SX_SMO, (sx_kernel)(k % 2));
            params.backend = (sx_backend)(k / 2);
            cr_expect_float_eq(objective_of(&weighted, params), objective_of(&copied, params),
                               1e-4);
        }
        sx_params pla = sx_params_default(SX_PLA);
        sx_model *model;
        cr_expect_eq(sx_fit_data(&weighted, &pla, NULL, &model, NULL, &error), SX_ERR_INPUT);
    }
}

Test(multiclass, the_check_of_a_matrix_knows_the_class_weights) {
    sx_matrix matrix = sample((sample_shape){.rows = 60, .dims = 2, .separation = 1});
    sx_params params = params_for(SX_SMO, SX_KERNEL_RBF);
    params.class_weight = "1:5";
    sx_model *model;
    sx_optimality found;
    assert_ok(sx_fit(&matrix, &params, NULL, &model, NULL, &error));
    assert_ok(sx_check(model, &matrix, NULL, &found, &error));
    cr_expect(found.converged);
    model->class_weights[1] = 1;
    assert_ok(sx_check(model, &matrix, NULL, &found, &error));
    cr_expect_not(found.converged);
    sx_model_free(model);
}

Test(multiclass, a_class_without_rows_is_never_predicted) {
    sx_data data = class_sample(ROWS, DIMS, CLASSES, 7);
    for (size_t i = 0; i < ROWS; i++)
        if (data.classes[i] == 0 || data.classes[i] == 3)
            ((int32_t *)data.classes)[i] = SX_NO_CLASS;
    for (sx_algorithm algorithm = SX_PLA; algorithm <= SX_SMO; algorithm++) {
        sx_model *model = fitted(&data, params_for(algorithm, SX_KERNEL_RBF), 0, NULL);
        int32_t classes[ROWS];
        assert_ok(sx_predict_data(model, &data.x, NULL, classes, &error));
        for (size_t i = 0; i < ROWS; i++)
            cr_assert(classes[i] != 0 && classes[i] != 3);
        sx_model_free(model);
    }
}

Test(multiclass, ties_go_to_the_lowest_class) {
    sx_model model = {.params = sx_params_default(SX_SMO), .class_count = 3};
    cr_expect_eq(sx_class_of_scores(&model, (double[]){1, -1, 1}), 0, "each has one vote");
    cr_expect_eq(sx_class_of_scores(&model, (double[]){-1, 1, 1}), 2);
    model.params = sx_params_default(SX_PLA);
    cr_expect_eq(sx_class_of_scores(&model, (double[]){-3, -1, -1}), 1);
}

Test(multiclass, stops_when_cancelled_or_out_of_time) {
    sx_data data = class_sample(ROWS, DIMS, CLASSES, 8);
    sx_params params = sx_params_default(SX_SMO);
    sig_atomic_t raised = 1;
    sx_model *model;
    cr_expect_eq(sx_fit_data(&data, &params, &(sx_context){.threads = 2, .cancel = &raised}, &model,
                             NULL, &error),
                 SX_ERR_CANCELLED);
    cr_expect_eq(sx_fit_data(&data, &params, &(sx_context){.threads = 2, .time_limit = 1e-9},
                             &model, NULL, &error),
                 SX_ERR_TIMEOUT);
    assert_contains(error.message, "time limit");
    cr_expect_null(model);
}

#ifndef __SANITIZE_ADDRESS__ /* which keeps freed memory */
static double peak_bytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1024 * (double)usage.ru_maxrss;
}

Test(multiclass, the_weights_of_many_fits_are_held_once) {
    sx_data data = class_sample(200, 5, 20, 1);
    data.x = sparse_form(data.x);
    data.x.dims = 100000;
    sx_params params = sx_params_default(SX_SMO);
    sx_model *model = NULL;
    void *volatile large = malloc(16 << 20);
    free(large); /* from now on, malloc keeps freed blocks up to that size */
    double before = peak_bytes();
    cr_assert_eq(sx_fit_data(&data, &params, &(sx_context){.threads = 1}, &model, NULL, NULL),
                 SX_OK);
    double weights = (double)(sx_model_fit_count(model) * data.x.dims * sizeof(double));
    cr_expect_lt(peak_bytes() - before, 1.3 * weights);
    sx_model_free(model);
}
#endif
