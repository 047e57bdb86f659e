#include "sweep/state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "model/params.h"
#include "results/pack.h"
#include "sweep/describe.h"

static int by_id(const void *a, const void *b) {
    uint64_t x = ((const sx_sweep_cell *)a)->id, y = ((const sx_sweep_cell *)b)->id;
    return (x > y) - (x < y);
}

static int by_index(const void *a, const void *b) {
    size_t x = ((const sx_sweep_cell *)a)->index, y = ((const sx_sweep_cell *)b)->index;
    return (x > y) - (x < y);
}

/* Cells are dealt like cards, in the order of their ids. That order is the same on every machine
 * and unrelated to cost; in the plan's own, one of three shards could get all the SMO cells. */
static void keep_shard(sx_sweep_state *state, sx_shard shard) {
    sx_sweep_cell *entries = state->entries;
    qsort(entries, state->count, sizeof *entries, by_id);
    size_t kept = 0, dealt = 0;
    uint64_t previous = entries[0].id;
    for (size_t i = 0; i < state->count; i++) {
        dealt += entries[i].id != previous;
        previous = entries[i].id;
        if (dealt % (size_t)shard.count == (size_t)shard.index)
            entries[kept++] = entries[i];
    }
    state->count = kept;
    qsort(entries, kept, sizeof *entries, by_index);
}

sx_status sx_state_start(sx_sweep_state *state, const sx_plan *plan, sx_shard shard,
                         sx_error *error) {
    *state = (sx_sweep_state){.plan = plan, .machine = sx_row_empty()};
    state->entries = SX_NEW(&state->arena, sx_sweep_cell, sx_plan_count(plan));
    if (!state->entries)
        return SX_OUT_OF_MEMORY(error);
    state->count = sx_plan_count(plan);
    for (size_t i = 0; i < state->count; i++) {
        sx_cell cell;
        sx_plan_cell(plan, i, &cell);
        state->entries[i] = (sx_sweep_cell){i, sx_cell_id(&cell), sx_cell_data_key(&cell),
                                            sx_first_demand(&cell), .sustained = cell.sustain > 0};
    }
    if (shard.count > 1) {
        state->machine.shard = sx_arena_printf(&state->arena, "%d of %d", shard.index, shard.count);
        state->machine.sweep_cells = (double)state->count;
        keep_shard(state, shard);
    }
    return state->arena.failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

void sx_state_free(sx_sweep_state *state) {
    sx_arena_free(&state->arena);
}

static bool has_samples(const sx_sweep_cell *entry) {
    return entry->record && sx_record_rounds(entry->record) > 0;
}

static void update_demand(sx_sweep_state *state, sx_sweep_cell *entry, const sx_cell *cell) {
    if (entry->stopped)
        entry->demand = (sx_demand){0};
    else if (has_samples(entry))
        entry->demand = sx_demand_of(entry->record, cell, &state->baseline, &state->arena);
}

void sx_state_review(sx_sweep_state *state) {
    for (size_t i = 0; i < state->count; i++) {
        sx_cell cell;
        sx_plan_cell(state->plan, state->entries[i].index, &cell);
        update_demand(state, &state->entries[i], &cell);
    }
}

/* A cell's id does not cover its paths, so its files may have moved since the row was written. */
static const sx_row *with_current_paths(sx_arena *arena, const sx_row *row, const sx_cell *cell) {
    sx_row *copy = cell->data.contents.data ? SX_NEW(arena, sx_row, 1) : NULL;
    if (!copy)
        return row;
    *copy = *row;
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (sx_settings[id].type == SX_TYPE_PATH)
            copy->settings[id] = cell->text[id];
    return copy;
}

void sx_state_adopt(sx_sweep_state *state, sx_sweep_cell *entry, const sx_row *row) {
    sx_cell cell;
    sx_plan_cell(state->plan, entry->index, &cell);
    entry->earlier = row = with_current_paths(&state->arena, row, &cell);
    entry->stopped = row->status == SX_ROW_TIMEOUT && cell.time_limit > 0 &&
                     cell.time_limit <= sx_row_time_limit(row);
    if (sx_row_finished(row) && row->fit_samples_s.count > 0) {
        entry->record = SX_NEW(&state->arena, sx_cell_record, 1);
        if (entry->record)
            *entry->record = sx_record_continue(row, &cell);
    }
    update_demand(state, entry, &cell);
}

static sx_task_kind next_task_kind(const sx_sweep_cell *entry, const sx_cell *cell) {
    if (!has_samples(entry))
        return SX_TASK_FIRST_SAMPLE;
    return sx_wants_predictions(entry->record, cell) ? SX_TASK_SAMPLE : SX_TASK_FIT_SAMPLE;
}

static sx_effort effort_for(const sx_sweep_state *state, const sx_sweep_cell *entry,
                            const sx_cell *cell, double seconds) {
    sx_effort effort = {.seconds = cell->repeats == 1 ? 0 : seconds};
    if (!has_samples(entry))
        return effort;
    const sx_history *fits = &entry->record->fits;
    if (fits->count > 0)
        effort.probe_limit_s =
            SX_PROBE_TOLERANCE *
            sx_baseline_probe_s(&state->baseline, fits->rounds[fits->count - 1].threads);
    effort.threads = (int)fmax(entry->record->row.threads_used, 1);
    effort.sustained = entry->sustained;
    if (entry->sustained)
        effort.seconds = sx_sustained_sample_seconds(cell);
    return effort;
}

sx_task sx_state_task(const sx_sweep_state *state, const sx_sweep_cell *entry, double effort) {
    sx_cell cell;
    sx_plan_cell(state->plan, entry->index, &cell);
    sx_task task = {.kind = next_task_kind(entry, &cell),
                    .effort = effort_for(state, entry, &cell, effort),
                    .data_key = entry->data_key};
    memcpy(task.contents, &cell.data.contents, sizeof task.contents);
    memcpy(task.settings, cell.text, sizeof task.settings);
    const sx_outside_solver *solver =
        cell.outside ? sx_plan_solver(state->plan, cell.outside) : NULL;
    if (solver)
        task.solver = *solver;
    return task;
}

/* Starts the record anew, with copies of the columns that a worker filled. */
static void start_record(sx_sweep_state *state, sx_cell_record *record, const sx_cell *cell,
                         const sx_row *reported) {
    *record = (sx_cell_record){.row = state->machine};
    sx_describe_cell(&record->row, cell, &state->arena);
    sx_describe_start(&record->row, time(NULL), &state->arena);
    size_t size = sx_row_pack(reported, NULL, 0);
    char *packed = SX_NEW(&state->arena, char, size);
    if (packed) {
        sx_row_pack(reported, packed, size);
        sx_row_unpack(&record->row, packed);
    }
}

static bool promises_same_bits(const sx_cell *cell) {
    bool perceptron = sx_has_trait(&cell->params, SX_TRAIT_PERCEPTRON);
    return !cell->outside && (perceptron || cell->params.backend != SX_BACKEND_BLAS);
}

/* What went wrong later says nothing against the samples taken, so they stay. */
static void stop_early(sx_sweep_state *state, sx_sweep_cell *entry, sx_row_status status,
                       const char *why) {
    entry->stopped = true;
    if (status != SX_ROW_FAILED) {
        entry->record->seen.cut_short = true;
        return;
    }
    entry->record->seen.failed_later = true;
    if (state->late_failures++ == 0)
        state->late_reason = sx_arena_printf(&state->arena, "%s", why ? why : "");
}

/* A solver that should repeat itself and does not is at fault, so its times mean nothing. */
static void fail_inconsistent_cell(sx_sweep_state *state, sx_sweep_cell *entry, const sx_cell *cell,
                                   sx_row reported) {
    reported.status = SX_ROW_FAILED;
    reported.note = "two samples gave different models";
    reported.model_hash = NULL;
    reported.predict_s = NAN;
    start_record(state, entry->record, cell, &reported);
    entry->stopped = true;
}

static void check_later_sample(sx_sweep_state *state, sx_sweep_cell *entry, const sx_cell *cell,
                               const sx_row *reported) {
    const sx_row *first = &entry->record->row;
    bool same_model = sx_same_text(first->model_hash, reported->model_hash);
    if (!sx_row_finished(reported))
        stop_early(state, entry, reported->status, reported->note);
    else if (!sx_same_text(first->data_hash, reported->data_hash))
        stop_early(state, entry, SX_ROW_FAILED, "the data changed between two samples");
    else if (!same_model && promises_same_bits(cell))
        fail_inconsistent_cell(state, entry, cell, *reported);
    else
        entry->record->seen.model_varies |= !same_model;
}

static void add_sample(sx_sweep_state *state, sx_history *history, const sx_timing *sample) {
    if (sample->runs == 0)
        return;
    sx_history_add(history, sample, &state->arena);
    sx_baseline_add(&state->baseline, sample, &state->arena);
}

sx_status sx_state_record(sx_sweep_state *state, sx_sweep_cell *entry, const sx_task_report *report,
                          const sx_monitor *monitor, sx_error *error) {
    sx_cell cell;
    sx_plan_cell(state->plan, entry->index, &cell);
    bool first = !has_samples(entry);
    if (!entry->record && !(entry->record = SX_NEW(&state->arena, sx_cell_record, 1)))
        return SX_OUT_OF_MEMORY(error);
    sx_cell_record *record = entry->record;
    if (first) {
        start_record(state, record, &cell, &report->row);
        entry->stopped = !sx_row_finished(&report->row);
    } else {
        check_later_sample(state, entry, &cell, &report->row);
    }
    if (!entry->stopped) {
        const sx_task_times *times = &report->times;
        add_sample(state, &record->fits, &times->fit);
        add_sample(state, &record->predictions, &times->prediction);
        /* The first sample has the pauses of an ordinary one, so a load starts with the second. */
        record->tasks_s += first && entry->sustained ? 0 : times->task_s - times->evaluation_s;
        sx_run_conditions_add(&record->seen, monitor, &times->fit);
        record->seen.narrow_blas = times->narrow_blas;
    }
    update_demand(state, entry, &cell);
    return state->arena.failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

/* The baseline keeps moving, so the times and conditions are worked out anew each time. A load that
 * was not sustained to its end has no row. */
static const sx_row *row_of(sx_sweep_state *state, const sx_sweep_cell *entry, sx_arena *arena) {
    sx_cell_record *record = entry->record;
    if (!record || (record->earlier && record->fits.count == 0 && !entry->stopped))
        return entry->earlier;
    if (!has_samples(entry))
        return &record->row;
    if (entry->sustained && entry->demand.rounds > 0)
        return NULL;
    sx_cell cell;
    sx_plan_cell(state->plan, entry->index, &cell);
    if (record->fits.count > 0)
        sx_record_times(record, &cell, &state->baseline, arena);
    sx_run_conditions_describe(&record->seen, record->earlier, &state->baseline, &record->row,
                               arena);
    return &record->row;
}

sx_status sx_state_rows(sx_sweep_state *state, sx_arena *arena, sx_rows *rows, sx_error *error) {
    const sx_row **at = SX_NEW(arena, const sx_row *, state->count + state->unmatched.count);
    if (!at)
        return SX_OUT_OF_MEMORY(error);
    size_t count = 0;
    for (size_t i = 0; i < state->count; i++)
        if ((at[count] = row_of(state, &state->entries[i], arena)))
            count++;
    for (size_t i = 0; i < state->unmatched.count; i++)
        at[count++] = state->unmatched.at[i];
    *rows = (sx_rows){at, count};
    return arena->failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}
