/* sx_scores and sx_predict: a team takes the rows a block at a time. */
#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "kernels/predict/screening.h"
#include "kernels/score.h"
#include "machine/team.h"
#include "solvers/predict/screen.h"
#include "solvers/solver.h"

enum { MOST_BLOCK_ROWS = SX_SCREEN_ROWS, BLOCK_VALUES = 64 << 10, LINEAR_BLOCKS_A_TURN = 16 };
enum { FEWEST_SCREENED_ROWS = 32 }; /* fewer do not repay making the screen */

typedef struct {
    const sx_model *model;
    const sx_matrix *data;
    sx_context context;
    const sx_scoring_kernels *kernels;
    sx_expansion expansion;
    sx_screen *screen; /* NULL scores every row exactly */
    double *scores;    /* either these or the labels are wanted */
    int8_t *labels;
    size_t block_rows;
    struct workspace *workspaces; /* one a member */
    atomic_size_t next_row;
    atomic_size_t bad_row; /* the first whose score is not finite, or SIZE_MAX */
} scoring;

typedef struct workspace {
    double *panels;
    double *doubtful_rows; /* gathered until they fill a panel */
    size_t doubtful_count;
    size_t doubtful[SX_SCORING_PANEL];
    double sums[MOST_BLOCK_ROWS];
} workspace;

/* Leaves the rows' scores in `space->sums`. */
static void score_exactly(const scoring *task, workspace *space, const double *rows, size_t count) {
    const sx_model *model = task->model;
    if (model->weights) {
        task->kernels->linear(model->weights, model->bias, rows, count, model->dims, space->sums);
        return;
    }
    task->kernels->expand(&task->expansion, rows, count, space->panels, space->sums);
    /* The RBF kernel turns an infinite or NaN distance into 0, so the row itself is asked. */
    for (size_t i = 0; i < count; i++)
        space->sums[i] += sx_all_finite(rows + i * model->dims, model->dims) ? model->bias : NAN;
}

static void note_bad_row(scoring *task, size_t row) {
    size_t known = atomic_load(&task->bad_row);
    while (row < known && !atomic_compare_exchange_weak(&task->bad_row, &known, row)) {
    }
}

static void deliver(scoring *task, size_t first, const double *scores, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(scores[i]))
            note_bad_row(task, first + i);
    int8_t *labels = task->labels;
    for (size_t i = 0; labels && i < count; i++)
        labels[first + i] = scores[i] > 0 ? 1 : -1;
    if (task->scores)
        memcpy(task->scores + first, scores, count * sizeof *scores);
}

static void settle_doubts(scoring *task, workspace *space) {
    if (space->doubtful_count)
        score_exactly(task, space, space->doubtful_rows, space->doubtful_count);
    for (size_t k = 0; k < space->doubtful_count; k++)
        deliver(task, space->doubtful[k], space->sums + k, 1);
    space->doubtful_count = 0;
}

/* Returns how many rows the screen left in doubt. */
static size_t screen_block(scoring *task, sx_member me, size_t first, size_t count) {
    workspace *space = &task->workspaces[me.rank];
    size_t dims = task->data->dims, doubts = 0;
    const double *x = task->data->x;
    sx_screen_label(task->screen, me, x + first * dims, count, task->labels + first);
    for (size_t row = first; row < first + count; row++) {
        if (task->labels[row])
            continue;
        doubts++;
        memcpy(space->doubtful_rows + space->doubtful_count * dims, x + row * dims,
               dims * sizeof *x);
        space->doubtful[space->doubtful_count++] = row;
        if (space->doubtful_count == SX_SCORING_PANEL)
            settle_doubts(task, space);
    }
    return doubts;
}

static bool is_cancelled(const scoring *task) {
    return task->context.cancel && *task->context.cancel;
}

static void score_rows(void *work, sx_member me) {
    scoring *task = work;
    workspace *space = &task->workspaces[me.rank];
    size_t rows = task->data->rows, block = task->block_rows;
    size_t turn = task->model->weights ? block * LINEAR_BLOCKS_A_TURN : block;
    bool screening = task->screen && sx_screen_prepare(task->screen, me);
    while (!is_cancelled(task)) {
        size_t first = atomic_fetch_add(&task->next_row, turn), last = sx_min(first + turn, rows);
        if (first >= rows)
            break;
        for (; first < last; first += block) {
            size_t count = sx_min(block, last - first);
            if (screening) {
                /* A screen that settles too few rows is only a cost. */
                screening = screen_block(task, me, first, count) < count * 3 / 4;
            } else {
                score_exactly(task, space, task->data->x + first * task->data->dims, count);
                deliver(task, first, space->sums, count);
            }
        }
    }
    settle_doubts(task, space);
}

static int team_size(const scoring *task) {
    const sx_model *model = task->model;
    double dims = (double)model->dims;
    double row_seconds =
        model->weights ? 3e-10 * (dims + 2) : 3e-11 * (dims + 10) * (double)model->support_count;
    size_t blocks = sx_round_up(task->data->rows, task->block_rows) / task->block_rows;
    return (int)sx_min((size_t)sx_team_size(&task->context, row_seconds * (double)task->data->rows),
                       blocks);
}

static void allocate_workspaces(scoring *task, int members, sx_arena *arena) {
    size_t dims = task->model->dims;
    task->workspaces = SX_NEW(arena, workspace, (size_t)members);
    for (int rank = 0; task->workspaces && rank < members; rank++) {
        workspace *space = &task->workspaces[rank];
        space->doubtful_count = 0;
        space->panels = task->model->weights ? NULL : SX_NEW(arena, double, task->block_rows *dims);
        space->doubtful_rows = task->screen ? SX_NEW(arena, double, SX_SCORING_PANEL *dims) : NULL;
    }
}

static sx_status run_team(scoring *task, sx_arena *arena, sx_error *error) {
    const sx_model *model = task->model;
    bool rbf = !model->weights && model->params.kernel == SX_KERNEL_RBF;
    task->kernels = sx_scoring_for(task->context.isa);
    task->expansion = (sx_expansion){
        model->support_vectors,         model->coefficients, model->support_count, model->dims,
        rbf ? 0 : model->params.degree, model->params.gamma, model->params.coef0};
    task->block_rows =
        sx_min(MOST_BLOCK_ROWS, sx_round_up(BLOCK_VALUES / model->dims + 1, SX_SCORING_PANEL));
    int members = team_size(task);
    if (rbf && task->labels && task->data->rows >= FEWEST_SCREENED_ROWS && model->support_count)
        task->screen = sx_screen_new(arena, model, task->context.isa, members, task->block_rows);
    allocate_workspaces(task, members, arena);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    atomic_store(&task->bad_row, SIZE_MAX);
    sx_team_run(&task->context, members, score_rows, task);
    if (is_cancelled(task))
        return SX_FAIL(error, SX_ERR_CANCELLED, "interrupted");
    size_t bad_row = atomic_load(&task->bad_row);
    if (bad_row != SIZE_MAX)
        return SX_FAIL(error, SX_ERR_NUMERIC, "the score of row %zu is not finite", bad_row + 1);
    return SX_OK;
}

static sx_status score(scoring *task, const sx_context *context, sx_error *error) {
    SX_TRY(sx_context_resolve(context, &task->context, error));
    if (!task->data->rows)
        return SX_OK;
    if (task->data->dims != task->model->dims)
        return SX_FAIL(error, SX_ERR_INPUT, "the rows have %zu features and the model has %zu",
                       task->data->dims, task->model->dims);
    sx_arena arena = {0};
    sx_status status = run_team(task, &arena, error);
    sx_arena_free(&arena);
    return status;
}

sx_status sx_scores(const sx_model *model, const sx_matrix *data, const sx_context *context,
                    double *scores, sx_error *error) {
    return score(&(scoring){.model = model, .data = data, .scores = scores}, context, error);
}

sx_status sx_predict(const sx_model *model, const sx_matrix *data, const sx_context *context,
                     int8_t *labels, sx_error *error) {
    return score(&(scoring){.model = model, .data = data, .labels = labels}, context, error);
}
