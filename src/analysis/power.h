/* How a measure grows with a setting: the k of y = c x^k. */
#ifndef SX_ANALYSIS_POWER_H
#define SX_ANALYSIS_POWER_H

#include "analysis/selection.h"

typedef struct {
    double exponent;     /* NaN if there is none */
    const char *refusal; /* then why, unless points are too few: "it both falls and rises" */
    const char *terms;   /* "at equal epochs" if every fit was stopped after as many; else NULL */
} sx_power;

/* The least-squares slope of log y on log x, for rows that differ only in x, seed and fold. A limit
 * that cuts some fits shorter than others would set the slope itself, so no power is fitted through
 * one, nor through a line that changes direction. Values of x at which a fit timed out are left
 * out. */
sx_power sx_power_of(sx_arena *arena, sx_rows rows, sx_column x, sx_column y);

#endif
