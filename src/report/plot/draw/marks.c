/* A panel's layers as gnuplot's data blocks and plot styles. */
#include <math.h>

#include "report/plot/draw/panel.h"

sx_lane sx_lane_of(const sx_panel *panel, const sx_point *point) {
    sx_lane lane = {0};
    for (const sx_plot_layer *layer = panel->layers; layer < panel->layers + panel->layer_count;
         layer++)
        for (const sx_point *other = layer->points; other < layer->points + layer->count; other++) {
            lane.offset = other == point ? lane.count : lane.offset;
            lane.count +=
                other->x == point->x && (panel->sideways ? layer->style.marker != SX_MARKER_NONE
                                                         : other->timed_out != SX_END_NEITHER);
        }
    lane.offset -= (lane.count - 1) / 2;
    return lane;
}

double sx_lane_x(const sx_panel *panel, const sx_point *point) {
    sx_lane lane = panel->sideways ? sx_lane_of(panel, point) : (sx_lane){0};
    return point->x + lane.offset / (lane.count + 0.8);
}

typedef struct {
    const sx_script *script;
    const sx_panel *panel;
    const sx_fitted_axis *x, *y;
    const char *plots; /* the parts of the plot command so far */
} plotting;

static void add_plot(plotting *p, size_t block, const char *columns, const char *style,
                     const char *properties) {
    p->plots = SX_PHRASE(p->script->arena, "%s, $layer%zu using %s with %s %s notitle", p->plots,
                         block, columns, style, properties);
}

/* Columns: 1 x, 2 y, 3 and 4 the interval, 5 whether the marker is hollow. */
static void write_points(const plotting *p, size_t block, const sx_plot_layer *layer) {
    FILE *out = p->script->out;
    fprintf(out, "$layer%zu << END\n", block);
    for (const sx_point *point = layer->points; point < layer->points + layer->count; point++) {
        const sx_fitted_axis *along = layer->mark == SX_MARK_POINTS ? p->y : p->x;
        bool spans = point->low < point->high;
        double low = spans ? fmax(point->low, along->low) : point->y;
        double high = spans ? fmin(point->high, along->high) : point->y;
        double x = layer->style.marker != SX_MARKER_NONE ? sx_lane_x(p->panel, point) : point->x;
        if (sx_axis_can_show(p->x->axis, point->x) && sx_axis_can_show(p->y->axis, point->y))
            fprintf(out, "%.15e %.15e %.15e %.15e %d", x, point->y, low, high, point->at_limit);
        fputc('\n', out); /* an empty line breaks the curve */
    }
    fputs("END\n", out);
}

static const char *fill_of(const plotting *p, sx_style style, const char *how) {
    return SX_PHRASE(p->script->arena, "fillcolor '#%06x' fillstyle %s", style.colour, how);
}

static void plot_points(plotting *p, size_t block, const sx_plot_layer *layer) {
    const sx_script *script = p->script;
    bool sideways = p->panel->sideways, intervals = false, limits = false;
    for (size_t i = 0; i < layer->count; i++) {
        intervals |= layer->points[i].low < layer->points[i].high;
        limits |= layer->points[i].at_limit;
    }
    sx_style style = layer->style, whisker = {.colour = style.colour, .fade = 0.25, .width = 1.4};
    if (intervals && layer->band)
        add_plot(p, block, "1:3:4", "filledcurves",
                 fill_of(p, style, "transparent solid 0.13 noborder"));
    else if (intervals)
        add_plot(p, block, sideways ? "3:1:($4-$3):(0)" : "1:3:(0):($4-$3)", "vectors nohead",
                 sx_script_line(script, whisker));
    if (style.width > 0)
        add_plot(p, block, sideways ? "2:($1-0.5):(0):(1)" : "1:2",
                 sideways ? "vectors nohead" : "lines", sx_script_line(script, style));
    if (style.marker == SX_MARKER_NONE)
        return;
    add_plot(p, block, sideways ? "2:1" : "1:2", "points", sx_script_marker(script, style));
    style.colour = SX_PAPER;
    style.radius *= 0.55;
    if (limits)
        add_plot(p, block, sideways ? "($5 > 0 ? $2 : NaN):1" : "1:($5 > 0 ? $2 : NaN)", "points",
                 sx_script_marker(script, style));
}

/* The cells are opaque and have borders of their own colour, or seams would show between them. */
static void plot_boxes(plotting *p, size_t block, const sx_plot_layer *layer) {
    sx_style style = {.colour = sx_mix_colours(layer->style.colour, SX_PAPER, layer->style.fade)};
    bool bars = layer->mark == SX_MARK_BARS;
    double half = layer->cell_height / 2;
    add_plot(p, block,
             bars ? "1:2:3:4:(0):2"
                  : SX_PHRASE(p->script->arena, "1:2:3:4:($2-%.15e):($2+%.15e)", half, half),
             "boxxyerror",
             fill_of(p, style, bars ? "solid border linecolor 'white'" : "solid border"));
}

/* gnuplot finds the curves in the grid's own coordinates, as it keeps only six digits of them. */
static void plot_contour(plotting *p, size_t block, const sx_plot_layer *layer) {
    FILE *out = p->script->out;
    size_t side = layer->grid_side;
    fputs("$grid << END\n", out);
    for (size_t i = 0; i < side * side; i++)
        fprintf(out, "%.5g%c", layer->grid[i], (i + 1) % side ? ' ' : '\n');
    fprintf(out,
            "END\nset contour; unset surface; set cntrparam levels discrete %g%s\n"
            "set table $layer%zu; splot [0:%zu][0:%zu][-1e300:1e300] $grid matrix; unset table\n",
            layer->level,
            layer->level != 0 ? SX_PHRASE(p->script->arena, ",%g", -layer->level) : "", block,
            side - 1, side - 1);
    add_plot(p, block,
             SX_PHRASE(p->script->arena, "(%.15e+$1*%.15e):(%.15e+$2*%.15e)", p->x->low,
                       (p->x->high - p->x->low) / (double)(side - 1), p->y->low,
                       (p->y->high - p->y->low) / (double)(side - 1)),
             "lines", sx_script_line(p->script, layer->style));
}

void sx_plot_layers(const sx_script *script, const sx_panel *panel, const sx_fitted_axis *x,
                    const sx_fitted_axis *y) {
    plotting p = {script, panel, x, y, "NaN notitle"};
    for (size_t i = 0; i < panel->layer_count; i++) {
        const sx_plot_layer *layer = &panel->layers[i];
        if (layer->mark == SX_MARK_CONTOUR) {
            plot_contour(&p, i, layer);
        } else if (layer->count > 0) {
            write_points(&p, i, layer);
            (layer->mark == SX_MARK_POINTS ? plot_points : plot_boxes)(&p, i, layer);
        }
    }
    fprintf(script->out, "plot %s\n", p.plots);
}
