/* Running results rows again, for a picture of their boundaries. */
#ifndef BENCH_PARTS_PLOT_REFIT_H
#define BENCH_PARTS_PLOT_REFIT_H

#include "report/plot/input.h"

/* An sx_decision_map_source whose `user` is the sx_results that the cells came from. It runs only
 * our own solvers, and only on data that has the cells' `data_hash`. */
sx_status refit_decision_map(void *user, sx_rows cells, sx_decision_map *map, sx_error *error);

#endif
