/* bench train --plot. */
#ifndef BENCH_PARTS_PLOT_TRAINING_H
#define BENCH_PARTS_PLOT_TRAINING_H

#include "data/problem.h"
#include "separatrix/fit.h"

/* Call before the fit: refuses a name that does not end in .svg, .png or .pdf, and says how to get
 * gnuplot if it is missing. Whether `path` may be written is the caller's to check. */
sx_status plot_training_allowed(const char *path, sx_error *error);

/* Draws `model`, which was fitted to the problem's training rows. */
sx_status plot_training(const char *path, bool replace, const char *data_name,
                        const sx_problem *problem, const sx_model *model, const sx_context *context,
                        sx_error *error);

#endif
