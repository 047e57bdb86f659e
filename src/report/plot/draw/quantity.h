/* Values as a figure or a sentence writes them. */
#ifndef SX_REPORT_PLOT_DRAW_QUANTITY_H
#define SX_REPORT_PLOT_DRAW_QUANTITY_H

#include "base/arena.h"

typedef enum {
    SX_UNIT_NUMBER,
    SX_UNIT_COUNT,
    SX_UNIT_SECONDS,
    SX_UNIT_BYTES,
    SX_UNIT_SHARE, /* 0 to 1, shown in percent */
    SX_UNIT_RATIO
} sx_unit;

/* At most `digits` significant digits and no trailing zeros: "20 ms", "1.5k", "92.5%", "3.2×". */
const char *sx_quantity(sx_arena *arena, double value, sx_unit unit, int digits);

/* printf into the arena. Neither function returns NULL: without memory they give "", so that
 * phrases can be nested and the arena's `failed` tested once. */
#define SX_PHRASE(arena, ...) sx_or_empty(sx_arena_printf(arena, __VA_ARGS__))

static inline const char *sx_or_empty(const char *text) {
    return text ? text : "";
}

/* "first, second", or whichever of them is not empty. */
const char *sx_joined(sx_arena *arena, const char *first, const char *separator,
                      const char *second);

#endif
