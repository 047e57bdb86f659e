/* Columns and their values in the words of a figure or a finding. Nothing here gives NULL. */
#ifndef SX_ANALYSIS_WORDING_H
#define SX_ANALYSIS_WORDING_H

#include "analysis/sentences.h"

typedef enum {
    SX_UNIT_NUMBER,
    SX_UNIT_COUNT,
    SX_UNIT_SECONDS,
    SX_UNIT_BYTES,
    SX_UNIT_SHARE,
    SX_UNIT_RATIO
} sx_unit;

/* At most `digits` significant digits and no trailing zeros: "20 ms", "1.5k", "92.5%", "3.2x". */
const char *sx_quantity(sx_arena *arena, double value, sx_unit unit, int digits);

/* "fit time" for fit_s. */
const char *sx_column_title(sx_arena *arena, sx_column column);
sx_unit sx_column_unit(sx_column column);

/* "Pocket" for "pocket"; and with the row's kernel, "RBF SMO". */
const char *sx_algorithm_title(const char *algorithm);
const char *sx_family_title(sx_arena *arena, const sx_row *row);

/* A value under a heading that names its column: "10k", "Pocket". Empty if the row has none. */
const char *sx_value_text(sx_arena *arena, const sx_row *row, sx_column column);

/* A value that stands alone: "10k rows", "C = 0.6", "Pocket". */
const char *sx_value_phrase(sx_arena *arena, const sx_row *row, sx_column column);

/* The phrases of several columns, separated by commas: "RBF SMO, 10k rows". */
const char *sx_values_phrase(sx_arena *arena, const sx_row *row, const sx_columns *columns);

/* A sentence that says what a setting is, in these rows; "" where its title says it all. */
const char *sx_column_explanation(sx_arena *arena, sx_rows rows, sx_column column);

#endif
