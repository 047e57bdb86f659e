/* Which algorithm is the fastest, and which the most accurate. */
#ifndef SX_ANALYSIS_ALGORITHMS_H
#define SX_ANALYSIS_ALGORITHMS_H

#include "analysis/sentences.h"

/* Adds a finding for each of the first few experiments or, if one has a few generators or files,
 * for each of those. Algorithms meet on equal terms: one machine, backend and number of threads,
 * and only the data sets that all of them ran. */
void sx_add_algorithm_findings(sx_arena *arena, sx_rows cells, sx_texts *findings);

/* What to judge accuracy by: balanced if classes are weighted, and training without test rows. */
sx_column sx_accuracy_column(sx_rows rows);

#endif
