/* One panel of a figure. gnuplot lays out its title, axes and ticks within the box it is given. */
#ifndef SX_REPORT_PLOT_DRAW_PANEL_H
#define SX_REPORT_PLOT_DRAW_PANEL_H

#include "report/plot/draw/axis.h"
#include "report/plot/draw/script.h"

typedef struct {
    double left, top, width, height;
    size_t title_lines; /* of the longest title in its row */
} sx_panel_box;

sx_texts sx_panel_title(const sx_panel *panel, double width);

/* The height that suits a panel of this width, without its title and note. */
double sx_panel_height(const sx_panel *panel, double width);

void sx_draw_panel(const sx_script *script, const sx_figure *figure, const sx_panel *panel,
                   sx_panel_box box);

/* A point's place among those that stand side by side at its x, counted from their middle: all the
 * markers of a sideways panel, and otherwise the time-outs. */
typedef struct {
    double offset, count;
} sx_lane;

sx_lane sx_lane_of(const sx_panel *panel, const sx_point *point);

/* Its x, moved into its lane if the panel is sideways. */
double sx_lane_x(const sx_panel *panel, const sx_point *point);

/* Writes the data and the plot command, for axes that are already set to these ranges. */
void sx_plot_layers(const sx_script *script, const sx_panel *panel, const sx_fitted_axis *x,
                    const sx_fitted_axis *y);

#endif
