/* Alphas that only rounding keeps off their bounds. */
#ifndef SX_SOLVERS_SVM_BOUNDS_H
#define SX_SOLVERS_SVM_BOUNDS_H

#include <stdbool.h>
#include <stddef.h>

/* With every alpha at a bound, as with balanced classes and a small C, a wide range of biases is
 * optimal. Rounding may leave one alpha just inside. It would count as free and fix the bias at an
 * end of that range, where the model predicts a single class.
 *
 * So if all values are that near 0 or their bound, this moves them there, and says whether any
 * moved. `noticeable` is a total move that would change a score by the tolerance. */
bool sx_round_to_bounds(double *values, const double *bounds, size_t count, double noticeable);

#endif
