#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/isa.h"
#include "kernels/score.h"
#include "model/model.h"
#include "solvers/solver.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(scores, .timeout = 300);

static sx_error error;
enum { MOST_ROWS = 700 };

/* Also holds every instruction set and team to the same bits, and the labels to the signs. */
static void score_everywhere(const sx_model *model, const sx_matrix *rows, double *scores) {
    assert_ok(sx_scores(model, rows, NULL, scores, &error));
    for (sx_isa isa = SX_ISA_AVX512; isa <= SX_ISA_GENERIC; isa++) {
        if (!sx_isa_available(isa))
            continue;
        double again[MOST_ROWS];
        int8_t labels[MOST_ROWS];
        sx_context context = {.isa = isa, .threads = rows->rows > 256 ? 3 : 1};
        assert_ok(sx_scores(model, rows, &context, again, &error));
        assert_ok(sx_predict(model, rows, &context, labels, &error));
        cr_assert_arr_eq(again, scores, rows->rows * sizeof *scores, "%s", sx_isa_names[isa]);
        size_t agreed = 0;
        for (size_t i = 0; i < rows->rows; i++)
            agreed += labels[i] == (scores[i] > 0 ? 1 : -1);
        cr_assert_eq(agreed, rows->rows, "%s, %zu features", sx_isa_names[isa], rows->dims);
    }
}

Test(scores, linear_scores_are_the_contracts_bits_at_every_tail) {
    sx_params params = sx_params_default(SX_PLA);
    for (size_t dims = 1; dims <= 19; dims++) {
        sx_matrix rows = sample((sample_shape){.rows = 30 + 3 * dims, .dims = dims, .seed = dims});
        sx_model *model = NULL;
        assert_ok(sx_model_from_weights(&params, dims, rows.x, 0.1, &model, &error));
        double scores[MOST_ROWS], expected[MOST_ROWS];
        score_everywhere(model, &rows, scores);
        for (size_t i = 0; i < rows.rows; i++)
            expected[i] = sx_score(rows.x, 0.1, rows.x + i * dims, dims);
        cr_assert_arr_eq(scores, expected, rows.rows * sizeof *scores);
        sx_model_free(model);
    }
}

static double worst_relative_error(const sx_model *model, const sx_matrix *rows,
                                   const double *scores) {
    double worst = 0;
    for (size_t i = 0; i < rows->rows; i++) {
        double sum = model->biases[0], size = 1;
        for (size_t s = 0; s < model->support_count; s++) {
            double term = model->coefficients[s] *
                          plain_kernel(&model->params, model->vectors.values + s * rows->dims,
                                       rows->x + i * rows->dims, rows->dims);
            sum += term;
            size += fabs(term);
        }
        worst = fmax(worst, fabs(sum - scores[i]) / size);
    }
    return worst;
}

Test(scores, kernel_scores_match_the_definition) {
    const double offsets[] = {0, 1e6}, gammas[] = {0.1, 300};
    for (uint64_t seed = 1; seed <= 24; seed++) {
        sample_shape shape = {.rows = seed * 5,
                              .dims = seed == 10 || seed == 11 ? 300 : 1 + seed % 11,
                              .seed = seed,
                              .offset = offsets[seed / 2 % 2]};
        sx_model *model = random_kernel_model(seed % 2 ? SX_KERNEL_RBF : SX_KERNEL_POLY,
                                              gammas[seed / 4 % 2], shape);
        shape.rows = seed == 23 ? MOST_ROWS : 1 + seed * 3;
        sx_matrix rows = sample(shape);
        double scores[MOST_ROWS];
        score_everywhere(model, &rows, scores);
        cr_assert_lt(worst_relative_error(model, &rows, scores), 1e-13, "seed %d", (int)seed);
        sx_model_free(model);
    }
}

/* Rows a hair apart, with the bias set so that the boundary runs through them: single precision
 * cannot tell their sides, and must know that it cannot. */
Test(scores, labels_are_exact_on_the_boundary) {
    const size_t widths[] = {1, 7, 151};
    for (uint64_t seed = 0; seed < 27; seed++) {
        sample_shape shape = {.rows = 130,
                              .dims = widths[seed % 3],
                              .seed = seed,
                              .scale = pow(4, (double)(seed / 3 % 3))};
        sx_model *model = random_kernel_model(SX_KERNEL_RBF, 1 / (double)shape.dims, shape);
        int closeness = 2 + (int)seed / 9;
        sx_matrix rows = sample((sample_shape){.rows = 70,
                                               .dims = shape.dims,
                                               .seed = seed + 100,
                                               .scale = pow(0.01, closeness),
                                               .offset = 0.3 * shape.scale});
        double scores[MOST_ROWS];
        model->biases[0] = 0;
        assert_ok(sx_scores(model, &rows, NULL, scores, &error));
        model->biases[0] = -scores[0];
        score_everywhere(model, &rows, scores);
        cr_assert_eq(scores[0], 0);
        sx_model_free(model);
    }
}

/* The same among enough ordinary rows for every filter to pay, and a few far ones. */
Test(scores, labels_are_exact_for_any_gamma_and_outliers) {
    const size_t widths[] = {1, 2, 3, 12, 45, 130};
    const double gammas[] = {1e-300, 1e-9, 0.01, 1, 30, 1e4, 1e300};
    for (size_t k = 0; k < SX_COUNT(widths) * SX_COUNT(gammas); k++) {
        size_t dims = widths[k / SX_COUNT(gammas)];
        sample_shape shape = {.rows = dims < 20 ? 500 : 70, .dims = dims, .seed = k};
        sx_model *model =
            random_kernel_model(SX_KERNEL_RBF, gammas[k % SX_COUNT(gammas)] / (double)dims, shape);
        if (k % 3 == 0)
            ((double *)model->vectors.values)[dims] = k % 2 ? 40 : 1e200;
        sx_matrix rows = sample(shape);
        double *x = (double *)rows.x, scores[MOST_ROWS];
        for (size_t i = 1; i < rows.rows / 16; i++) {
            for (size_t j = 0; j < dims; j++)
                x[16 * i * dims + j] = x[j] + pow(0.1, (double)(4 + i % 12)) * x[i * dims + j];
            x[(16 * i + 1) * dims] = pow(3, (double)(i * i % 600));
        }
        model->biases[0] = 0;
        assert_ok(sx_scores(model, &rows, NULL, scores, &error));
        model->biases[0] = -scores[0];
        score_everywhere(model, &rows, scores);
        sx_model_free(model);
    }
}

Test(scores, bad_rows_are_errors) {
    sx_model *model = random_kernel_model(SX_KERNEL_RBF, 1, (sample_shape){.rows = 9, .dims = 2});
    sx_matrix rows = sample((sample_shape){.rows = 40, .dims = 3});
    int8_t labels[40];
    cr_assert_eq(sx_predict(model, &rows, NULL, labels, &error), SX_ERR_INPUT);
    assert_contains(error.message, "3 features and the model has 2");
    rows.dims = 2;
    ((double *)rows.x)[21] = NAN;
    cr_assert_eq(sx_predict(model, &rows, NULL, labels, &error), SX_ERR_NUMERIC);
    assert_contains(error.message, "row 11");
    sx_model_free(model);
}

Test(scores, the_first_bad_row_is_named_whatever_the_team) {
    sx_model *model = random_kernel_model(SX_KERNEL_RBF, 1, (sample_shape){.rows = 9, .dims = 1});
    sx_matrix rows = sample((sample_shape){.rows = MOST_ROWS, .dims = 1});
    for (size_t i = 10; i < rows.rows; i += 100)
        ((double *)rows.x)[i] = INFINITY;
    for (int threads = 1; threads <= 3; threads++) {
        sx_context context = {.threads = threads};
        double scores[MOST_ROWS];
        int8_t labels[MOST_ROWS];
        cr_assert_eq(sx_scores(model, &rows, &context, scores, &error), SX_ERR_NUMERIC);
        assert_contains(error.message, "row 11 ");
        cr_assert_eq(sx_predict(model, &rows, &context, labels, &error), SX_ERR_NUMERIC);
        assert_contains(error.message, "row 11 ");
    }
    sx_model_free(model);
}
