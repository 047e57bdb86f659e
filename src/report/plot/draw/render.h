/* From a figure to an image, through gnuplot. */
#ifndef SX_REPORT_PLOT_DRAW_RENDER_H
#define SX_REPORT_PLOT_DRAW_RENDER_H

#include "report/plot/draw/layout.h"

/* "svg", "png" and "pdf", by sx_image_format, then NULL. */
extern const char *const sx_image_formats[SX_IMAGE_FORMAT_COUNT + 1];

/* By the name's ending, in any letter case. SX_IMAGE_FORMAT_COUNT for any other. */
sx_image_format sx_image_format_of(const char *path);

typedef struct {
    const char *bytes; /* in the figure's arena, and terminated */
    size_t size;
} sx_image;

/* Says how to get gnuplot if it is not there. */
sx_status sx_gnuplot_present(sx_error *error);

/* The figure needs at least one panel. */
sx_status sx_render(const sx_figure *figure, sx_plot_layout layout, sx_image *image,
                    sx_error *error);

sx_status sx_image_save(sx_image image, const char *path, bool replace, sx_error *error);

#endif
