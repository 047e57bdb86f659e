/* What a sweep such as machines.cfg says about a machine. It times each workload in up to three
 * ways: on one thread, as one fit on all cores, and as one copy on every core. */
#ifndef SX_ANALYSIS_MACHINES_H
#define SX_ANALYSIS_MACHINES_H

#include "analysis/comparison.h"

/* Adds a sentence with the speedup in each way to the comparison's answer. False, with nothing
 * added, unless the cells were timed on one thread and in another way. */
bool sx_add_machine_ratios(sx_arena *arena, sx_comparison *comparison);

/* Adds a sentence on what limits each workload in one machine's cells, if they show it. */
void sx_add_bottlenecks(sx_arena *arena, const char *name, sx_rows cells, sx_sentences *sentences);

#endif
