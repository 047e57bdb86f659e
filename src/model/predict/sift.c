#include "model/predict/sift.h"

#include <string.h>

#include "kmatrix/series/series.h"
#include "model/predict/pass.h"
#include "model/predict/screen.h"
#include "model/predict/split.h"

enum {
    FEWEST_ROWS = 16,       /* that could repay preparing a rough look */
    FEWEST_INT16_DIMS = 28, /* from which its products save more than its wider bound costs */
    SERIES_ROWS = 256,      /* to a block */
    UNLUCKY_DOUBTS = 8      /* too few to judge a look by */
};

/* Below this, a rough look could give weight to a pair whose squared distance overflows, and whose
 * exact kernel is therefore 0. */
static const double least_gamma = 1e-300;

typedef struct {
    _Alignas(64) size_t rows, doubts;
} tally;

typedef struct {
    sx_query *query;
    sx_sifting sifting;
    const double *centre;
    union {
        sx_series *series;
        sx_screen *screen;
        sx_split *split;
    };
    size_t parts;      /* of the series */
    double break_even; /* the share of doubts at which the look saves nothing */
    tally *tallies;    /* one a member */
} look;

/* On one thread. */
typedef struct {
    double start, row;
} seconds;

/* False once the look has proved to be only a cost. */
static bool settle(const look *task, sx_span block, int rank, const double *sums,
                   const double *bounds) {
    const sx_row_set rows = task->query->rows;
    const sx_sifting sifting = task->sifting;
    const double bias = task->query->model->bias;
    size_t count = block.end - block.begin, doubts = 0;
    for (size_t i = 0; i < count; i++) {
        size_t row = sx_row_number(rows, block.begin + i);
        double excess = sums[i] + (sifting.thresholds ? bias - sifting.thresholds[row] : bias);
        int side = (excess > bounds[i]) - (excess < -bounds[i]);
        sifting.sides[row] = (int8_t)side;
        doubts += !side;
    }
    tally *mine = &task->tallies[rank];
    mine->rows += count;
    mine->doubts += doubts;
    return (double)mine->doubts < task->break_even * (double)mine->rows + UNLUCKY_DOUBTS;
}

static sx_status keep_doubtful(sx_query *query, const int8_t *sides, size_t count) {
    sx_row_set rows = query->rows;
    uint32_t *kept = SX_NEW(&query->arena, uint32_t, count);
    if (!kept)
        return SX_OUT_OF_MEMORY(query->error);
    for (size_t i = 0, k = 0; k < count; i++)
        if (!sides[sx_row_number(rows, i)])
            kept[k++] = (uint32_t)sx_row_number(rows, i);
    query->rows = (sx_row_set){rows.x, kept, count};
    return SX_OK;
}

/* Gives back what was allocated for the look since `mark`. */
static sx_status run_look(look *task, const sx_pass *pass, int members, sx_arena_mark mark) {
    sx_query *query = task->query;
    task->tallies = SX_ZEROS(&query->arena, tally, (size_t)members);
    if (query->arena.failed)
        return SX_OUT_OF_MEMORY(query->error);
    SX_TRY(sx_pass_run(pass, &query->context, members, query->error));
    size_t left = pass->rows;
    for (int rank = 0; rank < members; rank++)
        left -= task->tallies[rank].rows - task->tallies[rank].doubts;
    sx_arena_rewind(&query->arena, mark);
    return keep_doubtful(query, task->sifting.sides, left);
}

static bool prepare_screen(void *work, sx_member me) {
    return sx_screen_prepare(((look *)work)->screen, me);
}

static bool screen_block(void *work, sx_span block, int rank) {
    const look *task = work;
    double sums[SX_SCORING_ROWS], bounds[SX_SCORING_ROWS];
    sx_screen_evaluate(task->screen, task->query->rows, block, rank, sums, bounds);
    return settle(task, block, rank, sums, bounds);
}

static bool int16_suits(const sx_model *model) {
    return model->dims >= FEWEST_INT16_DIMS && model->dims <= SX_SCREEN_MOST_INT16_DIMS;
}

static seconds screen_seconds(const sx_model *model, sx_screen_kind kind) {
    double dims = (double)model->dims, count = (double)model->support_count;
    bool int16 = kind == SX_SCREEN_INT16;
    double point = (int16 ? 2e-8 : 1e-8) + 6e-10 * dims;
    double pair = int16 ? 3.2e-10 + 1.25e-11 * dims : 2.3e-10 + 1.9e-11 * dims;
    return (seconds){1e-6 + count * point, point + count * pair};
}

/* `rival` is what a row would take in the next look. */
static sx_status look_through_screen(look task, sx_screen_kind kind, double rival) {
    sx_query *query = task.query;
    size_t rows = query->rows.count, panel = sx_screening_for(query->context.isa)->panel;
    seconds cost = screen_seconds(query->model, kind);
    double total = cost.start + cost.row * (double)sx_round_up(rows, panel);
    /* Some rows will need their exact scores anyway. */
    if (total > sx_score_seconds(query->model) * ((double)rows - (double)panel))
        return SX_OK;
    sx_pass pass = {prepare_screen, screen_block, &task, rows, panel, SX_SCORING_ROWS};
    int members = sx_pass_members(&pass, &query->context, total);
    sx_arena_mark mark = sx_arena_here(&query->arena);
    task.screen =
        sx_screen_new(&query->arena, query->model, task.centre, kind, query->context.isa, members);
    task.break_even = 1 - cost.row / rival;
    return run_look(&task, &pass, members, mark);
}

static bool prepare_series(void *work, sx_member me) {
    const look *task = work;
    sx_span parts = sx_team_share(me, task->parts, 1);
    for (size_t part = parts.begin; part < parts.end; part++)
        sx_series_add(task->series, part, me.rank);
    sx_team_barrier(me);
    if (me.rank == 0)
        sx_series_join(task->series);
    sx_team_barrier(me);
    return true;
}

static bool series_block(void *work, sx_span block, int rank) {
    const look *task = work;
    double sums[SERIES_ROWS], bounds[SERIES_ROWS];
    sx_series_evaluate(task->series, block, rank, sums, bounds);
    return settle(task, block, rank, sums, bounds);
}

static sx_status look_through_series(look task) {
    sx_query *query = task.query;
    const sx_model *model = query->model;
    size_t rows = query->rows.count;
    sx_screen_kind rival = int16_suits(model) ? SX_SCREEN_INT16 : SX_SCREEN_FLOAT;
    sx_series_problem problem = {.sources = {model->support_vectors, NULL, model->support_count},
                                 .targets = query->rows,
                                 .coefficients = model->coefficients,
                                 .centre = task.centre,
                                 .dims = model->dims,
                                 .gamma = model->params.gamma,
                                 .isa = query->context.isa,
                                 .allowed = 1, /* about where an SVM's scores lie */
                                 .direct_seconds = screen_seconds(model, rival).row * (double)rows};
    sx_series_plan plan = sx_series_plan_for(&problem);
    if (!plan.order)
        return SX_OK;
    sx_pass pass = {prepare_series, series_block, &task, rows, SX_SERIES_GROUP, SERIES_ROWS};
    int members =
        sx_pass_members(&pass, &query->context, plan.source_seconds + plan.target_seconds);
    sx_arena_mark mark = sx_arena_here(&query->arena);
    task.series = sx_series_new(&query->arena, &problem, plan, members);
    task.parts = plan.parts;
    task.break_even = 1 - plan.target_seconds / problem.direct_seconds;
    return run_look(&task, &pass, members, mark);
}

static bool prepare_split(void *work, sx_member me) {
    sx_split_prepare(((look *)work)->split, me);
    return true;
}

static bool split_block(void *work, sx_span block, int rank) {
    const look *task = work;
    double sums[SX_SCORING_ROWS], bounds[SX_SCORING_ROWS];
    sx_split_evaluate(task->split, block, sums, bounds);
    return settle(task, block, rank, sums, bounds);
}

static sx_status look_through_split(look task) {
    sx_query *query = task.query;
    size_t rows = query->rows.count, panel = sx_scoring_for(query->context.isa)->panel;
    if (!rows || rows > SX_SCORING_ROWS)
        return SX_OK;
    double total = sx_score_seconds(query->model) * (double)sx_round_up(rows, panel);
    int members = sx_team_size(&query->context, total);
    if (members == 1)
        return SX_OK;
    sx_pass pass = {prepare_split, split_block, &task, rows, SX_SCORING_ROWS, SX_SCORING_ROWS};
    sx_arena_mark mark = sx_arena_here(&query->arena);
    task.split = sx_split_new(query, members);
    return run_look(&task, &pass, members, mark);
}

/* The mean of a few support vectors, which is near enough to keep the squares small. */
static const double *find_centre(sx_arena *arena, const sx_model *model) {
    size_t count = model->support_count, dims = model->dims;
    size_t taken = sx_min(count, sx_min(32 + count / 32, 128));
    double *centre = SX_ZEROS(arena, double, dims), share = 1 / (double)taken;
    for (size_t k = 0; centre && k < taken; k++) {
        const double *vector = model->support_vectors + k * count / taken * dims;
        for (size_t j = 0; j < dims; j++)
            centre[j] += share * vector[j];
    }
    return centre;
}

static sx_status look_roughly(look task) {
    const sx_model *model = task.query->model;
    task.centre = find_centre(&task.query->arena, model);
    if (!task.centre)
        return SX_OUT_OF_MEMORY(task.query->error);
    if (task.sifting.by_series)
        SX_TRY(look_through_series(task));
    double in_floats = screen_seconds(model, SX_SCREEN_FLOAT).row;
    if (int16_suits(model))
        SX_TRY(look_through_screen(task, SX_SCREEN_INT16, in_floats));
    return look_through_screen(task, SX_SCREEN_FLOAT, sx_score_seconds(model));
}

sx_status sx_sift(sx_query *query, sx_sifting sifting) {
    size_t rows = query->rows.count;
    if (!sx_is_rbf(query->model) || !query->model->support_count || rows > UINT32_MAX)
        return SX_OK;
    look task = {.query = query, .sifting = sifting};
    if (rows >= FEWEST_ROWS && query->model->params.gamma >= least_gamma)
        SX_TRY(look_roughly(task));
    return look_through_split(task);
}

sx_status sx_predict(const sx_model *model, const sx_matrix *data, const sx_context *context,
                     int8_t *labels, sx_error *error) {
    sx_query query;
    SX_TRY(sx_query_start(&query, model, data, context, error));
    if (data->rows && !model->weights)
        memset(labels, 0, data->rows);
    sx_status status = sx_sift(&query, (sx_sifting){.by_series = true, .sides = labels});
    if (status == SX_OK)
        status = sx_query_scores(&query, NULL, labels);
    sx_arena_free(&query.arena);
    return status;
}
