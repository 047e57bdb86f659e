#include "solvers/multiclass.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "kmatrix/kmatrix.h"
#include "machine/tasks.h"
#include "solvers/join.h"
#include "solvers/one_vs_rest.h"

typedef struct {
    uint32_t fit, rows;
} queued_fit;

typedef struct {
    const sx_fit_request *request;
    size_t class_count, fit_count;
    sx_kmatrix **kmatrices;    /* of pairs of classes, by the threads' ranks; NULL until needed */
    queued_fit *queue;         /* NULL for two classes */
    size_t group_count;        /* of PLA's classes that are fitted together, or 0 */
    sx_binary_result *results; /* their support rows are the data's */
    double *weights;           /* of all the fits, if they are several and linear */
    atomic_int at_once;        /* how many fits run side by side */
    _Atomic uint64_t updates_done; /* by the fits that have ended */
    double next_progress;          /* the calling thread's */
} fitting;

/* What the caller's callbacks are told is of the whole model, and in the data's own rows. */
typedef struct {
    const fitting *all;
    const sx_view *view;
} callback_relay;

static void relay_progress(const sx_progress *progress, void *user) {
    const fitting *all = ((const callback_relay *)user)->all;
    sx_progress total = *progress;
    total.updates += all->updates_done;
    all->request->context.progress(&total, all->request->context.user);
}

static void relay_trace(const sx_step *step, void *user) {
    const callback_relay *relay = user;
    sx_step renumbered = *step;
    renumbered.i = sx_view_storage_row(relay->view, step->i);
    if (step->j < relay->view->rows)
        renumbered.j = sx_view_storage_row(relay->view, step->j);
    relay->all->request->context.trace(&renumbered, relay->all->request->context.user);
}

static const double *starting_alphas(const sx_fit_request *request, sx_class_pair classes,
                                     const sx_view *view, sx_arena *arena) {
    double *alphas = request->previous ? SX_NEW(arena, double, view->rows) : NULL;
    if (alphas)
        sx_binary_alphas(request->previous, classes, view, alphas);
    return alphas;
}

/* A task's job, but for its view. It has the task's arena until end_job. */
static sx_job start_job(fitting *all, const sx_task_slot *task, callback_relay *relay) {
    const sx_fit_request *request = all->request;
    sx_job job = {.params = request->params,
                  .context = task->context,
                  .arena = *task->arena,
                  .error = task->error,
                  .deadline = request->deadline,
                  .next_progress = task->rank == 0 ? all->next_progress : 0,
                  .kmatrix = request->kmatrix};
    job.params.cache /= task->size;
    job.context.user = relay;
    job.context.progress = task->context.progress ? relay_progress : NULL;
    job.context.trace = task->context.trace ? relay_trace : NULL;
    all->at_once = task->size;
    return job;
}

static void end_job(fitting *all, const sx_task_slot *task, const sx_job *job) {
    *task->arena = job->arena;
    all->updates_done += job->outcome.updates;
    if (task->rank == 0)
        all->next_progress = job->next_progress;
}

/* A thread's fits take turns in the memory of one matrix, since fresh pages are slow to get. */
static sx_kmatrix *kmatrix_for_pair(const sx_job *job, sx_kmatrix **kept) {
    if (*kept)
        sx_kmatrix_reuse(*kept, &job->view);
    else
        *kept = sx_kmatrix_new(&job->view, &job->params, job->context.isa);
    return *kept;
}

static sx_status solve_binary(const fitting *all, sx_class_pair classes, int rank, sx_job *job) {
    if (sx_binary_view(all->request->set, classes, &job->arena, &job->view))
        job->start = starting_alphas(all->request, classes, &job->view, &job->arena);
    if (job->arena.failed)
        return SX_OUT_OF_MEMORY(job->error);
    if (all->kmatrices)
        job->kmatrix = kmatrix_for_pair(job, &all->kmatrices[rank]);
    /* Each of many fits may be too short to look at the clock itself. */
    if (all->fit_count > 1)
        SX_TRY(sx_job_poll(job, NAN));
    SX_TRY(sx_job_solve(job));
    for (size_t s = 0; job->view.index && s < job->model->support_count; s++)
        job->model->support_rows[s] = job->view.index[job->model->support_rows[s]];
    return SX_OK;
}

static sx_status fit_binary(void *work, size_t place, const sx_task_slot *task) {
    fitting *all = work;
    size_t fit = all->queue ? all->queue[place].fit : place;
    sx_class_pair classes = sx_fit_classes(&all->request->params, all->class_count, fit);
    if (!sx_fit_has_both_sides(all->request->set, classes))
        return SX_OK;
    callback_relay relay = {all, NULL};
    sx_job job = start_job(all, task, &relay);
    relay.view = &job.view;
    sx_status status = solve_binary(all, classes, task->rank, &job);
    all->results[fit] = (sx_binary_result){job.model, job.outcome};
    sx_move_weights(job.model, fit, all->weights);
    end_job(all, task, &job);
    return status;
}

static sx_status fit_group(void *work, size_t group, const sx_task_slot *task) {
    fitting *all = work;
    callback_relay relay = {all, NULL};
    sx_job job = start_job(all, task, &relay);
    job.view = all->request->set->view;
    sx_span classes = {group * all->class_count / all->group_count,
                       (group + 1) * all->class_count / all->group_count};
    sx_status status = sx_fit_class_group(&job, all->request->set, classes, all->results);
    for (size_t c = classes.begin; c < classes.end; c++)
        sx_move_weights(all->results[c].model, c, all->weights);
    end_job(all, task, &job);
    return status;
}

static sx_outcome total_outcome(const fitting *all) {
    bool simd = all->request->params.backend == SX_BACKEND_SIMD;
    sx_outcome total = {.threads_used = all->at_once,
                        .isa_used = simd ? all->request->context.isa : SX_ISA_AUTO};
    for (size_t f = 0; all->results && f < all->fit_count; f++) {
        const sx_outcome *one = &all->results[f].outcome;
        total.stop = one->stop > total.stop ? one->stop : total.stop;
        total.epochs += one->epochs;
        total.updates += one->updates;
        total.pair_steps += one->pair_steps;
        total.newton_steps += one->newton_steps;
        total.memory_bytes = sx_max(total.memory_bytes, one->memory_bytes * (size_t)all->at_once);
        if (one->threads_used > total.threads_used)
            total.threads_used = one->threads_used;
    }
    return total;
}

double sx_fit_seconds(const sx_training_set *set, const sx_params *params) {
    double rows = (double)set->view.rows, values = (double)sx_view_stored_values(&set->view);
    double classes = (double)set->data->class_count;
    if (sx_params_linear(params))
        return 2e-8 * (rows + values) * (classes - 1);
    return rows * (4e-7 * classes + 1e-10 * rows + 5e-12 * values);
}

static int by_falling_rows(const void *left, const void *right) {
    const queued_fit *a = left, *b = right;
    return a->rows != b->rows ? (a->rows < b->rows) - (a->rows > b->rows)
                              : (a->fit > b->fit) - (a->fit < b->fit);
}

/* The largest fits start first, so that the threads end together. */
static void queue_fits(fitting *all, sx_arena *arena) {
    const size_t *class_rows = all->request->set->class_rows;
    all->queue = SX_NEW(arena, queued_fit, all->fit_count);
    if (!all->queue)
        return;
    for (size_t f = 0; f < all->fit_count; f++) {
        sx_class_pair pair = sx_fit_classes(&all->request->params, all->class_count, f);
        size_t negatives = pair.negative == SX_NO_CLASS ? 0 : class_rows[pair.negative];
        all->queue[f] =
            (queued_fit){(uint32_t)f, (uint32_t)(class_rows[pair.positive] + negatives)};
    }
    qsort(all->queue, all->fit_count, sizeof *all->queue, by_falling_rows);
}

static void prepare_many_fits(fitting *all, sx_arena *arena) {
    queue_fits(all, arena);
    if (sx_params_linear(&all->request->params)) {
        all->weights =
            sx_alloc_large(all->fit_count, all->request->set->view.dims * sizeof *all->weights);
        arena->failed |= !all->weights;
    } else {
        all->kmatrices = SX_ZEROS(arena, sx_kmatrix *, all->fit_count);
    }
}

static sx_task_list plan_tasks(fitting *all) {
    const sx_fit_request *request = all->request;
    /* `reference` is one thread by definition, and `blas` must size its own team. */
    sx_task_list tasks = {fit_binary, all, all->fit_count,
                          .one_at_a_time = request->params.backend != SX_BACKEND_SIMD};
    if (all->fit_count == 1)
        return tasks;
    tasks.seconds = sx_fit_seconds(request->set, &request->params);
    size_t threads = (size_t)sx_team_size(&request->context, tasks.seconds);
    all->group_count = sx_class_group_count(request->set, &request->params, threads);
    if (all->group_count > 0) {
        tasks.run = fit_group;
        tasks.count = all->group_count;
    }
    return tasks;
}

static sx_status fit_and_join(fitting *all, sx_arena *arena, sx_model **model, sx_error *error) {
    const sx_fit_request *request = all->request;
    if (request->context.trace && all->fit_count > 1)
        return SX_FAIL(error, SX_ERR_INPUT, "only a fit of two classes can be traced");
    if (request->context.progress)
        all->next_progress = sx_now() + SX_PROGRESS_SECONDS;
    SX_TRY(sx_tasks_run(plan_tasks(all), &request->context, error));
    if (all->fit_count > 1) {
        *model = sx_join_fits(request->set, &request->params, all->results, &all->weights, arena);
    } else {
        *model = all->results[0].model;
        all->results[0].model = NULL;
    }
    sx_view rows = sx_view_of_features(&request->set->data->x);
    if (!*model || !sx_model_copy_vectors(*model, &rows)) {
        sx_model_free(*model);
        *model = NULL;
        return SX_OUT_OF_MEMORY(error);
    }
    memcpy((*model)->class_weights, request->set->class_weights, all->class_count * sizeof(double));
    return SX_OK;
}

sx_status sx_fit_model(const sx_fit_request *request, sx_model **model, sx_outcome *outcome,
                       sx_error *error) {
    sx_arena arena = {0};
    sx_binary_result only = {0};
    fitting all = {
        .request = request, .class_count = request->set->data->class_count, .at_once = 1};
    all.fit_count = sx_fit_count(&request->params, all.class_count);
    all.results = all.fit_count == 1 ? &only : SX_ZEROS(&arena, sx_binary_result, all.fit_count);
    if (all.fit_count > 1)
        prepare_many_fits(&all, &arena);
    sx_status status =
        arena.failed ? SX_OUT_OF_MEMORY(error) : fit_and_join(&all, &arena, model, error);
    *outcome = total_outcome(&all);
    for (size_t f = 0; all.results && f < all.fit_count; f++)
        sx_model_free(all.results[f].model);
    for (size_t rank = 0; all.kmatrices && rank < all.fit_count; rank++)
        sx_kmatrix_free(all.kmatrices[rank]);
    free(all.weights);
    sx_arena_free(&arena);
    return status;
}
