/* A figure as a gnuplot script: its heading, then its legend, then its panels in rows. */
#ifndef SX_REPORT_PLOT_DRAW_LAYOUT_H
#define SX_REPORT_PLOT_DRAW_LAYOUT_H

#include "report/plot/draw/figure.h"
#include "report/plot/draw/script.h"

enum { SX_PHONE_WIDTH = 380 };

typedef struct {
    sx_image_format format;
    double width, height; /* in pixels; 0 is what suits the figure */
    bool bare;            /* without the title, sentence and caption, which a page sets itself */
} sx_plot_layout;

/* The script lives in the figure's arena. Refuses a size that leaves no room for the panels. */
sx_status sx_lay_out(const sx_figure *figure, sx_plot_layout layout, const char **script,
                     sx_error *error);

#endif
