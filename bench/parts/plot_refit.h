/* Running a results row again, for a picture of its boundary. */
#ifndef BENCH_PARTS_PLOT_REFIT_H
#define BENCH_PARTS_PLOT_REFIT_H

#include "report/plot/study.h"

/* It runs only our own solvers, and only on data that has the row's `data_hash`. */
sx_refitter refitter_for(sx_results *results);

#endif
