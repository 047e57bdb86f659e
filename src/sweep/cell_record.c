#include "sweep/cell_record.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

sx_cell_record sx_record_continue(const sx_row *earlier, const sx_cell *cell) {
    bool undisturbed = sx_same_text(earlier->sampling, SX_SAMPLING_UNDISTURBED);
    sx_cell_record record = {
        .row = *earlier,
        .earlier = earlier,
        .fits = {.saved = earlier->fit_samples_s, .saved_undisturbed = undisturbed},
        .predictions = {.saved = earlier->predict_samples_s, .saved_undisturbed = undisturbed}};
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (sx_settings[id].effort)
            record.row.settings[id] = cell->text[id];
    return record;
}

/* A row of release 0.1.0 has only the one list. */
static sx_samples earlier_rounds(const sx_cell_record *record) {
    const sx_row *earlier = record->earlier;
    if (!earlier)
        return (sx_samples){0};
    return earlier->fit_all_samples_s.count ? earlier->fit_all_samples_s : earlier->fit_samples_s;
}

size_t sx_record_rounds(const sx_cell_record *record) {
    return earlier_rounds(record).count + record->fits.count;
}

/* The samples of a cell of copies are shares of the time that passed. */
double sx_record_seconds(const sx_cell_record *record, const sx_cell *cell) {
    sx_samples earlier = earlier_rounds(record);
    double seconds = 0;
    for (size_t i = 0; i < earlier.count; i++)
        seconds += earlier.values[i];
    for (size_t i = 0; i < record->fits.count; i++)
        seconds += record->fits.rounds[i].all_s;
    return seconds * (cell->copies ? record->row.threads_used : 1);
}

static sx_samples all_rounds(const sx_cell_record *record, sx_arena *arena) {
    sx_samples earlier = earlier_rounds(record);
    size_t count = sx_record_rounds(record);
    double *seconds = SX_NEW(arena, double, count);
    for (size_t i = 0; seconds && i < count; i++)
        seconds[i] =
            i < earlier.count ? earlier.values[i] : record->fits.rounds[i - earlier.count].all_s;
    return (sx_samples){seconds, seconds ? count : 0};
}

/* The mean of two means, of which either may be NaN. */
static double pooled_mean(double a, size_t a_count, double b, size_t b_count) {
    if (isnan(a) || isnan(b))
        return fmax(a, b);
    return (a * (double)a_count + b * (double)b_count) / (double)(a_count + b_count);
}

static double whole_nanoseconds(double seconds) {
    return isnan(seconds) ? seconds : sx_to_nanosecond(seconds);
}

static void set_evidence(sx_cell_record *record, const sx_choice *fits, double clock_range) {
    const sx_row none = {
        .cpu_s = NAN, .probe_s = NAN, .barrier_s = NAN, .clock_range = NAN, .disturbed = NAN};
    const sx_row *earlier = record->earlier ? record->earlier : &none;
    size_t saved = record->fits.saved.count;
    sx_row *row = &record->row;
    row->cpu_s =
        whole_nanoseconds(pooled_mean(earlier->cpu_s, saved, fits->cpu_s, fits->rounds_chosen));
    row->probe_s =
        whole_nanoseconds(pooled_mean(earlier->probe_s, saved, fits->probe_s, fits->rounds_chosen));
    row->barrier_s = whole_nanoseconds(
        pooled_mean(earlier->barrier_s, saved, fits->barrier_s, fits->rounds_chosen));
    row->clock_range = fmax(earlier->clock_range, round(clock_range * 1000) / 1000);
    double disturbed = fits->runs ? 1 - (double)fits->runs_kept / fits->runs : (double)NAN;
    disturbed = pooled_mean(earlier->disturbed, earlier_rounds(record).count, disturbed,
                            record->fits.count);
    row->disturbed = round(disturbed * 1000) / 1000;
}

/* Where two samples in three are undisturbed, their median lies among the undisturbed ones. */
static const char *sampling_of(const sx_choice *fits, const sx_cell *cell) {
    if (cell->sustain > 0)
        return SX_SAMPLING_SUSTAINED;
    return 3 * fits->undisturbed >= 2 * fits->samples.count ? SX_SAMPLING_UNDISTURBED
                                                            : SX_SAMPLING_CORRECTED;
}

void sx_record_times(sx_cell_record *record, const sx_cell *cell, const sx_baseline *baseline,
                     sx_arena *arena) {
    double clock_range = sx_baseline_clock_range(baseline);
    bool sustained = cell->sustain > 0;
    sx_choice fits = sustained ? sx_history_later_half(&record->fits, arena)
                               : sx_history_choose(&record->fits, baseline, cell->repeats, arena);
    sx_choice predictions = sx_history_choose(&record->predictions, baseline, cell->repeats, arena);
    sx_samples all = sustained ? fits.samples : all_rounds(record, arena);
    if (arena->failed)
        return;
    sx_row *row = &record->row;
    row->sampling = sampling_of(&fits, cell);
    set_evidence(record, &fits, clock_range);
    arena->failed = !sx_row_set_times(row, SX_TIME_FIT, fits.samples) ||
                    !sx_row_set_times(row, SX_TIME_FIT_ALL, all) ||
                    !sx_row_set_times(row, SX_TIME_PREDICT, predictions.samples);
}
