#include "sweep/ledger.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "model/params.h"
#include "results/pack.h"
#include "sweep/describe.h"

static int by_id(const void *a, const void *b) {
    uint64_t x = ((const sx_ledger_entry *)a)->id, y = ((const sx_ledger_entry *)b)->id;
    return (x > y) - (x < y);
}

static int by_index(const void *a, const void *b) {
    size_t x = ((const sx_ledger_entry *)a)->index, y = ((const sx_ledger_entry *)b)->index;
    return (x > y) - (x < y);
}

/* Cells are dealt like cards, in the order of their ids. That order is the same on every machine
 * and unrelated to cost; in the plan's own, one of three shards could get all the SMO cells. */
static void keep_shard(sx_ledger *ledger, sx_shard shard) {
    sx_ledger_entry *entries = ledger->entries;
    qsort(entries, ledger->count, sizeof *entries, by_id);
    size_t kept = 0, dealt = 0;
    uint64_t previous = entries[0].id;
    for (size_t i = 0; i < ledger->count; i++) {
        dealt += entries[i].id != previous;
        previous = entries[i].id;
        if (dealt % (size_t)shard.count == (size_t)shard.index)
            entries[kept++] = entries[i];
    }
    ledger->count = kept;
    qsort(entries, kept, sizeof *entries, by_index);
}

sx_status sx_ledger_start(sx_ledger *ledger, const sx_plan *plan, sx_shard shard, sx_error *error) {
    *ledger = (sx_ledger){.plan = plan, .machine = sx_row_empty()};
    ledger->entries = SX_NEW(&ledger->arena, sx_ledger_entry, sx_plan_count(plan));
    if (!ledger->entries)
        return SX_OUT_OF_MEMORY(error);
    ledger->count = sx_plan_count(plan);
    for (size_t i = 0; i < ledger->count; i++) {
        sx_cell cell;
        sx_plan_cell(plan, i, &cell);
        ledger->entries[i] =
            (sx_ledger_entry){i, sx_cell_id(&cell), sx_cell_data_key(&cell), sx_first_demand(&cell),
                              .sustained = cell.sustain > 0};
    }
    if (shard.count > 1) {
        ledger->machine.shard =
            sx_arena_printf(&ledger->arena, "%d of %d", shard.index, shard.count);
        ledger->machine.sweep_cells = (double)ledger->count;
        keep_shard(ledger, shard);
    }
    return ledger->arena.failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

void sx_ledger_free(sx_ledger *ledger) {
    sx_arena_free(&ledger->arena);
}

static bool has_samples(const sx_ledger_entry *entry) {
    return entry->record && sx_record_rounds(entry->record) > 0;
}

static void update_demand(sx_ledger *ledger, sx_ledger_entry *entry, const sx_cell *cell) {
    if (entry->stopped)
        entry->demand = (sx_demand){0};
    else if (has_samples(entry))
        entry->demand = sx_demand_of(entry->record, cell, &ledger->baseline, &ledger->arena);
}

void sx_ledger_review(sx_ledger *ledger) {
    for (size_t i = 0; i < ledger->count; i++) {
        sx_cell cell;
        sx_plan_cell(ledger->plan, ledger->entries[i].index, &cell);
        update_demand(ledger, &ledger->entries[i], &cell);
    }
}

void sx_ledger_adopt(sx_ledger *ledger, sx_ledger_entry *entry, const sx_row *row) {
    sx_cell cell;
    sx_plan_cell(ledger->plan, entry->index, &cell);
    entry->earlier = row;
    entry->stopped = row->status == SX_ROW_TIMEOUT && cell.time_limit > 0 &&
                     cell.time_limit <= sx_row_time_limit(row);
    if (sx_row_finished(row) && row->fit_samples_s.count > 0) {
        entry->record = SX_NEW(&ledger->arena, sx_cell_record, 1);
        if (entry->record)
            *entry->record = sx_record_continue(row, &cell);
    }
    update_demand(ledger, entry, &cell);
}

static sx_task_kind next_task_kind(const sx_ledger_entry *entry, const sx_cell *cell) {
    if (!has_samples(entry))
        return SX_TASK_FIRST_SAMPLE;
    return sx_wants_predictions(entry->record, cell) ? SX_TASK_SAMPLE : SX_TASK_FIT_SAMPLE;
}

static sx_effort effort_for(const sx_ledger *ledger, const sx_ledger_entry *entry,
                            const sx_cell *cell, double seconds) {
    sx_effort effort = {.seconds = cell->repeats == 1 ? 0 : seconds};
    if (!has_samples(entry))
        return effort;
    const sx_history *fits = &entry->record->fits;
    if (fits->count > 0)
        effort.probe_limit_s =
            SX_PROBE_TOLERANCE *
            sx_baseline_probe_s(&ledger->baseline, fits->rounds[fits->count - 1].threads);
    effort.threads = (int)fmax(entry->record->row.threads_used, 1);
    effort.sustained = entry->sustained;
    if (entry->sustained)
        effort.seconds = sx_sustained_sample_seconds(cell);
    return effort;
}

sx_task sx_ledger_task(const sx_ledger *ledger, const sx_ledger_entry *entry, double effort) {
    sx_cell cell;
    sx_plan_cell(ledger->plan, entry->index, &cell);
    sx_task task = {.kind = next_task_kind(entry, &cell),
                    .effort = effort_for(ledger, entry, &cell, effort),
                    .data_key = entry->data_key};
    memcpy(task.contents, &cell.data.contents, sizeof task.contents);
    memcpy(task.settings, cell.text, sizeof task.settings);
    const sx_outside_solver *solver =
        cell.outside ? sx_plan_solver(ledger->plan, cell.outside) : NULL;
    if (solver)
        task.solver = *solver;
    return task;
}

/* Starts the record anew, with copies of the columns that a worker filled. */
static void start_record(sx_ledger *ledger, sx_cell_record *record, const sx_cell *cell,
                         const sx_row *told) {
    *record = (sx_cell_record){.row = ledger->machine};
    sx_describe_cell(&record->row, cell, &ledger->arena);
    sx_describe_start(&record->row, time(NULL), &ledger->arena);
    size_t size = sx_row_pack(told, NULL, 0);
    char *packed = SX_NEW(&ledger->arena, char, size);
    if (packed) {
        sx_row_pack(told, packed, size);
        sx_row_unpack(&record->row, packed);
    }
}

static bool promises_same_bits(const sx_cell *cell) {
    bool perceptron = sx_has_trait(&cell->params, SX_TRAIT_PERCEPTRON);
    return !cell->outside && (perceptron || cell->params.backend != SX_BACKEND_BLAS);
}

/* What went wrong later says nothing against the samples taken, so they stay. */
static void stop_early(sx_ledger *ledger, sx_ledger_entry *entry, sx_row_status status,
                       const char *why) {
    entry->stopped = true;
    if (status != SX_ROW_FAILED) {
        entry->record->met.cut_short = true;
        return;
    }
    entry->record->met.failed_later = true;
    if (ledger->late_failures++ == 0)
        ledger->late_reason = sx_arena_printf(&ledger->arena, "%s", why ? why : "");
}

/* A solver that should repeat itself and does not is at fault, and none of its times means
 * anything.
 */
static void condemn(sx_ledger *ledger, sx_ledger_entry *entry, const sx_cell *cell, sx_row told) {
    told.status = SX_ROW_FAILED;
    told.note = "two samples gave different models";
    told.model_hash = NULL;
    told.predict_s = NAN;
    start_record(ledger, entry->record, cell, &told);
    entry->stopped = true;
}

static void check_later_sample(sx_ledger *ledger, sx_ledger_entry *entry, const sx_cell *cell,
                               const sx_row *told) {
    const sx_row *first = &entry->record->row;
    bool same_model = sx_same_text(first->model_hash, told->model_hash);
    if (!sx_row_finished(told))
        stop_early(ledger, entry, told->status, told->note);
    else if (!sx_same_text(first->data_hash, told->data_hash))
        stop_early(ledger, entry, SX_ROW_FAILED, "the data changed between two samples");
    else if (!same_model && promises_same_bits(cell))
        condemn(ledger, entry, cell, *told);
    else
        entry->record->met.model_varies |= !same_model;
}

static void add_sample(sx_ledger *ledger, sx_history *history, const sx_timing *sample) {
    if (sample->runs == 0)
        return;
    sx_history_add(history, sample, &ledger->arena);
    sx_baseline_add(&ledger->baseline, sample, &ledger->arena);
}

sx_status sx_ledger_record(sx_ledger *ledger, sx_ledger_entry *entry, const sx_task_report *report,
                           const sx_monitor *monitor, sx_error *error) {
    sx_cell cell;
    sx_plan_cell(ledger->plan, entry->index, &cell);
    bool first = !has_samples(entry);
    if (!entry->record && !(entry->record = SX_NEW(&ledger->arena, sx_cell_record, 1)))
        return SX_OUT_OF_MEMORY(error);
    sx_cell_record *record = entry->record;
    if (first) {
        start_record(ledger, record, &cell, &report->row);
        entry->stopped = !sx_row_finished(&report->row);
    } else {
        check_later_sample(ledger, entry, &cell, &report->row);
    }
    if (!entry->stopped) {
        const sx_task_times *times = &report->times;
        add_sample(ledger, &record->fits, &times->fit);
        add_sample(ledger, &record->predictions, &times->prediction);
        /* The first sample has the pauses of an ordinary one, so a load starts with the second. */
        record->tasks_s += first && entry->sustained ? 0 : times->task_s - times->evaluation_s;
        sx_run_conditions_add(&record->met, monitor, &times->fit);
        record->met.narrow_blas = times->narrow_blas;
    }
    update_demand(ledger, entry, &cell);
    return ledger->arena.failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

/* The baseline keeps moving, so the times and conditions are worked out anew each time. A load that
 * was not sustained to its end has no row. */
static const sx_row *row_of(sx_ledger *ledger, const sx_ledger_entry *entry, sx_arena *arena) {
    sx_cell_record *record = entry->record;
    if (!record || (record->earlier && record->fits.count == 0 && !entry->stopped))
        return entry->earlier;
    if (!has_samples(entry))
        return &record->row;
    if (entry->sustained && entry->demand.rounds > 0)
        return NULL;
    sx_cell cell;
    sx_plan_cell(ledger->plan, entry->index, &cell);
    if (record->fits.count > 0)
        sx_record_times(record, &cell, &ledger->baseline, arena);
    sx_run_conditions_describe(&record->met, record->earlier, &ledger->baseline, &record->row,
                               arena);
    return &record->row;
}

sx_status sx_ledger_rows(sx_ledger *ledger, sx_arena *arena, sx_rows *rows, sx_error *error) {
    const sx_row **at = SX_NEW(arena, const sx_row *, ledger->count + ledger->unmatched.count);
    if (!at)
        return SX_OUT_OF_MEMORY(error);
    size_t count = 0;
    for (size_t i = 0; i < ledger->count; i++)
        if ((at[count] = row_of(ledger, &ledger->entries[i], arena)))
            count++;
    for (size_t i = 0; i < ledger->unmatched.count; i++)
        at[count++] = ledger->unmatched.at[i];
    *rows = (sx_rows){at, count};
    return arena->failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}
