/* From rows to a folder of figures and one page. */
#ifndef SX_REPORT_PLOT_REPORT_H
#define SX_REPORT_PLOT_REPORT_H

#include "report/plot/draw/render.h"
#include "report/plot/figures/custom.h"

typedef struct {
    const char *folder;
    sx_image_format format;
    bool replace; /* which also removes the other figures of the report that is there */
    const char *const *inputs; /* never replaced */
    size_t input_count;
    sx_figure_request custom; /* all NULL draws whatever suits the rows */
    const sx_refitter *refitter;
} sx_report_options;

typedef struct {
    const char *page; /* its path */
    const char *figures[SX_MAX_FIGURES];
    size_t figure_count;
    sx_notes notes; /* what was left out */
} sx_report;

/* Everything is drawn, and every name checked, before the first file is written. There is at least
 * one row. The report's text lives in the arena. */
sx_status sx_report_write(sx_arena *arena, sx_rows rows, const sx_report_options *options,
                          sx_report *report, sx_error *error);

#endif
