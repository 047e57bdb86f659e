/* The rows of a data set with the boundaries that models draw through them. */
#ifndef SX_REPORT_PLOT_BOUNDARY_H
#define SX_REPORT_PLOT_BOUNDARY_H

#include "analysis/scene.h"
#include "report/plot/draw/figure.h"

typedef struct {
    const char *name;
    sx_style style;
    bool at_limit; /* its fit stopped before it converged */
} sx_model_look;

/* There is a look for each of the scene's surfaces. Two classes get one panel with a line for each
 * model, and the margins and support vectors of an SVM that is the only one. More classes get a
 * panel for each model, shaded by the class that it predicts. */
void sx_add_boundary_panels(sx_figure *figure, const char *title, const sx_scene *scene,
                            const sx_model_look *looks);

#endif
