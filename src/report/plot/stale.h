/* The figures of an earlier report that a new one in the same folder does not replace. */
#ifndef SX_REPORT_PLOT_STALE_H
#define SX_REPORT_PLOT_STALE_H

#include "report/plot/report.h"

typedef struct {
    const char *paths[SX_MAX_FIGURES];
    size_t count;
} sx_stale_files;

/* Call it before the new report is written. It finds only files that the page now in the
 * new one's place names, and that still hold the very bytes that were written with it. */
sx_stale_files sx_find_stale_files(sx_arena *arena, const sx_report *report);

sx_status sx_remove_stale_files(const sx_stale_files *stale, sx_error *error);

#endif
