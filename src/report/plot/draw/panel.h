/* One panel of a figure. gnuplot lays out its title, axes and ticks within the box it is given. */
#ifndef SX_REPORT_PLOT_DRAW_PANEL_H
#define SX_REPORT_PLOT_DRAW_PANEL_H

#include "report/plot/draw/figure.h"
#include "report/plot/draw/script.h"

typedef struct {
    double left, top, width, height;
    size_t title_lines; /* of the longest title in its row */
} sx_panel_box;

sx_wrapped sx_panel_title(const sx_panel *panel, double width);

/* The height that suits a panel of this width, without its title and note. */
double sx_panel_height(const sx_panel *panel, double width);

void sx_draw_panel(const sx_script *script, const sx_figure *figure, size_t index,
                   sx_panel_box box);

#endif
