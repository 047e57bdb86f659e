#include "sweep/ledger.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "results/pack.h"
#include "results/statistics.h"
#include "solvers/solver.h"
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
    *ledger = (sx_ledger){.plan = plan, .machine = sx_row_empty(), .best_calibration_s = INFINITY};
    ledger->entries = SX_NEW(&ledger->arena, sx_ledger_entry, sx_plan_count(plan));
    if (!ledger->entries)
        return SX_OUT_OF_MEMORY(error);
    ledger->count = sx_plan_count(plan);
    for (size_t i = 0; i < ledger->count; i++) {
        sx_cell cell;
        sx_plan_cell(plan, i, &cell);
        ledger->entries[i] = (sx_ledger_entry){i, sx_cell_id(&cell), sx_cell_data_key(&cell),
                                               .samples_left = cell.repeats};
    }
    if (shard.count > 1)
        keep_shard(ledger, shard);
    return SX_OK;
}

void sx_ledger_free(sx_ledger *ledger) {
    sx_arena_free(&ledger->arena);
}

static const sx_row *row_of(const sx_ledger_entry *entry) {
    return entry->finding ? &entry->finding->row : entry->earlier;
}

static bool has_samples(const sx_row *row) {
    return row && sx_row_finished(row) && row->fit_samples_s.count > 0;
}

/* `row` has samples. Those of a cell of copies are shares of the time that passed. */
static int samples_left(const sx_row *row, const sx_cell *cell) {
    double spent_s = 0, taken = (double)row->fit_samples_s.count;
    for (size_t i = 0; i < row->fit_samples_s.count; i++)
        spent_s += row->fit_samples_s.values[i] * (cell->copies ? row->threads_used : 1);
    double affordable = ceil((cell->budget - spent_s) / (spent_s / taken));
    return (int)fmax(0, fmin(cell->repeats - taken, affordable));
}

void sx_ledger_adopt(sx_ledger *ledger, sx_ledger_entry *entry, const sx_row *row) {
    sx_cell cell;
    sx_plan_cell(ledger->plan, entry->index, &cell);
    entry->earlier = row;
    if (has_samples(row))
        entry->samples_left = samples_left(row, &cell);
    else if (row->status == SX_ROW_TIMEOUT && cell.time_limit > 0 &&
             cell.time_limit <= sx_row_time_limit(row))
        entry->samples_left = 0;
}

/* Predictions have a budget of their own, as a large test file may take far longer than the fit. */
static sx_task_kind next_task_kind(const sx_row *row, const sx_cell *cell) {
    if (!has_samples(row))
        return SX_TASK_FIRST_SAMPLE;
    bool spent = row->predict_s * (double)row->fit_samples_s.count >= cell->budget;
    return spent ? SX_TASK_FIT_SAMPLE : SX_TASK_SAMPLE;
}

sx_task sx_ledger_task(const sx_ledger *ledger, const sx_ledger_entry *entry, double effort) {
    sx_cell cell;
    sx_plan_cell(ledger->plan, entry->index, &cell);
    sx_task task = {.kind = next_task_kind(row_of(entry), &cell),
                    .effort = cell.repeats > 1 ? effort : 0,
                    .data_key = entry->data_key};
    memcpy(task.settings, cell.text, sizeof task.settings);
    const sx_outside_solver *solver =
        cell.outside ? sx_plan_solver(ledger->plan, cell.outside) : NULL;
    if (solver)
        task.solver = *solver;
    return task;
}

/* Sets the columns that `from` fills, to copies of them. */
static void copy_columns(sx_arena *arena, sx_row *row, const sx_row *from) {
    size_t size = sx_row_pack(from, NULL, 0);
    char *packed = SX_NEW(arena, char, size);
    if (packed) {
        sx_row_pack(from, packed, size);
        sx_row_unpack(row, packed);
    }
}

static void start_row(sx_ledger *ledger, sx_row *row, const sx_cell *cell) {
    *row = ledger->machine;
    sx_describe_cell(row, cell, &ledger->arena);
    sx_describe_start(row, time(NULL), &ledger->arena);
}

static void add_prediction(sx_finding *finding, double seconds) {
    if (isnan(seconds))
        return;
    finding->predictions[finding->prediction_count++] = seconds;
    sx_sort(finding->predictions, finding->prediction_count);
    finding->row.predict_s = sx_median(finding->predictions, finding->prediction_count).value;
}

/* The file keeps only the median of the prediction times, which then stands for each of them. */
static void continue_row(sx_finding *finding, const sx_row *earlier, const sx_cell *cell) {
    sx_samples samples = earlier->fit_samples_s;
    finding->row = *earlier;
    finding->exposure.earlier = earlier;
    memcpy(finding->samples, samples.values, samples.count * sizeof *samples.values);
    for (size_t i = 0; i < samples.count; i++)
        add_prediction(finding, earlier->predict_s);
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (sx_settings[id].effort)
            finding->row.settings[id] = cell->text[id];
}

static sx_finding *new_finding(sx_ledger *ledger, const sx_row *earlier, const sx_cell *cell) {
    sx_finding *finding = SX_ZEROS(&ledger->arena, sx_finding, 1);
    double *samples = SX_NEW(&ledger->arena, double, (size_t)cell->repeats);
    double *predictions = SX_NEW(&ledger->arena, double, (size_t)cell->repeats);
    if (!finding || !samples || !predictions)
        return NULL;
    finding->samples = samples;
    finding->predictions = predictions;
    if (has_samples(earlier))
        continue_row(finding, earlier, cell);
    else
        start_row(ledger, &finding->row, cell);
    return finding;
}

/* A cell that fails keeps no time, so what earlier samples said of its model goes too. */
static void give_up(sx_ledger *ledger, sx_ledger_entry *entry, const sx_cell *cell,
                    const sx_row *why) {
    start_row(ledger, &entry->finding->row, cell);
    copy_columns(&ledger->arena, &entry->finding->row, why);
    entry->samples_left = 0;
}

static bool promises_same_bits(const sx_cell *cell) {
    bool walks = sx_has_trait(&cell->params, SX_TRAIT_WALK);
    return !cell->outside && (walks || cell->params.backend != SX_BACKEND_BLAS);
}

/* Why a later sample cannot stand beside the first; NULL if it can. */
static const char *contradiction(const sx_row *first, const sx_row *later, const sx_cell *cell) {
    if (!sx_same_text(first->data_hash, later->data_hash))
        return "the data changed between two samples";
    if (!sx_same_text(first->model_hash, later->model_hash) && promises_same_bits(cell))
        return "two samples gave different models";
    return NULL;
}

static bool add_sample(sx_finding *finding, sx_timing sample) {
    sx_row *row = &finding->row;
    size_t before = row->fit_samples_s.count;
    double cpu_s =
        before ? (row->cpu_s * (double)before + sample.cpu_s) / (double)(before + 1) : sample.cpu_s;
    row->cpu_s = isnan(cpu_s) ? cpu_s : sx_to_nanosecond(cpu_s);
    finding->samples[before] = sample.wall_s;
    return sx_row_set_samples(row, finding->samples, before + 1);
}

/* True if the report's sample is to be kept. */
static bool take_outcome(sx_ledger *ledger, sx_ledger_entry *entry, const sx_cell *cell,
                         sx_row told) {
    sx_finding *finding = entry->finding;
    bool first = !has_samples(&finding->row);
    if (!first && (told.status == SX_ROW_TIMEOUT || told.status == SX_ROW_SKIPPED)) {
        finding->exposure.cut_short = true;
        entry->samples_left = 0;
        return false;
    }
    const char *doubt =
        !first && sx_row_finished(&told) ? contradiction(&finding->row, &told, cell) : NULL;
    if (doubt) {
        told.status = SX_ROW_FAILED;
        told.note = doubt;
        told.model_hash = NULL;
    }
    if (!sx_row_finished(&told)) {
        give_up(ledger, entry, cell, &told);
        return false;
    }
    if (first)
        copy_columns(&ledger->arena, &finding->row, &told);
    finding->exposure.model_varies |= !sx_same_text(finding->row.model_hash, told.model_hash);
    return true;
}

sx_status sx_ledger_record(sx_ledger *ledger, sx_ledger_entry *entry, const sx_task_report *report,
                           const sx_monitor *monitor, sx_error *error) {
    sx_cell cell;
    sx_plan_cell(ledger->plan, entry->index, &cell);
    if (!entry->finding)
        entry->finding = new_finding(ledger, entry->earlier, &cell);
    sx_finding *finding = entry->finding;
    if (finding && take_outcome(ledger, entry, &cell, report->row)) {
        if (!add_sample(finding, report->sample))
            return SX_OUT_OF_MEMORY(error);
        add_prediction(finding, report->row.predict_s);
        sx_exposure_add(&finding->exposure, monitor, report->calibration_s, report->queued);
        finding->exposure.narrow_blas = report->narrow_blas;
        ledger->best_calibration_s = fmin(ledger->best_calibration_s, report->calibration_s);
        entry->samples_left = samples_left(&finding->row, &cell);
    }
    return ledger->arena.failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

/* The best calibration keeps falling, so the conditions are worked out anew each time. */
sx_status sx_ledger_rows(sx_ledger *ledger, sx_arena *arena, sx_rows *rows, sx_error *error) {
    const sx_row **at = SX_NEW(arena, const sx_row *, ledger->count + ledger->strangers.count);
    if (!at)
        return SX_OUT_OF_MEMORY(error);
    size_t count = 0;
    for (const sx_ledger_entry *entry = ledger->entries; entry < ledger->entries + ledger->count;
         entry++) {
        if (entry->finding && has_samples(&entry->finding->row))
            sx_exposure_describe(&entry->finding->exposure, ledger->best_calibration_s,
                                 &entry->finding->row, arena);
        if (row_of(entry))
            at[count++] = row_of(entry);
    }
    for (size_t i = 0; i < ledger->strangers.count; i++)
        at[count++] = ledger->strangers.at[i];
    *rows = (sx_rows){at, count};
    return arena->failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}
