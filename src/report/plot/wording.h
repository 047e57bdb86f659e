/* Columns and their values in the words of a figure. Like SX_PHRASE, nothing here gives NULL. */
#ifndef SX_REPORT_PLOT_WORDING_H
#define SX_REPORT_PLOT_WORDING_H

#include "analysis/selection.h"
#include "report/plot/draw/quantity.h"

/* "fit time" for fit_s. */
const char *sx_column_title(sx_arena *arena, sx_column column);
sx_unit sx_column_unit(sx_column column);

/* A value under a heading that names its column: "10k", "Pocket". Empty if the row has none. */
const char *sx_value_text(sx_arena *arena, const sx_row *row, sx_column column);

/* A value that stands alone: "10k rows", "C = 0.6", "Pocket". */
const char *sx_value_phrase(sx_arena *arena, const sx_row *row, sx_column column);

/* The phrases of several columns, separated by commas: "RBF SMO, 10k rows". */
const char *sx_values_phrase(sx_arena *arena, const sx_row *row, const sx_columns *columns);

/* A sentence that says what a setting is, in these rows; "" where its title says it all. */
const char *sx_column_explanation(sx_arena *arena, sx_rows rows, sx_column column);

#endif
