/* The picture of one fit: its boundary, and its training error after each update. */
#ifndef SX_REPORT_PLOT_TRAINING_H
#define SX_REPORT_PLOT_TRAINING_H

#include "report/plot/scene.h"
#include "separatrix/fit.h"

/* Call before the fit: refuses a name that does not end in .svg, .png or .pdf, and says how to get
 * gnuplot if it is missing. Whether `path` may be written is the caller's to check. */
sx_status sx_plot_training_allowed(const char *path, sx_error *error);

/* Draws `model`, which was fitted to the scene's rows in `outcome`. The fit is replayed here to
 * find the errors, so the caller need not trace it; the context's cancel flag and threads are
 * used, its callbacks are not. The boundary is left out above two features. */
sx_status sx_plot_training(const char *path, bool replace, const sx_scene *scene,
                           const sx_model *model, const sx_outcome *outcome,
                           const sx_context *context, sx_error *error);

#endif
