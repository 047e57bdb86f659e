/* The picture of one fit: its boundary, and its training error after each update. */
#ifndef SX_REPORT_PLOT_TRAINING_H
#define SX_REPORT_PLOT_TRAINING_H

#include "analysis/decision_map.h"
#include "analysis/learning_curve.h"
#include "report/plot/draw/figure.h"

/* `map` is NULL above two features. The figure has no panel if there is no update either, and is
 * NULL without memory. */
sx_figure *sx_training_figure(sx_arena *arena, const char *data_name, const sx_decision_map *map,
                              const sx_learning_curve *curve);

#endif
