#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "machine/memory.h"
#include "model/class_weights.h"
#include "solvers/perceptron/perceptron.h"
#include "sweep/outside_protocol.h"
#include "sweep/stored_values.h"

static bool is_sent_sparse(const sx_outside_question *question) {
    return question->protocol > 1 && question->problem->training.x.starts;
}

static json_t *limit(uint64_t value) {
    return value == SX_NO_LIMIT ? json_null() : json_integer((json_int_t)value);
}

static json_t *algorithm_settings(const sx_params *params) {
    if (sx_has_trait(params, SX_TRAIT_DUAL))
        return json_pack("{ss sf sf si sf sf so so}", "kernel", sx_kernel_names[params->kernel],
                         "C", params->C, "gamma", params->gamma, "degree", params->degree, "coef0",
                         params->coef0, "tolerance", params->tolerance, "max_steps",
                         limit(params->max_steps), "max_passes", limit(params->max_passes));
    sx_order order = params->order == SX_ORDER_SHUFFLED ? SX_ORDER_CYCLIC : params->order;
    return json_pack("{ss so so sf ss sb}", "order", sx_order_names[order], "max_epochs",
                     limit(params->max_epochs), "max_updates", limit(params->max_updates), "rate",
                     params->rate, "init", sx_init_names[params->init], "extra_step",
                     params->extra_step);
}

json_t *sx_json_numbers(const double *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; list && i < count; i++) {
        if (json_array_append_new(list, json_real(values[i])) != 0) {
            json_decref(list);
            list = NULL;
        }
    }
    return list;
}

static json_t *version_2_keys(const sx_outside_question *question) {
    const sx_data *training = &question->problem->training;
    return json_pack("{sI so sb sI sI}", "classes", (json_int_t)training->class_count,
                     "class_weights",
                     sx_json_numbers(question->set.class_weights, training->class_count), "sparse",
                     is_sent_sparse(question), "values", (json_int_t)sx_stored_values(&training->x),
                     "test_values", (json_int_t)sx_stored_values(&question->problem->testing.x));
}

/* The caller frees it. */
static char *request_line(const sx_outside_question *question) {
    const sx_problem *problem = question->problem;
    const sx_params *params = &question->params;
    json_t *request =
        json_pack("{si ss sI sI sI si sI}", "protocol", question->protocol, "algorithm",
                  sx_algorithm_names[params->algorithm], "rows",
                  (json_int_t)problem->training.x.rows, "test_rows",
                  (json_int_t)problem->testing.x.rows, "dims", (json_int_t)problem->training.x.dims,
                  "threads", question->threads, "seed", (json_int_t)params->seed);
    bool whole =
        json_object_update_new(request, algorithm_settings(params)) == 0 &&
        (question->protocol == 1 || json_object_update_new(request, version_2_keys(question)) == 0);
    char *line = whole ? json_dumps(request, JSON_COMPACT) : NULL;
    json_decref(request);
    return line;
}

/* Shuffled rows are sent in the order of their visits, so that any cyclic perceptron can do the
 * same work as ours. NULL for the order they are in. */
static const uint32_t *sending_order(sx_arena *arena, const sx_outside_question *question) {
    if (!sx_has_trait(&question->params, SX_TRAIT_PERCEPTRON))
        return NULL;
    return sx_perceptron_shuffle(arena, &question->params, question->problem->training.x.rows);
}

static char *put(char *to, const void *bytes, size_t size) {
    return size ? (char *)memcpy(to, bytes, size) + size : to;
}

static char *write_dense(char *to, const sx_view *rows) {
    for (size_t i = 0; i < rows->rows; i++, to += rows->dims * sizeof(double))
        sx_view_copy_row(rows, i, (double *)(void *)to);
    return to;
}

static char *write_sparse(char *to, const sx_view *rows) {
    int64_t start = 0;
    to = put(to, &start, sizeof start);
    for (size_t i = 0; i < rows->rows; i++) {
        start += (int64_t)sx_view_sparse_row(rows, i).count;
        to = put(to, &start, sizeof start);
    }
    for (size_t i = 0; i < rows->rows; i++) {
        sx_sparse_row row = sx_view_sparse_row(rows, i);
        to = put(to, row.columns, row.count * sizeof *row.columns);
    }
    for (size_t i = 0; i < rows->rows; i++) {
        sx_sparse_row row = sx_view_sparse_row(rows, i);
        to = put(to, row.values, row.count * sizeof *row.values);
    }
    return to;
}

/* `to` is aligned for a double. */
static void write_data(char *to, const sx_outside_question *question, const uint32_t *order) {
    const sx_data *training = &question->problem->training;
    sx_view blocks[] = {sx_view_of_features(&training->x),
                        sx_view_of_features(&question->problem->testing.x)};
    blocks[0].index = order;
    for (size_t i = 0; i < SX_COUNT(blocks); i++)
        to = is_sent_sparse(question) ? write_sparse(to, &blocks[i]) : write_dense(to, &blocks[i]);
    for (size_t i = 0; i < training->x.rows; i++) {
        int32_t class = training->classes[sx_view_storage_row(&blocks[0], i)];
        if (question->protocol == 1)
            to = put(to, &(int8_t){class ? 1 : -1}, 1);
        else
            to = put(to, &class, sizeof class);
    }
}

static size_t data_bytes(const sx_outside_question *question) {
    const sx_features *train = &question->problem->training.x,
                      *test = &question->problem->testing.x;
    size_t labels = train->rows * (question->protocol == 1 ? 1 : sizeof(int32_t));
    size_t rows = train->rows + test->rows;
    if (!is_sent_sparse(question))
        return rows * train->dims * sizeof(double) + labels;
    size_t values = sx_stored_values(train) + sx_stored_values(test);
    return (rows + 2) * sizeof(int64_t) + values * (sizeof(uint32_t) + sizeof(double)) + labels;
}

/* Dense rows would lie in the request, in the solver, and most likely in a copy that it makes. */
static sx_status check_version_1(const sx_outside_question *question, sx_error *error) {
    const sx_data *training = &question->problem->training;
    const char *need = training->class_count > 2                          ? "more than two classes"
                       : sx_weighs_classes(question->params.class_weight) ? "class weights"
                       : training->x.starts && data_bytes(question) > sx_memory_limit() / 3
                           ? "rows too many to be made dense"
                           : NULL;
    if (!need)
        return SX_OK;
    return SX_FAIL(error, SX_ERR_UNSUPPORTED, "%s need a solver with protocol = 2", need);
}

sx_status sx_outside_request(sx_arena *arena, const sx_outside_question *question,
                             const void **request, size_t *size, sx_error *error) {
    if (question->protocol == 1)
        SX_TRY(check_version_1(question, error));
    const uint32_t *order = sending_order(arena, question);
    char *line = arena->failed ? NULL : request_line(question);
    if (!line)
        return SX_OUT_OF_MEMORY(error);
    size_t length = strlen(line) + 1, head = sx_round_up(length, sizeof(double));
    char *block = SX_NEW(arena, char, head + data_bytes(question));
    if (block) {
        line[length - 1] = '\n';
        *request = memcpy(block + head - length, line, length);
        *size = length + data_bytes(question);
        write_data(block + head, question, order);
    }
    free(line);
    return block ? SX_OK : SX_OUT_OF_MEMORY(error);
}
