/* Hand-worked on x = -1, 1, 3 with labels -1, 1, 1: the optimum is w = 1, b = 0, alphas 0.5, 0.5,
 * 0. */
#include "model/binary_check.h"

#include <math.h>

#include "kernels/isa.h"
#include "model/predict/predict.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(check, .timeout = 60);

static sx_error error;
static const sx_matrix line = {(const double[]){-1, 1, 3}, (const int8_t[]){-1, 1, 1}, 3, 1};

static sx_optimality checked(const double *alphas, const double *weights, double bias, double C) {
    sx_params params = sx_params_default(SX_SMO);
    params.C = C;
    sx_model *model = NULL;
    sx_optimality found;
    sx_view view = sx_view_of_matrix(&line);
    assert_ok(sx_model_from_alphas(&params, &view, alphas, weights, bias, &model, &error));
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

enum { ROWS = 700 };

static sx_model *fit_rbf(const sx_matrix *data) {
    sx_params params = sx_params_default(SX_SMO);
    params.kernel = SX_KERNEL_RBF;
    sx_model *model = NULL;
    assert_ok(sx_fit(data, &params, NULL, &model, NULL, &error));
    return model;
}

static void check_everywhere(const sx_model *model, const sx_matrix *data) {
    sx_optimality first, again;
    sx_view view = sx_view_of_matrix(data);
    int8_t expected[ROWS], labels[ROWS];
    assert_ok(sx_check(model, data, NULL, &first, &error));
    assert_ok(sx_predict(model, data, NULL, expected, &error));
    for (sx_isa isa = SX_ISA_AVX512; isa <= SX_ISA_GENERIC; isa++) {
        if (!sx_isa_available(isa))
            continue;
        sx_context context = {.isa = isa, .threads = isa};
        assert_ok(sx_check_binary(model, &view, &context, &again, labels, &error));
        cr_assert(again.objective == first.objective && again.duality_gap == first.duality_gap &&
                  again.kkt_violation == first.kkt_violation);
        cr_assert_arr_eq(labels, expected, sizeof labels);
    }
}

/* The objective and the duality gap, from the kernel's definition. */
static void expect_plain_results(const sx_model *model, const sx_matrix *data) {
    double square = 0, alphas = 0, loss = 0;
    for (size_t i = 0, next = 0; i < data->rows; i++) {
        double output = 0;
        for (size_t s = 0; s < model->support_count; s++)
            output += model->coefficients[s] * plain_kernel(&model->params,
                                                            model->vectors.values + s * data->dims,
                                                            data->x + i * data->dims, data->dims);
        loss += fmax(0, 1 - data->y[i] * (output + model->biases[0]));
        if (next < model->support_count && model->support_rows[next] == i) {
            square += model->coefficients[next] * output;
            alphas += fabs(model->coefficients[next++]);
        }
    }
    sx_optimality found;
    assert_ok(sx_check(model, data, NULL, &found, &error));
    cr_assert_float_eq(found.objective, square / 2 - alphas, 1e-8 * alphas);
    cr_assert_float_eq(found.duality_gap, (square + loss - alphas) / (square / 2 + loss), 1e-8);
}

Test(check, rbf_shortcuts_change_nothing_that_counts) {
    const size_t widths[] = {1, 6, 40, 120};
    for (size_t k = 0; k < SX_COUNT(widths); k++) {
        sx_matrix data =
            sample((sample_shape){.rows = ROWS, .dims = widths[k], .seed = k, .separation = 3});
        sx_model *model = fit_rbf(&data);
        for (int round = 0; round < 2; round++) {
            expect_plain_results(model, &data);
            check_everywhere(model, &data);
            /* With the boundary right through a support vector, many rows lose their margin. */
            double score = 0;
            sx_matrix vector = {model->vectors.values, NULL, 1, data.dims};
            model->biases[0] = 0;
            assert_ok(sx_scores(model, &vector, NULL, &score, &error));
            model->biases[0] = -score;
        }
        sx_model_free(model);
    }
    cr_assert(sx_path_predict_series.runs > 0 && sx_path_predict_rough.runs > 0 &&
              sx_path_predict_symmetric.runs > 0);
}

Test(check, refuses_other_rows_than_the_models) {
    sx_matrix data = sample((sample_shape){.rows = ROWS, .dims = 3, .separation = 3});
    sx_model *model = fit_rbf(&data);
    ((double *)data.x)[model->support_rows[5] * data.dims] += 1;
    sx_optimality found;
    cr_assert_eq(sx_check(model, &data, NULL, &found, &error), SX_ERR_INPUT);
    assert_contains(error.message, "not the rows");
    sx_model_free(model);
}

/* With the first row's bound at 0.25, the alphas that fall short without weights are optimal. The
 * free second row sets the bias to 0.5, and the first then lies 1 short of its margin. */
Test(check, knows_the_rows_weights_in_either_storage) {
    sx_view view = sx_view_of_matrix(&line);
    view.weights = (double[]){0.25, 1, 1};
    for (int sparse = 0; sparse < 2; sparse++) {
        view.storage = sparse ? sparse_form(view.storage) : view.storage;
        sx_params params = sx_params_default(SX_SMO);
        for (int over = 0; over < 2; over++) {
            double alpha = over ? 0.5 : 0.25;
            sx_model *model = NULL;
            sx_optimality found;
            assert_ok(sx_model_from_alphas(&params, &view, ((double[]){alpha, alpha, 0}), NULL,
                                           1 - 2 * alpha, &model, &error));
            cr_assert(sx_model_copy_vectors(model, &view));
            assert_ok(sx_check_binary(model, &view, NULL, &found, NULL, &error));
            cr_assert_eq(found.converged, !over);
            cr_assert(over || (found.objective == -0.375 && found.duality_gap == 0));
            sx_model_free(model);
        }
    }
}
