/* What a figure measures, and its value over the seeds or folds of one point. */
#ifndef SX_REPORT_PLOT_FIGURES_MEASURE_H
#define SX_REPORT_PLOT_FIGURES_MEASURE_H

#include "report/plot/draw/figure.h"
#include "report/plot/selection.h"

typedef struct {
    sx_column column;
    const char *title;
    sx_unit unit;
} sx_measure;

sx_measure sx_measure_of(sx_arena *arena, sx_column column);

/* Test accuracy, or training accuracy if none of the rows was tested. */
sx_measure sx_accuracy_measure(sx_arena *arena, sx_rows rows);

/* True if the value depends on the machine and the backend, as a time does. */
bool sx_measure_is_cost(sx_measure measure);

/* The rows that finished with a value, and those that timed out. None if no row finished. */
sx_rows sx_measured_rows(sx_arena *arena, sx_measure measure, sx_rows rows);

/* Logarithmic for times, ratios, and positive values that span several powers of ten. */
sx_axis sx_measure_axis(sx_measure measure, sx_rows rows);

typedef struct {
    sx_estimate estimate; /* NaN without a value */
    size_t count;         /* of the values behind it */
    bool timed_out;       /* in any of the rows */
} sx_measured;

/* One row gives its value, and for the fit time its 95% interval. Several give their average and
 * the range of their middle 90%. A time-out leaves a time unknown: the fits that did finish would
 * flatter it. */
sx_measured sx_measure_over(sx_arena *arena, sx_measure measure, sx_rows rows);

/* The average is the median of times, which one interrupted fit does not move, the geometric mean
 * of ratios, and the mean of anything else. */
const char *sx_average_name(sx_measure measure);

/* The values of the finished rows, ascending. */
sx_samples sx_measure_values(sx_arena *arena, sx_measure measure, sx_rows rows);

#endif
