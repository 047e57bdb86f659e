/* Ordering the rows, likeliest mistakes first, so that poor weights reach a cutoff early. The order
 * changes no result. */
#ifndef SX_SOLVERS_PERCEPTRON_RANKING_H
#define SX_SOLVERS_PERCEPTRON_RANKING_H

#include "solvers/perceptron/work.h"

double sx_ranking_work(const sx_engine *engine);

/* Writes every place, in order of its margin under the mean of `count` sets of weights. */
sx_status sx_rank(sx_engine *engine, const double *weights, size_t count, uint32_t *places);

#endif
