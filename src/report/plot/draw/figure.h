/* What a figure shows, with nothing of how it is laid out. Every kind of figure fills this in, and
 * one renderer draws it.
 *
 * A figure lives in an arena. Building one never fails on the spot: test the arena's `failed` once
 * it is complete. */
#ifndef SX_REPORT_PLOT_DRAW_FIGURE_H
#define SX_REPORT_PLOT_DRAW_FIGURE_H

#include "analysis/wording.h"
#include "report/plot/draw/style.h"

enum { SX_MAX_PANELS = 9, SX_MAX_LAYERS = 64 };

typedef struct {
    const char *title;
    const char *column; /* heads its values when the points are saved; NULL is the title */
    sx_unit unit;
    bool log;
    bool from_zero;
    double low, high; /* the range, if low < high; otherwise it follows the data */
    bool at_points;   /* ticks stand at the points, in place of round numbers, unless they crowd */
    sx_texts names;   /* if any, the axis is a list of categories, which stand at 0, 1, 2, ... */
} sx_axis;

typedef enum { SX_END_NEITHER, SX_END_LOW, SX_END_HIGH } sx_axis_end;

typedef struct {
    double x, y;      /* a y of NaN breaks a line */
    double low, high; /* an interval around y, if low < high */
    const char *text; /* written on a cell, or beside a point of a sideways panel */
    bool at_limit;    /* a fit stopped before it converged, so the marker is hollow */
    /* A time-out is a cross in a strip beyond this end of y, where it cannot be read as a value. */
    sx_axis_end timed_out;
} sx_point;

typedef enum {
    SX_MARK_POINTS, /* markers, a line through them and their intervals, as the style says */
    SX_MARK_BARS,   /* from 0 up to y, between `low` and `high` along x */
    SX_MARK_CELLS,  /* of the layer's `cell_height` around y, between `low` and `high` along x */
    SX_MARK_CONTOUR /* where the layer's `grid` takes its `level`, or minus that */
} sx_mark;

typedef struct {
    sx_mark mark;
    sx_style style;
    const char *name; /* its legend entry, shared by layers of one name; NULL for none */
    const char *tag;  /* written at the line's right end */
    bool band;        /* the intervals are an area, in place of whiskers */
    double cell_height;
    const double *grid; /* grid_side rows of as many values, spanning the panel from bottom left */
    size_t grid_side;
    double level;
    sx_point *points;
    size_t count;
    sx_arena *arena;
} sx_plot_layer;

typedef struct {
    const char *title; /* may be NULL */
    const char *note;  /* likewise; written under the panel */
    sx_axis x, y;
    bool square;
    /* x, a list of categories, runs down the page, so that long names fit. Each marker has a lane
     * of its own in its category, and a line without markers is a stroke across it. */
    bool sideways;
    /* Drawn in order. The last takes what is past the limit, and is not drawn. */
    sx_plot_layer layers[SX_MAX_LAYERS + 1];
    size_t layer_count;
    sx_arena *arena;
} sx_panel;

typedef struct {
    const char *name; /* of its file, without the ending: letters, digits and '-' */
    const char *title;
    const char *sentence; /* what it shows, in plain words; may be NULL */
    const char *caption;  /* what is held fixed, and how to read the marks */
    bool shared;          /* all panels have the same axes and ranges */
    bool stacked;         /* each panel needs the whole width */
    sx_panel panels[SX_MAX_PANELS + 1];
    size_t panel_count;
    sx_arena *arena;
} sx_figure;

/* NULL without memory. The others never are. */
sx_figure *sx_figure_new(sx_arena *arena, const char *title);
sx_panel *sx_figure_add_panel(sx_figure *figure, const char *title, sx_axis x, sx_axis y);
sx_plot_layer *sx_panel_add_layer(sx_panel *panel, sx_mark mark, sx_style style, const char *name);
void sx_layer_add(sx_plot_layer *layer, sx_point point);

/* The plotted points at full precision, as CSV in the figure's arena. */
const char *sx_figure_points(const sx_figure *figure);

#endif
