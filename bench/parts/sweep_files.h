/* Which file a sweep reads, and which it writes by default. */
#ifndef BENCH_PARTS_SWEEP_FILES_H
#define BENCH_PARTS_SWEEP_FILES_H

#include "base/arena.h"

/* `name` itself if it exists or has a folder in it; otherwise the bundled sweep of that name, with
 * or without ".cfg". */
sx_status find_sweep_file(const char *name, sx_arena *arena, const char **path, sx_error *error);

/* results/SWEEP-MACHINE-TIME.csv, with "-2" and so on for a later `attempt` than the first. `sweep`
 * is a path or NULL. NULL without memory. */
const char *default_results_path(const char *sweep, const char *machine, int attempt,
                                 sx_arena *arena);

#endif
