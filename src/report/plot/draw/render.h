/* From a figure to an image, through gnuplot. */
#ifndef SX_REPORT_PLOT_DRAW_RENDER_H
#define SX_REPORT_PLOT_DRAW_RENDER_H

#include "report/plot/draw/figure.h"

typedef enum { SX_IMAGE_SVG, SX_IMAGE_PNG, SX_IMAGE_PDF, SX_IMAGE_FORMAT_COUNT } sx_image_format;

/* "svg", "png" and "pdf", by sx_image_format, then NULL. */
extern const char *const sx_image_formats[SX_IMAGE_FORMAT_COUNT + 1];

/* By the name's ending, in any letter case. SX_IMAGE_FORMAT_COUNT for any other. */
sx_image_format sx_image_format_of(const char *path);

typedef struct {
    sx_image_format format;
    double width, height; /* in pixels; 0 is what suits the figure */
    bool bare;            /* without the title, sentence and caption, which a page sets itself */
} sx_plot_layout;

typedef struct {
    const char *bytes; /* in the figure's arena, and terminated */
    size_t size;
} sx_image;

/* Says how to get gnuplot if it is not there. */
sx_status sx_gnuplot_present(sx_error *error);

/* The figure needs at least one panel. Both refuse a size that leaves no room for them. */
sx_status sx_figure_script(const sx_figure *figure, sx_plot_layout layout, const char **script,
                           sx_error *error);
sx_status sx_render(const sx_figure *figure, sx_plot_layout layout, sx_image *image,
                    sx_error *error);

sx_status sx_image_save(sx_image image, const char *path, bool replace, sx_error *error);

#endif
