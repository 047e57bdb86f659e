/* An axis fitted to its data: the range, the ticks, and where a value falls. */
#ifndef SX_REPORT_PLOT_DRAW_AXIS_H
#define SX_REPORT_PLOT_DRAW_AXIS_H

#include "report/plot/draw/figure.h"

enum { SX_MAX_TICKS = 32 };

/* Start with {axis}, cover each value, and then fit it. */
typedef struct {
    const sx_axis *axis;
    double low, high;
    double ticks[SX_MAX_TICKS]; /* ascending once it is fitted; until then, the first values */
    size_t tick_count;
} sx_fitted_axis;

void sx_axis_cover(sx_fitted_axis *fitted, double value);
void sx_axis_fit(sx_fitted_axis *fitted);

const char *sx_tick_label(sx_arena *arena, const sx_fitted_axis *fitted, size_t tick);

/* False for a value that the axis has no place for, such as 0 on a log axis. */
bool sx_axis_can_show(const sx_axis *axis, double value);

/* Where a value lies, from 0 at `low` to 1 at `high`; one out of range is at the nearer end. */
double sx_axis_place(const sx_fitted_axis *fitted, double value);

/* The value at such a place, which may lie beyond either end. */
double sx_axis_value(const sx_fitted_axis *fitted, double place);

#endif
