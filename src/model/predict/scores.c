#include "model/predict/scores.h"

#include <float.h>
#include <math.h>
#include <stdatomic.h>

#include "kernels/score.h"
#include "model/predict/pass.h"

enum { LINEAR_ROWS = 256 };

typedef struct {
    const sx_query *query;
    const sx_scoring_kernels *kernels;
    sx_expansion expansion;
    double *panels; /* a block's for each member */
    size_t panel_values;
    double *scores;
    int8_t *labels;
    atomic_size_t bad_row; /* the first whose score is not finite, or SIZE_MAX */
} scoring;

sx_status sx_query_start(sx_query *query, const sx_model *model, const sx_matrix *data,
                         const sx_context *context, sx_error *error) {
    *query = (sx_query){.model = model, .rows = {data->x, NULL, data->rows}, .error = error};
    if (data->rows && data->dims != model->dims)
        return SX_FAIL(error, SX_ERR_INPUT, "the rows have %zu features and the model has %zu",
                       data->dims, model->dims);
    return sx_context_resolve(context, &query->context, error);
}

double sx_score_seconds(const sx_model *model) {
    double dims = (double)model->dims;
    return model->weights ? 3e-10 * (dims + 2)
                          : (8.5e-10 + 5.5e-11 * dims) * (double)(model->support_count + 16);
}

double sx_mass_of(const sx_model *model) {
    double mass = 0;
    for (size_t s = 0; s < model->support_count; s++)
        mass += fabs(model->coefficients[s]);
    return mass;
}

double sx_reordering_error(const sx_model *model) {
    return sx_mass_of(model) * (double)(model->support_count + 2) * DBL_EPSILON + DBL_MIN;
}

static void note_bad_row(scoring *task, size_t row) {
    size_t known = atomic_load(&task->bad_row);
    while (row < known && !atomic_compare_exchange_weak(&task->bad_row, &known, row)) {
    }
}

static void deliver(scoring *task, sx_span block, const double *found) {
    const sx_row_set rows = task->query->rows;
    double *scores = task->scores;
    int8_t *labels = task->labels;
    for (size_t i = block.begin; i < block.end; i++)
        if (!isfinite(found[i - block.begin]))
            note_bad_row(task, sx_row_number(rows, i));
    for (size_t i = block.begin; labels && i < block.end; i++)
        labels[sx_row_number(rows, i)] = found[i - block.begin] > 0 ? 1 : -1;
    for (size_t i = block.begin; scores && i < block.end; i++)
        scores[sx_row_number(rows, i)] = found[i - block.begin];
}

static bool score_linear_block(void *work, sx_span block, int rank) {
    (void)rank;
    scoring *task = work;
    const sx_model *model = task->query->model;
    double scores[LINEAR_ROWS];
    task->kernels->linear(model->weights, model->bias,
                          sx_row_at(task->query->rows, block.begin, model->dims),
                          block.end - block.begin, model->dims, scores);
    deliver(task, block, scores);
    return true;
}

static bool score_kernel_block(void *work, sx_span block, int rank) {
    scoring *task = work;
    const sx_model *model = task->query->model;
    sx_row_set rows = task->query->rows;
    double scores[SX_SCORING_ROWS];
    task->kernels->expand(&task->expansion, rows, block.begin, block.end - block.begin,
                          task->panels + (size_t)rank * task->panel_values, scores);
    /* The RBF kernel turns an infinite or NaN distance into 0, so the row itself is asked. */
    for (size_t i = block.begin; i < block.end; i++)
        scores[i - block.begin] +=
            sx_all_finite(sx_row_at(rows, i, model->dims), model->dims) ? model->bias : NAN;
    deliver(task, block, scores);
    return true;
}

sx_expansion sx_expansion_of(const sx_model *model) {
    const sx_params *params = &model->params;
    return (sx_expansion){.vectors = model->support_vectors,
                          .coefficients = model->coefficients,
                          .count = model->support_count,
                          .dims = model->dims,
                          .degree = params->kernel == SX_KERNEL_RBF ? 0 : params->degree,
                          .gamma = params->gamma,
                          .coef0 = params->coef0};
}

sx_status sx_query_scores(sx_query *query, double *scores, int8_t *labels) {
    const sx_model *model = query->model;
    size_t rows = query->rows.count;
    if (!rows)
        return SX_OK;
    scoring task = {query,
                    sx_scoring_for(query->context.isa),
                    sx_expansion_of(model),
                    .scores = scores,
                    .labels = labels,
                    .bad_row = SIZE_MAX};
    size_t panel = task.kernels->panel;
    sx_pass pass = model->weights
                       ? (sx_pass){NULL, score_linear_block, &task, rows, LINEAR_ROWS, LINEAR_ROWS}
                       : (sx_pass){NULL, score_kernel_block, &task, rows, panel, SX_SCORING_ROWS};
    int members = sx_pass_members(&pass, &query->context, sx_score_seconds(model) * (double)rows);
    if (!model->weights) {
        task.panel_values = sx_min(sx_round_up(rows, panel), SX_SCORING_ROWS) * model->dims;
        task.panels = SX_NEW(&query->arena, double, task.panel_values *(size_t)members);
        if (!task.panels)
            return SX_OUT_OF_MEMORY(query->error);
    }
    SX_TRY(sx_pass_run(&pass, &query->context, members, query->error));
    size_t bad_row = atomic_load(&task.bad_row);
    if (bad_row != SIZE_MAX)
        return SX_FAIL(query->error, SX_ERR_NUMERIC, "the score of row %zu is not finite",
                       bad_row + 1);
    return SX_OK;
}

sx_status sx_scores(const sx_model *model, const sx_matrix *data, const sx_context *context,
                    double *scores, sx_error *error) {
    sx_query query;
    SX_TRY(sx_query_start(&query, model, data, context, error));
    sx_status status = sx_query_scores(&query, scores, NULL);
    sx_arena_free(&query.arena);
    return status;
}
