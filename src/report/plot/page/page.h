/* The report as one HTML file that loads nothing. */
#ifndef SX_REPORT_PLOT_PAGE_PAGE_H
#define SX_REPORT_PLOT_PAGE_PAGE_H

#include "report/plot/draw/render.h"
#include "report/plot/figures/gallery.h"

typedef struct {
    const char *path;
    sx_image content;
} sx_report_file;

typedef struct {
    const sx_report_input *input;
    const char *sources; /* the files and conditions that the rows came from */
    sx_gallery gallery;
    const sx_report_file *files; /* each figure's own, beside the page; NULL if they have none */
} sx_page;

sx_status sx_page_text(const sx_page *content, sx_image *text, sx_error *error);

/* A figure's own file is named by this, the file's hash, `">` and its name. */
#define SX_CAPTION_START "<figcaption data-hash=\""

/* `paths` are about to be written, the page last. Gives the other files that the page now in its
 * place names, if they still hold the very bytes that were written with it. */
sx_texts sx_stale_files(sx_arena *arena, sx_texts paths);

#endif
