/* A panel's layers as gnuplot's data blocks and plot styles. */
#ifndef SX_REPORT_PLOT_DRAW_MARKS_H
#define SX_REPORT_PLOT_DRAW_MARKS_H

#include "report/plot/draw/axis.h"
#include "report/plot/draw/script.h"

/* Writes the data and the plot command, for axes that are already set to these ranges. */
void sx_plot_layers(const sx_script *script, const sx_panel *panel, const sx_fitted_axis *x,
                    const sx_fitted_axis *y);

#endif
