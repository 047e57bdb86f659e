/* What the commands that work on one cell, outside a sweep, have in common. */
#ifndef BENCH_PARTS_SINGLE_RUN_H
#define BENCH_PARTS_SINGLE_RUN_H

#include "settings/cell.h"

/* The cell that the options describe, with a note for each option that has no effect on it. */
sx_status cell_from_options(sx_arena *arena, const char *const options[SX_SETTING_COUNT],
                            sx_purpose purpose, sx_cell *cell, sx_error *error);

/* The cell's instruction set, threads and time limit, and Ctrl-C as the cancel flag. Nothing is
 * pinned, since the user may run several commands at once. */
sx_status context_for_cell(const sx_cell *cell, sx_context *context, sx_error *error);

/* As exit_status, but Ctrl-C outranks whatever came of it, such as a read cut short. */
int exit_status_unless_interrupted(sx_status status, const sx_context *context, sx_error *error);

#endif
