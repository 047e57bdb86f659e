/* The fits of one gamma and one fold form a path, from the least C to the greatest, on which a fit
 * may start from the last one's alphas. Paths run across the cores. Each thread keeps one kernel
 * matrix over all the rows, which serves every fold and C until the thread moves to another gamma.
 */
#include "solvers/search.h"

#include <math.h>
#include <stdatomic.h>

#include "base/clock.h"
#include "base/fast_path.h"
#include "base/random.h"
#include "kmatrix/kmatrix.h"
#include "machine/tasks.h"
#include "model/class_weights.h"
#include "model/predict/predict.h"
#include "solvers/multiclass.h"

sx_fast_path sx_path_search_warm_start = {.name = "search.warm-start"};
sx_fast_path sx_path_search_shared_kernel = {.name = "search.shared-kernel"};

typedef struct {
    const sx_data *data;
    const sx_grid *grid;
    sx_params params;
    sx_training_set all;
    uint32_t *fold_of;             /* for each row */
    double *gammas;                /* resolved */
    size_t *C_order, *gamma_order; /* places on the axes, by rising value */
    atomic_size_t *right;          /* held-out rows predicted right, by gamma, C and class */
    atomic_size_t fits_done, unconverged;
    sx_kmatrix **kmatrices; /* by the threads' ranks; NULL until one is needed */
} searching;

/* One gamma on one fold. */
typedef struct {
    size_t gamma;
    sx_data training; /* the held-out rows have no class here */
    sx_training_set set;
    sx_view held_out;
    int32_t *predicted;
    sx_model *model; /* the last one fitted */
} C_path;

/* Deals each class's rows out in random order, going on from the fold at which the last class
 * ended, so that the folds have equal sizes and equal shares of every class. */
static void assign_folds(searching *search, sx_arena *arena) {
    const sx_data *data = search->data;
    const sx_view *view = &search->all.view;
    uint32_t *order = SX_NEW(arena, uint32_t, view->rows);
    size_t *next = SX_ZEROS(arena, size_t, data->class_count);
    search->fold_of = SX_NEW(arena, uint32_t, data->x.rows);
    if (arena->failed)
        return;
    for (size_t i = 0; i < data->x.rows; i++)
        search->fold_of[i] = UINT32_MAX;
    for (size_t c = 1; c < data->class_count; c++)
        next[c] = next[c - 1] + search->all.class_rows[c - 1];
    sx_random random = sx_random_start(search->params.seed, SX_STREAM_SPLIT);
    sx_random_permutation(&random, order, view->rows);
    for (size_t i = 0; i < view->rows; i++) {
        size_t row = sx_view_storage_row(view, order[i]);
        search->fold_of[row] = (uint32_t)(next[data->classes[row]]++ % search->grid->folds);
    }
}

static size_t *rising_order(const double *values, size_t count, sx_arena *arena) {
    size_t *order = SX_NEW(arena, size_t, count);
    for (size_t i = 0; order && i < count; i++) {
        size_t at = i;
        for (; at > 0 && values[order[at - 1]] > values[i]; at--)
            order[at] = order[at - 1];
        order[at] = i;
    }
    return order;
}

static sx_status hold_out(const searching *search, size_t fold, C_path *path, sx_arena *arena,
                          sx_error *error) {
    const sx_data *data = search->data;
    int32_t *classes = SX_NEW(arena, int32_t, data->x.rows);
    uint32_t *held_out = SX_NEW(arena, uint32_t, data->x.rows / search->grid->folds + 1);
    path->predicted = SX_NEW(arena, int32_t, data->x.rows / search->grid->folds + 1);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    path->held_out = (sx_view){.storage = data->x, .index = held_out, .dims = data->x.dims};
    for (size_t i = 0; i < data->x.rows; i++) {
        classes[i] = search->fold_of[i] == fold ? SX_NO_CLASS : data->classes[i];
        if (search->fold_of[i] == fold)
            held_out[path->held_out.rows++] = (uint32_t)i;
    }
    path->training = *data;
    path->training.classes = classes;
    return sx_training_set_of(&path->training, &search->params, NULL, arena, &path->set, error);
}

static atomic_size_t *right_by_class(const searching *search, size_t gamma, size_t C) {
    return search->right + (gamma * search->grid->C.count + C) * search->data->class_count;
}

/* Alphas at their bound grow with C and the others hardly do. Where most are at the bound, a fit
 * is quicker from its own start. */
static bool is_a_good_start(const sx_model *model) {
    size_t support = 0, bounded = 0;
    for (size_t k = 0; k < (model->class_count - 1) * model->support_count; k++) {
        double weight = model->class_weights[model->support_classes[k % model->support_count]];
        support += model->coefficients[k] != 0;
        bounded += fabs(model->coefficients[k]) == model->params.C * weight;
    }
    return sx_take_path(&sx_path_search_warm_start, 2 * bounded < support);
}

static sx_status fit_and_count(searching *search, C_path *path, sx_fit_request *request, size_t C,
                               sx_error *error) {
    double limit = request->context.time_limit;
    request->deadline = limit > 0 ? sx_now() + limit : (double)INFINITY;
    request->params.C = search->grid->C.values[C];
    request->previous = path->model && is_a_good_start(path->model) ? path->model : NULL;
    sx_model *model = NULL;
    sx_outcome outcome;
    SX_TRY(sx_fit_model(request, &model, &outcome, error));
    sx_model_free(path->model);
    path->model = model;
    search->unconverged += outcome.stop != SX_STOP_CONVERGED;

    SX_TRY(sx_predict_view(model, &path->held_out, &request->context,
                           (sx_wanted){.classes = path->predicted}, error));
    atomic_size_t *right = right_by_class(search, path->gamma, C);
    for (size_t i = 0; i < path->held_out.rows; i++)
        if (path->predicted[i] == search->data->classes[path->held_out.index[i]])
            right[path->predicted[i]]++;
    return SX_OK;
}

/* The binary fits of many classes may run side by side, and a matrix serves one fit at a time.
 * Without one, as when memory is short, each fit makes its own. */
static sx_kmatrix *shared_kmatrix(searching *search, const sx_fit_request *request, int rank) {
    if (search->data->class_count > 2 || sx_params_linear(&request->params) ||
        !sx_take_path(&sx_path_search_shared_kernel, true))
        return NULL;
    sx_kmatrix **kept = &search->kmatrices[rank];
    if (!*kept || (*kept)->params.gamma != request->params.gamma) {
        sx_kmatrix_free(*kept);
        *kept = sx_kmatrix_new(&search->all.view, &request->params, request->context.isa);
    }
    return *kept;
}

static sx_status follow_path(searching *search, C_path *path, const sx_task_slot *slot) {
    const sx_grid *grid = search->grid;
    sx_fit_request request = {
        .set = &path->set, .params = search->params, .context = slot->context};
    request.params.gamma = search->gammas[path->gamma];
    request.params.cache /= slot->size;
    request.context.progress = NULL;
    request.context.trace = NULL;
    request.kmatrix = shared_kmatrix(search, &request, slot->rank);
    sx_status status = SX_OK;
    for (size_t i = 0; status == SX_OK && i < grid->C.count; i++) {
        status = fit_and_count(search, path, &request, search->C_order[i], slot->error);
        search->fits_done++;
        if (grid->progress && slot->rank == 0)
            grid->progress(search->fits_done, grid->folds * grid->gamma.count * grid->C.count,
                           slot->context.user);
    }
    return status;
}

/* The greatest gamma tends to take longest, so it goes first and the threads end together. */
static sx_status run_path(void *work, size_t index, const sx_task_slot *slot) {
    searching *search = work;
    const sx_grid *grid = search->grid;
    C_path path = {.gamma = search->gamma_order[grid->gamma.count - 1 - index / grid->folds]};
    sx_status status = hold_out(search, index % grid->folds, &path, slot->arena, slot->error);
    if (status == SX_OK)
        status = follow_path(search, &path, slot);
    sx_model_free(path.model);
    return status;
}

static double score_of(const searching *search, const atomic_size_t *right, bool balanced) {
    double total = 0, weight = 0;
    for (size_t c = 0; c < search->data->class_count; c++) {
        double rows = (double)search->all.class_rows[c], unit = balanced ? fmax(rows, 1) : 1;
        total += (double)right[c] / unit;
        weight += rows / unit;
    }
    return total / weight;
}

static int edge_of(const double *values, const size_t *order, size_t count, size_t best) {
    return (values[best] == values[order[count - 1]]) - (values[best] == values[order[0]]);
}

static void choose_best(const searching *search, sx_grid_result *result) {
    const sx_grid *grid = search->grid;
    double best = -1;
    for (size_t i = 0; i < grid->C.count * grid->gamma.count; i++) {
        size_t C = search->C_order[i / grid->gamma.count];
        size_t gamma = search->gamma_order[i % grid->gamma.count];
        double score = score_of(search, right_by_class(search, gamma, C), result->balanced);
        result->scores[gamma * grid->C.count + C] = score;
        if (score > best) {
            best = score;
            result->best_C = C;
            result->best_gamma = gamma;
        }
    }
    result->C_edge = edge_of(grid->C.values, search->C_order, grid->C.count, result->best_C);
    result->gamma_edge =
        edge_of(search->gammas, search->gamma_order, grid->gamma.count, result->best_gamma);
    result->unconverged = search->unconverged;
}

/* Every fold must leave two classes to train on, and have a row to test on. */
static sx_status check_folds(const searching *search, sx_error *error) {
    size_t folds = search->grid->folds, ample = 0;
    for (size_t c = 0; c < search->data->class_count; c++)
        ample += search->all.class_rows[c] >= 2;
    if (ample < 2)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "cross-validation needs two classes of two rows or more");
    if (folds < 2 || folds > search->all.view.rows)
        return SX_FAIL(error, SX_ERR_INPUT, "%zu training rows cannot make %zu folds",
                       search->all.view.rows, folds);
    return SX_OK;
}

/* A gamma that follows from the data follows from all of it, so that every fold has the same. */
static sx_status resolve_grid(searching *search, const sx_params *given, sx_arena *arena,
                              sx_error *error) {
    const sx_grid *grid = search->grid;
    search->gammas = SX_NEW(arena, double, grid->gamma.count);
    if (!search->gammas)
        return SX_OUT_OF_MEMORY(error);
    for (size_t g = 0; g < grid->gamma.count; g++) {
        sx_params params = *given;
        params.gamma = grid->gamma.values[g];
        search->params = sx_params_for_data(params, search->data);
        search->gammas[g] = search->params.gamma;
        for (size_t c = 0; c < grid->C.count; c++) {
            search->params.C = grid->C.values[c];
            SX_TRY(sx_params_check(&search->params, error));
        }
    }
    search->C_order = rising_order(grid->C.values, grid->C.count, arena);
    search->gamma_order = rising_order(search->gammas, grid->gamma.count, arena);
    return SX_OK;
}

static sx_status run_paths(searching *search, const sx_context *context, sx_arena *arena,
                           sx_error *error) {
    const sx_grid *grid = search->grid;
    size_t count = grid->gamma.count * grid->folds;
    search->kmatrices = SX_ZEROS(arena, sx_kmatrix *, count);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    double seconds =
        sx_fit_seconds(&search->all, &search->params) * (double)(count * grid->C.count);
    sx_task_list paths = {run_path, search, count, seconds,
                          .one_at_a_time = search->params.backend != SX_BACKEND_SIMD};
    sx_status status = sx_tasks_run(paths, context, error);
    for (size_t rank = 0; rank < count; rank++)
        sx_kmatrix_free(search->kmatrices[rank]);
    return status;
}

sx_status sx_grid_search(const sx_data *data, const sx_params *params, const sx_grid *grid,
                         const sx_context *context, sx_arena *arena, sx_grid_result *result,
                         sx_error *error) {
    searching search = {.data = data, .grid = grid};
    sx_context resolved;
    SX_TRY(sx_context_resolve(context, &resolved, error));
    SX_TRY(sx_training_set_of(data, params, NULL, arena, &search.all, error));
    SX_TRY(check_folds(&search, error));
    SX_TRY(resolve_grid(&search, params, arena, error));
    assign_folds(&search, arena);
    size_t points = grid->C.count * grid->gamma.count;
    bool dual = sx_has_trait(params, SX_TRAIT_DUAL);
    search.right = SX_ZEROS(arena, atomic_size_t, points * data->class_count);
    *result = (sx_grid_result){.scores = SX_NEW(arena, double, points),
                               .balanced = dual && sx_weighs_classes(params->class_weight)};
    SX_TRY(run_paths(&search, &resolved, arena, error));
    choose_best(&search, result);
    return SX_OK;
}
