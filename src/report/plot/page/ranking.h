/* Which algorithm is the fastest, and which the most accurate. */
#ifndef SX_REPORT_PLOT_PAGE_RANKING_H
#define SX_REPORT_PLOT_PAGE_RANKING_H

#include "data/notes.h"
#include "results/results.h"

/* Adds a sentence on each. It compares like with like: one machine and backend, and only the data
 * sets that every algorithm finished. */
void sx_rank_algorithms(sx_notes *findings, sx_arena *arena, sx_rows rows);

#endif
