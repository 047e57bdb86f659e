#include "model/model_check.h"

#include <math.h>
#include <stdatomic.h>

#include "machine/tasks.h"
#include "model/predict/predict.h"
#include "model/training_set.h"

typedef struct {
    const sx_model *model;
    sx_training_set set;
    sx_optimality *found; /* for each fit */
    atomic_bool *lost; /* for each row, whether a fit of its class put it in the other; or NULL */
} checking;

static sx_status other_rows(sx_error *error) {
    return SX_FAIL(error, SX_ERR_INPUT, "these are not the rows that the model was fitted to");
}

/* One fit as a two-class model of its view. */
static sx_status extract_fit(const sx_model *model, size_t fit, const sx_view *view,
                             sx_arena *arena, sx_model **binary, sx_error *error) {
    double *alphas = SX_NEW(arena, double, view->rows);
    if (!alphas)
        return SX_OUT_OF_MEMORY(error);
    sx_binary_fit part = sx_model_binary_fit(model, fit);
    if (sx_binary_alphas(model, (sx_class_pair){part.positive, part.negative}, view, alphas) > 0)
        return other_rows(error);
    SX_TRY(
        sx_model_from_alphas(&model->params, view, alphas, part.weights, part.bias, binary, error));
    if (sx_model_copy_vectors(*binary, view))
        return SX_OK;
    sx_model_free(*binary);
    return SX_OUT_OF_MEMORY(error);
}

static sx_status check_on_view(checking *check, size_t fit, const sx_view *view,
                               const sx_task_slot *task) {
    sx_arena *arena = task->arena;
    int8_t *labels = check->lost ? SX_NEW(arena, int8_t, view->rows) : NULL;
    if (arena->failed)
        return SX_OUT_OF_MEMORY(task->error);
    sx_model *part = NULL;
    if (view->index || check->model->fit_count > 1)
        SX_TRY(extract_fit(check->model, fit, view, arena, &part, task->error));
    sx_status status = sx_check_binary(part ? part : check->model, view, &task->context,
                                       &check->found[fit], labels, task->error);
    sx_model_free(part);
    for (size_t i = 0; status == SX_OK && labels && i < view->rows; i++)
        if (labels[i] != view->y[i])
            atomic_store_explicit(&check->lost[sx_view_storage_row(view, i)], true,
                                  memory_order_relaxed);
    return status;
}

static sx_status check_fit(void *work, size_t fit, const sx_task_slot *task) {
    checking *check = work;
    sx_class_pair classes = sx_fit_classes(&check->model->params, check->model->class_count, fit);
    check->found[fit] = (sx_optimality){.converged = true};
    if (!sx_fit_has_both_sides(&check->set, classes))
        return SX_OK;
    sx_view view;
    if (!sx_binary_view(&check->set, classes, task->arena, &view))
        return SX_OUT_OF_MEMORY(task->error);
    return check_on_view(check, fit, &view, task);
}

static bool rows_match(const sx_features *a, size_t i, const sx_features *b, size_t j,
                       double *scratch) {
    sx_view left = sx_view_of_features(a), right = sx_view_of_features(b);
    bool same = true;
    if (a->starts && b->starts) {
        sx_sparse_row x = sx_view_sparse_row(&left, i), y = sx_view_sparse_row(&right, j);
        for (size_t k = 0; k < x.count && x.count == y.count; k++)
            same &= x.columns[k] == y.columns[k] && x.values[k] == y.values[k];
        return same && x.count == y.count;
    }
    sx_view_copy_row(&left, i, scratch);
    sx_view_copy_row(&right, j, scratch + a->dims);
    for (size_t k = 0; k < a->dims; k++)
        same &= scratch[k] == scratch[a->dims + k];
    return same;
}

/* The check of a fit takes the model's vectors and their training rows to be the same. */
static sx_status check_vectors(const sx_model *model, const sx_data *data, sx_arena *arena,
                               sx_error *error) {
    bool sparse = model->vectors.starts && data->x.starts;
    double *scratch = SX_NEW(arena, double, sparse ? 1 : 2 * model->dims);
    if (!scratch)
        return SX_OUT_OF_MEMORY(error);
    for (size_t s = 0; s < model->vectors.rows; s++)
        if (model->support_rows[s] >= data->x.rows ||
            !rows_match(&model->vectors, s, &data->x, model->support_rows[s], scratch))
            return other_rows(error);
    return SX_OK;
}

/* A row that wins every fit of its own class has more votes than any other class can have, and of
 * two classes a row that loses has the other one. Only the rest need to be predicted. */
static sx_status find_classes(const checking *check, const sx_context *context, sx_arena *arena,
                              int32_t *classes, sx_error *error) {
    const sx_data *data = check->set.data;
    const sx_view *checked = &check->set.view;
    bool two = data->class_count == 2;
    uint32_t *open = SX_NEW(arena, uint32_t, data->x.rows);
    if (!open)
        return SX_OUT_OF_MEMORY(error);
    sx_view rest = {.storage = data->x, .index = open, .dims = data->x.dims};
    for (size_t row = 0, i = 0; row < data->x.rows; row++) {
        bool was_checked = i < checked->rows && sx_view_storage_row(checked, i) == row;
        bool lost = atomic_load_explicit(&check->lost[row], memory_order_relaxed);
        i += was_checked;
        classes[row] = data->classes[row] ^ lost;
        if (!was_checked || (lost && !two))
            open[rest.rows++] = (uint32_t)row;
    }
    if (rest.rows == 0)
        return SX_OK;
    int32_t *predicted = SX_NEW(arena, int32_t, rest.rows);
    if (!predicted)
        return SX_OUT_OF_MEMORY(error);
    SX_TRY(sx_predict_view(check->model, &rest, context, (sx_wanted){.classes = predicted}, error));
    for (size_t i = 0; i < rest.rows; i++)
        classes[open[i]] = predicted[i];
    return SX_OK;
}

static sx_optimality combine(const sx_optimality *found, size_t count) {
    sx_optimality all = found[0];
    for (size_t f = 1; f < count; f++)
        all = (sx_optimality){.objective = all.objective + found[f].objective,
                              .kkt_violation = fmax(all.kkt_violation, found[f].kkt_violation),
                              .duality_gap = fmax(all.duality_gap, found[f].duality_gap),
                              .converged = all.converged && found[f].converged};
    return all;
}

static sx_status check_fits(checking *check, const sx_data *data, const sx_context *context,
                            int32_t *classes, sx_arena *arena, sx_error *error) {
    const sx_model *model = check->model;
    if (!sx_has_trait(&model->params, SX_TRAIT_DUAL))
        return SX_FAIL(error, SX_ERR_INPUT, "only an SMO model can be checked");
    if (data->x.dims != model->dims || data->class_count != model->class_count)
        return other_rows(error);
    SX_TRY(
        sx_training_set_of(data, &model->params, model->class_weights, arena, &check->set, error));
    if (!model->weights)
        SX_TRY(check_vectors(model, data, arena, error));
    check->found = SX_NEW(arena, sx_optimality, model->fit_count);
    check->lost = classes ? SX_ZEROS(arena, atomic_bool, data->x.rows) : NULL;
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);

    double per_value =
        model->weights ? (double)model->class_count : (double)model->support_count / 20;
    double seconds = 1e-9 * (double)sx_view_stored_values(&check->set.view) * per_value;
    SX_TRY(sx_tasks_run((sx_task_list){check_fit, check, model->fit_count, seconds, false}, context,
                        error));
    return classes ? find_classes(check, context, arena, classes, error) : SX_OK;
}

sx_status sx_check_model(const sx_model *model, const sx_data *data, const sx_context *context,
                         sx_optimality *optimality, sx_check_extras extras, sx_error *error) {
    if (!model || !data || !optimality)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "a check needs a model, data and a place for its result");
    sx_context resolved;
    SX_TRY(sx_context_resolve(context, &resolved, error));
    sx_arena arena = {0};
    checking check = {.model = model};
    sx_status status = check_fits(&check, data, &resolved, extras.classes, &arena, error);
    if (status == SX_OK)
        *optimality = combine(check.found, model->fit_count);
    for (size_t f = 0; status == SX_OK && extras.stops && f < model->fit_count; f++)
        extras.stops[f] = sx_checked_stop((sx_stop)model->records[f].stop, &check.found[f]);
    sx_arena_free(&arena);
    return status;
}

sx_status sx_check_data(const sx_model *model, const sx_data *data, const sx_context *context,
                        sx_optimality *optimality, sx_error *error) {
    return sx_check_model(model, data, context, optimality, (sx_check_extras){0}, error);
}

sx_status sx_check(const sx_model *model, const sx_matrix *data, const sx_context *context,
                   sx_optimality *optimality, sx_error *error) {
    sx_arena arena = {0};
    sx_data general;
    sx_status status = sx_data_of_matrix(data, &arena, &general, error);
    if (status == SX_OK)
        status = sx_check_data(model, &general, context, optimality, error);
    sx_arena_free(&arena);
    return status;
}
