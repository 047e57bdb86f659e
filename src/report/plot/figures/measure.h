/* What a figure measures, and its value over the seeds or folds of one point. */
#ifndef SX_REPORT_PLOT_FIGURES_MEASURE_H
#define SX_REPORT_PLOT_FIGURES_MEASURE_H

#include "report/plot/draw/figure.h"

/* True if the value depends on the machine and the backend, as a time does. */
bool sx_measure_is_cost(sx_column measure);

/* The rows that finished with a value, and those that timed out. None if no row finished. */
sx_rows sx_measured_rows(sx_arena *arena, sx_column measure, sx_rows rows);

/* Logarithmic for times, and for positive values that span several powers of ten. */
sx_axis sx_measure_axis(sx_arena *arena, sx_column measure, sx_rows rows);

/* The point for the seeds or folds of one cell, with x left to set; y is NaN without a value. One
 * row gives its value, and for the fit time or test accuracy its 95% interval. Several give the
 * median of times or else the mean, and the range of their middle 90%. A time-out is marked at the
 * losing end, and leaves no value: the fits that did finish would flatter it. */
sx_point sx_measure_over(sx_arena *arena, sx_column measure, sx_rows rows);

/* The values of the finished rows, ascending. */
sx_samples sx_measure_values(sx_arena *arena, sx_column measure, sx_rows rows);

#endif
