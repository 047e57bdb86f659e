/* Where a model's score takes a given value, in the plane of the first two features. */
#ifndef SX_REPORT_PLOT_CONTOUR_H
#define SX_REPORT_PLOT_CONTOUR_H

#include "report/plot/draw/ruler.h"
#include "separatrix/fit.h"

/* A model's scores on a grid. A model of one feature scores the same all the way up. */
typedef struct {
    const sx_model *model;
    const sx_context *context;
    sx_extent x, y;            /* in the model's units */
    bool x_is_zero, y_is_zero; /* a constant feature is scaled to 0, whatever its value */
    double *scores;
} sx_score_grid;

/* Fills `scores`, in the arena. */
sx_status sx_score_grid_fill(sx_score_grid *grid, sx_arena *arena, sx_error *error);

/* Appends the curves on which the score is `level`, each followed by a break. Every point is solved
 * for with the model itself, so straight, vertical, closed and absent curves need no special case.
 */
sx_status sx_contour(const sx_score_grid *grid, double level, sx_plot_layer *layer,
                     sx_error *error);

#endif
