/* The report as one HTML file that loads nothing. */
#ifndef SX_REPORT_PLOT_PAGE_PAGE_H
#define SX_REPORT_PLOT_PAGE_PAGE_H

#include "report/plot/draw/render.h"
#include "report/plot/input.h"

typedef struct {
    const sx_figure *figure;
    const char *name;
    const char *file;      /* the name of its own file, beside the page; NULL if it has none */
    sx_image own;          /* what that file holds */
    sx_image wide, narrow; /* bare SVG */
} sx_page_figure;

typedef struct {
    const sx_report_input *input;
    const char *sources; /* the files and conditions that the rows came from */
    const sx_page_figure *figures;
    size_t figure_count;
} sx_page;

/* A figure's own file is named by this, the file's hash, `">` and its name. */
#define SX_CAPTION_START "<figcaption data-hash=\""

/* Failed writes are left for whoever closes the stream to find. */
sx_status sx_page_write(FILE *stream, const sx_page *content, sx_error *error);

#endif
