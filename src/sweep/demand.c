#include "sweep/demand.h"

#include <math.h>

#include "base/text.h"
#include "results/statistics.h"

enum {
    SUSTAINED_SAMPLES = 24,
    ROUNDS_A_REPEAT = 3,   /* the most that a number of `repeats` gets for each */
    MOST_AUTO_ROUNDS = 45, /* under `budget = auto` */
    MOST_ROUNDS = 1000
};

static const double auto_budget_s = 10;

static double budget_of(const sx_cell *cell) {
    return cell->budget > 0 ? cell->budget : auto_budget_s;
}

sx_demand sx_first_demand(const sx_cell *cell) {
    if (cell->sustain > 0)
        return (sx_demand){.rounds = SUSTAINED_SAMPLES};
    return (sx_demand){.rounds =
                           cell->repeats == SX_REPEATS_AUTO ? SX_AUTO_SAMPLES : cell->repeats};
}

double sx_sustained_sample_seconds(const sx_cell *cell) {
    return cell->sustain / SUSTAINED_SAMPLES;
}

static sx_demand sustained_demand(const sx_cell_record *record, const sx_cell *cell) {
    double left_s = record->earlier ? 0 : cell->sustain - record->tasks_s;
    return (sx_demand){.rounds = (int)fmax(ceil(left_s / sx_sustained_sample_seconds(cell)), 0)};
}

/* Judged by the samples alone, without the allowance that a row's interval makes for other runs. */
static bool is_precise(sx_samples samples, double precision, sx_arena *scratch) {
    double *sorted = SX_NEW(scratch, double, samples.count);
    if (!sorted)
        return true;
    sx_sort_into(sorted, samples.values, samples.count);
    sx_estimate median = sx_median(sorted, samples.count);
    return median.lo * (1 + precision) >= median.value &&
           median.hi <= median.value * (1 + precision);
}

static bool is_good_enough(const sx_cell_record *record, const sx_cell *cell,
                           const sx_baseline *baseline, sx_arena *scratch) {
    sx_arena_mark mark = sx_arena_here(scratch);
    sx_choice fits = sx_history_choose(&record->fits, baseline, cell->repeats, scratch);
    size_t lasting =
        fits.undisturbed + (record->fits.saved_undisturbed ? 0 : record->fits.saved.count);
    bool enough =
        lasting >= (size_t)sx_first_demand(cell).rounds &&
        (cell->repeats != SX_REPEATS_AUTO || is_precise(fits.samples, cell->precision, scratch));
    sx_arena_rewind(scratch, mark);
    return enough;
}

/* A resumed cell that has had its rounds is finished, unless more is now asked of it. */
static bool was_finished(const sx_cell_record *record) {
    const sx_setting_id effort[] = {SX_SETTING_REPEATS, SX_SETTING_PRECISION, SX_SETTING_BUDGET};
    bool finished = record->earlier && record->fits.count == 0;
    for (size_t i = 0; finished && i < SX_COUNT(effort); i++)
        finished =
            sx_same_text(record->row.settings[effort[i]], record->earlier->settings[effort[i]]);
    return finished;
}

/* One sample is after accuracy, not time. Extra rounds go by what they cost, for the samples of a
 * fit of microseconds would never add up to a budget. */
static bool may_take_extra(const sx_cell_record *record, const sx_cell *cell) {
    if (cell->repeats == 1 || was_finished(record))
        return false;
    if (cell->repeats != SX_REPEATS_AUTO)
        return record->fits.count + ROUNDS_A_REPEAT * record->fits.saved.count <
               ROUNDS_A_REPEAT * (size_t)cell->repeats;
    return record->tasks_s < budget_of(cell) &&
           record->fits.count < (cell->budget > 0 ? MOST_ROUNDS : MOST_AUTO_ROUNDS);
}

sx_demand sx_demand_of(const sx_cell_record *record, const sx_cell *cell,
                       const sx_baseline *baseline, sx_arena *scratch) {
    if (cell->sustain > 0)
        return sustained_demand(record, cell);
    double rounds = (double)sx_record_rounds(record), spent_s = sx_record_seconds(record, cell);
    double affordable = ceil((budget_of(cell) - spent_s) / (spent_s / rounds));
    if (affordable <= 0)
        return (sx_demand){0};
    double taken = cell->repeats == SX_REPEATS_AUTO
                       ? rounds
                       : (double)(record->fits.saved.count + record->fits.count);
    double missing = sx_first_demand(cell).rounds - taken;
    if (missing > 0)
        return (sx_demand){.rounds = (int)fmin(missing, affordable)};
    if (!may_take_extra(record, cell) || is_good_enough(record, cell, baseline, scratch))
        return (sx_demand){0};
    return (sx_demand){1, .extra = true, .optional = cell->budget == 0};
}

bool sx_wants_predictions(const sx_cell_record *record, const sx_cell *cell) {
    const sx_history *predictions = &record->predictions;
    double spent_s = 0;
    for (size_t i = 0; i < predictions->saved.count; i++)
        spent_s += predictions->saved.values[i];
    for (size_t i = 0; i < predictions->count; i++)
        spent_s += predictions->rounds[i].all_s;
    return cell->sustain == 0 && spent_s < budget_of(cell);
}

/* Half as long again is enough to replace what a load for a third of the time has spoilt. A short
 * sweep can afford more, as long as it stays well within a minute. */
double sx_optional_seconds(double seconds) {
    const double least_s = 1, short_sweep_s = 48;
    return fmax(seconds / 2, fmin(fmax(2 * seconds, least_s), short_sweep_s - seconds));
}
