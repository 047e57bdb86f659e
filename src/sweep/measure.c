#include "sweep/measure.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "machine/affinity.h"
#include "machine/placement.h"
#include "machine/team.h"
#include "sweep/stored_values.h"
#include "sweep/untimed_fit.h"

static void drop_model(sx_measurement *measurement) {
    sx_model_free(measurement->model);
    measurement->model = NULL;
}

/* Our own solvers */

typedef struct {
    sx_measurement *measurement;
    sx_untimed_fit untimed;
    int threads; /* of the last fit, or as expected; 0 if unknown */
    bool placed;
} own_fit;

static void place_rows(const sx_features *x, const int *cpus, int count) {
    size_t values = sx_stored_values(x);
    sx_place_near_cpus(x->values, values * sizeof *x->values, cpus, count);
    if (x->columns)
        sx_place_near_cpus(x->columns, values * sizeof *x->columns, cpus, count);
}

/* Once the size of the team is known. A thread that leads teams stays on the first of their CPUs,
 * or every team would have to move it there and back. */
static void place(own_fit *fit) {
    const sx_measurement *m = fit->measurement;
    if (fit->placed || fit->threads == 0 || !m->context->cpus)
        return;
    fit->placed = true;
    int here = sx_current_cpu();
    if (fit->threads > 1)
        sx_pin_thread(m->context->cpus, 1);
    if (m->has_numa_nodes)
        place_rows(&m->problem->training.x, fit->threads > 1 ? m->context->cpus : &here,
                   fit->threads);
}

static sx_status run_own(void *work, double *seconds, sx_error *error) {
    (void)seconds;
    own_fit *fit = work;
    sx_measurement *m = fit->measurement;
    SX_TRY(sx_fit_data(&m->problem->training, &m->cell->params, m->context, &m->model, &m->outcome,
                       error));
    fit->threads = m->outcome.threads_used;
    return SX_OK;
}

static void reset_own(void *work) {
    own_fit *fit = work;
    drop_model(fit->measurement);
    place(fit);
}

static void run_own_untimed(void *work) {
    sx_untimed_fit_run(&((own_fit *)work)->untimed);
}

sx_status sx_measure_fit(sx_measurement *m, sx_error *error) {
    own_fit fit = {.measurement = m,
                   .threads = m->effort.threads ? m->effort.threads : m->context->threads};
    SX_TRY(sx_untimed_fit_start(&fit.untimed, &m->problem->training, &m->cell->params, m->context,
                                error));
    place(&fit);
    sx_timed timed = {run_own,
                      reset_own,
                      run_own_untimed,
                      &fit,
                      m->context,
                      &fit.threads,
                      .probe_limit_s = m->effort.probe_limit_s,
                      .sustained = m->effort.sustained};
    sx_status status = sx_take_sample(&timed, m->effort.seconds, &m->sample, error);
    sx_untimed_fit_free(&fit.untimed);
    /* An earlier team's threads spin for a while before they sleep, at no cost to this fit. */
    m->sample.cpu_s = fmin(m->sample.cpu_s, m->sample.wall_s * m->outcome.threads_used);
    return status;
}

/* Copies */

typedef struct {
    sx_measurement measurement;
    sx_status status;
    sx_error error;
} copy;

typedef struct {
    const sx_measurement *whole;
    copy *copies;
    atomic_int finished;
    volatile sig_atomic_t all_finished;
} copy_team;

/* A core that fell idle would leave the others more cache, bandwidth and clock than they get on a
 * busy machine. */
static void stay_busy(copy_team *all, sx_member me, const sx_data *data, sx_context context) {
    if (atomic_fetch_add(&all->finished, 1) + 1 == me.size)
        all->all_finished = true;
    context.cancel = &all->all_finished;
    for (sx_status status = SX_OK; status == SX_OK && !all->all_finished;) {
        sx_model *model = NULL;
        status = sx_fit_data(data, &all->whole->cell->params, &context, &model, NULL, NULL);
        sx_model_free(model);
    }
}

static const void *duplicate(const void *array, size_t count, size_t size, sx_arena *arena) {
    void *fresh = array ? sx_arena_alloc(arena, count, size) : NULL;
    return fresh ? memcpy(fresh, array, count * size) : NULL;
}

static void run_copy(void *work, sx_member me) {
    copy_team *all = work;
    copy *mine = &all->copies[me.rank];
    sx_context context = *all->whole->context;
    context.cpus = NULL; /* the team has pinned this thread */

    sx_arena arena = {0};
    sx_problem problem = {.training = all->whole->problem->training};
    sx_features *x = &problem.training.x;
    x->values = duplicate(x->values, sx_stored_values(x), sizeof *x->values, &arena);
    x->columns = duplicate(x->columns, sx_stored_values(x), sizeof *x->columns, &arena);
    double barrier_s = sx_time_barrier(me);

    mine->measurement =
        (sx_measurement){all->whole->cell, &problem, &context, .effort = all->whole->effort};
    mine->measurement.effort.threads = 1;
    mine->status = arena.failed ? SX_OUT_OF_MEMORY(&mine->error)
                                : sx_measure_fit(&mine->measurement, &mine->error);
    mine->measurement.sample.barrier_s = barrier_s;
    stay_busy(all, me, arena.failed ? &all->whole->problem->training : &problem.training, context);
    sx_arena_free(&arena);
}

/* Fits a second add up. The sample is as disturbed as the worst of its copies. */
static sx_timing combine_copies(const copy *copies, int count) {
    sx_timing sum = {.threads = count, .barrier_s = copies->measurement.sample.barrier_s};
    for (const copy *one = copies; one < copies + count; one++) {
        const sx_timing *own = &one->measurement.sample;
        sum.all_s += 1 / own->all_s;
        sum.wall_s += 1 / own->wall_s;
        sum.corrected_s += 1 / own->corrected_s;
        sum.cpu_s += own->cpu_s / count;
        sum.probe_s = fmax(sum.probe_s, own->probe_s);
        sum.lost = fmax(sum.lost, own->lost);
        sum.runs += own->runs;
        sum.runs_kept += own->runs_kept;
    }
    sum.all_s = sx_to_nanosecond(1 / sum.all_s);
    sum.wall_s = sx_to_nanosecond(1 / sum.wall_s);
    sum.corrected_s = sx_to_nanosecond(1 / sum.corrected_s);
    return sum;
}

static sx_status sum_copies(sx_measurement *m, copy *copies, int count, sx_error *error) {
    for (const copy *one = copies; one < copies + count; one++) {
        if (one->status != SX_OK)
            return SX_FAIL(error, one->status, "%s", one->error.message);
        if (sx_model_hash(one->measurement.model) != sx_model_hash(copies->measurement.model))
            return SX_FAIL(error, SX_ERR_NUMERIC, "two copies of the fit gave different models");
    }
    m->sample = combine_copies(copies, count);
    m->outcome = copies->measurement.outcome;
    m->outcome.threads_used = count;
    m->model = copies->measurement.model;
    copies->measurement.model = NULL;
    return SX_OK;
}

sx_status sx_measure_copies(sx_measurement *m, int copies, sx_error *error) {
    sx_arena arena = {0};
    copy_team all = {.whole = m, .copies = SX_ZEROS(&arena, copy, (size_t)copies)};
    if (!all.copies)
        return SX_OUT_OF_MEMORY(error);
    int count = sx_team_run(m->context, copies, run_copy, &all);
    sx_status status = sum_copies(m, all.copies, count, error);
    for (int i = 0; i < count; i++)
        drop_model(&all.copies[i].measurement);
    sx_arena_free(&arena);
    return status;
}

/* Outside solvers, which get no untimed fits of other rows: whatever a CPU learns is in their
 * favour. */

typedef struct {
    sx_measurement *measurement;
    sx_outside_pool *pool;
    const sx_outside_solver *solver;
    double lost_s;    /* by the last fit */
    double predict_s; /* the least that it has told */
} outside_fit;

static sx_status run_outside(void *work, double *seconds, sx_error *error) {
    outside_fit *fit = work;
    sx_measurement *m = fit->measurement;
    sx_outside_answer answer;
    SX_TRY(sx_outside_fit(fit->pool, fit->solver, m->cell, m->problem, m->context, &answer, error));
    drop_model(m);
    m->model = answer.model;
    m->outcome = answer.outcome;
    fit->lost_s = answer.lost_seconds;
    fit->predict_s = fmin(fit->predict_s, answer.predict_seconds);
    *seconds = answer.fit_seconds;
    return SX_OK;
}

static void amend_outside(void *work, sx_evidence *evidence) {
    evidence->lost_s = fmin(((const outside_fit *)work)->lost_s, evidence->span_s);
}

sx_status sx_measure_outside(sx_measurement *m, sx_outside_pool *pool,
                             const sx_outside_solver *solver, sx_error *error) {
    outside_fit fit = {m, pool, solver, .predict_s = NAN};
    sx_timed timed = {.run = run_outside,
                      .work = &fit,
                      .amend = amend_outside,
                      .probe_limit_s = m->effort.probe_limit_s};
    SX_TRY(sx_take_sample(&timed, m->effort.seconds, &m->sample, error));
    m->sample.cpu_s = NAN; /* it was spent in another process */
    if (!isnan(fit.predict_s)) {
        m->prediction = m->sample; /* for its evidence */
        m->prediction.all_s = m->prediction.wall_s = m->prediction.corrected_s =
            sx_to_nanosecond(fit.predict_s);
    }
    return SX_OK;
}
