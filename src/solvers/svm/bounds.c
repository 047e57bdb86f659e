#include "solvers/svm/bounds.h"

#include <math.h>

static const double rounding = 1e-10; /* of the values' sum */
static const double harmless = 0.01;  /* of a noticeable move */

static double nearer_bound(double value, double bound) {
    return fabs(bound - value) < fabs(value) ? bound : 0;
}

bool sx_round_to_bounds(double *values, const double *bounds, size_t count, double noticeable) {
    double sum = 0, move = 0;
    for (size_t i = 0; i < count; i++) {
        sum += fabs(values[i]);
        move += fabs(nearer_bound(values[i], bounds[i]) - values[i]);
        if (move > harmless * noticeable)
            return false;
    }
    if (!(move > 0 && move <= rounding * sum))
        return false;
    for (size_t i = 0; i < count; i++)
        values[i] = nearer_bound(values[i], bounds[i]);
    return true;
}
