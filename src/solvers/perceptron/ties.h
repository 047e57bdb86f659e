/* Telling ties from codes. A score of zero is a mistake, yet always in doubt, and features of a few
 * whole values give many. But whole rows and weights have whole scores, however those are rounded,
 * so a y * score that is certainly below 1 is a mistake too. */
#ifndef SX_SOLVERS_PERCEPTRON_TIES_H
#define SX_SOLVERS_PERCEPTRON_TIES_H

#include "solvers/perceptron/engine.h"

/* Stands for that 1. A tenth is left for the codes' being a little short, and for rounding. */
#define SX_TIE_GAP 0.9

/* The length of the longest row, as its code sees it. 0 unless every score is whole, and the rows
 * are short enough for that to help. Needs the codes. */
double sx_whole_row_length(const sx_engine *engine);

/* The cosine below which a row is a mistake, for each of these weights. */
float sx_certain_cosine(const sx_engine *engine, float doubt, double whole_row_length,
                        const double *weights, size_t count);

#endif
