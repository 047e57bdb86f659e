/* Every function of the public API, with each of its allocations failing in turn. */
#include <string.h>

#include "allocation/failing.h"
#include "base/hash.h"
#include "model/params.h"
#include "separatrix/separatrix.h"
#include "solvers/search.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(allocation, .timeout = 600);

enum { ROWS = 90 };

typedef struct {
    sx_matrix data;
    sx_params params;
    sx_context context;
    sx_model *model;
} fitting;

static fitting small_fit(sx_algorithm algorithm, sx_kernel kernel, size_t rows, size_t dims) {
    fitting f = {.data = sample((sample_shape){rows, dims, .seed = 1, .separation = 2.5}),
                 .params = sx_params_default(algorithm)};
    f.params.kernel = kernel;
    f.params.max_epochs = f.params.max_passes = 3;
    return f;
}

static sx_status fit(const void *input, uint64_t *digest, sx_error *error) {
    const fitting *f = input;
    sx_model *model = NULL;
    SX_TRY(sx_fit(&f->data, &f->params, &f->context, &model, NULL, error));
    *digest = sx_model_hash(model);
    sx_model_free(model);
    return SX_OK;
}

static void fail_on_each_backend(const char *variant, fitting f) {
    for (int backend = 0; backend < SX_BACKEND_COUNT; backend++) {
        f.params.backend = backend;
        if (sx_has_backend(f.params.algorithm, f.params.backend))
            fail_each_allocation(text_of("%s, %s, %s", sx_algorithm_names[f.params.algorithm],
                                         variant, sx_backend_names[backend]),
                                 fit, &f);
    }
}

Test(allocation, every_solver_in_every_order_or_with_every_kernel) {
    for (size_t algorithm = 0; algorithm < SX_ALGORITHM_COUNT; algorithm++) {
        bool perceptron = algorithm == SX_PLA || algorithm == SX_POCKET;
        for (size_t order = 0; perceptron && order < SX_COUNT(sx_order_names); order++) {
            fitting f = small_fit(algorithm, SX_KERNEL_LINEAR, ROWS, 40);
            f.params.order = order;
            fail_on_each_backend(sx_order_names[order], f);
        }
        for (size_t kernel = 0; !perceptron && kernel < SX_COUNT(sx_kernel_names); kernel++)
            fail_on_each_backend(sx_kernel_names[kernel], small_fit(algorithm, kernel, ROWS, 3));
    }
}

/* Enough rows for working sets, shrinking and warm starts. */
Test(allocation, larger_fits_on_a_team) {
    fitting fits[] = {small_fit(SX_PLA, SX_KERNEL_LINEAR, 2000, 70),
                      small_fit(SX_POCKET, SX_KERNEL_LINEAR, 2000, 5),
                      small_fit(SX_SMO, SX_KERNEL_LINEAR, 2000, 4),
                      small_fit(SX_SMO, SX_KERNEL_RBF, 1200, 4)};
    for (size_t i = 0; i < SX_COUNT(fits); i++) {
        fits[i].context.threads = 3;
        fail_each_allocation(text_of("larger fit %zu", i), fit, &fits[i]);
    }
}

static sx_status use_model(const void *input, uint64_t *digest, sx_error *error) {
    const fitting *f = input;
    double scores[ROWS];
    int8_t labels[ROWS];
    sx_optimality optimality;
    SX_TRY(sx_scores(f->model, &f->data, &f->context, scores, error));
    SX_TRY(sx_predict(f->model, &f->data, &f->context, labels, error));
    SX_TRY(sx_check(f->model, &f->data, &f->context, &optimality, error));
    *digest = sx_hash(sx_hash(0, scores, sizeof scores), labels, sizeof labels);
    *digest = sx_hash(*digest, &optimality.objective, sizeof optimality.objective);
    return SX_OK;
}

Test(allocation, scores_predictions_and_checks) {
    for (size_t kernel = 0; kernel < SX_COUNT(sx_kernel_names); kernel++) {
        fitting f = small_fit(SX_SMO, kernel, ROWS, 5);
        sx_error error;
        assert_ok(sx_fit(&f.data, &f.params, NULL, &f.model, NULL, &error));
        for (f.context.threads = 1; f.context.threads <= 3; f.context.threads += 2)
            fail_each_allocation(sx_kernel_names[kernel], use_model, &f);
        sx_model_free(f.model);
    }
}

static sx_status use_many_classes(const void *input, uint64_t *digest, sx_error *error) {
    const sx_data *data = input;
    sx_params params = sx_params_default(SX_SMO);
    params.kernel = SX_KERNEL_RBF;
    params.class_weight = "1:2";
    sx_model *model = NULL;
    SX_TRY(sx_fit_data(data, &params, NULL, &model, NULL, error));
    int32_t classes[ROWS];
    sx_optimality optimality;
    sx_status status = sx_check_data(model, data, NULL, &optimality, error);
    if (status == SX_OK)
        status = sx_predict_data(model, &data->x, NULL, classes, error);
    if (status == SX_OK)
        *digest = sx_hash(sx_model_hash(model), classes, data->x.rows * sizeof *classes);
    sx_model_free(model);
    return status;
}

static sx_status search_grid(const void *input, uint64_t *digest, sx_error *error) {
    sx_params params = sx_params_default(SX_SMO);
    params.kernel = SX_KERNEL_RBF;
    const sx_grid grid = {.C = {(double[]){1, 10}, 2}, .gamma = {(double[]){1}, 1}, .folds = 2};
    sx_arena arena = {0};
    sx_grid_result result;
    sx_status status = sx_grid_search(input, &params, &grid, NULL, &arena, &result, error);
    if (status == SX_OK)
        *digest = sx_hash(0, result.scores, 2 * sizeof(double));
    sx_arena_free(&arena);
    return status;
}

Test(allocation, many_classes_and_a_grid) {
    sx_data data = class_sample(20, 3, 3, 1), two = class_sample(20, 3, 2, 1);
    fail_each_allocation("dense", use_many_classes, &data);
    data.x = sparse_form(data.x);
    fail_each_allocation("sparse", use_many_classes, &data);
    fail_each_allocation("grid", search_grid, &two);
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return text ? sx_hash(hash, text, strlen(text)) : hash;
}

static uint64_t hash_schema(uint64_t hash, const sx_schema *schema) {
    for (size_t j = 0; schema->names && j < schema->dims; j++)
        hash = hash_text(hash, schema->names[j]);
    return hash_text(hash_text(hash_text(hash, schema->label), schema->positive), schema->negative);
}

static uint64_t hash_dataset(uint64_t hash, const sx_dataset *dataset) {
    const sx_matrix *data = sx_dataset_matrix(dataset);
    hash = sx_hash(hash, data->x, data->rows * data->dims * sizeof *data->x);
    for (size_t i = 0; sx_dataset_note(dataset, i); i++)
        hash = hash_text(hash, sx_dataset_note(dataset, i));
    return hash_schema(sx_hash(hash, data->y, data->rows), sx_dataset_schema(dataset));
}

typedef struct {
    const char *path;
    sx_read_options options;
} reading;

static sx_status read_twice(const void *input, uint64_t *digest, sx_error *error) {
    const reading *r = input;
    sx_dataset *first = NULL, *second = NULL;
    SX_TRY(sx_read(r->path, &r->options, NULL, &first, error));
    sx_status status =
        sx_read_like(r->path, sx_dataset_schema(first), &r->options, NULL, &second, error);
    if (status == SX_OK)
        *digest = hash_dataset(hash_dataset(0, first), second);
    sx_dataset_free(second);
    sx_dataset_free(first);
    return status;
}

static const char table[] = "A title\nid;\"width; mm\";height;note;class\n1;1,5;2;a;\"yes\"\n"
                            "2;NA;3;b;no\n3;2,5;1;c;YES\n4;0;7;d;no\n5;1;1;e;\n";

static void write_images(void) {
    static const char idx_images[] = "\0\0\x08\x03\0\0\0\x02\0\0\0\x01\0\0\0\x02\x01\x02\x09\x07";
    static const char idx_labels[] = "\0\0\x08\x01\0\0\0\x02\0\x01";
    scratch_bytes("t-images-idx3-ubyte", idx_images, sizeof idx_images - 1);
    scratch_bytes("t-labels-idx1-ubyte", idx_labels, sizeof idx_labels - 1);
    /* One 24-bit pixel. */
    unsigned char bmp[58] = {
        'B', 'M', 58, [10] = 54, [14] = 40, [18] = 1, [22] = 1, [26] = 1, [28] = 24};
    scratch_bytes("images/dark/a.bmp", bmp, sizeof bmp);
    memset(bmp + 54, 200, 3);
    scratch_bytes("images/light/a.bmp", bmp, sizeof bmp);
}

Test(allocation, every_reader) {
    scratch_file("table.csv", table);
    scratch_file("plain.txt", "1 2 1\n3 4 -1\n");
    scratch_file("sparse.txt", "+1 1:0.5 4:2\n-1 2:1\n");
    write_images();
    cr_assert_eq(run("gzip -k table.csv && iconv -t UTF-16 table.csv > wide.csv").status, 0);
    const reading readings[] = {
        {scratch_path("table.csv"), {.drop = "note", .missing = SX_MISSING_MEAN}},
        {scratch_path("table.csv.gz"),
         {.drop = "note", .missing = SX_MISSING_DROP, .positive = "no"}},
        {scratch_path("wide.csv"),
         {.drop = "note, 2", .encoding = "UTF-16", .scale = SX_SCALE_STANDARD}},
        {scratch_path("plain.txt")},
        {scratch_path("sparse.txt")},
        {scratch_path("t-images-idx3-ubyte")},
        {scratch_path("images")},
    };
    for (size_t i = 0; i < SX_COUNT(readings); i++)
        fail_each_allocation(strrchr(readings[i].path, '/') + 1, read_twice, &readings[i]);
}

typedef struct {
    const char *path;
    sx_model *model;
    const sx_schema *schema;
} saving;

static sx_status save_and_load(const void *input, uint64_t *digest, sx_error *error) {
    const saving *s = input;
    sx_model *model = NULL;
    sx_schema *schema = NULL;
    SX_TRY(sx_model_save(s->path, s->model, s->schema, true, error));
    SX_TRY(sx_model_load(s->path, &model, &schema, error));
    *digest = hash_schema(sx_model_hash(model), schema);
    sx_model_free(model);
    sx_schema_free(schema);
    return SX_OK;
}

Test(allocation, saving_and_loading) {
    sx_read_options options = {.drop = "note", .missing = SX_MISSING_MEAN};
    sx_dataset *dataset;
    sx_error error;
    assert_ok(sx_read(scratch_file("table.csv", table), &options, NULL, &dataset, &error));
    sx_params params = sx_params_default(SX_SMO);
    for (params.kernel = SX_KERNEL_LINEAR; params.kernel <= SX_KERNEL_RBF; params.kernel++) {
        saving s = {.path = scratch_path("out/model"), .schema = sx_dataset_schema(dataset)};
        assert_ok(sx_fit(sx_dataset_matrix(dataset), &params, NULL, &s.model, NULL, &error));
        fail_each_allocation("with a schema", save_and_load, &s);
        s.schema = NULL;
        fail_each_allocation("without a schema", save_and_load, &s);
        sx_model_free(s.model);
    }
    sx_dataset_free(dataset);
    cr_assert_str_eq(run("ls -A out").out, "model\n");
}
