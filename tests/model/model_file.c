#include "separatrix/model_file.h"

#include <string.h>

#include "allocation/failing.h"
#include "base/hash.h"
#include "data/source.h"
#include "model/file/format.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(model_file, .timeout = 120);

static sx_error error;

static const sx_schema full_schema = {.dims = 3,
                                      .names = (const char *[]){"H\xF6he", "", "two\nlines"},
                                      .label = "class",
                                      .column_count = 5,
                                      .label_column = 2,
                                      .feature_columns = (const uint32_t[]){1, 4, 5},
                                      .positive = "gr\xFCn",
                                      .negative = "not gr\xFCn",
                                      .one_against_rest = true,
                                      .missing = SX_MISSING_MEAN,
                                      .fill = (const double[]){0.1, -0.0, 5e-324},
                                      .scale = SX_SCALE_STANDARD,
                                      .offset = (const double[]){1.0 / 3, 1e100, -7},
                                      .divisor = (const double[]){0, 2, 1e-300}};

static sx_model *fitted(sx_algorithm algorithm, sx_kernel kernel, size_t rows) {
    sx_matrix data = sample((sample_shape){.rows = rows, .dims = 3, .seed = 1, .separation = 1});
    sx_params params = sx_params_default(algorithm);
    params.backend = SX_BACKEND_REFERENCE;
    params.kernel = kernel;
    params.coef0 = 0.1;
    sx_model *model;
    assert_ok(sx_fit(&data, &params, NULL, &model, NULL, &error));
    return model;
}

/* The bytes of a small saved model. */
static size_t saved_bytes(char *bytes, size_t capacity) {
    sx_model *model = fitted(SX_SMO, SX_KERNEL_RBF, 4);
    assert_ok(sx_model_save(scratch_path("m"), model, &full_schema, true, &error));
    sx_model_free(model);
    sx_source source;
    assert_ok(sx_source_open(&source, scratch_path("m"), &error));
    size_t size = (size_t)(source.end - source.begin);
    cr_assert_lt(size, capacity);
    memcpy(bytes, source.begin, size);
    sx_source_close(&source);
    return size;
}

static const char *refusal(const void *bytes, size_t size) {
    sx_model *model = NULL;
    cr_assert(sx_model_load(scratch_bytes("bad", bytes, size), &model, NULL, &error) ==
              SX_ERR_INPUT);
    return error.message;
}

static void assert_same_schema(const sx_schema *a, const sx_schema *b) {
    cr_assert(a->dims == b->dims && a->column_count == b->column_count &&
              a->label_column == b->label_column && a->missing == b->missing &&
              a->scale == b->scale && a->one_against_rest == b->one_against_rest);
    cr_assert_str_eq(a->label, b->label);
    cr_assert_str_eq(a->positive, b->positive);
    cr_assert_str_eq(a->negative, b->negative);
    for (size_t j = 0; j < a->dims; j++)
        cr_assert_str_eq(a->names[j], b->names[j]);
    cr_assert_arr_eq(a->feature_columns, b->feature_columns, a->dims * sizeof(uint32_t));
    cr_assert_arr_eq(a->fill, b->fill, a->dims * sizeof(double));
    cr_assert_arr_eq(a->offset, b->offset, a->dims * sizeof(double));
    cr_assert_arr_eq(a->divisor, b->divisor, a->dims * sizeof(double));
}

Test(model_file, every_kind_of_model_reads_back_exactly) {
    sx_model *models[] = {fitted(SX_POCKET, SX_KERNEL_LINEAR, 40),
                          fitted(SX_SMO, SX_KERNEL_LINEAR, 40), fitted(SX_SMO, SX_KERNEL_RBF, 40),
                          fitted(SX_SMO, SX_KERNEL_POLY, 40)};
    sx_matrix rows = sample((sample_shape){.rows = 20, .dims = 3, .seed = 2});
    for (size_t i = 0; i < SX_COUNT(models); i++) {
        sx_model *loaded;
        sx_schema *schema;
        assert_ok(sx_model_save(scratch_path("m"), models[i], &full_schema, true, &error));
        assert_ok(sx_model_load(scratch_path("m"), &loaded, &schema, &error));
        cr_assert_eq(sx_model_hash(loaded), sx_model_hash(models[i]));
        assert_same_schema(schema, &full_schema);
        double before[20], after[20];
        assert_ok(sx_scores(models[i], &rows, NULL, before, &error));
        assert_ok(sx_scores(loaded, &rows, NULL, after, &error));
        cr_assert_arr_eq(before, after, sizeof before);
        sx_schema_free(schema);
        sx_model_free(loaded);
        sx_model_free(models[i]);
    }
}

Test(model_file, many_classes_sparse_vectors_and_categories_read_back_from_memory) {
    const sx_schema given = {.dims = 3,
                             .column_count = 2,
                             .feature_columns = (uint32_t[]){1, 2, 2},
                             .categories = (const char *[]){NULL, "", "=north"},
                             .class_count = 4,
                             .class_names = (const char *[]){"a", "b", "", "d"}};
    sx_data data = class_sample(60, 3, 4, 1);
    data.x = sparse_form(data.x);
    for (int kind = 0; kind < 3; kind++) {
        sx_params params = sx_params_default(kind ? SX_SMO : SX_PLA);
        params.kernel = kind == 2 ? SX_KERNEL_RBF : SX_KERNEL_LINEAR;
        params.class_weight = "2:3";
        sx_model *model, *loaded;
        sx_schema *schema;
        void *bytes;
        size_t size;
        assert_ok(sx_fit_data(&data, &params, NULL, &model, NULL, &error));
        assert_ok(sx_model_to_bytes(model, &given, &bytes, &size, &error));
        assert_ok(sx_model_from_bytes(bytes, size, &loaded, &schema, &error));
        double before[60 * 6] = {0}, after[60 * 6] = {0};
        assert_ok(sx_scores_data(model, &data.x, NULL, before, &error));
        assert_ok(sx_scores_data(loaded, &data.x, NULL, after, &error));
        cr_expect_arr_eq(before, after, sizeof before);
        cr_expect_arr_eq(loaded->records, model->records, model->fit_count * sizeof(sx_fit_record));
        cr_expect_eq(sx_model_stop(loaded), kind ? SX_STOP_CONVERGED : SX_STOP_MAX_EPOCHS);
        cr_expect_eq(sx_model_class_weights(loaded)[2], kind ? 3 : 1);
        cr_expect_str_eq(sx_schema_class_name(schema, 3), "d");
        cr_expect(!schema->categories[0] && !*schema->categories[1]);
        cr_expect_str_eq(schema->categories[2], "=north");
        sx_bytes_free(bytes);
        sx_schema_free(schema);
        sx_model_free(loaded);
        sx_model_free(model);
    }
}

Test(model_file, keys_come_in_any_order_and_have_defaults) {
    const char text[] = "separatrix model 2\nbias -1\ndims 1\n\nyes\0no";
    const double weight = 2;
    uint64_t checksum = sx_hash(sx_hash(0, text, sizeof text), &weight, sizeof weight);
    char bytes[sizeof text + 16];
    memcpy(mempcpy(mempcpy(bytes, text, sizeof text), &weight, 8), &checksum, 8);
    sx_model *model;
    assert_ok(sx_model_from_bytes(bytes, sizeof bytes, &model, NULL, &error));
    cr_expect(sx_model_weights(model)[0] == 2 && sx_model_bias(model) == -1);
    cr_expect(sx_model_params(model)->algorithm == SX_PLA && sx_model_params(model)->rate == 1);
    sx_model_free(model);
}

/* The hashes are those that the first release printed. */
Test(model_file, format_1_keeps_its_bits_and_claims_no_convergence) {
    const char *const cases[][2] = {
        {"pla", "hfd4714ad825353df"},    {"pocket", "h94c466a6bca37621"},
        {"linear", "hf08693f9a0795e68"}, {"rbf", "hdcc4180bb9fe02a1"},
        {"poly", "h4b3710af4bd47fb8"},   {"simplified", "h6d1eda558e3924e7"}};
    for (size_t i = 0; i < SX_COUNT(cases); i++) {
        sx_model *model;
        char hash[SX_HASH_TEXT];
        const char *path = source_path(text_of("tests/fixtures/models/%s.model", cases[i][0]));
        assert_ok(sx_model_load(path, &model, NULL, &error));
        cr_expect_str_eq(sx_hash_text(sx_model_hash(model), hash), cases[i][1]);
        cr_expect_eq(sx_model_stop(model), SX_STOP_UNKNOWN);
        sx_model_free(model);
    }
}

Test(model_file, needs_no_schema_and_keeps_an_existing_file) {
    sx_model *model = fitted(SX_PLA, SX_KERNEL_LINEAR, 10), *loaded;
    sx_schema *schema;
    assert_ok(sx_model_save(scratch_path("m"), model, NULL, false, &error));
    cr_expect_eq(sx_model_save(scratch_path("m"), model, &full_schema, false, &error),
                 SX_ERR_INPUT);
    cr_expect_eq(sx_model_save(scratch_path("n"), model, &(sx_schema){.dims = 2}, false, &error),
                 SX_ERR_INPUT);
    cr_expect_eq(sx_model_save("/dev/full", model, NULL, false, &error), SX_ERR_SYSTEM);
    assert_ok(sx_model_load(scratch_path("m"), &loaded, &schema, &error));
    cr_expect(!schema->names && !schema->label && schema->scale == SX_SCALE_NONE);
    cr_expect_str_eq(schema->negative, "-1");
    sx_schema_free(schema);
    sx_model_free(loaded);
    sx_model_free(model);
}

Test(model_file, a_cut_anywhere_is_called_truncated) {
    char bytes[2048];
    size_t size = saved_bytes(bytes, sizeof bytes);
    for (size_t cut = 1; cut < size; cut++)
        assert_contains(refusal(bytes, cut), "is truncated");
    assert_contains(refusal(bytes, 0), "empty");
}

Test(model_file, a_changed_or_added_byte_anywhere_is_refused) {
    char bytes[2048] = "";
    size_t size = saved_bytes(bytes, sizeof bytes);
    for (size_t at = 0; at < size; at++) {
        bytes[at] ^= 1;
        refusal(bytes, size);
        bytes[at] ^= 1;
    }
    assert_contains(refusal(bytes, size + 1), "is damaged");
    bytes[size - 20] ^= 1;
    assert_contains(refusal(bytes, size), "its checksum is wrong");
}

Test(model_file, other_files_are_told_apart) {
    const char *const cases[][2] = {
        {"separatrix model 3\nanything", "from a newer Separatrix (model format 3"},
        {"separatrix model 2\nnu 0.5\n\n", "does not know its field 'nu'"},
        {"separatrix model 1\r\nalgorithm pla\r\n", "line ends were changed"},
        {"svm_type c_svc\nkernel_type rbf\n", "not a Separatrix model"},
    };
    for (size_t i = 0; i < SX_COUNT(cases); i++)
        assert_contains(refusal(cases[i][0], strlen(cases[i][0])), cases[i][1]);
}

Test(model_file, a_right_checksum_does_not_excuse_wrong_contents) {
    sx_model *model = fitted(SX_PLA, SX_KERNEL_LINEAR, 10), *loaded;
    sx_schema schema = full_schema;
    schema.feature_columns = (const uint32_t[]){1, 4, 6};
    assert_ok(sx_model_save(scratch_path("m"), model, &schema, true, &error));
    cr_assert_eq(sx_model_load(scratch_path("m"), &loaded, NULL, &error), SX_ERR_INPUT);
    assert_contains(error.message, "list of columns");
    model->weights[1] = __builtin_nan("");
    assert_ok(sx_model_save(scratch_path("m"), model, NULL, true, &error));
    cr_assert_eq(sx_model_load(scratch_path("m"), &loaded, NULL, &error), SX_ERR_INPUT);
    assert_contains(error.message, "list of numbers");
    sx_model_free(model);
}

typedef struct {
    const char *path;
    sx_model *model;
} round_trip;

static sx_status save_and_load(const void *input, uint64_t *digest, sx_error *failure) {
    const round_trip *trip = input;
    sx_model *loaded;
    SX_TRY(sx_model_save(trip->path, trip->model, &full_schema, true, failure));
    SX_TRY(sx_model_load(trip->path, &loaded, NULL, failure));
    *digest = sx_model_hash(loaded);
    sx_model_free(loaded);
    return SX_OK;
}

Test(model_file, lack_of_memory_is_an_error) {
    round_trip trip = {scratch_path("m"), fitted(SX_SMO, SX_KERNEL_RBF, 4)};
    fail_each_allocation("model file", save_and_load, &trip);
    sx_model_free(trip.model);
}
