/* The figure that a user asks for by naming columns, and what a user may change of any figure. */
#ifndef SX_REPORT_PLOT_FIGURES_CUSTOM_H
#define SX_REPORT_PLOT_FIGURES_CUSTOM_H

#include "report/plot/figures/gallery.h"

/* Column names; any may be NULL. `by` may list several, separated by commas. */
typedef struct {
    const char *x, *y, *by;
} sx_figure_request;

/* Gives a gallery of that one figure, or says why there can be none. */
sx_status sx_custom_gallery(const sx_report_input *input, sx_figure_request request,
                            sx_gallery *gallery, sx_error *error);

typedef enum { SX_AXIS_LINEAR, SX_AXIS_LOG, SX_AXIS_AS_DRAWN } sx_axis_scale;

/* NULL leaves a text as it is, and "" removes it. The pairs are for x and y. */
typedef struct {
    const char *title, *labels[2];
    sx_axis_scale scales[2];
} sx_figure_changes;

/* Refuses a log scale that would hide a point, and a scale for an axis that has none to choose. */
sx_status sx_change_figure(sx_figure *figure, const sx_figure_changes *changes, sx_error *error);

#endif
