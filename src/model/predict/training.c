#include "model/predict/training.h"

#include <math.h>

#include "model/predict/pass.h"
#include "model/predict/sift.h"

enum { BLOCK = SX_SCORING_ROWS };

typedef struct {
    double *panels, *reflected;
    int64_t *totals; /* one a support vector */
} desk;

/* The support vectors' scores, from the lower triangle of their kernel matrix. Partial sums are
 * joined as whole numbers of a small unit, so that their order does not matter. */
typedef struct {
    const sx_scoring_kernels *kernels;
    sx_expansion expansion;
    double unit;
    desk *desks; /* one a member */
} triangle;

/* The longest rows come first, so that the members finish together. */
static bool add_block(void *work, sx_span span, int rank) {
    const triangle *task = work;
    const desk *mine = &task->desks[rank];
    sx_expansion part = task->expansion;
    size_t first = sx_round_up(part.count, BLOCK) - BLOCK - span.begin;
    part.count = sx_min(first + BLOCK, part.count);
    double *sums = mine->reflected, units = 1 / task->unit;
    task->kernels->expand_both_ways(&part, first, mine->panels, sums + first, sums);
    for (size_t s = 0; s < part.count; s++)
        mine->totals[s] += llrint(sums[s] * units);
    return true;
}

static sx_status score_support(sx_query *query, double *scores) {
    const sx_model *model = query->model;
    size_t count = model->support_count, room = sx_round_up(count, BLOCK);
    triangle task = {sx_scoring_for(query->context.isa), sx_expansion_of(model),
                     ldexp(1, ilogb(sx_mass_of(model)) - 61), NULL};
    sx_pass pass = {NULL, add_block, &task, count, BLOCK, BLOCK};
    int members =
        sx_pass_members(&pass, &query->context, sx_score_seconds(model) * (double)count / 2);
    sx_arena *arena = &query->arena;
    size_t panel_values = sx_min(sx_round_up(count, task.kernels->panel), BLOCK) * model->dims;
    task.desks = SX_NEW(arena, desk, (size_t)members);
    for (int rank = 0; task.desks && rank < members; rank++)
        task.desks[rank] = (desk){SX_NEW(arena, double, panel_values), SX_NEW(arena, double, room),
                                  SX_ZEROS(arena, int64_t, count)};
    if (arena->failed)
        return SX_OUT_OF_MEMORY(query->error);
    SX_TRY(sx_pass_run(&pass, &query->context, members, query->error));
    for (size_t s = 0; s < count; s++) {
        int64_t total = 0;
        for (int rank = 0; rank < members; rank++)
            total += task.desks[rank].totals[s];
        scores[model->support_rows[s]] = (double)total * task.unit + model->bias;
    }
    return SX_OK;
}

/* Asks about the rows whose score is still NaN. */
static void ask_about_unknown(sx_query *query, const double *scores, size_t rows, uint32_t *list) {
    query->rows = (sx_row_set){query->rows.x, list, 0};
    for (size_t i = 0; i < rows; i++)
        if (isnan(scores[i]))
            list[query->rows.count++] = (uint32_t)i;
}

static sx_status score_by_role(sx_query *query, const sx_matrix *data, double *scores) {
    const sx_model *model = query->model;
    uint32_t *list = SX_NEW(&query->arena, uint32_t, data->rows);
    int8_t *sides = SX_ZEROS(&query->arena, int8_t, data->rows);
    if (query->arena.failed)
        return SX_OUT_OF_MEMORY(query->error);
    for (size_t i = 0; i < data->rows; i++)
        scores[i] = NAN;
    SX_TRY(score_support(query, scores));
    ask_about_unknown(query, scores, data->rows, list);
    SX_TRY(sx_sift(query, (sx_sifting){.thresholds = data->y, .sides = sides}));
    double least = sx_reordering_error(model); /* that is sure to have the right sign */
    for (size_t i = 0; i < data->rows; i++) {
        if (sides[i] * data->y[i] > 0)
            scores[i] = data->y[i] * (double)INFINITY;
        else if (fabs(scores[i]) <= least)
            scores[i] = NAN;
    }
    ask_about_unknown(query, scores, data->rows, list);
    return sx_query_scores(query, scores, NULL);
}

/* Whether the support vectors are the rows that they are said to be, and finite. */
static bool has_own_vectors(const sx_model *model, const sx_matrix *data) {
    bool same = true;
    for (size_t s = 0; same && s < model->support_count; s++) {
        const double *row = data->x + model->support_rows[s] * data->dims;
        for (size_t j = 0; j < data->dims; j++)
            same &= row[j] - model->support_vectors[s * data->dims + j] == 0;
    }
    return same;
}

sx_status sx_training_scores(const sx_model *model, const sx_matrix *data,
                             const sx_context *context, double *scores, sx_error *error) {
    double mass = sx_is_rbf(model) ? sx_mass_of(model) : 0;
    bool in_range = mass > 1e-100 && mass < 1e100 && data->rows <= UINT32_MAX;
    if (!in_range || !has_own_vectors(model, data))
        return sx_scores(model, data, context, scores, error);
    sx_query query;
    SX_TRY(sx_query_start(&query, model, data, context, error));
    sx_status status = score_by_role(&query, data, scores);
    sx_arena_free(&query.arena);
    return status;
}
