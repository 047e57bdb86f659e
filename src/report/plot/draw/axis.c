#include "report/plot/draw/axis.h"

static const double PADDING = 0.06; /* of the data's extent, at either end */
/* An axis spans at least this factor, or this share, so that noise does not look like a trend. */
static const double LEAST_LOG_SPAN = 2, LEAST_SHARE_SPAN = 0.02;
enum { MOST_ROUND_TICKS = 7, TICK_DIGITS = 13 };

void sx_extent_add(sx_extent *extent, double value) {
    if (isfinite(value)) {
        extent->low = fmin(extent->low, value);
        extent->high = fmax(extent->high, value);
    }
}

bool sx_axis_can_show(const sx_axis *axis, double value) {
    return isfinite(value) && (!axis->log || value > 0);
}

static sx_extent log_range(sx_extent data) {
    double span = log(data.high) - log(data.low);
    double padding = exp(fmax(PADDING * span, (log(LEAST_LOG_SPAN) - span) / 2));
    return (sx_extent){data.low / padding, data.high * padding};
}

static sx_extent linear_range(const sx_axis *axis, sx_extent data) {
    if (axis->from_zero)
        sx_extent_add(&data, 0);
    double padding = PADDING * (data.high - data.low);
    if (axis->unit == SX_UNIT_SHARE)
        padding = fmax(padding, (LEAST_SHARE_SPAN - (data.high - data.low)) / 2);
    else if (padding <= 1e-12 * fabs(data.high))
        padding = data.high != 0 ? 0.1 * fabs(data.high) : 1;
    bool starts_at_zero = axis->from_zero && data.low == 0;
    sx_extent range = {starts_at_zero ? 0 : data.low - padding, data.high + padding};
    if (axis->unit == SX_UNIT_SHARE && data.high <= 1)
        range.high = fmin(range.high, 1 + PADDING * (1 - range.low));
    return range;
}

static sx_extent range_of(const sx_axis *axis, sx_extent data) {
    if (axis->names)
        return (sx_extent){-0.5, (double)axis->value_count - 0.5};
    if (axis->low < axis->high)
        return (sx_extent){axis->low, axis->high};
    if (data.low > data.high)
        data = (sx_extent){1, 1};
    return axis->log ? log_range(data) : linear_range(axis, data);
}

static void add_tick(sx_fitted_axis *fitted, double value, const char *label) {
    if (fitted->tick_count < SX_MAX_TICKS)
        fitted->ticks[fitted->tick_count++] = (sx_tick){value, label};
}

static void add_number_tick(sx_arena *arena, sx_fitted_axis *fitted, double value) {
    sx_unit unit = fitted->axis->unit;
    bool possible =
        (unit == SX_UNIT_NUMBER || value >= 0) && (unit != SX_UNIT_SHARE || value <= 1 + 1e-9);
    if (possible && value >= fitted->low && value <= fitted->high)
        add_tick(fitted, value, sx_quantity(arena, value, unit, TICK_DIGITS));
}

/* Multiples of 1, 2 or 5 times a power of ten. */
static void add_linear_ticks(sx_arena *arena, sx_fitted_axis *fitted) {
    double least = (fitted->high - fitted->low) / MOST_ROUND_TICKS;
    double power = pow(10, floor(log10(least)));
    double step = power * (least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
    if (fitted->axis->unit == SX_UNIT_COUNT)
        step = fmax(step, 1);
    double first = ceil(fitted->low / step);
    for (int i = 0; i <= MOST_ROUND_TICKS; i++)
        add_number_tick(arena, fitted, (first + i) * step);
}

static void add_log_ticks(sx_arena *arena, sx_fitted_axis *fitted) {
    double decades = log10(fitted->high) - log10(fitted->low);
    if (decades < 0.8) {
        add_linear_ticks(arena, fitted);
        return;
    }
    int stride = (int)ceil(decades / (MOST_ROUND_TICKS + 1));
    int first = stride * (int)floor(log10(fitted->low) / stride);
    for (int exponent = first; exponent <= log10(fitted->high); exponent += stride) {
        double power = pow(10, exponent);
        add_number_tick(arena, fitted, power);
        if (decades < 2.2) {
            add_number_tick(arena, fitted, 2 * power);
            add_number_tick(arena, fitted, 5 * power);
        }
    }
}

static bool values_lie_apart(const sx_fitted_axis *fitted) {
    const sx_axis *axis = fitted->axis;
    for (size_t i = 1; i < axis->value_count; i++)
        if (sx_axis_place(fitted, axis->values[i]) - sx_axis_place(fitted, axis->values[i - 1]) <
            0.11)
            return false;
    return axis->value_count > 0;
}

sx_fitted_axis sx_fit_axis(sx_arena *arena, const sx_axis *axis, sx_extent data) {
    sx_extent range = range_of(axis, data);
    sx_fitted_axis fitted = {.axis = axis, .low = range.low, .high = range.high};
    if (axis->names)
        for (size_t i = 0; i < axis->value_count; i++)
            add_tick(&fitted, (double)i, axis->names[i]);
    else if (values_lie_apart(&fitted))
        for (size_t i = 0; i < axis->value_count; i++)
            add_tick(&fitted, axis->values[i], sx_quantity(arena, axis->values[i], axis->unit, 4));
    else
        (axis->log ? add_log_ticks : add_linear_ticks)(arena, &fitted);
    return fitted;
}

double sx_axis_place(const sx_fitted_axis *fitted, double value) {
    value = fmin(fmax(value, fitted->low), fitted->high);
    return fitted->axis->log
               ? (log(value) - log(fitted->low)) / (log(fitted->high) - log(fitted->low))
               : (value - fitted->low) / (fitted->high - fitted->low);
}

double sx_axis_value(const sx_fitted_axis *fitted, double place) {
    return fitted->axis->log
               ? exp(log(fitted->low) + place * (log(fitted->high) - log(fitted->low)))
               : fitted->low + place * (fitted->high - fitted->low);
}
