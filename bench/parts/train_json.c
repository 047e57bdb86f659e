/* `bench train --json`: a results row, and the model. */
#include "base/text.h"
#include "machine/blas.h"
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

static json_t *weights_json(const sx_model *model) {
    const double *weights = model ? sx_model_weights(model) : NULL;
    if (!weights)
        return json_null();
    json_t *array = json_array();
    for (size_t j = 0; array && j < sx_model_dims(model); j++)
        array = appended(array, json_real(weights[j]));
    return array;
}

static json_t *features_json(sx_arena *arena, const sx_schema *schema) {
    if (!schema->names)
        return json_null();
    json_t *array = json_array();
    for (size_t j = 0; array && j < schema->dims; j++)
        array = appended(array, text_json(arena, schema->names[j]));
    return array;
}

static json_t *label_json(sx_arena *arena, const sx_schema *schema) {
    if (sx_given(schema->label) || schema->label_column == 0)
        return text_json(arena, schema->label);
    return json_sprintf("%zu", schema->label_column);
}

static json_t *confusion_json(const sx_confusion *counts) {
    if (sx_confusion_rows(*counts) == 0)
        return json_null();
    return json_pack("{sIsIsIsI}", "true_positive", (json_int_t)counts->true_positive,
                     "false_negative", (json_int_t)counts->false_negative, "false_positive",
                     (json_int_t)counts->false_positive, "true_negative",
                     (json_int_t)counts->true_negative);
}

static json_t *training_json(training *run) {
    sx_arena *arena = &run->arena;
    const sx_schema *schema = &run->problem.schema;
    const struct {
        const char *name;
        json_t *value;
    } members[] = {
        {"label", label_json(arena, schema)},
        {"positive", text_json(arena, schema->positive)},
        {"negative", text_json(arena, schema->negative)},
        {"features", features_json(arena, schema)},
        {"weights", weights_json(run->model)},
        {"bias", run->model ? json_real(sx_model_bias(run->model)) : json_null()},
        {"train_confusion", confusion_json(&run->evaluation.train)},
        {"test_confusion", confusion_json(&run->evaluation.test)},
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
