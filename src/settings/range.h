/* Inclusive ranges: "1..2000", "0..0.3 +0.1", "1k..1M x10". They step in decimal, so each value is
 * the one that typing it would give: 0.3, never 0.30000000000000004. */
#ifndef SX_SETTINGS_RANGE_H
#define SX_SETTINGS_RANGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* digits * 10^exponent */
typedef struct {
    int64_t digits;
    int exponent;
} sx_decimal;

typedef struct {
    sx_decimal next, step;
    bool geometric;
    size_t count; /* at least 1; counting stops just past SX_MAX_CELLS */
} sx_range;

sx_status sx_range_parse(const char *text, sx_range *range, sx_error *error);

/* Call it `count` times. */
double sx_range_next(sx_range *range);

#endif
