/* A whole figure on a canvas: title, legend and panels, each with room of its own. */
#ifndef SX_REPORT_PLOT_DRAW_LAYOUT_H
#define SX_REPORT_PLOT_DRAW_LAYOUT_H

#include "report/plot/draw/canvas.h"
#include "report/plot/draw/figure.h"

/* Narrow is one panel under another, for a phone. */
typedef enum { SX_LAYOUT_WIDE, SX_LAYOUT_NARROW } sx_plot_layout;

/* Returns the width and height of what it drew. */
sx_spot sx_lay_out(sx_canvas *canvas, const sx_figure *figure, sx_plot_layout layout);

#endif
