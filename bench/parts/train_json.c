/* `bench train --json`: a results row, and the model. */
#include "base/text.h"
#include "data/schema.h"
#include "machine/blas.h"
#include "model/params.h"
#include "parts/train.h"
#include "results/write.h"
#include "sweep/describe.h"

/* Each of these gives NULL without memory, which jansson passes on as a failure. */

static json_t *text_json(sx_arena *arena, const char *text) {
    return text ? json_string(sx_valid_utf8(arena, text)) : json_null();
}

static json_t *appended(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *reals_json(const double *values, size_t count) {
    if (!values)
        return json_null();
    json_t *array = json_array();
    for (size_t i = 0; array && i < count; i++)
        array = appended(array, json_real(values[i]));
    return array;
}

static json_t *features_json(sx_arena *arena, const sx_schema *schema) {
    if (!schema->names && !schema->categories)
        return json_null();
    json_t *array = json_array();
    for (size_t j = 0; array && j < schema->dims; j++)
        array = appended(array, text_json(arena, sx_feature_name(schema, j, arena)));
    return array;
}

static json_t *label_json(sx_arena *arena, const sx_schema *schema) {
    if (sx_given(schema->label) || schema->label_column == 0)
        return text_json(arena, schema->label);
    return json_sprintf("%zu", schema->label_column);
}

static json_t *class_json(training *run, int32_t class_id) {
    return text_json(&run->arena,
                     class_id == SX_NO_CLASS ? NULL : class_name(run, (size_t)class_id));
}

static json_t *class_names_json(training *run) {
    json_t *array = json_array();
    for (size_t c = 0; array && c < sx_schema_class_count(&run->problem.schema); c++)
        array = appended(array, class_json(run, (int32_t)c));
    return array;
}

static json_t *fits_json(training *run) {
    size_t count = sx_model_fit_count(run->model);
    if (count < 2)
        return json_null();
    json_t *array = json_array();
    for (size_t f = 0; array && f < count; f++) {
        sx_binary_fit fit = sx_model_binary_fit(run->model, f);
        array = appended(array, json_pack("{sosososfss}", "positive", class_json(run, fit.positive),
                                          "negative", class_json(run, fit.negative), "weights",
                                          reals_json(fit.weights, sx_model_dims(run->model)),
                                          "bias", fit.bias, "stop", sx_stop_names[fit.stop]));
    }
    return array;
}

static json_t *count_json(sx_confusion counts, size_t truth, size_t predicted) {
    return json_integer((json_int_t)sx_confusion_at(counts, truth, predicted));
}

static json_t *confusion_json(sx_confusion counts) {
    if (sx_confusion_rows(counts) == 0)
        return json_null();
    if (counts.class_count == 2)
        return json_pack("{sosososo}", "true_positive", count_json(counts, 1, 1), "false_negative",
                         count_json(counts, 1, 0), "false_positive", count_json(counts, 0, 1),
                         "true_negative", count_json(counts, 0, 0));
    json_t *matrix = json_array();
    for (size_t truth = 0; matrix && truth < counts.class_count; truth++) {
        json_t *line = json_array();
        for (size_t c = 0; line && c < counts.class_count; c++)
            line = appended(line, count_json(counts, truth, c));
        matrix = appended(matrix, line);
    }
    return matrix;
}

/* A number, a word such as "scale", or null where the setting does not apply. */
static json_t *grid_value_json(training *run, sx_setting_id id, sx_grid_axis axis, size_t place) {
    const char *text = grid_value(run, id, place);
    return text && axis.values[place] > 0 ? json_real(axis.values[place])
                                          : text_json(&run->arena, text);
}

static json_t *search_json(training *run) {
    const sx_grid *grid = &run->search.grid;
    const sx_grid_result *result = &run->search.result;
    if (!result->scores)
        return json_null();
    json_t *points = json_array();
    for (size_t i = 0; points && i < grid->C.count * grid->gamma.count; i++)
        points = appended(
            points,
            json_pack("{sososf}", "C",
                      grid_value_json(run, SX_SETTING_C, grid->C, i % grid->C.count), "gamma",
                      grid_value_json(run, SX_SETTING_GAMMA, grid->gamma, i / grid->C.count),
                      "score", result->scores[i]));
    return json_pack("{sIsssfsbsfso}", "folds", (json_int_t)grid->folds, "measure",
                     result->balanced ? "balanced_accuracy" : "accuracy", "score",
                     result->scores[result->best_gamma * grid->C.count + result->best_C], "on_edge",
                     result->C_edge || result->gamma_edge, "seconds", run->search.seconds, "grid",
                     points);
}

static json_t *training_json(training *run) {
    sx_arena *arena = &run->arena;
    const sx_schema *schema = &run->problem.schema;
    bool two = sx_schema_class_count(schema) == 2, one_fit = sx_model_fit_count(run->model) == 1;
    const sx_params *params = sx_model_params(run->model);
    const struct {
        const char *name;
        json_t *value;
    } members[] = {
        {"label", label_json(arena, schema)},
        {"class_names", class_names_json(run)},
        {"positive", text_json(arena, two ? schema->positive : NULL)},
        {"negative", text_json(arena, two ? schema->negative : NULL)},
        {"features", features_json(arena, schema)},
        {"gamma_used",
         params && !sx_params_linear(params) ? json_real(params->gamma) : json_null()},
        {"weights", reals_json(one_fit ? sx_model_weights(run->model) : NULL, schema->dims)},
        {"bias", one_fit ? json_real(sx_model_bias(run->model)) : json_null()},
        {"fits", fits_json(run)},
        {"train_confusion", confusion_json(run->evaluation.train)},
        {"test_confusion", confusion_json(run->evaluation.test)},
        {"cross_validation", search_json(run)},
    };
    json_t *object = sx_row_json(&run->row);
    bool failed = false;
    for (size_t i = 0; i < SX_COUNT(members); i++)
        failed |= json_object_set_new(object, members[i].name, members[i].value) != 0;
    if (failed)
        json_decref(object);
    return failed ? NULL : object;
}

sx_status print_training_json(training *run, sx_error *error) {
    bool has_id = sx_cell_hash_files(&run->cell, NULL) == SX_OK; /* a pipe is read only once */
    sx_describe_cell(&run->row, &run->cell, &run->arena);
    if (!has_id)
        run->row.cell = NULL;
    sx_describe_problem(&run->row, &run->problem, &run->arena);

    sx_topology topology;
    sx_fingerprint fingerprint;
    SX_TRY(sx_topology_load(&topology, "", error));
    sx_fingerprint_take(&fingerprint, &topology);
    sx_describe_machine(&run->row, &fingerprint, &topology);

    sx_blas_info blas;
    if (run->cell.params.backend == SX_BACKEND_BLAS && sx_blas_describe(&blas, NULL) == SX_OK)
        run->row.blas = blas.name;

    json_t *object = training_json(run);
    bool failed = !object || run->arena.failed;
    if (!failed) /* a failed write is caught when the program ends */
        failed = json_dumpf(object, stdout, JSON_INDENT(2)) != 0 && !ferror(stdout);
    json_decref(object);
    if (failed)
        return SX_OUT_OF_MEMORY(error);
    putchar('\n');
    return SX_OK;
}
