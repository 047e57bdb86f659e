#include "report/plot/draw/quantity.h"

#include <math.h>

#include "base/number.h"

typedef struct {
    double size;
    const char *suffix;
} multiple;

/* Largest first; the last serves whatever is smaller. */
static const struct {
    multiple multiples[4];
    size_t count;
} units[] = {
    [SX_UNIT_NUMBER] = {{{1, ""}}, 1},
    [SX_UNIT_COUNT] = {{{1e9, "G"}, {1e6, "M"}, {1e3, "k"}, {1, ""}}, 4},
    [SX_UNIT_SECONDS] = {{{1, " s"}, {1e-3, " ms"}, {1e-6, " us"}, {1e-9, " ns"}}, 4},
    [SX_UNIT_BYTES] = {{{1e9, " GB"}, {1e6, " MB"}, {1e3, " kB"}, {1, " B"}}, 4},
    [SX_UNIT_SHARE] = {{{0.01, "%"}}, 1},
    [SX_UNIT_RATIO] = {{{1, "x"}}, 1},
};

/* Through decimal text, so that the result prints as short as it is. */
static double rounded(sx_arena *arena, double value, int digits) {
    if (fabs(value) < 1e-290 || !isfinite(value))
        return value;
    int exponent = (int)floor(log10(fabs(value))) + 1 - digits;
    sx_parse_double(SX_PHRASE(arena, "%llde%d", llround(value / pow(10, exponent)), exponent),
                    &value);
    return value;
}

const char *sx_quantity(sx_arena *arena, double value, sx_unit unit, int digits) {
    const multiple *best = units[unit].multiples, *last = best + units[unit].count - 1;
    while (best < last && fabs(rounded(arena, value, digits)) < best->size)
        best++;
    if (value == 0)
        return unit == SX_UNIT_SHARE ? "0%" : "0";
    /* Nearly all is not all. */
    while (unit == SX_UNIT_SHARE && value < 1 && digits < 8 && rounded(arena, value, digits) == 1)
        digits++;
    char number[SX_NUMBER_TEXT];
    sx_format_double(rounded(arena, value / best->size, digits), number);
    return SX_PHRASE(arena, "%s%s", number, best->suffix);
}
