#include "results/row.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

bool sx_row_set_samples(sx_row *row, const double *seconds, size_t count) {
    double few[32];
    double *sorted = count <= SX_COUNT(few) ? few : malloc(count * sizeof *sorted);
    if (!sorted)
        return false;
    sx_sort_into(sorted, seconds, count);
    sx_estimate median = sx_median(sorted, count);
    if (sorted != few)
        free(sorted);
    row->fit_samples_s = (sx_samples){seconds, count};
    row->fit_s = median.value;
    row->fit_lo_s = median.lo;
    row->fit_hi_s = median.hi;
    return true;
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
