/* Choosing rows by conditions, such as "dims=2,16", "fit_s<2 ms" or "backend!=reference". */
#ifndef SX_ANALYSIS_WHERE_H
#define SX_ANALYSIS_WHERE_H

#include "results/results.h"

/* Narrows the results, and each of their files, by all of the conditions. A solver's setting spares
 * the rows that it does not apply to, so that "C=1" keeps PLA. A condition that no row meets is an
 * error, which lists the values. */
sx_status sx_results_where(sx_results *results, const char *const *conditions, size_t count,
                           sx_error *error);

#endif
