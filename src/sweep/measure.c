#include "sweep/measure.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "machine/affinity.h"
#include "machine/team.h"
#include "sweep/decoy.h"

static void drop_model(sx_measurement *measurement) {
    sx_model_free(measurement->model);
    measurement->model = NULL;
}

/* Our own solvers */

typedef struct {
    sx_measurement *measurement;
    sx_decoy decoy;
    bool pinned;
} own_fit;

static sx_status run_own(void *work, double *seconds, sx_error *error) {
    (void)seconds;
    sx_measurement *m = ((own_fit *)work)->measurement;
    return sx_fit(&m->problem->train, &m->cell->params, m->context, &m->model, &m->outcome, error);
}

/* A thread that leads teams stays on the first of their CPUs, or every team would have to move it
 * there and back. */
static void reset_own(void *work) {
    own_fit *fit = work;
    const sx_context *context = fit->measurement->context;
    drop_model(fit->measurement);
    if (!fit->pinned && context->cpus && fit->measurement->outcome.threads_used > 1)
        fit->pinned = sx_pin_thread(context->cpus, 1);
}

static void distract_own(void *work) {
    sx_decoy_run(&((own_fit *)work)->decoy);
}

sx_status sx_measure_fit(sx_measurement *m, sx_error *error) {
    own_fit fit = {.measurement = m};
    SX_TRY(sx_decoy_start(&fit.decoy, &m->problem->train, &m->cell->params, m->context, error));
    sx_timed timed = {run_own, reset_own, distract_own, &fit};
    sx_status status = sx_take_sample(&timed, m->effort, &m->sample, error);
    sx_decoy_free(&fit.decoy);
    /* Threads of an earlier team spin for a while before they sleep, which is no cost of this fit.
     */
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
} crowd;

/* A core that fell idle would leave the others more cache, bandwidth and clock than they get on a
 * busy machine. */
static void stay_busy(crowd *all, sx_member me, const sx_matrix *data, sx_context context) {
    if (atomic_fetch_add(&all->finished, 1) + 1 == me.size)
        all->all_finished = true;
    context.cancel = &all->all_finished;
    for (sx_status status = SX_OK; status == SX_OK && !all->all_finished;) {
        sx_model *model = NULL;
        status = sx_fit(data, &all->whole->cell->params, &context, &model, NULL, NULL);
        sx_model_free(model);
    }
}

static void run_copy(void *work, sx_member me) {
    crowd *all = work;
    copy *mine = &all->copies[me.rank];
    sx_context context = *all->whole->context;
    context.cpus = NULL; /* the team has pinned this thread */

    sx_arena arena = {0};
    sx_problem problem = {.train = all->whole->problem->train};
    size_t values = problem.train.rows * problem.train.dims;
    double *x = SX_NEW(&arena, double, values);
    if (x)
        problem.train.x = memcpy(x, problem.train.x, values * sizeof *x);
    sx_team_barrier(me);

    mine->measurement =
        (sx_measurement){all->whole->cell, &problem, &context, .effort = all->whole->effort};
    if (x)
        mine->status = sx_measure_fit(&mine->measurement, &mine->error);
    else
        mine->status = SX_OUT_OF_MEMORY(&mine->error);
    stay_busy(all, me, &problem.train, context);
    sx_arena_free(&arena);
}

static sx_status sum_copies(sx_measurement *m, copy *copies, int count, sx_error *error) {
    double fits_a_second = 0, cpu_s = 0;
    for (const copy *one = copies; one < copies + count; one++) {
        if (one->status != SX_OK)
            return SX_FAIL(error, one->status, "%s", one->error.message);
        if (sx_model_hash(one->measurement.model) != sx_model_hash(copies->measurement.model))
            return SX_FAIL(error, SX_ERR_NUMERIC, "two copies of the fit gave different models");
        fits_a_second += 1 / one->measurement.sample.wall_s;
        cpu_s += one->measurement.sample.cpu_s / count;
    }
    m->sample = (sx_timing){sx_to_nanosecond(1 / fits_a_second), cpu_s};
    m->outcome = copies->measurement.outcome;
    m->outcome.threads_used = count;
    m->model = copies->measurement.model;
    copies->measurement.model = NULL;
    return SX_OK;
}

sx_status sx_measure_copies(sx_measurement *m, int copies, sx_error *error) {
    sx_arena arena = {0};
    crowd all = {.whole = m, .copies = SX_ZEROS(&arena, copy, (size_t)copies)};
    if (!all.copies)
        return SX_OUT_OF_MEMORY(error);
    int count = sx_team_run(m->context, copies, run_copy, &all);
    sx_status status = sum_copies(m, all.copies, count, error);
    for (int i = 0; i < count; i++)
        drop_model(&all.copies[i].measurement);
    sx_arena_free(&arena);
    return status;
}

/* Outside solvers, which get no decoys: whatever a CPU learns is in their favour. */

typedef struct {
    sx_measurement *measurement;
    sx_outside_pool *pool;
    const sx_outside_solver *solver;
} outside_fit;

static sx_status run_outside(void *work, double *seconds, sx_error *error) {
    const outside_fit *fit = work;
    sx_measurement *m = fit->measurement;
    sx_outside_answer answer;
    SX_TRY(sx_outside_fit(fit->pool, fit->solver, m->cell, m->problem, m->context, &answer, error));
    drop_model(m);
    m->model = answer.model;
    m->outcome = answer.outcome;
    m->predict_s = fmin(m->predict_s, answer.predict_seconds);
    *seconds = answer.fit_seconds;
    return SX_OK;
}

sx_status sx_measure_outside(sx_measurement *m, sx_outside_pool *pool,
                             const sx_outside_solver *solver, sx_error *error) {
    outside_fit fit = {m, pool, solver};
    m->predict_s = NAN;
    sx_status status =
        sx_take_sample(&(sx_timed){.run = run_outside, .work = &fit}, m->effort, &m->sample, error);
    m->sample.cpu_s = NAN; /* it was spent in another process */
    return status;
}
