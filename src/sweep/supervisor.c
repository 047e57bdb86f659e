#include "sweep/supervisor.h"

#include <math.h>
#include <poll.h>

#include "base/clock.h"
#include "sweep/forecast.h"
#include "sweep/schedule.h"
#include "sweep/slot.h"

enum { WAKE_MS = 500 };

static const double progress_pause_s = 0.2, most_spacing_s = 0.4;
/* Short fits are repeated within a sample for up to `most_effort_s`, and for less where a round
 * would otherwise spend more than `round_effort_s` on that. */
static const double most_effort_s = 10e-3, round_effort_s = 1;

typedef struct {
    sx_slot slot;
    sx_turns turns;
    sx_sweep_cell *entry; /* whose task is under way */
    double sent_at;
} job;

typedef struct {
    const sx_supervision *given;
    sx_sweep_state *state;
    sx_checkpoint *checkpoint;
    sx_error *error;
    sx_arena arena, scratch; /* the second is emptied after each use */
    sx_worker_program program;
    job *jobs;
    struct pollfd *channels; /* one a job; negative while it is idle */
    sx_turn *room;
    sx_turns waiting; /* what no job has yet taken of this round */
    double effort_s;
    bool unsaved, sampled;
    double longest_round_s;
    double optional_until; /* by sx_now; infinite until only extra rounds are left */

    sx_monitor monitor;
    sx_forecast forecast;
    double *expected_s; /* the forecast's, one an entry */
    sx_sweep_progress progress;
    double started_at, shown_at;
} supervisor;

static void empty_scratch(supervisor *self) {
    sx_arena_rewind(&self->scratch, (sx_arena_mark){0});
}

static sx_status save(supervisor *self, sx_error *error) {
    sx_rows rows;
    self->unsaved = false;
    SX_TRY(sx_state_rows(self->state, &self->scratch, &rows, error));
    SX_TRY(sx_checkpoint_write(self->checkpoint, rows, error));
    empty_scratch(self);
    return SX_OK;
}

static void show_progress(supervisor *self) {
    double now = sx_now();
    if (!self->given->progress || now < self->shown_at + progress_pause_s)
        return;
    self->shown_at = now;
    self->progress.elapsed_s = now - self->started_at;
    self->progress.remaining_s = sx_forecast_seconds(&self->forecast) / self->given->jobs;
    self->given->progress(&self->progress);
}

/* NULL once the round has no more. */
static sx_sweep_cell *next_entry(supervisor *self, job *idle) {
    for (;;) {
        if (idle->turns.next == idle->turns.end)
            idle->turns = sx_schedule_take(&self->waiting, self->given->jobs);
        if (idle->turns.next == idle->turns.end)
            return NULL;
        sx_sweep_cell *entry = idle->turns.next++->entry;
        if (!entry->demand.optional || sx_now() < self->optional_until)
            return entry;
    }
}

/* Gives a job its next task or, once the round has none, ends its worker. */
static sx_status dispatch(supervisor *self, job *idle) {
    idle->entry = next_entry(self, idle);
    if (!idle->entry) {
        sx_slot_stop(&idle->slot);
        return SX_OK;
    }
    sx_task task = sx_state_task(self->state, idle->entry, self->effort_s);
    SX_TRY(sx_slot_send(&idle->slot, &self->program, &task, &self->scratch, self->error));
    idle->sent_at = sx_now();
    return SX_OK;
}

static void forecast(supervisor *self, const job *done, const sx_task_report *report) {
    double task_s = sx_now() - done->sent_at;
    sx_forecast_update(&self->forecast, task_s,
                       (task_s - report->times.evaluation_s) * done->entry->demand.rounds,
                       &self->expected_s[done->entry - self->state->entries]);
}

/* A kill from outside need not be the cell's doing, so the cell gets one more try. */
static sx_status collect(supervisor *self, job *done) {
    sx_task_report report;
    bool killed = sx_slot_receive(&done->slot, &report, &self->scratch);
    if (self->scratch.failed)
        return SX_OUT_OF_MEMORY(self->error);
    if (killed && (done->entry->kills++ == 0 || *self->given->cancel)) {
        done->turns.next--;
    } else {
        done->entry->kills = 0;
        sx_monitor_update(&self->monitor);
        SX_TRY(sx_state_record(self->state, done->entry, &report, &self->monitor, self->error));
        forecast(self, done, &report);
        if (done->entry->sustained && done->entry->demand.rounds > 0)
            done->turns.next--;
        else
            self->progress.cells_done++;
        self->unsaved = true;
        self->sampled |= sx_row_finished(&report.row);
    }
    done->entry = NULL;
    empty_scratch(self);
    return SX_OK;
}

/* Waits up to `wait_ms` for reports, and takes in all that have come. */
static sx_status collect_ready(supervisor *self, int wait_ms) {
    size_t count = (size_t)self->given->jobs;
    for (size_t i = 0; i < count; i++) {
        const job *one = &self->jobs[i];
        self->channels[i] = (struct pollfd){one->entry ? one->slot.process.channel : -1, POLLIN, 0};
    }
    poll(self->channels, count, wait_ms);
    for (size_t i = 0; i < count; i++)
        if (self->channels[i].revents)
            SX_TRY(collect(self, &self->jobs[i]));
    return SX_OK;
}

static sx_status dispatch_idle(supervisor *self, bool *any_busy) {
    *any_busy = false;
    for (job *one = self->jobs; one < self->jobs + self->given->jobs; one++) {
        if (!one->entry)
            SX_TRY(dispatch(self, one));
        *any_busy |= one->entry != NULL;
    }
    return SX_OK;
}

/* The first sample is written at once, whatever rows without one were written before it. */
static sx_status run_round(supervisor *self) {
    for (bool any_busy = true;;) {
        if (*self->given->cancel) {
            SX_TRY(collect_ready(self, 0));
            return SX_FAIL(self->error, SX_ERR_CANCELLED, "interrupted");
        }
        SX_TRY(dispatch_idle(self, &any_busy));
        if (!any_busy)
            return SX_OK;
        bool sampled_before = self->sampled;
        SX_TRY(collect_ready(self, WAKE_MS));
        if (self->unsaved && sx_checkpoint_due(self->checkpoint, self->sampled && !sampled_before))
            SX_TRY(save(self, self->error));
        show_progress(self);
    }
}

/* Extra rounds may be of few cells. Were they to follow closely, their samples would all be of one
 * moment, and outvote those spread over the sweep. The pause counts against the cells' budgets. */
static void space_out(const supervisor *self, double last_round_s) {
    double start = sx_now(),
           until = start + fmin(self->longest_round_s / 4, most_spacing_s) - last_round_s;
    until = fmin(until, self->optional_until);
    while (!*self->given->cancel && sx_now() + 1e-3 < until)
        poll(NULL, 0, 1 + (int)(1e3 * (until - sx_now())));
    double share_s = (sx_now() - start) / (double)self->progress.cells;
    for (const sx_turn *turn = self->waiting.next; turn < self->waiting.end; turn++)
        turn->entry->record->tasks_s += share_s;
}

static bool holds_only_extras(sx_turns round) {
    for (const sx_turn *turn = round.next; turn < round.end; turn++)
        if (!turn->entry->demand.extra)
            return false;
    return round.next < round.end;
}

/* False if no cell wants another sample in a round of this kind. */
static bool plan_round(supervisor *self, sx_round_kind kind) {
    /* Another order in every run, so that no cell always follows the same neighbour. */
    uint64_t seed = (uint64_t)(self->started_at * 1e9) + (uint64_t)self->progress.round;
    self->waiting = sx_schedule_round(self->state, kind, seed, self->room);
    if (self->waiting.next == self->waiting.end)
        return false;
    int most_left = 1;
    for (const sx_turn *turn = self->waiting.next; turn < self->waiting.end; turn++)
        if (!turn->entry->sustained && turn->entry->demand.rounds > most_left)
            most_left = turn->entry->demand.rounds;
    self->progress.rounds = self->progress.round++ + most_left;
    self->progress.cells = (size_t)(self->waiting.end - self->waiting.next);
    self->progress.cells_done = 0;
    return true;
}

static sx_status run_ordinary_rounds(supervisor *self) {
    double round_s = 0;
    while (plan_round(self, sx_now() < self->optional_until ? SX_ROUND_FULL : SX_ROUND_REQUIRED)) {
        if (holds_only_extras(self->waiting)) {
            if (isinf(self->optional_until))
                self->optional_until = sx_now() + sx_optional_seconds(sx_now() - self->started_at);
            space_out(self, round_s);
        }
        double start = sx_now();
        SX_TRY(run_round(self));
        round_s = sx_now() - start;
        self->longest_round_s = fmax(self->longest_round_s, round_s);
        sx_state_review(self->state);
    }
    return SX_OK;
}

/* Like a cell, this gets a second try if its worker is killed from outside. */
static sx_status ask_for_peaks(supervisor *self, sx_slot *slot, sx_task_report *report) {
    const sx_task task = {.kind = SX_TASK_MACHINE};
    bool killed = true;
    for (int tries = 0; killed && tries < 2; tries++) {
        SX_TRY(sx_slot_send(slot, &self->program, &task, &self->scratch, self->error));
        struct pollfd channel = {slot->process.channel, POLLIN, 0};
        while (!*self->given->cancel && poll(&channel, 1, WAKE_MS) <= 0) {
        }
        if (*self->given->cancel)
            return SX_FAIL(self->error, SX_ERR_CANCELLED, "interrupted");
        killed = sx_slot_receive(slot, report, &self->state->arena);
    }
    return SX_OK;
}

/* Measures the machine in a worker that has all of it. */
static sx_status measure_machine(supervisor *self) {
    sx_slot slot = {.resources = self->given->whole};
    sx_task_report report;
    sx_status status = ask_for_peaks(self, &slot, &report);
    sx_slot_stop(&slot);
    SX_TRY(status);
    if (report.row.note)
        return SX_FAIL(self->error, SX_ERR_SYSTEM, "cannot measure this machine: %s",
                       report.row.note);
    sx_row *machine = &self->state->machine;
    machine->peak_gflops = report.row.peak_gflops;
    machine->bandwidth_gbs = report.row.bandwidth_gbs;
    machine->blas = report.row.blas;
    return SX_OK;
}

static sx_status set_up(supervisor *self) {
    const sx_supervision *given = self->given;
    size_t count = self->state->count;
    self->jobs = SX_ZEROS(&self->arena, job, (size_t)given->jobs);
    self->channels = SX_NEW(&self->arena, struct pollfd, (size_t)given->jobs);
    self->room = SX_NEW(&self->arena, sx_turn, count);
    self->expected_s = SX_NEW(&self->arena, double, count);
    if (self->arena.failed)
        return SX_OUT_OF_MEMORY(self->error);
    for (int i = 0; i < given->jobs; i++)
        self->jobs[i].slot.resources = sx_resources_share(&given->whole, i, given->jobs);
    for (size_t i = 0; i < count; i++)
        self->expected_s[i] = NAN;
    self->effort_s = fmin(most_effort_s, round_effort_s * given->jobs / (double)sx_max(count, 1));
    return SX_OK;
}

static sx_status run_rounds(supervisor *self) {
    for (size_t i = 0; i < self->state->count; i++)
        self->forecast.unseen += self->state->entries[i].demand.rounds > 0;
    if (self->forecast.unseen == 0)
        return SX_OK;
    SX_TRY(sx_worker_program_find(&self->program, self->given->program, &self->arena, self->error));
    if (isnan(self->state->machine.peak_gflops))
        SX_TRY(measure_machine(self));
    sx_monitor_start(&self->monitor, self->given->whole.topology.cpus[0]);
    SX_TRY(run_ordinary_rounds(self));
    return plan_round(self, SX_ROUND_SUSTAINED) ? run_round(self) : SX_OK;
}

sx_status sx_supervise(const sx_supervision *supervision, sx_sweep_state *state,
                       sx_checkpoint *checkpoint, sx_error *error) {
    supervisor self = {
        supervision, state, checkpoint, error, .started_at = sx_now(), .optional_until = INFINITY};
    sx_status status = set_up(&self);
    if (status == SX_OK)
        status = run_rounds(&self);
    /* Before the workers are waited for: a scheduler's kill may follow its warning closely. */
    if (self.unsaved || status == SX_OK) {
        sx_status saved = save(&self, error);
        status = saved == SX_OK ? status : saved;
    }
    for (int i = 0; self.jobs && i < supervision->jobs; i++)
        sx_slot_stop(&self.jobs[i].slot);
    sx_arena_free(&self.scratch);
    sx_arena_free(&self.arena);
    return status;
}
