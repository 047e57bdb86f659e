/* What can be said from a few noisy samples. Whatever cannot be said is NaN. */
#ifndef SX_RESULTS_STATISTICS_H
#define SX_RESULTS_STATISTICS_H

#include "base/arena.h"
#include "results/row.h"

/* A value with its 95% interval. */
typedef struct {
    double value, lo, hi;
} sx_estimate;

void sx_sort(double *values, size_t count);
void sx_sort_into(double *sorted, const double *values, size_t count);

/* The median of sorted values, and from six values on its interval from order statistics. */
sx_estimate sx_median(const double *sorted, size_t count);

/* A running mean. All zeros is empty; NaNs are passed over. For a geometric mean, add logs. */
typedef struct {
    size_t count;
    double mean, squares;
} sx_tally;

void sx_tally_add(sx_tally *tally, double value);
double sx_tally_mean(const sx_tally *tally);
double sx_tally_error(const sx_tally *tally); /* the standard error of the mean */

/* How many standard errors a 95% interval reaches to each side: if the variance is known, and if it
 * was estimated with some degrees of freedom. */
#define SX_NORMAL_975 1.959964
double sx_student_975(size_t freedom);

/* The median of `base` over the median of `other`. Sets scratch->failed if memory runs out, and
 * otherwise leaves the arena as it was. */
sx_estimate sx_speedup(sx_samples base, sx_samples other, sx_arena *scratch);

#endif
