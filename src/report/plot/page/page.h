/* The report as one HTML file that loads nothing. */
#ifndef SX_REPORT_PLOT_PAGE_PAGE_H
#define SX_REPORT_PLOT_PAGE_PAGE_H

#include "report/plot/draw/render.h"
#include "report/plot/study.h"

typedef struct {
    const sx_figure *figure;
    const char *file;      /* the name of its own file, beside the page */
    sx_image own;          /* what that file holds */
    sx_image wide, narrow; /* SVG */
} sx_page_figure;

/* A caption is this, the hash of the figure's own file, `">` and that file's name. */
#define SX_CAPTION_START "<figcaption data-hash=\""

/* Failed writes are left for whoever closes the stream to find. */
sx_status sx_page_write(FILE *stream, const sx_study *study, const sx_page_figure *figures,
                        size_t figure_count, sx_error *error);

#endif
