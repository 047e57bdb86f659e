/* The figures of a report. */
#ifndef SX_REPORT_PLOT_FIGURES_GALLERY_H
#define SX_REPORT_PLOT_FIGURES_GALLERY_H

#include "report/plot/study.h"

enum { SX_MAX_FIGURES = 48 };

typedef struct {
    struct {
        const char *name; /* of its file, without the extension: letters, digits and '-' */
        const sx_figure *figure;
    } at[SX_MAX_FIGURES];
    size_t count;
} sx_gallery;

/* Looks at what varies, and draws what makes sense of it. */
sx_gallery sx_gallery_of(sx_study *study);

/* Makes `name` safe for a file, and unlike those before it. */
void sx_gallery_add(sx_gallery *gallery, const char *name, const sx_figure *figure);

#endif
