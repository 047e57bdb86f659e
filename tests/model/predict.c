/* Prediction on either storage and for many classes, and each of its filters alone. */
#include "model/predict/predict.h"

#include <math.h>
#include <string.h>

#include "allocation/failing.h"
#include "kernels/isa.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(predict, .timeout = 120);

extern sx_fast_path sx_path_kmatrix_int16;

static sx_error error;

static sx_model *fitted(const sx_data *data, sx_kernel kernel, double C) {
    sx_params params = sx_params_default(SX_SMO);
    params.kernel = kernel;
    params.C = C;
    sx_model *model = NULL;
    assert_ok(sx_fit_data(data, &params, NULL, &model, NULL, &error));
    return model;
}

/* One fit's score of a dense row, from dense training rows and the kernel's definition. */
static double plain_score(const sx_model *model, const sx_features *training, size_t fit,
                          const double *row) {
    sx_class_pair pair = sx_fit_classes(&model->params, model->class_count, fit);
    double score = model->biases[fit];
    for (size_t s = 0; s < model->support_count; s++) {
        int32_t own = model->support_classes[s], other = pair.positive + pair.negative - own;
        const double *vector = training->values + model->support_rows[s] * model->dims;
        if (own == pair.positive || own == pair.negative)
            score += sx_coefficients_against(model, (size_t)own, (size_t)other)[s] *
                     plain_kernel(&model->params, vector, row, model->dims);
    }
    return score;
}

/* Holds the classes to those of the exact scores, on every instruction set and some teams. */
static void expect_exact_classes(const sx_model *model, const sx_view *rows) {
    double *scores = calloc(rows->rows * model->fit_count, sizeof *scores);
    int32_t *classes = calloc(rows->rows, sizeof *classes);
    assert_ok(sx_predict_view(model, rows, NULL, (sx_wanted){.scores = scores}, &error));
    for (sx_isa isa = SX_ISA_AVX512; isa <= SX_ISA_GENERIC; isa++) {
        if (!sx_isa_available(isa))
            continue;
        sx_context context = {.isa = isa, .threads = 1 + isa % 3};
        assert_ok(sx_predict_view(model, rows, &context, (sx_wanted){.classes = classes}, &error));
        size_t wrong = 0;
        for (size_t i = 0; i < rows->rows; i++)
            wrong += classes[i] != sx_class_of_scores(model, scores + i * model->fit_count);
        cr_assert_eq(wrong, 0, "%zu wrong on %s, %zu features", wrong, sx_isa_names[isa],
                     rows->dims);
    }
    free(classes);
    free(scores);
}

Test(predict, scores_match_the_definition_for_any_storage_and_classes) {
    enum { ROWS = 75, MOST_FITS = 10 };
    uint32_t backwards[ROWS];
    for (uint32_t i = 0; i < ROWS; i++)
        backwards[i] = ROWS - 1 - i;
    for (size_t n = 0; n < 24; n++) {
        size_t dims = 3 + n, classes = 2 + n / 4 % 2 * 3;
        sx_data data = class_sample(200, dims, classes, n);
        sx_features training = data.x, rows = class_sample(ROWS, dims, 2, n + 99).x;
        data.x = n % 2 ? sparse_form(data.x) : data.x;
        sx_model *model = fitted(&data, (sx_kernel)(n / 8), 1);
        sx_features stored = n / 2 % 2 ? sparse_form(rows) : rows;
        sx_view view = sx_view_of_features(&stored);
        view.index = backwards;
        double scores[ROWS * MOST_FITS], worst = 0;
        assert_ok(sx_predict_view(model, &view, NULL, (sx_wanted){.scores = scores}, &error));
        for (size_t k = 0; k < ROWS * model->fit_count; k++) {
            const double *row = rows.values + backwards[k / model->fit_count] * dims;
            double plain = plain_score(model, &training, k % model->fit_count, row);
            worst = fmax(worst, fabs(scores[k] - plain));
        }
        cr_expect_lt(worst, 1e-9, "problem %zu: %g", n, worst);
        expect_exact_classes(model, &view);
        sx_model_free(model);
    }
}

Test(predict, a_dense_rows_score_does_not_depend_on_the_other_rows) {
    sample_shape shape = {.rows = 150, .dims = 9, .seed = 1};
    sx_model *model = random_kernel_model(SX_KERNEL_RBF, 0.1, shape);
    sx_matrix rows = sample(shape), last = {rows.x + 149 * 9, NULL, 1, 9};
    ((double *)rows.x)[0] = 1e200;
    double all[150], alone = 0;
    assert_ok(sx_scores(model, &rows, NULL, all, &error));
    assert_ok(sx_scores(model, &last, NULL, &alone, &error));
    cr_assert(alone == all[149] && all[0] == model->biases[0]);
    sx_model_free(model);
}

/* Replaces each odd row by a point of the decision boundary or a hair off it, where that lies
 * between its two neighbours. */
static void move_to_the_boundary(const sx_model *model, sx_features rows) {
    size_t dims = rows.dims, count = (rows.rows - 1) / 2;
    double *x = (double *)rows.values, *shares = calloc(count, sizeof *shares);
    int32_t *classes = calloc(rows.rows, sizeof *classes);
    sx_path_predict_series.mode = sx_path_predict_rough.mode = SX_PATH_DISABLED;
    for (size_t round = 1; round <= 24; round++) {
        double step = ldexp(1, -(int)round);
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0, at = (2 * i + 1) * dims; round <= 8 + i % 17 && j < dims; j++, at++)
                x[at] = x[at - dims] + (shares[i] + step) * (x[at + dims] - x[at - dims]);
        assert_ok(sx_predict_data(model, &rows, NULL, classes, &error));
        for (size_t i = 0; i < count; i++)
            shares[i] += classes[2 * i + 1] == classes[2 * i] ? step : 0;
    }
    free(classes);
    free(shares);
}

static void expect_filter(sx_fast_path *path, const sx_model *model, sx_features rows) {
    sx_view view = sx_view_of_features(&rows);
    path->mode = SX_PATH_FORCED;
    path->runs = 0;
    expect_exact_classes(model, &view);
    cr_assert_gt(path->runs, 0, "%s did not run", path->name);
}

Test(predict, the_series_alone_gives_the_exact_classes) {
    for (size_t dims = 1; dims <= 2; dims++) {
        sx_data data = class_sample(1500, dims, 2, dims);
        sx_model *model = fitted(&data, SX_KERNEL_RBF, 1);
        move_to_the_boundary(model, data.x);
        expect_filter(&sx_path_predict_series, model, data.x);
        sx_model_free(model);
    }
}

Test(predict, rough_scores_alone_give_the_exact_classes) {
    for (size_t n = 0; n < 8; n++) {
        sx_data data = class_sample(301, n % 2 ? 5 : 40, n / 2 % 2 ? 4 : 2, n);
        sx_features rows = data.x;
        data.x = n == 4 || n == 7 ? sparse_form(rows) : rows;
        sx_model *model = fitted(&data, SX_KERNEL_RBF, n < 4 ? 1 : 300);
        move_to_the_boundary(model, rows);
        sx_path_kmatrix_int16.mode = n % 2 ? SX_PATH_DISABLED : SX_PATH_FORCED;
        expect_filter(&sx_path_predict_rough, model, rows);
        sx_path_kmatrix_int16.mode = SX_PATH_AUTO;
        sx_model_free(model);
    }
    cr_assert_gt(sx_path_kmatrix_int16.runs, 0);
}

/* The errors of equal vectors add up, where the estimate takes them to cancel. */
static sx_model *model_of_equal_vectors(size_t count, size_t dims) {
    sample_shape shape = {.rows = count, .dims = dims, .seed = 2, .separation = 2};
    sx_model *model = random_kernel_model(SX_KERNEL_RBF, 1 / (double)dims, shape);
    double *vectors = (double *)model->vectors.values;
    for (size_t s = 0; s < shape.rows; s++) {
        memmove(vectors + s * dims, vectors + s % 4 * dims, dims * sizeof *vectors);
        model->coefficients[s] = s % 2 ? 1 : -1;
    }
    return model;
}

static sx_features rows_at_the_boundary(const sx_model *model, size_t count) {
    sx_matrix drawn = sample((sample_shape){count, model->dims, 3, .scale = 0.5});
    sx_features rows = {drawn.x, .rows = count, .dims = model->dims};
    move_to_the_boundary(model, rows);
    return rows;
}

Test(predict, rough_scores_allow_for_many_equal_vectors) {
    sx_model *model = model_of_equal_vectors(4000, 16);
    expect_filter(&sx_path_predict_rough, model, rows_at_the_boundary(model, 301));
    cr_assert_gt(sx_path_kmatrix_int16.runs, 0);
    sx_model_free(model);
}

/* The sample is every second row. Here those are all one row, whose error may be small. */
Test(predict, rough_scores_allow_for_a_sample_that_misses_the_boundary) {
    enum { DIMS = 16, ROWS = 8192, NEAR = 101 };
    static double values[ROWS][DIMS];
    sx_model *model = model_of_equal_vectors(1000, DIMS);
    sx_features near = rows_at_the_boundary(model, NEAR);
    for (size_t usual = 0; usual < 16; usual += 2) {
        for (size_t i = 0; i < ROWS; i++)
            memcpy(values[i], near.values + (i % 2 && i < NEAR ? i : usual) * DIMS, sizeof *values);
        expect_filter(&sx_path_predict_rough, model,
                      (sx_features){values[0], .rows = ROWS, .dims = DIMS});
    }
    sx_model_free(model);
}

Test(predict, own_vectors_score_as_other_rows_do) {
    enum { MOST = 200 };
    sx_path_predict_series.mode = SX_PATH_DISABLED;
    sx_path_predict_symmetric.mode = SX_PATH_FORCED;
    for (size_t count = 2; count <= MOST; count += 31) {
        sx_data data = class_sample(count, 6, 2, count);
        data.x = count % 2 ? sparse_form(data.x) : data.x;
        sx_model *model = fitted(&data, SX_KERNEL_RBF, 0.1);
        sx_view vectors = sx_view_of_features(&model->vectors);
        double exact[MOST], halved[MOST], again[MOST];
        assert_ok(sx_predict_view(model, &vectors, NULL, (sx_wanted){.scores = exact}, &error));
        sx_path_predict_symmetric.runs = 0;
        assert_ok(
            sx_predict_view(model, &vectors, NULL, (sx_wanted){halved, .allowed = 1e-9}, &error));
        assert_ok(sx_predict_view(model, &vectors,
                                  &(sx_context){.isa = SX_ISA_GENERIC, .threads = 3},
                                  (sx_wanted){again, .allowed = 1e-9}, &error));
        cr_assert_eq(sx_path_predict_symmetric.runs, 2);
        for (size_t s = 0; s < vectors.rows; s++)
            cr_assert(fabs(halved[s] - exact[s]) < 1e-13 && again[s] == halved[s]);
        sx_model_free(model);
    }
}

/* A dense model takes these sparse rows in several chunks. */
Test(predict, wide_rows_go_in_chunks_and_a_bad_one_is_named) {
    enum { DIMS = 1 << 16, ROWS = 300 };
    sx_model *model = random_kernel_model(SX_KERNEL_RBF, 1e-5, (sample_shape){2, DIMS, .seed = 1});
    size_t starts[ROWS + 1] = {0};
    uint32_t columns[ROWS];
    double values[ROWS], scores[ROWS], last = 0;
    for (uint32_t i = 0; i < ROWS; i++) {
        starts[i + 1] = i + 1;
        values[i] = columns[i] = 1 + i;
    }
    sx_features rows = {values, starts, columns, ROWS, DIMS};
    sx_features one = {values + ROWS - 1, starts, columns + ROWS - 1, 1, DIMS};
    assert_ok(sx_scores_data(model, &rows, NULL, scores, &error));
    assert_ok(sx_scores_data(model, &one, NULL, &last, &error));
    cr_assert_eq(last, scores[ROWS - 1]);
    values[ROWS - 2] = NAN;
    cr_assert_eq(sx_scores_data(model, &rows, NULL, scores, &error), SX_ERR_NUMERIC);
    assert_contains(error.message, "row 299 ");
    sx_model_free(model);
}

typedef struct {
    const sx_model *model;
    sx_data data;
} request;

static sx_status predict_and_check(const void *input, uint64_t *digest, sx_error *failure) {
    const request *asked = input;
    const sx_context one_thread = {.threads = 1};
    int32_t classes[600];
    sx_optimality found;
    SX_TRY(sx_predict_data(asked->model, &asked->data.x, &one_thread, classes, failure));
    SX_TRY(sx_check_data(asked->model, &asked->data, &one_thread, &found, failure));
    *digest = found.converged;
    for (size_t i = 0; i < asked->data.x.rows; i++)
        *digest = 3 * *digest + (uint64_t)classes[i];
    return SX_OK;
}

Test(predict, survives_each_failed_allocation) {
    for (size_t n = 0; n < 4; n++) {
        sx_data data = class_sample(n ? 300 : 600, n ? 20 : 1, n == 3 ? 3 : 2, n);
        data.x = n == 2 ? sparse_form(data.x) : data.x;
        sx_model *model = fitted(&data, SX_KERNEL_RBF, 1);
        fail_each_allocation(text_of("request %zu", n), predict_and_check, &(request){model, data});
        sx_model_free(model);
    }
}
