/* The figure that most others are: one measure against one setting, a line an algorithm. */
#ifndef SX_REPORT_PLOT_FIGURES_CHART_H
#define SX_REPORT_PLOT_FIGURES_CHART_H

#include "report/plot/figures/measure.h"
#include "report/plot/figures/slice.h"

typedef struct {
    const char *title;    /* NULL says what is drawn against what */
    const char *sentence; /* follows the explanation of `along`; may be NULL */
    sx_column y;
    sx_column along; /* numbers give lines; words, files or one value, a row of dots each */
    bool as_dots;    /* also for numbers */
    sx_columns by;   /* none is the algorithm, and what else there is room for */
    sx_column guide; /* a dashed line to compare with, if it has a name for the key: */
    const char *guide_name;
    const char *variable; /* if given, each line is tagged with its power of this, as in n^1.0 */
    bool log;             /* for y, whatever its values */
} sx_chart;

/* NULL if no row has a value to show. Along a measured column, each cell is a dot. */
sx_figure *sx_chart_figure(sx_arena *arena, sx_rows rows, const sx_chart *chart);

#endif
