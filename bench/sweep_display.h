/* What a sweep shows before its summary. */
#ifndef BENCH_SWEEP_DISPLAY_H
#define BENCH_SWEEP_DISPLAY_H

#include "sweep/supervisor.h"

/* One line a cell on standard output, with the settings that tell it from the others, and a note of
 * the settings that they share. */
void list_cells(const sx_ledger *ledger, bool quiet);

/* True if standard error is a terminal on which a line can be redrawn. */
bool can_draw_progress(void);
void draw_progress(const sx_sweep_progress *progress);
void clear_progress(void);

#endif
