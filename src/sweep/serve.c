#include "sweep/serve.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "machine/blas.h"
#include "settings/value.h"
#include "sweep/context.h"
#include "sweep/evaluate.h"
#include "sweep/measure.h"
#include "sweep/outside_protocol.h"

typedef struct {
    json_t *keys;
    sx_cell cell;
    sx_problem problem; /* its arena holds all else */
    int threads;
    bool backend_given;
} request;

static sx_status read_array(FILE *in, size_t count, size_t size, sx_arena *arena, void *array,
                            sx_error *error) {
    void *bytes = sx_arena_alloc(arena, count, size);
    if (!bytes)
        return SX_OUT_OF_MEMORY(error);
    memcpy(array, &bytes, sizeof bytes);
    if (fread(bytes, size, count, in) != count)
        return SX_FAIL(error, SX_ERR_INPUT, "the request's data is cut short");
    return SX_OK;
}

static sx_status read_rows(FILE *in, bool sparse, size_t values, sx_features *x, sx_arena *arena,
                           sx_error *error) {
    _Static_assert(sizeof *x->starts == sizeof(int64_t), "offsets are read as they are sent");
    if (sparse) {
        SX_TRY(read_array(in, x->rows + 1, sizeof *x->starts, arena, &x->starts, error));
        SX_TRY(read_array(in, values, sizeof *x->columns, arena, &x->columns, error));
        for (size_t i = 0; i <= x->rows; i++)
            if (x->starts[i] > values)
                return SX_FAIL(error, SX_ERR_INPUT, "a row starts past the request's values");
    }
    size_t count = sparse ? values : x->rows * x->dims;
    return read_array(in, count, sizeof *x->values, arena, &x->values, error);
}

static sx_status read_classes(FILE *in, int protocol, sx_data *data, sx_arena *arena,
                              sx_error *error) {
    if (protocol > 1)
        return read_array(in, data->x.rows, sizeof *data->classes, arena, &data->classes, error);
    int8_t *signs = NULL;
    SX_TRY(read_array(in, data->x.rows, sizeof *signs, arena, &signs, error));
    int32_t *classes = SX_NEW(arena, int32_t, data->x.rows);
    for (size_t i = 0; classes && i < data->x.rows; i++)
        classes[i] = signs[i] > 0;
    data->classes = classes;
    return classes ? SX_OK : SX_OUT_OF_MEMORY(error);
}

static sx_status read_data(FILE *in, request *asked, sx_error *error) {
    json_int_t rows, test_rows, dims, classes = 2, values = 0, test_values = 0;
    int protocol, sparse = false;
    json_error_t problem;
    if (json_unpack_ex(asked->keys, &problem, 0, "{si sI sI sI si s?I s?b s?I s?I}", "protocol",
                       &protocol, "rows", &rows, "test_rows", &test_rows, "dims", &dims, "threads",
                       &asked->threads, "classes", &classes, "sparse", &sparse, "values", &values,
                       "test_values", &test_values) != 0)
        return SX_FAIL(error, SX_ERR_INPUT, "this is no request: %s", problem.text);
    if (protocol < 1 || protocol > 2 || (size_t)rows > SX_MAX_ROWS ||
        (size_t)test_rows > SX_MAX_ROWS || (size_t)dims > SX_MAX_SPARSE_DIMS || asked->threads < 1)
        return SX_FAIL(error, SX_ERR_INPUT, "the request's protocol or sizes are out of range");
    sx_data *training = &asked->problem.training, *testing = &asked->problem.testing;
    sx_arena *arena = &asked->problem.arena;
    *training = (sx_data){.x = {.rows = (size_t)rows, .dims = (size_t)dims},
                          .class_count = (size_t)classes};
    testing->x = (sx_features){.rows = (size_t)test_rows, .dims = (size_t)dims};
    SX_TRY(read_rows(in, sparse, (size_t)values, &training->x, arena, error));
    SX_TRY(read_rows(in, sparse, (size_t)test_values, &testing->x, arena, error));
    return read_classes(in, protocol, training, arena, error);
}

/* A JSON value as a sweep file would have it. */
static const char *setting_text(const json_t *value, sx_arena *arena) {
    if (json_is_string(value))
        return json_string_value(value);
    if (json_is_integer(value))
        return sx_arena_printf(arena, "%llu", (unsigned long long)json_integer_value(value));
    if (json_is_real(value))
        return sx_arena_printf(arena, "%.17g", json_real_value(value));
    return json_is_null(value) ? "none" : json_is_true(value) ? "yes" : "no";
}

/* Classes without names are known by their numbers. NULL if they all weigh the same. */
static const char *class_weight_text(const json_t *weights, sx_arena *arena) {
    const char *text = NULL;
    for (size_t i = 0; i < json_array_size(weights); i++) {
        double weight = json_number_value(json_array_get(weights, i));
        if (weight != 1)
            text = sx_arena_printf(arena, "%s%s%zu:%.17g", text ? text : "", text ? " " : "", i,
                                   weight);
    }
    return text;
}

static sx_status read_params(request *asked, sx_error *error) {
    sx_params *params = &asked->cell.params;
    sx_arena *arena = &asked->problem.arena;
    for (size_t i = 0; sx_params_name(i); i++) {
        const json_t *value = json_object_get(asked->keys, sx_params_name(i));
        const char *text = value ? setting_text(value, arena) : NULL;
        if (text)
            SX_TRY(sx_params_set(params, sx_params_name(i), text, error));
    }
    if (!asked->backend_given)
        params->backend = sx_params_default(params->algorithm).backend;
    params->class_weight = class_weight_text(json_object_get(asked->keys, "class_weights"), arena);
    return arena->failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

static json_t *model_keys(const sx_model *model, sx_arena *arena) {
    if (!sx_has_trait(&model->params, SX_TRAIT_DUAL))
        return json_pack("{so}", "weights",
                         sx_json_numbers(model->weights, model->fit_count * model->dims));
    size_t count = (model->class_count - 1) * model->support_count;
    double *alphas = SX_NEW(arena, double, count),
           *rows = SX_NEW(arena, double, model->support_count);
    if (arena->failed)
        return NULL;
    for (size_t i = 0; i < count; i++)
        alphas[i] = fabs(model->coefficients[i]);
    for (size_t i = 0; i < model->support_count; i++)
        rows[i] = model->support_rows[i];
    return json_pack("{so so}", "support", sx_json_numbers(rows, model->support_count), "alphas",
                     sx_json_numbers(alphas, count));
}

/* NULL without memory. */
static json_t *answer_of(const sx_measurement *m, double predict_s, sx_arena *arena) {
    json_t *answer =
        json_pack("{sf sI sI sb so}", "fit_s", m->sample.wall_s, "epochs",
                  (json_int_t)m->outcome.epochs, "updates", (json_int_t)m->outcome.updates,
                  "converged", m->outcome.stop == SX_STOP_CONVERGED, "bias",
                  sx_json_numbers(m->model->biases, m->model->fit_count));
    bool whole =
        json_object_update_new(answer, model_keys(m->model, arena)) == 0 &&
        (isnan(predict_s) || json_object_set_new(answer, "predict_s", json_real(predict_s)) == 0);
    if (whole)
        return answer;
    json_decref(answer);
    return NULL;
}

/* Short sampling, since the sweep asks for a short fit several times itself. */
static sx_status measure(sx_measurement *m, sx_arena *arena, json_t **answer, sx_error *error) {
    if (m->cell->params.backend == SX_BACKEND_BLAS)
        SX_TRY(sx_blas_describe(&(sx_blas_info){0}, error)); /* loading it is no part of a fit */
    SX_TRY(sx_measure_fit(m, error));
    sx_row row = sx_row_empty();
    sx_evaluation evaluation = {m->problem, m->model, &m->outcome, .context = m->context};
    SX_TRY(sx_time_predictions(&evaluation, arena, &row, error));
    *answer = answer_of(m, row.predict_s, arena);
    return *answer ? SX_OK : SX_OUT_OF_MEMORY(error);
}

static sx_status fit(request *asked, const sx_topology *topology, json_t **answer,
                     sx_error *error) {
    SX_TRY(read_params(asked, error));
    SX_TRY(sx_features_check(&asked->problem.training.x, error));
    if (asked->problem.training.x.rows == 0 || asked->problem.training.x.dims == 0)
        return SX_FAIL(error, SX_ERR_INPUT, "there is nothing to fit");
    sx_context context;
    SX_TRY(sx_cell_context(&asked->cell, topology, &context, error));
    context.max_threads = asked->threads;
    sx_measurement m = {&asked->cell, &asked->problem, .context = &context};
    sx_status status = measure(&m, &asked->problem.arena, answer, error);
    sx_model_free(m.model);
    return status;
}

static sx_status answer(request *asked, const sx_topology *topology, FILE *out, sx_error *error) {
    json_t *reply = NULL;
    sx_status status = fit(asked, topology, &reply, error);
    if (status != SX_OK) {
        bool skips = status == SX_ERR_UNSUPPORTED || status == SX_ERR_MEMORY;
        reply = json_pack("{ss}", skips ? "skip" : "error", error->message);
    }
    bool written = reply && json_dumpf(reply, out, JSON_COMPACT) == 0 && fputc('\n', out) != EOF &&
                   fflush(out) == 0;
    json_decref(reply);
    return written ? SX_OK : SX_FAIL(error, SX_ERR_SYSTEM, "cannot write an answer");
}

/* Only the values are used: the cell's texts end with the arena. */
static sx_status read_options(const char *const *options, sx_cell *cell, sx_error *error) {
    sx_arena arena = {0};
    sx_status status = SX_OK;
    *cell = (sx_cell){.params = sx_params_default(SX_SMO)};
    for (sx_setting_id id = 0; status == SX_OK && id < SX_SETTING_COUNT; id++) {
        sx_value value;
        if (options[id] &&
            (status = sx_value_parse(&arena, id, options[id], &value, error)) == SX_OK)
            sx_cell_set(cell, id, value);
    }
    sx_arena_free(&arena);
    return status;
}

sx_status sx_serve_fits(FILE *in, FILE *out, const char *const options[SX_SETTING_COUNT],
                        sx_error *error) {
    sx_cell given;
    SX_TRY(read_options(options, &given, error));
    sx_topology topology;
    sx_status status = sx_topology_load(&topology, "", error);
    char *line = NULL;
    for (size_t size = 0; status == SX_OK && getline(&line, &size, in) > 0;) {
        request asked = {.keys = json_loads(line, 0, NULL),
                         .cell = given,
                         .backend_given = options[SX_SETTING_BACKEND]};
        status = asked.keys ? read_data(in, &asked, error)
                            : SX_FAIL(error, SX_ERR_INPUT, "a request starts with a line of JSON");
        if (status == SX_OK)
            status = answer(&asked, &topology, out, error);
        json_decref(asked.keys);
        sx_arena_free(&asked.problem.arena);
    }
    free(line);
    return status;
}
