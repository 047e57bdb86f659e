#include "report/plot/figures/measure.h"

#include "report/plot/draw/ruler.h"
#include "report/plot/wording.h"

sx_measure sx_measure_of(sx_arena *arena, sx_column column) {
    return (sx_measure){column, sx_column_title(arena, column), sx_column_unit(column)};
}

sx_measure sx_accuracy_measure(sx_arena *arena, sx_rows rows) {
    bool tested = sx_rows_first_with(rows, SX_COLUMN(test_accuracy)) != NULL;
    return sx_measure_of(arena, tested ? SX_COLUMN(test_accuracy) : SX_COLUMN(train_accuracy));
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
    bool relative = measure.unit == SX_UNIT_SECONDS || measure.unit == SX_UNIT_RATIO;
    bool wide = measure.unit != SX_UNIT_SHARE && extent.high >= 50 * extent.low;
    return (sx_axis){
        .title = measure.title, .unit = measure.unit, .log = extent.low > 0 && (relative || wide)};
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

const char *sx_average_name(sx_measure measure) {
    return measure.unit == SX_UNIT_SECONDS ? "median"
           : measure.unit == SX_UNIT_RATIO ? "geometric mean"
                                           : "mean";
}

static double average_of(sx_samples sorted, sx_unit unit) {
    if (unit == SX_UNIT_SECONDS)
        return sx_median(sorted.values, sorted.count).value;
    sx_tally tally = {0};
    for (size_t i = 0; i < sorted.count; i++)
        sx_tally_add(&tally, unit == SX_UNIT_RATIO ? log(sorted.values[i]) : sorted.values[i]);
    return unit == SX_UNIT_RATIO ? exp(tally.mean) : tally.mean;
}

sx_measured sx_measure_over(sx_arena *arena, sx_measure measure, sx_rows rows) {
    sx_measured measured = {.estimate = {NAN, NAN, NAN}};
    for (size_t i = 0; i < rows.count; i++)
        measured.timed_out |= rows.at[i]->status == SX_ROW_TIMEOUT;
    sx_samples sorted = sx_measure_values(arena, measure, rows);
    if (sorted.count == 0 || (measured.timed_out && measure.unit == SX_UNIT_SECONDS))
        return measured;
    measured.count = sorted.count;
    size_t tail = sorted.count / 20;
    if (rows.count == 1 && sx_same_column(measure.column, SX_COLUMN(fit_s)))
        measured.estimate =
            (sx_estimate){sorted.values[0], rows.at[0]->fit_lo_s, rows.at[0]->fit_hi_s};
    else
        measured.estimate = (sx_estimate){average_of(sorted, measure.unit), sorted.values[tail],
                                          sorted.values[sorted.count - 1 - tail]};
    return measured;
}
