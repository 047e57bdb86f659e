/* Values as a figure or a sentence writes them. */
#ifndef SX_REPORT_PLOT_DRAW_QUANTITY_H
#define SX_REPORT_PLOT_DRAW_QUANTITY_H

#include "base/prose.h"

typedef enum {
    SX_UNIT_NUMBER,
    SX_UNIT_COUNT,
    SX_UNIT_SECONDS,
    SX_UNIT_BYTES,
    SX_UNIT_SHARE, /* 0 to 1, shown in percent */
    SX_UNIT_RATIO
} sx_unit;

/* At most `digits` significant digits and no trailing zeros: "20 ms", "1.5k", "92.5%", "3.2x". */
const char *sx_quantity(sx_arena *arena, double value, sx_unit unit, int digits);

#endif
