#include "sweep/outside_protocol.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/model.h"
#include "solvers/perceptron/perceptron.h"
#include "solvers/solver.h"

enum { PROTOCOL = 1 };

static bool is_dual(const sx_params *params) {
    return sx_has_trait(params, SX_TRAIT_DUAL);
}

static json_t *limit(uint64_t value) {
    return value == SX_NO_LIMIT ? json_null() : json_integer((json_int_t)value);
}

static json_t *algorithm_settings(const sx_params *params) {
    if (is_dual(params))
        return json_pack("{ss sf sf si sf sf so}", "kernel", sx_kernel_names[params->kernel], "C",
                         params->C, "gamma", params->gamma, "degree", params->degree, "coef0",
                         params->coef0, "tolerance", params->tolerance, "max_steps",
                         limit(params->max_steps));
    sx_order order = params->order == SX_ORDER_SHUFFLED ? SX_ORDER_CYCLIC : params->order;
    return json_pack("{ss so so sf ss sb}", "order", sx_order_names[order], "max_epochs",
                     limit(params->max_epochs), "max_updates", limit(params->max_updates), "rate",
                     params->rate, "init", sx_init_names[params->init], "extra_step",
                     params->extra_step);
}

/* The caller frees it. */
static char *request_line(const sx_outside_question *question) {
    const sx_problem *problem = question->problem;
    const sx_params *params = &question->params;
    json_t *request = json_pack(
        "{si ss sI sI sI si sI}", "protocol", PROTOCOL, "algorithm",
        sx_solvers[params->algorithm]->name, "rows", (json_int_t)problem->train.rows, "test_rows",
        (json_int_t)problem->test.rows, "dims", (json_int_t)problem->train.dims, "threads",
        question->threads, "seed", (json_int_t)params->seed);
    bool whole = json_object_update_new(request, algorithm_settings(params)) == 0;
    char *line = whole ? json_dumps(request, JSON_COMPACT) : NULL;
    json_decref(request);
    return line;
}

/* Shuffled rows are sent in the order of their visits, so that any cyclic perceptron can do the
 * same work as ours. NULL for the order they are in. */
static const uint32_t *sending_order(sx_arena *arena, const sx_outside_question *question) {
    if (!sx_has_trait(&question->params, SX_TRAIT_WALK))
        return NULL;
    return sx_perceptron_shuffle(arena, &question->params, question->problem->train.rows);
}

static void write_data(char *to, const sx_problem *problem, const uint32_t *order) {
    const sx_matrix *train = &problem->train, *test = &problem->test;
    size_t row_bytes = train->dims * sizeof(double);
    char *labels = to + (train->rows + test->rows) * row_bytes;
    for (size_t i = 0; i < train->rows; i++) {
        size_t row = order ? order[i] : i;
        memcpy(to + i * row_bytes, train->x + row * train->dims, row_bytes);
        labels[i] = (char)train->y[row];
    }
    if (test->rows)
        memcpy(to + train->rows * row_bytes, test->x, test->rows * row_bytes);
}

char *sx_outside_request(sx_arena *arena, const sx_outside_question *question, size_t *size) {
    const sx_matrix *train = &question->problem->train;
    const uint32_t *order = sending_order(arena, question);
    char *line = arena->failed ? NULL : request_line(question);
    if (!line)
        return NULL;
    size_t length = strlen(line);
    size_t values = (train->rows + question->problem->test.rows) * train->dims;
    *size = length + 1 + values * sizeof(double) + train->rows;
    char *request = SX_NEW(arena, char, *size);
    if (request) {
        memcpy(request, line, length + 1);
        request[length] = '\n';
        write_data(request + length + 1, question->problem, order);
    }
    free(line);
    return request;
}

static sx_status read_numbers(sx_arena *arena, json_t *list, const char *name, size_t count,
                              double **values, sx_error *error) {
    if (!json_is_array(list) || json_array_size(list) != count)
        return SX_FAIL(error, SX_ERR_SYSTEM, "its answer needs '%s', a list of %zu numbers", name,
                       count);
    *values = SX_NEW(arena, double, count);
    if (!*values)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        if (!json_is_number(json_array_get(list, i)))
            return SX_FAIL(error, SX_ERR_SYSTEM, "item %zu of its '%s' is not a number", i, name);
        (*values)[i] = json_number_value(json_array_get(list, i));
    }
    return SX_OK;
}

/* A single-precision solver's bound is C rounded to a float, so that near counts as on it. */
static sx_status read_alphas(sx_arena *arena, const sx_outside_question *question, json_t *list,
                             double **alphas, sx_error *error) {
    size_t rows = question->problem->train.rows;
    double C = question->params.C;
    SX_TRY(read_numbers(arena, list, "alphas", rows, alphas, error));
    for (size_t i = 0; i < rows; i++) {
        if (fabs((*alphas)[i] - C) <= 0x1p-23 * C)
            (*alphas)[i] = C;
        if ((*alphas)[i] < 0 || (*alphas)[i] > C)
            return SX_FAIL(error, SX_ERR_SYSTEM, "its alpha of row %zu is %g, outside 0 to C", i,
                           (*alphas)[i]);
    }
    return SX_OK;
}

static sx_status read_model(sx_arena *arena, const sx_outside_question *question, json_t *reply,
                            double bias, sx_model **model, sx_error *error) {
    const sx_params *params = &question->params;
    const sx_matrix *train = &question->problem->train;
    json_t *listed = json_object_get(reply, "alphas");
    double *values = NULL;
    if (is_dual(params) && (listed || params->kernel != SX_KERNEL_LINEAR)) {
        SX_TRY(read_alphas(arena, question, listed, &values, error));
        return sx_model_from_alphas(params, train, values, NULL, bias, model, error);
    }
    SX_TRY(read_numbers(arena, json_object_get(reply, "weights"), "weights", train->dims, &values,
                        error));
    return sx_model_from_weights(params, train->dims, values, bias, model, error);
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

    double bias = 0, epochs = 0, updates = 0;
    int converged = is_dual(&question->params);
    json_error_t problem;
    *answer = (sx_outside_answer){.predict_seconds = NAN};
    if (json_unpack_ex(reply, &problem, 0, "{sF sF s?F s?F s?F s?b}", "fit_s", &answer->fit_seconds,
                       "bias", &bias, "predict_s", &answer->predict_seconds, "epochs", &epochs,
                       "updates", &updates, "converged", &converged) != 0)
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
    return read_model(arena, question, reply, bias, &answer->model, error);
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
