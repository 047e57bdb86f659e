/* Values and findings in words. All text lives in the arena, and is plain: whoever shows it escapes
 * it. Without memory it is "", and the arena's `failed` is set. */
#ifndef SX_ANALYSIS_SENTENCES_H
#define SX_ANALYSIS_SENTENCES_H

#include "analysis/lists.h"
#include "analysis/selection.h"

/* A measured value as people read it: "12.3 us", "93.1%", "1.25 MiB". NULL for NaN. */
const char *sx_phrase_measure(sx_arena *arena, sx_column column, double value);

/* "2.31x". */
const char *sx_phrase_ratio(sx_arena *arena, double ratio);

/* The algorithm and its kernel: "pla", "smo rbf". */
const char *sx_phrase_family(sx_arena *arena, const sx_row *row);

/* A row's value in a column of text. An optional setting that was not given reads "none", as a
 * sweep file spells it; anything else that is empty is NULL. */
const char *sx_phrase_key(const sx_row *row, sx_column column);

/* "algorithm = smo, C = 10": the row's values in some settings, empty ones aside. */
const char *sx_phrase_settings(sx_arena *arena, const sx_row *row, sx_setting_set settings);

/* "algorithm smo, cores 8": the same for any columns, with no word for what was not given. */
const char *sx_phrase_columns(sx_arena *arena, const sx_row *row, const sx_columns *columns);

/* The values that a column takes, as "a, b, c" or "a, b, c and 5 more"; "" if there are none. */
const char *sx_phrase_values(sx_arena *arena, sx_rows rows, sx_column column);

/* The same for groups by that column, of which it names `most`. */
const char *sx_phrase_groups(sx_arena *arena, sx_groups groups, sx_column column, size_t most);

/* "on battery (12 of 40 cells); ...": each warning with how often it was given; "" if none was. */
const char *sx_phrase_warnings(sx_arena *arena, sx_rows rows);

/* The same, after the share of fits that were set aside if that is large. */
const char *sx_phrase_disturbances(sx_arena *arena, sx_rows rows);

/* A warning that names a run and what slowed it: a battery, many fits set aside, or warnings on
 * over a fifth of its cells. "" for a run that went well. */
const char *sx_phrase_conditions(sx_arena *arena, const char *name, sx_rows rows);

/* Adds "3 faster" to a list that is separated by commas, unless the count is 0. */
const char *sx_phrase_count(sx_arena *arena, const char *list, size_t count, const char *what);

/* "30 converged, 2 timed out". */
const char *sx_phrase_outcomes(sx_arena *arena, sx_rows rows);

#endif
