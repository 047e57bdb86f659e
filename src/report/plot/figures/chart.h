/* The figure that most others are: one measure against one setting, a line an algorithm. */
#ifndef SX_REPORT_PLOT_FIGURES_CHART_H
#define SX_REPORT_PLOT_FIGURES_CHART_H

#include "report/plot/figures/measure.h"
#include "report/plot/figures/slice.h"

typedef struct {
    const char *title;  /* NULL says what is drawn against what */
    const char *remark; /* for the subtitle; may be NULL */
    sx_measure y;
    sx_column along;     /* numbers give lines; words, or a single value, give a row of dots each */
    bool as_dots;        /* also for numbers */
    const sx_measure *x; /* if given, the lines run through `along` but are placed by this */
    sx_columns by;       /* none is the algorithm, and what else there is room for */
    sx_measure guide;    /* with a title: a dashed line to compare with */
    const char *variable; /* if given, each line is tagged with its power of this, as in n^1.02 */
    bool pooled;          /* see sx_slicing */
    bool log;             /* for y, whatever its values */
} sx_chart;

/* NULL if no row has a value to show. */
sx_figure *sx_chart_figure(sx_arena *arena, sx_rows rows, const sx_chart *chart);

#endif
