/* Speedups: every value of one factor against a base value, cell by cell. */
#ifndef SX_REPORT_PLOT_CONTRAST_H
#define SX_REPORT_PLOT_CONTRAST_H

#include "analysis/pair.h"
#include "report/plot/figures/measure.h"

typedef struct {
    sx_column factor;
    const sx_row *base; /* a row with the base value; NULL if there is no other */
    /* A copy of each row that has a partner, with the speedup in place of the fit time, so that
     * whatever charts times charts these. It counts as timed out if either row did. */
    sx_rows ratios;
    sx_measure measure;
} sx_contrast;

/* `factor` is the machine, `backend`, `isa` or `threads`. Settings are compared within one machine
 * and experiment. For threads, the base is compared with itself too, where its line starts. */
sx_contrast sx_contrast_of(sx_arena *arena, sx_rows rows, sx_column factor);

/* Of one of a contrast's ratios. */
sx_same_work sx_ratio_work(const sx_row *ratio);

#endif
