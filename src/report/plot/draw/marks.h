/* A panel's layers as gnuplot's data blocks and plot styles. */
#ifndef SX_REPORT_PLOT_DRAW_MARKS_H
#define SX_REPORT_PLOT_DRAW_MARKS_H

#include "report/plot/draw/ruler.h"
#include "report/plot/draw/script.h"

/* Writes the data and the plot command, for axes that are set to the rulers' ranges. */
void sx_plot_layers(const sx_script *script, const sx_panel *panel, const sx_ruler *x,
                    const sx_ruler *y);

#endif
