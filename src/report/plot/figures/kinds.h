/* The kinds of figure. Each gives NULL if the results do not vary in the way it shows. gallery.c
 * lists them, and names the figures. */
#ifndef SX_REPORT_PLOT_FIGURES_KINDS_H
#define SX_REPORT_PLOT_FIGURES_KINDS_H

#include "report/plot/figures/measure.h"
#include "report/plot/input.h"

/* These draw what they can of the rows of one experiment, or of a few small ones. */
typedef sx_figure *sx_figure_kind(sx_report_input *input, sx_rows rows);

sx_figure_kind sx_figure_boundaries;
sx_figure_kind sx_figure_time_rows, sx_figure_time_dims, sx_figure_time_separation, sx_figure_time;
sx_figure_kind sx_figure_accuracy_separation, sx_figure_accuracy, sx_figure_update_bound;
sx_figure_kind sx_figure_accuracy_histograms, sx_figure_update_histograms;
sx_figure_kind sx_figure_fastest_algorithm, sx_figure_fastest_backend, sx_figure_most_accurate;

/* These draw one of the analysis's comparisons, over all experiments. */
typedef sx_figure *sx_speedup_kind(const sx_report_input *input, sx_by by);
sx_speedup_kind sx_figure_speedup, sx_figure_speedup_detail, sx_figure_speedup_workloads,
    sx_figure_speedup_threads;

/* What to spread a measure along when nothing else is asked for: the first setting that takes
 * several numbers, or else the first factor that varies, or else the algorithm. */
sx_column sx_natural_axis(sx_arena *arena, sx_rows rows, sx_column measure);

#endif
