#include "report/plot/draw/axis.h"

#include <math.h>
#include <string.h>

static const double PADDING = 0.06; /* of the data's extent, at either end */
/* An axis spans at least this factor, or this share, so that noise does not look like a trend. */
static const double LEAST_LOG_SPAN = 2, LEAST_SHARE_SPAN = 0.02;
enum { MOST_ROUND_TICKS = 7 };

bool sx_axis_can_show(const sx_axis *axis, double value) {
    return isfinite(value) && (!axis->log || value > 0);
}

static void add_tick(sx_fitted_axis *fitted, double value) {
    sx_unit unit = fitted->axis->unit;
    bool wanted =
        value >= fitted->low && value <= fitted->high && fitted->tick_count < SX_MAX_TICKS;
    wanted &= (unit == SX_UNIT_NUMBER || value >= 0) && (unit != SX_UNIT_SHARE || value < 1 + 1e-9);
    for (size_t i = 0; i < fitted->tick_count; i++)
        wanted &= fitted->ticks[i] != value;
    if (wanted)
        fitted->ticks[fitted->tick_count++] = value;
}

void sx_axis_cover(sx_fitted_axis *fitted, double value) {
    if (!sx_axis_can_show(fitted->axis, value))
        return;
    fitted->low = fitted->tick_count > 0 ? fmin(fitted->low, value) : value;
    fitted->high = fitted->tick_count > 0 ? fmax(fitted->high, value) : value;
    add_tick(fitted, value);
}

static void pad(sx_fitted_axis *fitted) {
    const sx_axis *axis = fitted->axis;
    double low = fitted->low, high = fitted->high;
    if (axis->log) {
        double span = log(high) - log(low);
        double factor = exp(fmax(PADDING * span, (log(LEAST_LOG_SPAN) - span) / 2));
        fitted->low /= factor;
        fitted->high *= factor;
        return;
    }
    double padding = PADDING * (high - low);
    if (axis->unit == SX_UNIT_SHARE)
        padding = fmax(padding, (LEAST_SHARE_SPAN - (high - low)) / 2);
    else if (padding <= 1e-12 * fabs(high))
        padding = high != 0 ? 0.1 * fabs(high) : 1;
    fitted->low -= axis->from_zero && low == 0 ? 0 : padding;
    fitted->high += padding;
    if (axis->unit == SX_UNIT_SHARE && high <= 1)
        fitted->high = fmin(fitted->high, 1 + PADDING * (1 - fitted->low));
}

/* Multiples of 1, 2 or 5 times a power of ten. */
static void add_linear_ticks(sx_fitted_axis *fitted) {
    double least = (fitted->high - fitted->low) / MOST_ROUND_TICKS;
    double power = pow(10, floor(log10(least)));
    double step = power * (least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
    if (fitted->axis->unit == SX_UNIT_COUNT)
        step = fmax(step, 1);
    for (int i = 0; i <= MOST_ROUND_TICKS; i++)
        add_tick(fitted, (ceil(fitted->low / step) + i) * step);
}

static void add_log_ticks(sx_fitted_axis *fitted, double decades) {
    int stride = (int)ceil(decades / (MOST_ROUND_TICKS + 1));
    int first = stride * (int)floor(log10(fitted->low) / stride);
    const double factors[] = {1, 2, 5};
    for (int exponent = first; exponent <= log10(fitted->high); exponent += stride)
        for (size_t i = 0; i < (decades < 2.2 ? SX_COUNT(factors) : 1); i++)
            add_tick(fitted, factors[i] * pow(10, exponent));
}

static bool points_lie_apart(sx_fitted_axis *fitted) {
    double *ticks = fitted->ticks;
    sx_sort(ticks, fitted->tick_count);
    for (size_t i = 1; i < fitted->tick_count; i++)
        if (sx_axis_place(fitted, ticks[i]) - sx_axis_place(fitted, ticks[i - 1]) < 0.11)
            return false;
    return true;
}

void sx_axis_fit(sx_fitted_axis *fitted) {
    const sx_axis *axis = fitted->axis;
    if (axis->names.count > 0) {
        *fitted = (sx_fitted_axis){axis, -0.5, .high = (double)axis->names.count - 0.5};
        for (size_t i = 0; i < axis->names.count; i++)
            add_tick(fitted, (double)i);
        return;
    }
    if (axis->from_zero || fitted->tick_count == 0)
        sx_axis_cover(fitted, fitted->tick_count == 0 ? 1 : 0);
    pad(fitted);
    if (axis->low < axis->high)
        *fitted = (sx_fitted_axis){axis, axis->low, .high = axis->high};
    if (axis->at_points && points_lie_apart(fitted))
        return;
    fitted->tick_count = 0;
    double decades = axis->log ? log10(fitted->high) - log10(fitted->low) : 0;
    if (decades < 0.8)
        add_linear_ticks(fitted);
    else
        add_log_ticks(fitted, decades);
}

/* A point's place may be a computed number, such as the separation of two means. */
const char *sx_tick_label(sx_arena *arena, const sx_fitted_axis *fitted, size_t tick) {
    const sx_axis *axis = fitted->axis;
    if (axis->names.count > 0)
        return axis->names.at[tick];
    const char *label = sx_quantity(arena, fitted->ticks[tick], axis->unit, 13);
    return axis->at_points && strlen(label) > 12
               ? sx_quantity(arena, fitted->ticks[tick], axis->unit, 4)
               : label;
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
