#include "data/problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "data/cache.h"
#include "data/data_hash.h"
#include "data/generate.h"
#include "data/scale.h"
#include "data/schema.h"
#include "data/split.h"

enum { PARTS = SX_PREDICT + 1 };

static sx_data *data_of(sx_problem *problem, sx_role role) {
    if (role == SX_TRAIN)
        return &problem->training;
    return role == SX_TEST ? &problem->testing : &problem->unlabelled;
}

static void copy_description(const sx_inputs *inputs, sx_problem *problem) {
    sx_arena *arena = &problem->arena;
    problem->schema = sx_schema_copy(&inputs->data.schema, arena);
    const sx_reading *data = &inputs->data.reading, *test = &inputs->test.reading;
    problem->reading =
        (sx_reading){.format = sx_arena_printf(arena, "%s", data->format), .rows = data->rows};
    for (size_t i = 0; i < data->notes.count; i++)
        sx_note(&problem->reading.notes, arena, "%s", data->notes.text[i]);
    for (size_t i = 0; i < test->notes.count; i++)
        sx_note(&problem->reading.notes, arena, "test file: %s", test->notes.text[i]);
}

typedef struct {
    uint32_t *items;
    size_t count;
} row_list;

/* Lists the rows of one role, and gives their classes to the problem. */
static row_list list_role(const sx_raw_rows *rows, const uint8_t *roles, sx_role role,
                          sx_problem *problem) {
    uint32_t count = 0;
    for (size_t i = 0; i < rows->x.rows; i++)
        count += roles[i] == role;
    uint32_t *list = SX_NEW(&problem->arena, uint32_t, count);
    int32_t *classes = SX_NEW(&problem->arena, int32_t, count);
    for (size_t i = 0, done = 0; list && classes && done < count; i++) {
        list[done] = (uint32_t)i;
        classes[done] = rows->classes[i];
        done += roles[i] == role;
    }
    data_of(problem, role)->classes = classes;
    return (row_list){list, count};
}

/* Rows that no cache shares stay where they are: the training rows close up, last of all, and dense
 * rows of another role that come at the very end are not even moved. */
static sx_status take_rows(sx_inputs *inputs, row_list list, sx_role role,
                           const sx_context *context, sx_storage *part, sx_error *error) {
    sx_storage *x = &inputs->data.x;
    size_t tail = x->rows - list.count;
    if (!inputs->shared && role == SX_TRAIN) {
        sx_storage_keep(x, list.items, list.count);
        *part = *x;
        *x = (sx_storage){0};
    } else if (!inputs->shared && !x->starts && list.count && list.items[0] == tail) {
        *part = (sx_storage){x->values + tail * x->dims, NULL, NULL, list.count, x->dims, true};
    } else {
        return sx_storage_select(x, list.items, list.count, context, part, error);
    }
    return SX_OK;
}

static sx_status divide_rows(sx_inputs *inputs, const uint8_t *roles, const sx_context *context,
                             sx_problem *problem, sx_error *error) {
    row_list list = {0};
    for (int role = SX_PREDICT; role >= SX_TRAIN; role--) {
        list = list_role(&inputs->data, roles, (sx_role)role, problem);
        if (problem->arena.failed)
            return SX_OUT_OF_MEMORY(error);
        SX_TRY(take_rows(inputs, list, (sx_role)role, context, &problem->parts[role], error));
    }
    for (size_t i = 0; inputs->data.origin && i < list.count; i++)
        list.items[i] = inputs->data.origin[list.items[i]];
    problem->train_rows = list.items;
    return SX_OK;
}

static sx_status take_test_file(sx_inputs *inputs, const sx_context *context, sx_problem *problem,
                                sx_error *error) {
    sx_storage *x = &inputs->test.x, *part = &problem->parts[SX_TEST];
    int32_t *classes = SX_NEW(&problem->arena, int32_t, x->rows);
    if (!classes)
        return SX_OUT_OF_MEMORY(error);
    problem->testing.classes = memcpy(classes, inputs->test.classes, x->rows * sizeof *classes);
    sx_storage_free(part);
    if (inputs->shared)
        return sx_storage_select(x, NULL, x->rows, context, part, error);
    *part = *x;
    *x = (sx_storage){0};
    return SX_OK;
}

static sx_status split(const sx_data_settings *settings, sx_inputs *inputs,
                       const sx_context *context, sx_problem *problem, sx_error *error) {
    uint8_t *roles = sx_alloc_large(inputs->data.x.rows, 1);
    sx_status status =
        roles ? sx_split(settings, &inputs->data, roles, error) : SX_OUT_OF_MEMORY(error);
    if (status == SX_OK)
        status = divide_rows(inputs, roles, context, problem, error);
    free(roles);
    SX_TRY(status);
    return inputs->test.x.rows ? take_test_file(inputs, context, problem, error) : SX_OK;
}

/* The training rows choose the storage, and change theirs last: the others may borrow from them. */
static sx_status scale_and_store(const sx_context *context, sx_problem *problem, sx_error *error) {
    sx_storage *parts = problem->parts;
    SX_TRY(sx_scale_fit(&problem->schema, parts, context, &problem->scaling, error));
    for (int role = SX_TRAIN; role < PARTS; role++)
        SX_TRY(sx_scale_apply(&problem->schema, &parts[role], context, error));
    problem->unusable = sx_storage_blank_incomplete(&parts[SX_PREDICT], &problem->arena);
    problem->nonzeros = sx_storage_nonzeros(&parts[SX_TRAIN], context);
    bool sparse = sx_storage_goes_sparse(&parts[SX_TRAIN], problem->nonzeros);
    const char *const *names = sx_schema_class_names(&problem->schema, &problem->arena);
    for (int role = SX_PREDICT; role >= SX_TRAIN; role--) {
        SX_TRY(sx_storage_convert(&parts[role], sparse, context, error));
        sx_data *data = data_of(problem, (sx_role)role);
        data->x = sx_storage_features(&parts[role]);
        data->class_count = sx_schema_class_count(&problem->schema);
        data->class_names = names;
    }
    return problem->arena.failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

/* The largest squared norm of (x, 1). */
static double squared_radius(const sx_storage *x) {
    double largest = 0;
    for (size_t i = 0, k = 0; i < x->rows; i++) {
        double squares = 1;
        for (size_t end = sx_storage_start(x, i + 1); k < end; k++)
            squares += x->values[k] * x->values[k];
        largest = squares > largest ? squares : largest;
    }
    return largest;
}

static void add_theory(const sx_data_settings *settings, sx_problem *problem) {
    problem->bayes_accuracy = sx_bayes_accuracy(settings);
    problem->margin = problem->update_bound = NAN;
    if (sx_data_kind_of(settings->data) == SX_DATA_MARGIN && settings->noise == 0 &&
        settings->separation > 0 && settings->read.scale == SX_SCALE_NONE) {
        problem->margin = settings->separation / 2;
        problem->update_bound =
            squared_radius(&problem->parts[SX_TRAIN]) / (problem->margin * problem->margin);
    }
}

static sx_status build(const sx_data_settings *settings, sx_inputs *inputs,
                       const sx_context *context, sx_problem *problem, sx_error *error) {
    SX_TRY(split(settings, inputs, context, problem, error));
    copy_description(inputs, problem);
    if (problem->arena.failed)
        return SX_OUT_OF_MEMORY(error);
    problem->schema.scale = settings->read.scale;
    SX_TRY(scale_and_store(context, problem, error));
    add_theory(settings, problem);
    return SX_OK;
}

sx_status sx_problem_prepare_unhashed(const sx_data_settings *settings, sx_data_cache *cache,
                                      const sx_context *context, sx_problem *problem,
                                      sx_error *error) {
    *problem = (sx_problem){0};
    sx_data_settings resolved = *settings;
    SX_TRY(sx_data_settings_resolve(&resolved, error));
    sx_inputs inputs;
    sx_status status = sx_inputs_get(&resolved, cache, context, &inputs, error);
    if (status == SX_OK)
        status = build(&resolved, &inputs, context, problem, error);
    sx_inputs_release(&inputs);
    if (status != SX_OK)
        sx_problem_free(problem);
    return status;
}

sx_status sx_problem_hash(sx_problem *problem, const sx_context *context, sx_error *error) {
    problem->data_hash = 0;
    for (int role = SX_TRAIN; role <= SX_TEST; role++) {
        const sx_data *data = data_of(problem, (sx_role)role);
        SX_TRY(sx_data_hash(&problem->parts[role], data->classes, data->class_count, context,
                            &problem->data_hash, error));
    }
    return SX_OK;
}

sx_status sx_problem_prepare(const sx_data_settings *settings, sx_data_cache *cache,
                             const sx_context *context, sx_problem *problem, sx_error *error) {
    SX_TRY(sx_problem_prepare_unhashed(settings, cache, context, problem, error));
    sx_status status = sx_problem_hash(problem, context, error);
    if (status != SX_OK)
        sx_problem_free(problem);
    return status;
}

void sx_problem_free(sx_problem *problem) {
    for (int role = SX_TRAIN; role < PARTS; role++)
        sx_storage_free(&problem->parts[role]);
    free(problem->scaling);
    sx_arena_free(&problem->arena);
    *problem = (sx_problem){0};
}

static sx_status shape_of_inputs(const sx_data_settings *settings, const sx_inputs *inputs,
                                 sx_shape *shape, sx_error *error) {
    const sx_storage *x = &inputs->data.x;
    *shape = (sx_shape){.dims = x->dims, .classes = sx_schema_class_count(&inputs->data.schema)};
    SX_TRY(sx_split_shape(settings, sx_rows_labelled(&inputs->data), shape, error));
    shape->test_rows += inputs->test.x.rows;
    bool sparse = x->starts && settings->read.scale != SX_SCALE_STANDARD &&
                  sx_sparse_pays(x->rows, x->dims, x->starts[x->rows]);
    double bytes = sx_storage_bytes(x->rows, x->dims, sparse ? x->starts[x->rows] : SX_DENSE);
    shape->bytes =
        (size_t)(bytes / (double)x->rows * (double)(shape->train_rows + shape->test_rows));
    return SX_OK;
}

sx_status sx_problem_shape(const sx_data_settings *settings, sx_data_cache *cache,
                           const sx_context *context, sx_shape *shape, sx_error *error) {
    sx_data_settings resolved = *settings;
    SX_TRY(sx_data_settings_resolve(&resolved, error));
    if (sx_data_kind_of(resolved.data) != SX_DATA_FILE && !sx_given(resolved.test)) {
        size_t rows = resolved.rows, dims = resolved.dims, stored = sx_generated_values(&resolved);
        if (!sx_sparse_pays(rows, dims, stored) && dims <= SX_MAX_DIMS)
            stored = SX_DENSE;
        *shape = (sx_shape){.dims = dims, .classes = 2};
        shape->bytes = (size_t)sx_storage_bytes(rows, dims, stored);
        SX_TRY(sx_split_shape(&resolved, rows, shape, error));
        return sx_storage_check("generated data", rows, dims, stored, 0, error);
    }
    sx_inputs inputs;
    sx_status status = sx_inputs_get(&resolved, cache, context, &inputs, error);
    if (status == SX_OK)
        status = shape_of_inputs(&resolved, &inputs, shape, error);
    sx_inputs_release(&inputs);
    return status;
}
