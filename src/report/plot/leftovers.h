/* The figures of an earlier report that a new one in the same folder does not replace. */
#ifndef SX_REPORT_PLOT_LEFTOVERS_H
#define SX_REPORT_PLOT_LEFTOVERS_H

#include "report/plot/report.h"

typedef struct {
    const char *paths[SX_MAX_FIGURES];
    size_t count;
} sx_leftovers;

/* Call it before the new report is written. It finds only files that the page now in the
 * new one's place names, and that still hold the very bytes that were written with it. */
sx_leftovers sx_leftovers_of(sx_arena *arena, const sx_report *report);

sx_status sx_leftovers_remove(const sx_leftovers *leftovers, sx_error *error);

#endif
