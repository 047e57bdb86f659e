/* What a sweep such as machines.cfg says about a machine. It times each workload on one thread, as
 * one fit on all cores, as one copy on every core, and as copies under sustained load. */
#ifndef SX_ANALYSIS_MACHINES_H
#define SX_ANALYSIS_MACHINES_H

#include "analysis/comparison.h"

/* SX_MODE_COUNT for a row that was timed in none of them. */
sx_mode sx_mode_of(const sx_row *row);

/* The rows that differ only in mode, each group named by its experiment and, where that has other
 * workloads too, its settings. */
sx_numbering sx_workloads_of(sx_arena *arena, sx_rows rows);

/* If cells were timed both on one core and as copies, sets the comparison's `modes` and adds a
 * sentence with the speedup in each to its answer. */
void sx_add_mode_ratios(sx_arena *arena, sx_comparison *comparison);

/* A sentence on what limits each workload in one machine's cells; "" if they do not show it. */
const char *sx_phrase_bottlenecks(sx_arena *arena, const char *name, sx_rows cells);

/* Adds what `phrase` has to say of each machine. Their names must be unique: see cells.h. */
typedef const char *sx_machine_phrase(sx_arena *arena, const char *name, sx_rows cells);
void sx_add_for_each_machine(sx_arena *arena, sx_rows cells, sx_machine_phrase *phrase,
                             sx_texts *sentences);

#endif
