/* The rows of a data set with the boundaries that models draw through them. */
#ifndef SX_REPORT_PLOT_BOUNDARY_H
#define SX_REPORT_PLOT_BOUNDARY_H

#include "report/plot/draw/figure.h"
#include "report/plot/scene.h"
#include "separatrix/fit.h"

typedef struct {
    const sx_model *model; /* fitted to the scene's rows */
    const char *name;      /* in the legend */
    sx_style style;
} sx_boundary;

/* Adds a panel in the units of the user's file. The scene has one feature or two. The first SMO
 * model also shows its margins and support vectors. The panel keeps nothing of the scene. */
sx_status sx_add_boundary_panel(sx_figure *figure, const sx_scene *scene,
                                const sx_boundary *boundaries, size_t count,
                                const sx_context *context, sx_error *error);

#endif
