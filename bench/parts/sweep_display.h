/* What a sweep shows before its summary. */
#ifndef BENCH_PARTS_SWEEP_DISPLAY_H
#define BENCH_PARTS_SWEEP_DISPLAY_H

#include "sweep/supervisor.h"

/* One line a cell on standard output, with the settings that tell it from the others, and a note of
 * the settings that they share. */
void list_cells(const sx_sweep_state *state, bool quiet);

void draw_progress(const sx_sweep_progress *progress);

#endif
