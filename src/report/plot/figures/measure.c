#include "report/plot/figures/measure.h"

#include "report/plot/draw/axis.h"
#include "report/plot/wording.h"

sx_measure sx_measure_of(sx_arena *arena, sx_column column) {
    return (sx_measure){column, sx_column_title(arena, column), sx_column_unit(column)};
}

bool sx_measure_is_cost(sx_measure measure) {
    return measure.column.type == SX_COLUMN_SECONDS || measure.column.type == SX_COLUMN_BYTES;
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

sx_rows sx_measured_rows(sx_arena *arena, sx_measure measure, sx_rows rows) {
    for (size_t i = 0; i < rows.count; i++)
        if (finished_with_value(rows.at[i], &measure.column))
            return sx_keep(arena, rows, was_measured, &measure.column);
    return (sx_rows){0};
}

sx_axis sx_measure_axis(sx_measure measure, sx_rows rows) {
    sx_extent extent = SX_NO_EXTENT;
    for (size_t i = 0; i < rows.count; i++)
        sx_extent_add(&extent, value_of(rows.at[i], measure.column));
    bool relative = measure.unit == SX_UNIT_SECONDS;
    bool wide = measure.unit != SX_UNIT_SHARE && extent.high >= 50 * extent.low;
    return (sx_axis){measure.title, measure.column.name, measure.unit,
                     .log = extent.low > 0 && (relative || wide)};
}

sx_samples sx_measure_values(sx_arena *arena, sx_measure measure, sx_rows rows) {
    double *values = SX_NEW(arena, double, rows.count);
    if (!values)
        return (sx_samples){0};
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        values[count] = value_of(rows.at[i], measure.column);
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

sx_point sx_measure_over(sx_arena *arena, sx_measure measure, sx_rows rows) {
    sx_point point = {.y = NAN, .low = NAN, .high = NAN};
    for (size_t i = 0; i < rows.count; i++) {
        point.at_limit |= rows.at[i]->status == SX_ROW_LIMIT;
        if (rows.at[i]->status == SX_ROW_TIMEOUT)
            point.timed_out = measure.column.best == SX_BEST_HIGH ? SX_END_LOW : SX_END_HIGH;
    }
    sx_samples sorted = sx_measure_values(arena, measure, rows);
    if (sorted.count == 0 || point.timed_out)
        return point;
    sx_tally tally = {0};
    for (size_t i = 0; i < sorted.count; i++)
        sx_tally_add(&tally, sorted.values[i]);
    point.y =
        measure.unit == SX_UNIT_SECONDS ? sx_median(sorted.values, sorted.count).value : tally.mean;
    point.low = sorted.values[sorted.count / 20];
    point.high = sorted.values[sorted.count - 1 - sorted.count / 20];
    if (rows.count == 1 && sx_same_column(measure.column, SX_COLUMN(fit_s))) {
        point.low = rows.at[0]->fit_lo_s;
        point.high = rows.at[0]->fit_hi_s;
    } else if (rows.count == 1 && sx_same_column(measure.column, SX_COLUMN(test_accuracy))) {
        set_test_interval(&point, rows.at[0]->test_rows);
    }
    return point;
}
