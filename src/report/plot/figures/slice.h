/* Results vary in more ways than one figure can show. A slice gives a role to each setting that a
 * figure's axes leave open: it becomes further lines, a row of panels, or is held at one value that
 * the caption names. So the rows behind one point differ only in seed or fold. */
#ifndef SX_REPORT_PLOT_FIGURES_SLICE_H
#define SX_REPORT_PLOT_FIGURES_SLICE_H

#include "report/plot/draw/figure.h"

typedef struct {
    sx_columns axes;    /* what the figure spreads out itself */
    sx_columns series;  /* what tells its lines apart; none is the algorithm */
    size_t most_series; /* further settings may split the lines, up to this many */
    size_t most_panels; /* 0 is six */
    bool cost;          /* machines, backends and threads change what it shows */
    bool one_fit;       /* hold seed and fold too, and prefer small data to large */
    bool pooled; /* hold nothing: a point stands for all its cells, with a panel an experiment */
} sx_slicing;

typedef struct {
    const sx_row *row; /* one of its rows */
    const char *name;
    sx_style style;
} sx_series;

typedef struct {
    sx_rows rows;
    sx_columns series_columns;
    sx_series series[SX_MAX_SERIES];
    size_t series_count;
    sx_columns panel_columns; /* what the panels differ in */
    sx_groups panels;
    const char *caption; /* what is the same throughout, as a sentence */
} sx_slice;

/* Empty without memory, and if there would be more than SX_MAX_SERIES lines. */
sx_slice sx_slice_of(sx_arena *arena, sx_rows rows, const sx_slicing *slicing);

/* A figure with the slice's caption and panels on shared axes, and in each an empty layer for each
 * series. NULL if the slice is empty. */
sx_figure *sx_slice_figure(sx_arena *arena, const sx_slice *slice, sx_axis x, sx_axis y);

/* The index of the series of one of the slice's rows. */
size_t sx_slice_series(const sx_slice *slice, const sx_row *row);

/* What rows may differ in, seed and fold aside: the experiment, the machine and the settings, in
 * the order in which a figure would rather show than hold them. */
sx_columns sx_factors(void);

/* True for what changes a fit's time but not its model. */
bool sx_factor_only_costs(sx_column column);

/* Keeps one value of a column, and the rows that it does not apply to. It is the value that leaves
 * the most groups by `keys`, and among those the usual one. */
sx_rows sx_hold_fixed(sx_arena *arena, sx_rows rows, sx_column column, const sx_columns *keys,
                      bool prefer_small);

#endif
