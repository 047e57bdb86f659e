/* Running results rows again, for a picture of their boundaries. */
#ifndef BENCH_PARTS_PLOT_REFIT_H
#define BENCH_PARTS_PLOT_REFIT_H

#include "report/plot/study.h"

/* An sx_scene_source whose `user` is the sx_results that the cells came from. It runs only our own
 * solvers, and only on data that has the cells' `data_hash`. */
sx_status refit_scene(void *user, sx_rows cells, sx_scene *scene, sx_error *error);

#endif
