/* The rows of a data set with the boundaries that models draw through them. */
#ifndef SX_REPORT_PLOT_BOUNDARY_H
#define SX_REPORT_PLOT_BOUNDARY_H

#include "analysis/decision_map.h"
#include "report/plot/draw/figure.h"

typedef struct {
    const char *name;
    sx_style style;
    bool at_limit; /* its fit stopped before it converged */
} sx_model_label;

/* There is a label for each of the map's surfaces. Two classes get one panel with a line for each
 * model, and the margins and support vectors of an SVM that is the only one. More classes get a
 * panel for each model, shaded by the class that it predicts. */
void sx_add_boundary_panels(sx_figure *figure, const char *title, const sx_decision_map *map,
                            const sx_model_label *labels);

#endif
