/* The figures of a report. */
#ifndef SX_REPORT_PLOT_FIGURES_GALLERY_H
#define SX_REPORT_PLOT_FIGURES_GALLERY_H

#include "report/plot/draw/figure.h"
#include "report/plot/input.h"

typedef struct {
    sx_figure **at;
    size_t count;
} sx_gallery;

/* Looks at what varies, and draws `all` that makes sense of it, or else the figures that say most.
 */
sx_gallery sx_gallery_of(sx_report_input *input, bool all);

/* Names the figure, in a way that is safe for a file and unlike those before it. */
void sx_gallery_add(sx_gallery *gallery, const char *name, sx_figure *figure);

#endif
