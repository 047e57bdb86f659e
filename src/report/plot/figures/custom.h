/* The figure that a user asks for by naming columns. */
#ifndef SX_REPORT_PLOT_FIGURES_CUSTOM_H
#define SX_REPORT_PLOT_FIGURES_CUSTOM_H

#include "report/plot/figures/gallery.h"

/* Column names; any may be NULL. `by` may list several, separated by commas. */
typedef struct {
    const char *x, *y, *by;
} sx_figure_request;

/* Gives a gallery of that one figure, or says why there can be none. */
sx_status sx_custom_gallery(const sx_study *study, sx_figure_request request, sx_gallery *gallery,
                            sx_error *error);

#endif
