/* A fit's training error after each update. */
#ifndef SX_ANALYSIS_LEARNING_CURVE_H
#define SX_ANALYSIS_LEARNING_CURVE_H

#include "base/arena.h"
#include "separatrix/fit.h"

typedef struct {
    sx_algorithm algorithm;
    bool at_limit;    /* the fit stopped before it converged */
    uint64_t updates; /* of the model's longest binary fit; SMO's are its steps */
    /* Every update, or of a long fit, some that are evenly spaced on a log scale. */
    struct sx_curve_point {
        double update, error;
        double current_error; /* Pocket: of the current weights, which are PLA's; otherwise NaN */
    } * points;
    size_t count;
} sx_learning_curve;

/* The error after k updates is that of the same fit stopped at k, so this fits `train` again and
 * again, for about two seconds. The context's cancel flag and threads are used, its callbacks are
 * not. The curve lives in the arena. */
sx_status sx_learning_curve_of(sx_arena *arena, const sx_data *train, const sx_model *model,
                               const sx_context *context, sx_learning_curve *curve,
                               sx_error *error);

#endif
