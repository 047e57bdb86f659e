#include "data/problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "data/cache.h"
#include "data/generate.h"
#include "data/scale.h"
#include "data/split.h"

/* An sx_matrix that may still be written to. */
typedef struct {
    double *x;
    int8_t *y;
    size_t rows;
} part;

static const char *copy_text(sx_arena *arena, const char *text) {
    return text ? sx_arena_text(arena, text, strlen(text)) : NULL;
}

static void *copy_items(sx_arena *arena, const void *items, size_t count, size_t size) {
    void *copy = items ? sx_arena_alloc(arena, count, size) : NULL;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

static void copy_description(const sx_inputs *inputs, sx_problem *problem) {
    sx_arena *arena = &problem->arena;
    sx_schema *schema = &problem->schema;
    *schema = inputs->data.schema;
    const char **names = copy_items(arena, schema->names, schema->dims, sizeof(const char *));
    for (size_t j = 0; names && j < schema->dims; j++)
        names[j] = copy_text(arena, names[j]);
    schema->names = names;
    schema->feature_columns =
        copy_items(arena, schema->feature_columns, schema->dims, sizeof(uint32_t));
    schema->label = copy_text(arena, schema->label);
    schema->positive = copy_text(arena, schema->positive);
    schema->negative = copy_text(arena, schema->negative);

    const sx_reading *data = &inputs->data.reading, *test = &inputs->test.reading;
    problem->reading = (sx_reading){.format = copy_text(arena, data->format), .rows = data->rows};
    for (size_t i = 0; i < data->notes.count; i++)
        sx_note(&problem->reading.notes, arena, "%s", data->notes.text[i]);
    for (size_t i = 0; i < test->notes.count; i++)
        sx_note(&problem->reading.notes, arena, "test file: %s", test->notes.text[i]);
}

/* Copies the rows of one role, run by run. `into->x` may be the rows' own memory. */
static void gather(const sx_raw_rows *rows, const uint8_t *roles, sx_role role, part *into) {
    size_t dims = rows->dims, done = 0;
    for (size_t begin = 0, end = 0; done < into->rows; begin = end) {
        while (roles[begin] != role)
            begin++;
        for (end = begin; end < rows->count && roles[end] == role;)
            end++;
        if (into->x + done * dims != rows->x + begin * dims)
            memmove(into->x + done * dims, rows->x + begin * dims,
                    (end - begin) * dims * sizeof(double));
        memcpy(into->y + done, rows->y + begin, end - begin);
        done += end - begin;
    }
}

static const uint32_t *list_training_rows(const sx_raw_rows *rows, const uint8_t *roles,
                                          size_t count, sx_arena *arena) {
    uint32_t *places = SX_NEW(arena, uint32_t, count);
    for (size_t i = 0, done = 0; places && done < count; i++) {
        places[done] = rows->origin ? rows->origin[i] : (uint32_t)i;
        done += roles[i] == SX_TRAIN;
    }
    return places;
}

/* Rows that no cache shares stay where they are: the training rows close up, last of all, and test
 * rows that come at the very end are not even moved. */
static sx_status deal(sx_inputs *inputs, const uint8_t *roles, part parts[], sx_problem *problem,
                      sx_error *error) {
    sx_raw_rows *rows = &inputs->data;
    sx_arena *arena = &problem->arena;
    size_t dims = rows->dims, copied = 0;
    for (int role = SX_TRAIN; role <= SX_PREDICT; role++) {
        size_t count = sx_count_bytes(roles, rows->count, (uint8_t)role),
               tail = rows->count - count;
        parts[role] = (part){NULL, SX_NEW(arena, int8_t, count), count};
        if (!inputs->shared && role == SX_TRAIN) {
            parts[role].x = rows->x;
        } else if (!inputs->shared && sx_count_bytes(roles + tail, count, (uint8_t)role) == count) {
            parts[role].x = rows->x + tail * dims;
        } else {
            copied += count * dims * sizeof(double);
            SX_TRY(sx_rows_check_size("splitting the data", rows->count, dims, copied, error));
            parts[role].x = SX_NEW(arena, double, count *dims);
        }
    }
    problem->train_rows = list_training_rows(rows, roles, parts[SX_TRAIN].rows, arena);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    for (int role = SX_PREDICT; role >= SX_TRAIN; role--)
        gather(rows, roles, (sx_role)role, &parts[role]);
    if (!inputs->shared) {
        problem->block = rows->x;
        rows->x = NULL;
    }
    return SX_OK;
}

static sx_status split(const sx_data_settings *settings, sx_inputs *inputs, part parts[],
                       sx_problem *problem, sx_error *error) {
    uint8_t *roles = sx_alloc_large(inputs->data.count, 1);
    sx_status status =
        roles ? sx_split(settings, &inputs->data, roles, error) : SX_OUT_OF_MEMORY(error);
    if (status == SX_OK)
        status = deal(inputs, roles, parts, problem, error);
    free(roles);
    const sx_raw_rows *test = &inputs->test;
    if (status != SX_OK || !test->count)
        return status;
    size_t held = inputs->data.count + 2 * test->count;
    SX_TRY(sx_rows_check_size("with the test file", held, test->dims, 0, error));
    parts[SX_TEST] =
        (part){copy_items(&problem->arena, test->x, test->count * test->dims, sizeof(double)),
               copy_items(&problem->arena, test->y, test->count, 1), test->count};
    return problem->arena.failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

static uint64_t hash_matrix(uint64_t hash, const sx_matrix *matrix) {
    hash = sx_hash(hash, matrix->x, matrix->rows * matrix->dims * sizeof(double));
    return sx_hash(hash, matrix->y, matrix->rows);
}

/* The largest squared norm of (x, 1). */
static double squared_radius(const sx_matrix *matrix) {
    double largest = 0;
    for (size_t i = 0; i < matrix->rows; i++) {
        const double *row = matrix->x + i * matrix->dims;
        double squares = 1;
        for (size_t j = 0; j < matrix->dims; j++)
            squares += row[j] * row[j];
        largest = squares > largest ? squares : largest;
    }
    return largest;
}

static void add_theory(const sx_data_settings *settings, sx_problem *problem) {
    sx_data_kind kind = sx_data_kind_of(settings->data);
    problem->bayes_accuracy = kind == SX_DATA_FILE ? NAN : sx_bayes_accuracy(settings);
    problem->margin = problem->update_bound = NAN;
    if (kind == SX_DATA_MARGIN && settings->noise == 0 && settings->separation > 0 &&
        settings->read.scale == SX_SCALE_NONE) {
        problem->margin = settings->separation / 2;
        problem->update_bound =
            squared_radius(&problem->train) / (problem->margin * problem->margin);
    }
}

static sx_data data_of(const sx_matrix *matrix, sx_arena *arena) {
    int32_t *classes = SX_NEW(arena, int32_t, matrix->rows);
    for (size_t i = 0; classes && i < matrix->rows; i++)
        classes[i] = matrix->y[i] ? matrix->y[i] > 0 : SX_NO_CLASS;
    return (sx_data){{matrix->x, NULL, NULL, matrix->rows, matrix->dims}, classes, 2, NULL, NULL};
}

static sx_status build(const sx_data_settings *settings, sx_inputs *inputs,
                       const sx_context *context, sx_problem *problem, sx_error *error) {
    part parts[SX_PREDICT + 1];
    SX_TRY(split(settings, inputs, parts, problem, error));
    copy_description(inputs, problem);
    sx_schema *schema = &problem->schema;
    schema->scale = settings->read.scale;
    SX_TRY(sx_scale_fit(schema, parts[SX_TRAIN].x, parts[SX_TRAIN].rows, context, &problem->arena,
                        error));
    sx_matrix *matrices[] = {&problem->train, &problem->test, &problem->predict};
    for (int role = SX_TRAIN; role <= SX_PREDICT; role++) {
        sx_scale_apply(schema, parts[role].x, parts[role].rows, context);
        *matrices[role] = (sx_matrix){parts[role].x, parts[role].y, parts[role].rows, schema->dims};
    }
    problem->unusable = sx_blank_incomplete_rows(parts[SX_PREDICT].x, parts[SX_PREDICT].rows,
                                                 schema->dims, &problem->arena);
    problem->data_hash = hash_matrix(hash_matrix(0, &problem->train), &problem->test);
    problem->training = data_of(&problem->train, &problem->arena);
    problem->testing = data_of(&problem->test, &problem->arena);
    problem->unlabelled = data_of(&problem->predict, &problem->arena);
    for (size_t k = 0; k < problem->train.rows * schema->dims; k++)
        problem->nonzeros += problem->train.x[k] != 0;
    add_theory(settings, problem);
    return problem->arena.failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

sx_status sx_problem_prepare(const sx_data_settings *settings, sx_data_cache *cache,
                             const sx_context *context, sx_problem *problem, sx_error *error) {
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

void sx_problem_free(sx_problem *problem) {
    free(problem->block);
    sx_arena_free(&problem->arena);
    *problem = (sx_problem){0};
}

sx_status sx_problem_shape(const sx_data_settings *settings, sx_data_cache *cache,
                           const sx_context *context, sx_shape *shape, sx_error *error) {
    sx_data_settings resolved = *settings;
    SX_TRY(sx_data_settings_resolve(&resolved, error));
    if (sx_data_kind_of(resolved.data) != SX_DATA_FILE && !sx_given(resolved.test)) {
        shape->dims = resolved.dims;
        SX_TRY(sx_split_shape(&resolved, resolved.rows, shape, error));
        return sx_rows_check_size("generated data", resolved.rows, resolved.dims, 0, error);
    }
    sx_inputs inputs;
    sx_status status = sx_inputs_get(&resolved, cache, context, &inputs, error);
    const sx_raw_rows *rows = &inputs.data;
    if (status == SX_OK)
        status = sx_split_shape(&resolved, rows->count - sx_count_bytes(rows->y, rows->count, 0),
                                shape, error);
    if (status == SX_OK) {
        shape->test_rows += inputs.test.count;
        shape->dims = rows->dims;
    }
    sx_inputs_release(&inputs);
    return status;
}
