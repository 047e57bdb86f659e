/* An axis fitted to its data: the range, the ticks, and where a value falls. */
#ifndef SX_REPORT_PLOT_DRAW_AXIS_H
#define SX_REPORT_PLOT_DRAW_AXIS_H

#include <math.h>

#include "report/plot/draw/figure.h"

enum { SX_MAX_TICKS = 64 };

/* The least and the greatest of some values. */
typedef struct {
    double low, high;
} sx_extent;

#define SX_NO_EXTENT ((sx_extent){INFINITY, -INFINITY})

/* Passes over what is not finite. */
void sx_extent_add(sx_extent *extent, double value);

typedef struct {
    double value;
    const char *label;
} sx_tick;

typedef struct {
    const sx_axis *axis;
    double low, high;
    sx_tick ticks[SX_MAX_TICKS]; /* ascending */
    size_t tick_count;
} sx_fitted_axis;

sx_fitted_axis sx_fit_axis(sx_arena *arena, const sx_axis *axis, sx_extent data);

/* False for a value that the axis has no place for, such as 0 on a log axis. */
bool sx_axis_can_show(const sx_axis *axis, double value);

/* Where a value lies, from 0 at `low` to 1 at `high`; one out of range is at the nearer end. */
double sx_axis_place(const sx_fitted_axis *fitted, double value);

/* The value at such a place, which may lie beyond either end. */
double sx_axis_value(const sx_fitted_axis *fitted, double place);

#endif
