#include "sweep/outside_protocol.h"

#include <math.h>
#include <string.h>

static bool is_dual(const sx_params *params) {
    return sx_has_trait(params, SX_TRAIT_DUAL);
}

/* A number, a list, or a list of lists is read as one row of numbers. Returns how many it holds,
 * and writes up to `room` of them, with NaN for what is no number. */
static size_t flatten(json_t *given, double *values, size_t room) {
    size_t count = 0, lists = json_is_array(json_array_get(given, 0)) ? json_array_size(given) : 1;
    for (size_t i = 0; given && i < lists; i++) {
        json_t *list = json_is_array(json_array_get(given, 0)) ? json_array_get(given, i) : given;
        for (size_t j = 0; j < (json_is_array(list) ? json_array_size(list) : 1); j++, count++) {
            json_t *item = json_is_array(list) ? json_array_get(list, j) : list;
            if (count < room)
                values[count] = json_is_number(item) ? json_number_value(item) : (double)NAN;
        }
    }
    return count;
}

static sx_status read_numbers(json_t *reply, const char *name, size_t count, double *values,
                              sx_error *error) {
    if (flatten(json_object_get(reply, name), values, count) != count)
        return SX_FAIL(error, SX_ERR_SYSTEM, "its answer needs '%s', a list of %zu numbers", name,
                       count);
    for (size_t i = 0; i < count; i++)
        if (isnan(values[i]))
            return SX_FAIL(error, SX_ERR_SYSTEM, "item %zu of its '%s' is not a number", i, name);
    return SX_OK;
}

/* The alphas of an answer: class_count - 1 rows of `count`, laid out as a model's coefficients. */
typedef struct {
    double *values;
    size_t count;
    size_t *place; /* for each training row, one more than its place in a row of them; 0 is none */
} listed_alphas;

static sx_status read_support(sx_arena *arena, json_t *reply, size_t rows, listed_alphas *alphas,
                              sx_error *error) {
    json_t *support = json_object_get(reply, "support");
    alphas->count = support ? flatten(support, NULL, 0) : rows;
    alphas->place = SX_ZEROS(arena, size_t, rows);
    double *named = SX_NEW(arena, double, support ? alphas->count : 0);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    if (support)
        SX_TRY(read_numbers(reply, "support", alphas->count, named, error));
    for (size_t i = 0; i < alphas->count; i++) {
        double row = support ? named[i] : (double)i;
        if (row < 0 || row >= (double)rows || row != floor(row) || alphas->place[(size_t)row])
            return SX_FAIL(error, SX_ERR_SYSTEM,
                           "item %zu of its 'support' is no row, or repeats one", i);
        alphas->place[(size_t)row] = i + 1;
    }
    return SX_OK;
}

/* Lists the rows that have an alpha above 0. A single-precision solver's bound is C rounded to a
 * float, so that near counts as on it. */
static sx_status find_support(const sx_outside_question *question, const listed_alphas *alphas,
                              uint32_t *rows, size_t *count, sx_error *error) {
    const sx_data *data = &question->problem->training;
    for (size_t row = 0; row < data->x.rows; row++) {
        double C = question->params.C * question->set.class_weights[data->classes[row]], sum = 0;
        for (size_t k = 0; alphas->place[row] && k + 1 < data->class_count; k++) {
            double *alpha = &alphas->values[k * alphas->count + alphas->place[row] - 1];
            if (fabs(*alpha - C) <= 0x1p-23 * C)
                *alpha = C;
            if (*alpha < 0 || *alpha > C)
                return SX_FAIL(error, SX_ERR_SYSTEM, "its alpha of row %zu is %g, outside 0 to C",
                               row, *alpha);
            sum += *alpha;
        }
        if (sum > 0)
            rows[(*count)++] = (uint32_t)row;
    }
    return SX_OK;
}

static void set_coefficients(sx_model *model, const sx_data *data, const listed_alphas *alphas) {
    for (size_t s = 0; s < model->support_count; s++) {
        size_t row = model->support_rows[s], own = (size_t)data->classes[row];
        model->support_classes[s] = data->classes[row];
        for (size_t k = 0; k + 1 < model->class_count; k++) {
            double alpha = alphas->values[k * alphas->count + alphas->place[row] - 1];
            model->coefficients[k * model->support_count + s] = k < own ? alpha : 0 - alpha;
        }
    }
}

/* A linear model's weights are summed here, so that they cannot disagree with its alphas. */
static sx_status sum_weights(sx_arena *arena, const sx_training_set *set, sx_model *model,
                             sx_error *error) {
    for (size_t fit = 0; fit < model->fit_count; fit++) {
        sx_arena_mark mark = sx_arena_here(arena);
        sx_class_pair classes = sx_fit_classes(&model->params, model->class_count, fit);
        sx_view view;
        sx_model *binary = NULL;
        double *alphas =
            sx_binary_view(set, classes, arena, &view) ? SX_NEW(arena, double, view.rows) : NULL;
        if (!alphas)
            return SX_OUT_OF_MEMORY(error);
        sx_binary_alphas(model, classes, &view, alphas);
        SX_TRY(sx_model_from_alphas(&model->params, &view, alphas, NULL, 0, &binary, error));
        memcpy(model->weights + fit * model->dims, binary->weights, model->dims * sizeof(double));
        sx_model_free(binary);
        sx_arena_rewind(arena, mark);
    }
    return SX_OK;
}

static sx_status read_dual_model(sx_arena *arena, const sx_outside_question *question,
                                 json_t *reply, sx_model **model, sx_error *error) {
    const sx_data *data = &question->problem->training;
    listed_alphas alphas;
    SX_TRY(read_support(arena, reply, data->x.rows, &alphas, error));
    size_t count = (data->class_count - 1) * alphas.count, support_count = 0;
    alphas.values = SX_NEW(arena, double, count);
    uint32_t *rows = SX_NEW(arena, uint32_t, alphas.count);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    SX_TRY(read_numbers(reply, "alphas", count, alphas.values, error));
    SX_TRY(find_support(question, &alphas, rows, &support_count, error));
    sx_view all = sx_view_of_features(&data->x);
    *model = sx_model_new(&question->params, all.dims, data->class_count, support_count);
    if (*model)
        memcpy((*model)->support_rows, rows, support_count * sizeof *rows);
    if (!*model || !sx_model_copy_vectors(*model, &all))
        return SX_OUT_OF_MEMORY(error);
    set_coefficients(*model, data, &alphas);
    return (*model)->weights ? sum_weights(arena, &question->set, *model, error) : SX_OK;
}

static sx_status read_weights(const sx_outside_question *question, json_t *reply, sx_model **model,
                              sx_error *error) {
    const sx_data *data = &question->problem->training;
    *model = sx_model_new(&question->params, data->x.dims, data->class_count, 0);
    if (!*model)
        return SX_OUT_OF_MEMORY(error);
    return read_numbers(reply, "weights", (*model)->fit_count * data->x.dims, (*model)->weights,
                        error);
}

static sx_status read_model(sx_arena *arena, const sx_outside_question *question, json_t *reply,
                            sx_outside_answer *answer, sx_error *error) {
    const sx_params *params = &question->params;
    if (is_dual(params) && (json_object_get(reply, "alphas") || !sx_params_linear(params)))
        SX_TRY(read_dual_model(arena, question, reply, &answer->model, error));
    else
        SX_TRY(read_weights(question, reply, &answer->model, error));
    sx_model *model = answer->model;
    memcpy(model->class_weights, question->set.class_weights, model->class_count * sizeof(double));
    for (size_t fit = 0; fit < model->fit_count; fit++)
        model->records[fit].stop = answer->outcome.stop;
    return read_numbers(reply, "bias", model->fit_count, model->biases, error);
}

/* A perceptron that stopped short is taken at its word only for which limit it was. */
static sx_stop stop_reason(const sx_params *params, bool converged, uint64_t updates) {
    if (converged)
        return SX_STOP_CONVERGED;
    if (is_dual(params))
        return SX_STOP_MAX_STEPS;
    return updates >= params->max_updates ? SX_STOP_MAX_UPDATES : SX_STOP_MAX_EPOCHS;
}

static bool is_count(double value) {
    return value >= 0 && value < 0x1p63;
}

static sx_status read_reply(sx_arena *arena, const sx_outside_question *question, json_t *reply,
                            sx_outside_answer *answer, sx_error *error) {
    const char *why = json_string_value(json_object_get(reply, "skip"));
    if (why)
        return SX_FAIL(error, SX_ERR_UNSUPPORTED, "%s", why);
    why = json_string_value(json_object_get(reply, "error"));
    if (why)
        return SX_FAIL(error, SX_ERR_SYSTEM, "%s", why);

    double epochs = 0, updates = 0;
    int converged = is_dual(&question->params);
    json_error_t problem;
    *answer = (sx_outside_answer){.predict_seconds = NAN};
    if (json_unpack_ex(reply, &problem, 0, "{sF s?F s?F s?F s?b}", "fit_s", &answer->fit_seconds,
                       "predict_s", &answer->predict_seconds, "epochs", &epochs, "updates",
                       &updates, "converged", &converged) != 0)
        return SX_FAIL(error, SX_ERR_SYSTEM, "its answer is not as the protocol says: %s",
                       problem.text);
    if (answer->fit_seconds <= 0 || answer->predict_seconds <= 0 || !is_count(epochs) ||
        !is_count(updates))
        return SX_FAIL(error, SX_ERR_SYSTEM,
                       "its times must be above 0, and its counts at least 0");
    answer->outcome =
        (sx_outcome){.stop = stop_reason(&question->params, converged, (uint64_t)updates),
                     .epochs = (uint64_t)epochs,
                     .updates = (uint64_t)updates,
                     .threads_used = question->threads};
    return read_model(arena, question, reply, answer, error);
}

sx_status sx_outside_read_answer(sx_arena *arena, const sx_outside_question *question,
                                 const char *line, size_t length, sx_outside_answer *answer,
                                 sx_error *error) {
    json_error_t problem;
    json_t *reply = json_loadb(line, length, JSON_DECODE_INT_AS_REAL, &problem);
    if (!reply)
        return SX_FAIL(error, SX_ERR_SYSTEM, "its answer is not one line of JSON (%s): %.*s",
                       problem.text, (int)sx_min(strcspn(line, "\n"), 80), line);
    sx_status status = read_reply(arena, question, reply, answer, error);
    json_decref(reply);
    return status;
}
