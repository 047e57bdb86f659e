#include "sweep/worker.h"

#include <limits.h>
#include <math.h>

#include "base/clock.h"
#include "base/text.h"
#include "machine/blas.h"
#include "machine/conditions.h"
#include "machine/memory.h"
#include "sweep/context.h"
#include "sweep/describe.h"
#include "sweep/evaluate.h"
#include "sweep/measure.h"
#include "sweep/message.h"

/* A calibration or a counter is reused for this long, so that it adds little to a run of tiny
 * cells. */
static const double reading_life_s = 5e-3;
/* A shorter sample cannot have lost a time slice. */
static const double time_slice_s = 1e-3;

typedef struct {
    sx_seat seat;
    const volatile sig_atomic_t *cancel;
    sx_set_alarm *set_alarm;
    sx_arena arena; /* of the task at hand */
    sx_data_cache *files;
    sx_outside_pool pool;
    sx_problem problem; /* a data set's cells come one after another */
    uint64_t data_key;
    double calibration_s, calibrated_at;
    double queued_s, queued_at; /* sx_seconds_queued, as last read */
} worker;

static void probe(worker *self, sx_row *row) {
    sx_peak peak = sx_peak_measure(&self->seat.topology);
    row->peak_gflops = round(peak.gflops * 10) / 10;
    row->bandwidth_gbs = round(peak.bandwidth_gbs * 10) / 10;
    sx_blas_info blas;
    if (sx_blas_describe(&blas, NULL) == SX_OK)
        row->blas = sx_arena_printf(&self->arena, "%s", blas.name);
}

/* A fit's scratch is at most the size of its training rows, which each copy also holds. */
static sx_status check_memory(worker *self, const sx_cell *cell, int copies, sx_error *error) {
    if (self->seat.memory_bytes == sx_memory_limit() && copies == 0)
        return SX_OK; /* the data layer's own check is exact */
    sx_shape shape;
    SX_TRY(sx_problem_shape(&cell->data, self->files, NULL, &shape, error));
    double rows =
        (double)shape.test_rows + (double)shape.train_rows * (copies ? 1 + 2 * copies : 2);
    double bytes = rows * (double)shape.dims * sizeof(double);
    if (bytes <= (double)self->seat.memory_bytes)
        return SX_OK;
    char needed[SX_HUMAN_TEXT], allowed[SX_HUMAN_TEXT];
    return SX_FAIL(error, SX_ERR_MEMORY, "it needs up to %s of memory and may use %s here",
                   sx_human_bytes(bytes, needed),
                   sx_human_bytes((double)self->seat.memory_bytes, allowed));
}

static sx_status prepare(worker *self, const sx_cell *cell, uint64_t data_key, sx_error *error) {
    if (self->problem.train.x && self->data_key == data_key)
        return SX_OK;
    sx_problem_free(&self->problem);
    self->data_key = data_key;
    const sx_topology *topology = &self->seat.topology;
    sx_context context = {.max_threads = sx_topology_all_threads(topology),
                          .cpus = topology->cpus,
                          .cpu_count = topology->cpu_count,
                          .cancel = self->cancel};
    return sx_problem_prepare(&cell->data, self->files, &context, &self->problem, error);
}

/* A one-thread fit may run on any performance core, not on a fixed one: two sweeps on one machine
 * would choose the same. An outside solver inherits this mask, so it gets every CPU. */
static void confine(const worker *self, const sx_cell *cell) {
    const sx_topology *topology = &self->seat.topology;
    int fast_cores = topology->cores - topology->efficiency_cores;
    bool fast_only = !cell->outside || cell->threads == 1;
    sx_pin_thread(topology->cpus, fast_only && fast_cores ? fast_cores : topology->cpu_count);
}

/* Returns the share of the time since the last call in which our threads waited for a CPU. */
static double read_queued(worker *self) {
    double before_s = self->queued_s, since = self->queued_at;
    self->queued_s = sx_seconds_queued("");
    self->queued_at = sx_now();
    return fmin((self->queued_s - before_s) / (self->queued_at - since), 1);
}

static sx_status measure_own(worker *self, sx_measurement *m, int copies, sx_task_report *report,
                             sx_error *error) {
    const double limit = m->cell->time_limit, grace_s = 5;
    if (sx_now() > self->queued_at + reading_life_s)
        read_queued(self);
    self->set_alarm(limit > 0 ? (unsigned)fmin(2 * limit + grace_s, INT_MAX) : 0);
    sx_status status = copies ? sx_measure_copies(m, copies, error) : sx_measure_fit(m, error);
    self->set_alarm(0);
    if (m->sample.wall_s >= time_slice_s)
        report->queued = read_queued(self);
    return status;
}

static double calibration(worker *self) {
    if (sx_now() > self->calibrated_at + reading_life_s) {
        self->calibration_s = sx_calibration_seconds();
        self->calibrated_at = sx_now();
    }
    return self->calibration_s;
}

/* An outside solver need not count its work. */
static void forget_zero_counts(sx_row *row) {
    double *counts[] = {&row->epochs, &row->updates, &row->memory_bytes};
    for (size_t i = 0; i < SX_COUNT(counts); i++)
        if (*counts[i] == 0)
            *counts[i] = NAN;
}

static sx_status evaluate(worker *self, sx_evaluation *evaluation, sx_task_report *report,
                          sx_error *error) {
    double start = sx_now();
    SX_TRY(sx_evaluate(evaluation, &self->arena, &report->row, error));
    report->evaluation_s = sx_now() - start - fmax(report->row.predict_s, 0);
    return SX_OK;
}

static sx_status report_sample(worker *self, const sx_task *task, const sx_measurement *m,
                               sx_task_report *report, sx_error *error) {
    report->sample = m->sample;
    report->calibration_s = calibration(self);
    sx_context context = *m->context;
    context.time_limit = 0;
    sx_evaluation evaluation = {m->problem, m->model, &m->outcome, &context,
                                .effort = m->effort / 4};
    sx_row *row = &report->row;
    if (task->kind == SX_TASK_FIRST_SAMPLE) {
        SX_TRY(evaluate(self, &evaluation, report, error));
    } else {
        if (task->kind == SX_TASK_SAMPLE && !m->cell->outside)
            SX_TRY(sx_time_predictions(&evaluation, &self->arena, row, error));
        row->status = SX_ROW_CONVERGED; /* finished: the first sample has told how */
        row->model_hash = sx_describe_hash(sx_model_hash(m->model), &self->arena);
    }
    if (m->cell->outside) {
        row->predict_s = m->predict_s; /* its predictions are its own to time */
        forget_zero_counts(row);
    }
    return SX_OK;
}

/* What can be refused without any work. */
static sx_status admit(worker *self, const sx_task *task, const sx_cell *cell, sx_context *context,
                       int *copies, sx_error *error) {
    if (cell->outside && !task->solver.command)
        return SX_FAIL(error, SX_ERR_UNSUPPORTED,
                       "a results file starts no command: run the sweep file with [solver %s]",
                       cell->outside);
    SX_TRY(sx_cell_context(cell, &self->seat.topology, context, error));
    context->cancel = self->cancel;
    SX_TRY(sx_cores_wanted(cell->copies, &self->seat.topology, copies, error));
    return check_memory(self, cell, *copies, error);
}

/* Loading the library is no part of a fit. */
static sx_status load_blas(sx_task_report *report, sx_error *error) {
    sx_blas_info blas;
    SX_TRY(sx_blas_describe(&blas, error));
    report->narrow_blas = blas.narrow;
    return SX_OK;
}

static sx_status sample_cell(worker *self, const sx_task *task, sx_task_report *report,
                             sx_error *error) {
    sx_cell cell;
    sx_context context;
    int copies = 0;
    sx_describe_start(&report->row, time(NULL), &self->arena);
    SX_TRY(sx_cell_from_texts(&self->arena, task->settings, SX_FOR_SWEEP, &cell, error));
    SX_TRY(admit(self, task, &cell, &context, &copies, error));
    SX_TRY(prepare(self, &cell, task->data_key, error));
    sx_describe_problem(&report->row, &self->problem, &self->arena);
    if (self->arena.failed)
        return SX_OUT_OF_MEMORY(error);
    if (cell.params.backend == SX_BACKEND_BLAS)
        SX_TRY(load_blas(report, error));
    confine(self, &cell);

    sx_measurement m = {&cell, &self->problem, &context, .effort = task->effort};
    sx_status status = cell.outside ? sx_measure_outside(&m, &self->pool, &task->solver, error)
                                    : measure_own(self, &m, copies, report, error);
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
    if (task.kind == SX_TASK_PROBE) {
        probe(self, &report.row);
    } else if (sample_cell(self, &task, &report, &error) != SX_OK) {
        report.row.status = row_status_of(error.status);
        report.row.note = error.message;
    }
    return !*self->cancel && sx_send_report(channel, &report, &self->arena);
}

void sx_worker_serve(int channel, const volatile sig_atomic_t *cancel, sx_set_alarm *set_alarm) {
    worker self = {.cancel = cancel, .set_alarm = set_alarm, .files = sx_data_cache_new()};
    if (sx_receive_seat(channel, &self.seat)) {
        sx_pin_thread(self.seat.topology.cpus, self.seat.topology.cpu_count);
        while (answer(&self, channel))
            sx_arena_free(&self.arena);
    }
    sx_outside_pool_free(&self.pool);
    sx_problem_free(&self.problem);
    sx_data_cache_free(self.files);
    sx_arena_free(&self.arena);
}
