/* What summaries and comparisons both say about rows. All text lives in the arena. */
#ifndef SX_REPORT_PHRASES_H
#define SX_REPORT_PHRASES_H

#include "base/prose.h"
#include "results/group.h"

/* A measured value as people read it: "12.3 us", "93.1%", "1.25 MiB". NULL for NaN. */
const char *sx_phrase_measure(sx_arena *arena, sx_column column, double value);

/* "algorithm = smo, C = 10": the row's values in some settings, empty ones aside. */
const char *sx_phrase_settings(sx_arena *arena, const sx_row *row, sx_setting_set settings);

/* The values that a column takes, as "a, b, c" or "a, b, c and 5 more"; "" if there are none. */
const char *sx_phrase_values(sx_arena *arena, sx_rows rows, sx_column column);

/* "on battery (12 of 40 cells); ...": each warning with how often it was given; "" if none was. */
const char *sx_phrase_warnings(sx_arena *arena, sx_rows rows);

/* The settings among `candidates` that it takes to tell the rows apart. One that follows from
 * those before it, as `separation` does from `means`, is left out. */
sx_setting_set sx_telling_settings(sx_arena *arena, sx_rows rows, sx_setting_set candidates);

/* As sx_group_by, with no groups and arena->failed set if memory runs out. */
sx_groups sx_groups_of(sx_arena *arena, sx_rows rows, const sx_column *columns,
                       size_t column_count);

#endif
