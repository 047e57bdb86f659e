/* From results to a page with its figures, or to one figure. */
#ifndef SX_REPORT_PLOT_REPORT_H
#define SX_REPORT_PLOT_REPORT_H

#include "report/plot/draw/render.h"
#include "report/plot/figures/custom.h"

typedef enum { SX_OUT_FOLDER, SX_OUT_PAGE, SX_OUT_FIGURE } sx_report_shape;

typedef struct {
    const char *out;
    sx_report_shape shape;
    sx_plot_layout layout;     /* of the figures' own files */
    bool replace;              /* which also removes the other figures of a report in the folder */
    const char *const *inputs; /* never replaced */
    size_t input_count;
    const char *sources; /* for the page to name */
    sx_decision_map_source decision_maps;

    /* Which figures: the one that is requested or named, or all, or else the usual ones. */
    sx_figure_request custom;
    const char *named;
    bool all;

    sx_figure_changes changes;
    bool points; /* of a single figure: save them as CSV beside it */
} sx_report_options;

typedef struct {
    sx_texts paths; /* of the files written, the page last */
    sx_texts notes; /* what was left out */
} sx_report;

/* Everything is drawn, and every name checked, before the first file is written. There is at least
 * one row. The report's text lives in the results' arena. */
sx_status sx_report_write(sx_results *results, const sx_report_options *options, sx_report *report,
                          sx_error *error);

#endif
