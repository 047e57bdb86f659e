#include "report/plot/figures/measure.h"

#include <math.h>

bool sx_measure_is_cost(sx_column measure) {
    return measure.type == SX_COLUMN_SECONDS || measure.type == SX_COLUMN_BYTES;
}

static double value_of(const sx_row *row, sx_column column) {
    return sx_row_finished(row) ? sx_row_number(row, column) : (double)NAN;
}

static bool finished_with_value(const sx_row *row, const void *column) {
    return !isnan(value_of(row, *(const sx_column *)column));
}

static bool was_measured(const sx_row *row, const void *column) {
    return row->status == SX_ROW_TIMEOUT || finished_with_value(row, column);
}

sx_rows sx_measured_rows(sx_arena *arena, sx_column measure, sx_rows rows) {
    for (size_t i = 0; i < rows.count; i++)
        if (finished_with_value(rows.at[i], &measure))
            return sx_keep(arena, rows, was_measured, &measure);
    return (sx_rows){0};
}

sx_axis sx_measure_axis(sx_arena *arena, sx_column measure, sx_rows rows) {
    sx_samples sorted = sx_measure_values(arena, measure, rows);
    sx_axis axis = {sx_column_title(arena, measure), measure.name, .unit = sx_column_unit(measure)};
    if (sorted.count > 0 && sorted.values[0] > 0 && axis.unit != SX_UNIT_SHARE)
        axis.log = axis.unit == SX_UNIT_SECONDS ||
                   sorted.values[sorted.count - 1] >= 50 * sorted.values[0];
    return axis;
}

sx_samples sx_measure_values(sx_arena *arena, sx_column measure, sx_rows rows) {
    double *values = SX_NEW(arena, double, rows.count);
    if (!values)
        return (sx_samples){0};
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        values[count] = value_of(rows.at[i], measure);
        count += isnan(values[count]) ? 0 : 1;
    }
    sx_sort(values, count);
    return (sx_samples){values, count};
}

/* Wilson's interval for the share of a test set that was right. */
static void set_test_interval(sx_point *point, double rows) {
    const double z = 1.96, pull = z * z / rows, share = point->y;
    double half = z * sqrt(share * (1 - share) / rows + pull / (4 * rows));
    point->low = (share + pull / 2 - half) / (1 + pull);
    point->high = fmin((share + pull / 2 + half) / (1 + pull), 1);
}

sx_point sx_measure_over(sx_arena *arena, sx_column measure, sx_rows rows) {
    sx_point point = {.y = NAN, .at_limit = sx_count_status(rows, SX_ROW_LIMIT) > 0};
    if (sx_count_status(rows, SX_ROW_TIMEOUT) > 0)
        point.timed_out = measure.best == SX_BEST_HIGH ? SX_END_LOW : SX_END_HIGH;
    sx_samples sorted = sx_measure_values(arena, measure, rows);
    if (sorted.count == 0 || point.timed_out)
        return point;
    point.y = measure.type == SX_COLUMN_SECONDS ? sx_median(sorted.values, sorted.count).value
                                                : sx_rows_mean(rows, measure);
    point.low = sorted.values[sorted.count / 20];
    point.high = sorted.values[sorted.count - 1 - sorted.count / 20];
    if (rows.count == 1 && sx_same_column(measure, SX_COLUMN(fit_s))) {
        point.low = rows.at[0]->fit_lo_s;
        point.high = rows.at[0]->fit_hi_s;
    } else if (rows.count == 1 && sx_same_column(measure, SX_COLUMN(test_accuracy))) {
        set_test_interval(&point, rows.at[0]->test_rows);
    }
    return point;
}
