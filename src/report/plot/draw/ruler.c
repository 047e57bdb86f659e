#include "report/plot/draw/ruler.h"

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

static void add_tick(sx_ruler *ruler, double value, const char *label) {
    if (ruler->tick_count < SX_MAX_TICKS)
        ruler->ticks[ruler->tick_count++] = (sx_tick){value, label};
}

static void add_number_tick(sx_arena *arena, sx_ruler *ruler, double value) {
    sx_unit unit = ruler->axis->unit;
    bool possible =
        (unit == SX_UNIT_NUMBER || value >= 0) && (unit != SX_UNIT_SHARE || value <= 1 + 1e-9);
    if (possible && value >= ruler->low && value <= ruler->high)
        add_tick(ruler, value, sx_quantity(arena, value, unit, TICK_DIGITS));
}

/* Multiples of 1, 2 or 5 times a power of ten. */
static void add_linear_ticks(sx_arena *arena, sx_ruler *ruler) {
    double least = (ruler->high - ruler->low) / MOST_ROUND_TICKS;
    double power = pow(10, floor(log10(least)));
    double step = power * (least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
    if (ruler->axis->unit == SX_UNIT_COUNT)
        step = fmax(step, 1);
    double first = ceil(ruler->low / step);
    for (int i = 0; i <= MOST_ROUND_TICKS; i++)
        add_number_tick(arena, ruler, (first + i) * step);
}

static void add_log_ticks(sx_arena *arena, sx_ruler *ruler) {
    double decades = log10(ruler->high) - log10(ruler->low);
    if (decades < 0.8) {
        add_linear_ticks(arena, ruler);
        return;
    }
    int stride = (int)ceil(decades / (MOST_ROUND_TICKS + 1));
    int first = stride * (int)floor(log10(ruler->low) / stride);
    for (int exponent = first; exponent <= log10(ruler->high); exponent += stride) {
        double power = pow(10, exponent);
        add_number_tick(arena, ruler, power);
        if (decades < 2.2) {
            add_number_tick(arena, ruler, 2 * power);
            add_number_tick(arena, ruler, 5 * power);
        }
    }
}

static bool values_lie_apart(const sx_ruler *ruler) {
    const sx_axis *axis = ruler->axis;
    for (size_t i = 1; i < axis->value_count; i++)
        if (sx_ruler_place(ruler, axis->values[i]) - sx_ruler_place(ruler, axis->values[i - 1]) <
            0.11)
            return false;
    return axis->value_count > 0;
}

sx_ruler sx_ruler_of(sx_arena *arena, const sx_axis *axis, sx_extent data) {
    sx_extent range = range_of(axis, data);
    sx_ruler ruler = {.axis = axis, .low = range.low, .high = range.high};
    if (axis->names)
        for (size_t i = 0; i < axis->value_count; i++)
            add_tick(&ruler, (double)i, axis->names[i]);
    else if (values_lie_apart(&ruler))
        for (size_t i = 0; i < axis->value_count; i++)
            add_tick(&ruler, axis->values[i], sx_quantity(arena, axis->values[i], axis->unit, 4));
    else
        (axis->log ? add_log_ticks : add_linear_ticks)(arena, &ruler);
    return ruler;
}

double sx_ruler_place(const sx_ruler *ruler, double value) {
    value = fmin(fmax(value, ruler->low), ruler->high);
    return ruler->axis->log ? (log(value) - log(ruler->low)) / (log(ruler->high) - log(ruler->low))
                            : (value - ruler->low) / (ruler->high - ruler->low);
}

double sx_ruler_value(const sx_ruler *ruler, double place) {
    return ruler->axis->log ? exp(log(ruler->low) + place * (log(ruler->high) - log(ruler->low)))
                            : ruler->low + place * (ruler->high - ruler->low);
}
