#include "support/samples.h"

#include <libsvm/svm.h>
#include <math.h>

#include "base/random.h"
#include "model/model.h"

static sx_arena kept;

static double bell(sx_random *random) {
    return sx_random_unit(random) * 2 + sx_random_unit(random) * 2 + sx_random_unit(random) * 2 - 3;
}

sx_matrix sample(sample_shape shape) {
    double *x = SX_NEW(&kept, double, shape.rows *shape.dims);
    int8_t *y = SX_NEW(&kept, int8_t, shape.rows);
    double share = shape.positive_share > 0 ? shape.positive_share : 0.5;
    double shift = shape.separation / 2 / sqrt((double)shape.dims),
           scale = shape.scale > 0 ? shape.scale : 1;
    sx_random random = sx_random_start(shape.seed, SX_STREAM_FEATURES);
    for (size_t i = 0; i < shape.rows; i++) {
        y[i] = i == 0 || (i > 1 && sx_random_unit(&random) < share) ? 1 : -1;
        for (size_t j = 0; j < shape.dims; j++)
            x[i * shape.dims + j] = (bell(&random) + y[i] * shift) * scale + shape.offset;
    }
    return (sx_matrix){x, y, shape.rows, shape.dims};
}

sx_data class_sample(size_t rows, size_t dims, size_t class_count, uint64_t seed) {
    double *x = SX_NEW(&kept, double, rows *dims);
    int32_t *classes = SX_NEW(&kept, int32_t, rows);
    sx_random random = sx_random_start(seed, SX_STREAM_FEATURES);
    for (size_t i = 0; i < rows; i++) {
        classes[i] = (int32_t)(i < class_count ? i : sx_random_below(&random, class_count));
        for (size_t j = 0; j < dims; j++) {
            double value = bell(&random) + 2 * sin((double)((size_t)classes[i] * (j + 1)));
            x[i * dims + j] = sx_random_below(&random, 3) ? value : 0;
        }
    }
    return (sx_data){.x = {.values = x, .rows = rows, .dims = dims},
                     .classes = classes,
                     .class_count = class_count};
}

sx_features sparse_form(sx_features dense) {
    double *values = SX_NEW(&kept, double, dense.rows *dense.dims);
    uint32_t *columns = SX_NEW(&kept, uint32_t, dense.rows * dense.dims);
    size_t *starts = SX_ZEROS(&kept, size_t, dense.rows + 1), count = 0;
    for (size_t k = 0; k < dense.rows * dense.dims; k++) {
        values[count] = dense.values[k];
        columns[count] = (uint32_t)(k % dense.dims);
        count += dense.values[k] != 0;
        starts[k / dense.dims + 1] = count;
    }
    return (sx_features){values, starts, columns, dense.rows, dense.dims};
}

double plain_kernel(const sx_params *resolved, const double *a, const double *b, size_t dims) {
    double product = 0, distance = 0;
    for (size_t j = 0; j < dims; j++) {
        product += a[j] * b[j];
        distance += (a[j] - b[j]) * (a[j] - b[j]);
    }
    if (resolved->kernel == SX_KERNEL_RBF)
        return exp(-resolved->gamma * distance);
    return resolved->kernel == SX_KERNEL_POLY
               ? pow(resolved->gamma * product + resolved->coef0, resolved->degree)
               : product;
}

/* LIBSVM caches its kernel in single precision, so where the origin does not matter it gets rows
 * measured from the first. */
static double *from_first_row(sx_arena *arena, const sx_matrix *data, bool movable) {
    double *x = SX_NEW(arena, double, data->rows * data->dims);
    for (size_t k = 0; k < data->rows * data->dims; k++)
        x[k] = data->x[k] - (movable ? data->x[k % data->dims] : 0);
    return x;
}

static struct svm_problem libsvm_problem(sx_arena *arena, const sx_matrix *data, const double *x) {
    struct svm_problem problem = {(int)data->rows, SX_NEW(arena, double, data->rows),
                                  SX_NEW(arena, struct svm_node *, data->rows)};
    for (size_t i = 0; i < data->rows; i++) {
        problem.y[i] = data->y ? data->y[i] : 0;
        problem.x[i] = SX_NEW(arena, struct svm_node, data->dims + 1);
        for (size_t j = 0; j < data->dims; j++)
            problem.x[i][j] = (struct svm_node){(int)j + 1, x[i * data->dims + j]};
        problem.x[i][data->dims].index = -1;
    }
    return problem;
}

static void stay_quiet(const char *text) {}

static struct svm_parameter libsvm_settings(const sx_params *resolved) {
    static const int kernels[] = {
        [SX_KERNEL_LINEAR] = LINEAR, [SX_KERNEL_RBF] = RBF, [SX_KERNEL_POLY] = POLY};
    svm_set_print_string_function(stay_quiet);
    return (struct svm_parameter){.svm_type = C_SVC,
                                  .kernel_type = kernels[resolved->kernel],
                                  .degree = resolved->degree,
                                  .gamma = resolved->gamma,
                                  .coef0 = resolved->coef0,
                                  .C = resolved->C,
                                  .eps = fmin(resolved->tolerance, 1e-5),
                                  .cache_size = 100,
                                  .shrinking = 1};
}

static struct svm_problem unlabelled_problem(sx_features rows) {
    return libsvm_problem(&kept, &(sx_matrix){NULL, NULL, rows.rows, rows.dims}, rows.values);
}

const int32_t *libsvm_classes(const sx_data *data, const sx_params *resolved,
                              const double *class_weights, sx_features rows) {
    struct svm_problem problem = unlabelled_problem(data->x), asked = unlabelled_problem(rows);
    for (size_t i = 0; i < data->x.rows; i++)
        problem.y[i] = data->classes[i];
    struct svm_parameter settings = libsvm_settings(resolved);
    settings.nr_weight = (int)data->class_count;
    settings.weight = (double *)class_weights;
    settings.weight_label = SX_NEW(&kept, int, data->class_count);
    for (int c = 0; c < settings.nr_weight; c++)
        settings.weight_label[c] = c;
    struct svm_model *model = svm_train(&problem, &settings);
    int32_t *classes = SX_NEW(&kept, int32_t, rows.rows);
    for (size_t i = 0; i < rows.rows; i++)
        classes[i] = (int32_t)svm_predict(model, asked.x[i]);
    svm_free_and_destroy_model(&model);
    return classes;
}

double libsvm_objective(const sx_matrix *data, const sx_params *params) {
    sx_params resolved = sx_params_resolve(*params, data->rows, data->dims);
    sx_arena arena = {0};
    const double *x = from_first_row(&arena, data, params->kernel != SX_KERNEL_POLY);
    struct svm_problem problem = libsvm_problem(&arena, data, x);
    struct svm_parameter settings = libsvm_settings(&resolved);
    struct svm_model *model = svm_train(&problem, &settings);
    const double *coefficients = model->sv_coef[0];
    double objective = 0;
    for (int s = 0; s < model->l; s++) {
        const double *a = x + (size_t)(model->sv_indices[s] - 1) * data->dims;
        objective -= fabs(coefficients[s]);
        for (int t = 0; t < model->l; t++) {
            const double *b = x + (size_t)(model->sv_indices[t] - 1) * data->dims;
            objective +=
                coefficients[s] * coefficients[t] * plain_kernel(&resolved, a, b, data->dims) / 2;
        }
    }
    svm_free_and_destroy_model(&model);
    sx_arena_free(&arena);
    return objective;
}

sx_model *random_kernel_model(sx_kernel kernel, double gamma, sample_shape shape) {
    sx_params params = sx_params_default(SX_SMO);
    params.kernel = kernel;
    params.gamma = gamma;
    params.coef0 = 0.5;
    sx_matrix vectors = sample(shape);
    sx_random random = sx_random_start(shape.seed, SX_STREAM_SOLVER);
    double *alphas = SX_NEW(&kept, double, shape.rows);
    for (size_t s = 0; s < shape.rows; s++)
        alphas[s] = 0.01 + sx_random_unit(&random);
    sx_model *model = NULL;
    sx_view view = sx_view_of_matrix(&vectors);
    sx_model_from_alphas(&params, &view, alphas, NULL, 0.25, &model, NULL);
    sx_model_copy_vectors(model, &view);
    return model;
}
