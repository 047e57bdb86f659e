/* Hand-worked on x = -1, 1, 3 with labels -1, 1, 1: the optimum is w = 1, b = 0, alphas 0.5, 0.5,
 * 0. */
#include "model/check.h"

#include <math.h>

#include "kernels/isa.h"
#include "model/predict/training.h"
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

enum { ROWS = 700 };

static sx_model *fit_rbf(const sx_matrix *data) {
    sx_params params = sx_params_default(SX_SMO);
    params.kernel = SX_KERNEL_RBF;
    sx_model *model = NULL;
    assert_ok(sx_fit(data, &params, NULL, &model, NULL, &error));
    return model;
}

/* Holds the check's scores to sx_scores, and returns how many it left out. */
static size_t compare_scores(const sx_model *model, const sx_matrix *data) {
    double plain[ROWS], found[ROWS];
    assert_ok(sx_scores(model, data, NULL, plain, &error));
    assert_ok(sx_training_scores(model, data, NULL, found, &error));
    size_t left_out = 0, right = 0;
    for (size_t i = 0; i < ROWS; i++) {
        left_out += isinf(found[i]) != 0;
        bool near = isinf(found[i]) ? data->y[i] * plain[i] > 1 : fabs(found[i] - plain[i]) < 1e-12;
        right += near && (found[i] > 0) == (plain[i] > 0);
    }
    cr_assert_eq(right, ROWS, "%zu features", data->dims);
    return left_out;
}

static void check_everywhere(const sx_model *model, const sx_matrix *data) {
    sx_optimality first, again;
    int8_t expected[ROWS], labels[ROWS];
    assert_ok(sx_check(model, data, NULL, &first, &error));
    assert_ok(sx_predict(model, data, NULL, expected, &error));
    for (sx_isa isa = SX_ISA_AVX512; isa <= SX_ISA_GENERIC; isa++) {
        if (!sx_isa_available(isa))
            continue;
        sx_context context = {.isa = isa, .threads = isa};
        assert_ok(sx_check_and_predict(model, data, &context, &again, labels, &error));
        cr_assert(again.objective == first.objective && again.duality_gap == first.duality_gap &&
                  again.kkt_violation == first.kkt_violation);
        cr_assert_arr_eq(labels, expected, sizeof labels);
    }
}

Test(check, rbf_shortcuts_change_nothing_that_counts) {
    const size_t widths[] = {1, 6, 40, 120};
    for (size_t k = 0; k < SX_COUNT(widths); k++) {
        sx_matrix data =
            sample((sample_shape){.rows = ROWS, .dims = widths[k], .seed = k, .separation = 3});
        sx_model *model = fit_rbf(&data);
        cr_assert_gt(compare_scores(model, &data), (ROWS - model->support_count) * 9 / 10);
        check_everywhere(model, &data);
        /* With the boundary right through a support vector, many rows lose their margin too. */
        for (size_t s = 0; s < 4; s++) {
            double score = 0;
            sx_matrix vector = {model->support_vectors + s * data.dims, NULL, 1, data.dims};
            model->bias = 0;
            assert_ok(sx_scores(model, &vector, NULL, &score, &error));
            model->bias = -score;
            compare_scores(model, &data);
        }
        check_everywhere(model, &data);
        sx_model_free(model);
    }
}

Test(check, scores_the_rows_that_it_is_given) {
    sx_matrix data = sample((sample_shape){.rows = ROWS, .dims = 3, .separation = 3});
    sx_model *model = fit_rbf(&data);
    ((double *)data.x)[model->support_rows[5] * data.dims] += 1;
    cr_assert_eq(compare_scores(model, &data), 0);
    sx_model_free(model);
}
