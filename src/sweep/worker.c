#include "sweep/worker.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "machine/blas.h"
#include "machine/fingerprint.h"
#include "machine/memory.h"
#include "model/params.h"
#include "sweep/context.h"
#include "sweep/describe.h"
#include "sweep/evaluate.h"
#include "sweep/measure.h"
#include "sweep/message.h"

typedef struct {
    sx_resources resources;
    const volatile sig_atomic_t *cancel;
    sx_set_alarm *set_alarm;
    sx_arena arena; /* of the task at hand */
    sx_data_cache *files;
    sx_outside_pool pool;
    sx_problem problem; /* a data set's cells come one after another */
    uint64_t data_key;
    int outside_cpu; /* of one-thread outside solvers; negative until one runs */
} worker;

static void measure_machine(worker *self, sx_row *row) {
    sx_peak peak = sx_peak_measure(&self->resources.topology);
    row->peak_gflops = round(peak.gflops * 10) / 10;
    row->bandwidth_gbs = round(peak.bandwidth_gbs * 10) / 10;
    sx_blas_info blas;
    if (sx_blas_describe(&blas, NULL) == SX_OK)
        row->blas = sx_arena_printf(&self->arena, "%s", blas.name);
}

/* The kernel values that a fit may keep, in single precision. */
static double cache_bytes(const sx_cell *cell, const sx_shape *shape) {
    if (!cell->text[SX_SETTING_CACHE] || sx_params_linear(&cell->params))
        return 0;
    double rows = (double)shape->train_rows;
    return fmin(cell->params.cache * (1 << 20), rows * rows * sizeof(float));
}

/* A fit's scratch is its kernel cache, and at most the size of its training rows as they are
 * stored, which each copy also holds. */
static sx_status check_memory(worker *self, const sx_cell *cell, int copies, sx_error *error) {
    if (self->resources.memory_bytes == sx_memory_limit() && copies == 0)
        return SX_OK; /* the data layer's own check is exact */
    sx_shape shape = {0};
    SX_TRY(sx_problem_shape(&cell->data, self->files, NULL, &shape, error));
    double training = (double)shape.bytes * (double)shape.train_rows /
                      (double)(shape.train_rows + shape.test_rows);
    double caches = cache_bytes(cell, &shape) * (copies ? copies : 1);
    double bytes = (double)shape.bytes + training * (copies ? 2 * copies : 1) + caches;
    double most = (double)self->resources.memory_bytes;
    if (bytes <= most)
        return SX_OK;
    char needed[SX_HUMAN_TEXT], allowed[SX_HUMAN_TEXT];
    return SX_FAIL(error, SX_ERR_MEMORY, "it needs up to %s of memory and may use %s here%s",
                   sx_human_bytes(bytes, needed), sx_human_bytes(most, allowed),
                   bytes - caches < most ? "; a smaller cache would let it run" : "");
}

static sx_status prepare(worker *self, const sx_cell *cell, uint64_t data_key, sx_error *error) {
    if (self->problem.training.x.rows > 0 && self->data_key == data_key)
        return SX_OK;
    sx_problem_free(&self->problem);
    self->data_key = data_key;
    const sx_topology *topology = &self->resources.topology;
    sx_context context = {.max_threads = sx_topology_all_threads(topology),
                          .cpus = topology->cpus,
                          .cpu_count = topology->cpu_count,
                          .cancel = self->cancel};
    return sx_problem_prepare(&cell->data, self->files, &context, &self->problem, error);
}

/* A one-thread fit may run on any performance core, not on a fixed one: two sweeps on one machine
 * would choose the same. An outside solver inherits this mask. With one thread it stays, for this
 * round, on the core that the system had chosen for us, so that our probes are of its core. */
static void confine(worker *self, const sx_cell *cell) {
    const sx_topology *topology = &self->resources.topology;
    int fast_cores = topology->cores - topology->efficiency_cores;
    bool fast_only = !cell->outside || cell->threads == 1;
    sx_pin_thread(topology->cpus, fast_only && fast_cores ? fast_cores : topology->cpu_count);
    if (!cell->outside || cell->threads != 1)
        return;
    if (self->outside_cpu < 0)
        self->outside_cpu = sx_current_cpu();
    if (self->outside_cpu >= 0)
        sx_pin_thread(&self->outside_cpu, 1);
}

static sx_status measure_own(worker *self, sx_measurement *m, int copies, sx_error *error) {
    const double limit = m->cell->time_limit, grace_s = 5 + m->effort.seconds;
    self->set_alarm(limit > 0 ? (unsigned)fmin(2 * limit + grace_s, INT_MAX) : 0);
    sx_status status = copies ? sx_measure_copies(m, copies, error) : sx_measure_fit(m, error);
    self->set_alarm(0);
    return status;
}

/* An outside solver need not count its work. */
static void forget_zero_counts(sx_row *row) {
    double *counts[] = {&row->epochs, &row->updates, &row->pair_steps, &row->newton_steps,
                        &row->memory_bytes};
    for (size_t i = 0; i < SX_COUNT(counts); i++)
        if (*counts[i] == 0)
            *counts[i] = NAN;
}

static sx_status evaluate(worker *self, sx_evaluation *evaluation, sx_task_report *report,
                          sx_error *error) {
    double start = sx_now();
    SX_TRY(sx_evaluate(evaluation, &self->arena, &report->row, error));
    report->times.evaluation_s = sx_now() - start - fmax(report->row.predict_s, 0);
    return SX_OK;
}

static sx_status report_sample(worker *self, const sx_task *task, const sx_measurement *m,
                               sx_task_report *report, sx_error *error) {
    report->times.fit = m->sample;
    sx_context context = *m->context;
    context.time_limit = 0;
    sx_evaluation evaluation = {m->problem, m->model, &m->outcome, &context,
                                .effort = m->effort.seconds / 4};
    sx_row *row = &report->row;
    if (task->kind == SX_TASK_FIRST_SAMPLE) {
        SX_TRY(evaluate(self, &evaluation, report, error));
    } else {
        if (task->kind == SX_TASK_SAMPLE && !m->cell->outside)
            SX_TRY(sx_time_predictions(&evaluation, &self->arena, row, error));
        row->status = SX_ROW_CONVERGED; /* finished: the first sample has told how */
        row->model_hash = sx_describe_hash(sx_model_hash(m->model), &self->arena);
    }
    /* An outside solver's predictions are its own to time. */
    report->times.prediction = m->cell->outside ? m->prediction : evaluation.prediction;
    if (m->cell->outside)
        forget_zero_counts(row);
    return SX_OK;
}

/* What can be refused without any work. */
static sx_status admit(worker *self, const sx_task *task, const sx_cell *cell, sx_context *context,
                       int *copies, sx_error *error) {
    if (cell->outside && !task->solver.command)
        return SX_FAIL(error, SX_ERR_UNSUPPORTED,
                       "a results file starts no command: run the sweep file with [solver %s]",
                       cell->outside);
    SX_TRY(sx_cell_context(cell, &self->resources.topology, context, error));
    context->cancel = self->cancel;
    SX_TRY(sx_cores_wanted(cell->copies, &self->resources.topology, copies, error));
    return check_memory(self, cell, *copies, error);
}

/* Loading the library is no part of a fit. */
static sx_status load_blas(sx_task_report *report, sx_error *error) {
    sx_blas_info blas;
    SX_TRY(sx_blas_describe(&blas, error));
    report->times.narrow_blas = blas.narrow;
    return SX_OK;
}

static sx_status sample_cell(worker *self, const sx_task *task, sx_task_report *report,
                             sx_error *error) {
    sx_cell cell;
    sx_context context;
    int copies = 0;
    sx_describe_start(&report->row, time(NULL), &self->arena);
    SX_TRY(sx_cell_from_texts(&self->arena, task->settings, SX_FOR_SWEEP, &cell, error));
    memcpy(&cell.data.contents, task->contents, sizeof task->contents);
    SX_TRY(admit(self, task, &cell, &context, &copies, error));
    SX_TRY(prepare(self, &cell, task->data_key, error));
    sx_describe_problem(&report->row, &self->problem, &self->arena);
    if (self->arena.failed)
        return SX_OUT_OF_MEMORY(error);
    if (cell.params.backend == SX_BACKEND_BLAS)
        SX_TRY(load_blas(report, error));
    confine(self, &cell);

    sx_measurement m = {&cell, &self->problem, &context, task->effort,
                        .has_numa_nodes = self->resources.topology.numa_nodes > 1};
    sx_status status = cell.outside ? sx_measure_outside(&m, &self->pool, &task->solver, error)
                                    : measure_own(self, &m, copies, error);
    if (status == SX_OK)
        status = report_sample(self, task, &m, report, error);
    sx_model_free(m.model);
    return status;
}

static sx_row_status row_status_of(sx_status status) {
    if (status == SX_ERR_UNSUPPORTED || status == SX_ERR_MEMORY)
        return SX_ROW_SKIPPED;
    return status == SX_ERR_TIMEOUT ? SX_ROW_TIMEOUT : SX_ROW_FAILED;
}

static bool answer(worker *self, int channel) {
    sx_task task;
    if (!sx_receive_task(channel, &task, &self->arena))
        return false;
    sx_task_report report = {.row = sx_row_empty()};
    sx_error error;
    double start = sx_now();
    if (task.kind == SX_TASK_MACHINE) {
        measure_machine(self, &report.row);
    } else if (sample_cell(self, &task, &report, &error) != SX_OK) {
        report.row.status = row_status_of(error.status);
        report.row.note = error.message;
    }
    report.times.task_s = sx_now() - start;
    return !*self->cancel && sx_send_report(channel, &report, &self->arena);
}

void sx_worker_serve(int channel, const volatile sig_atomic_t *cancel, sx_set_alarm *set_alarm) {
    worker self = {
        .cancel = cancel, .set_alarm = set_alarm, .files = sx_data_cache_new(), .outside_cpu = -1};
    if (sx_receive_resources(channel, &self.resources)) {
        sx_pin_thread(self.resources.topology.cpus, self.resources.topology.cpu_count);
        while (answer(&self, channel))
            sx_arena_free(&self.arena);
    }
    sx_outside_pool_free(&self.pool);
    sx_problem_free(&self.problem);
    sx_data_cache_free(self.files);
    sx_arena_free(&self.arena);
}
