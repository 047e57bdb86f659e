#include "results/row.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "results/columns.h"
#include "results/statistics.h"

sx_row sx_row_empty(void) {
    sx_row row = {.status = SX_ROW_FAILED};
    for (size_t i = 0; i < sx_column_count(); i++) {
        sx_column column = sx_column_at(i);
        if (sx_column_holds_number(column))
            *sx_number_slot(&row, column) = NAN;
    }
    row.format = SX_RESULTS_FORMAT;
    return row;
}

sx_samples sx_row_samples(const sx_row *row, sx_time_kind kind) {
    return (sx_samples[]){row->fit_samples_s, row->fit_all_samples_s, row->predict_samples_s}[kind];
}

double sx_row_time(const sx_row *row, sx_time_kind kind) {
    return (double[]){row->fit_s, row->fit_all_s, row->predict_s}[kind];
}

static void store_times(sx_row *row, sx_time_kind kind, sx_samples samples, sx_estimate median) {
    if (kind == SX_TIME_FIT) {
        row->fit_samples_s = samples;
        row->fit_s = median.value;
        row->fit_lo_s = median.lo;
        row->fit_hi_s = median.hi;
    } else if (kind == SX_TIME_FIT_ALL) {
        row->fit_all_samples_s = samples;
        row->fit_all_s = median.value;
    } else {
        row->predict_samples_s = samples;
        row->predict_s = median.value;
        row->predict_lo_s = median.lo;
        row->predict_hi_s = median.hi;
    }
}

/* The samples of one run share whatever lasted longer than it, such as a clock speed or a
 * neighbour's use of memory. So however many there are, the interval allows for a few percent, and
 * for more if they scatter widely or the clock moved, of whose range one run sees only a part. One
 * at which sampling stopped keeps the width that was asked for, since it may have been narrower by
 * chance. */
static sx_estimate allow_for_other_runs(const sx_row *row, const double *sorted, size_t count,
                                        sx_estimate median) {
    const double least_allowance = 0.03, of_quartile_range = 0.6, of_clock_range = 1.5;
    if (!row->sampling || sx_same_text(row->sampling, SX_SAMPLING_UNCHECKED) || isnan(median.lo))
        return median;
    double scatter = (sorted[count - 1 - count / 4] - sorted[count / 4]) / median.value;
    double allowance =
        fmax(fmax(least_allowance, of_clock_range * row->clock_range), of_quartile_range * scatter);
    if (sx_row_is(row, SX_SETTING_REPEATS, "auto"))
        allowance = fmax(allowance, sx_row_number(row, sx_setting_column(SX_SETTING_PRECISION)));
    median.lo = fmin(median.lo, round(median.value / (1 + allowance) * 1e9) / 1e9);
    median.hi = fmax(median.hi, round(median.value * (1 + allowance) * 1e9) / 1e9);
    return median;
}

bool sx_row_set_times(sx_row *row, sx_time_kind kind, sx_samples samples) {
    double few[32];
    double *sorted = samples.count <= SX_COUNT(few) ? few : malloc(samples.count * sizeof *sorted);
    if (!sorted)
        return false;
    sx_sort_into(sorted, samples.values, samples.count);
    sx_estimate median = sx_median(sorted, samples.count);
    store_times(row, kind, samples, allow_for_other_runs(row, sorted, samples.count, median));
    if (sorted != few)
        free(sorted);
    return true;
}

bool sx_row_set_samples(sx_row *row, const double *seconds, size_t count) {
    return sx_row_set_times(row, SX_TIME_FIT, (sx_samples){seconds, count});
}

const char *sx_row_status_name(sx_row_status status) {
    static const char *const names[SX_ROW_STATUS_COUNT] = {"converged", "limit", "timeout",
                                                           "skipped", "failed"};
    return names[status];
}

double sx_row_time_limit(const sx_row *row) {
    return sx_row_number(row, sx_setting_column(SX_SETTING_TIME_LIMIT));
}

bool sx_row_is(const sx_row *row, sx_setting_id setting, const char *value) {
    return row->settings[setting] && strcmp(row->settings[setting], value) == 0;
}
