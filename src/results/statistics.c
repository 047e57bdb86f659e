#include "results/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void sx_sort(double *values, size_t count) {
    enum { FEW = 24 }; /* as a cell's samples are: qsort takes several times as long on those */
    if (count > FEW) {
        qsort(values, count, sizeof *values, ascending);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        double value = values[i];
        size_t at = i;
        for (; at > 0 && values[at - 1] > value; at--)
            values[at] = values[at - 1];
        values[at] = value;
    }
}

void sx_sort_into(double *sorted, const double *values, size_t count) {
    if (count > 0)
        memcpy(sorted, values, count * sizeof *values);
    sx_sort(sorted, count);
}

/* The largest k for which the median lies between the k-th smallest and the k-th largest of n
 * values with a chance of 95%; 0 if there is none. The values below the median are binomial, and
 * their chances are summed outwards from the middle so that none underflows before it matters. */
static size_t median_rank(size_t n) {
    double total = 0, term = 1;
    for (size_t below = n / 2 + 1; below-- > 0;) {
        total += 2 * below == n ? term : 2 * term;
        term *= (double)below / (double)(n - below + 1);
    }
    double covered = 0;
    term = 1;
    for (size_t k = n / 2; k > 0; k--) {
        covered += 2 * k == n ? term : 2 * term;
        if (covered >= 0.95 * total)
            return k;
        term *= (double)k / (double)(n - k + 1);
    }
    return 0;
}

static double middle(const double *sorted, size_t count) {
    return count ? (sorted[(count - 1) / 2] + sorted[count / 2]) / 2 : (double)NAN;
}

sx_estimate sx_median(const double *sorted, size_t count) {
    size_t rank = median_rank(count);
    if (rank == 0)
        return (sx_estimate){middle(sorted, count), NAN, NAN};
    return (sx_estimate){middle(sorted, count), sorted[rank - 1], sorted[count - rank]};
}

void sx_tally_add(sx_tally *tally, double value) {
    if (isnan(value))
        return;
    double step = value - tally->mean;
    tally->mean += step / (double)++tally->count;
    tally->squares += step * (value - tally->mean);
}

double sx_tally_mean(const sx_tally *tally) {
    return tally->count > 0 ? tally->mean : (double)NAN;
}

/* Of one value. */
static double tally_deviation(const sx_tally *tally) {
    return tally->count > 1 ? sqrt(tally->squares / (double)(tally->count - 1)) : (double)NAN;
}

double sx_tally_error(const sx_tally *tally) {
    return tally_deviation(tally) / sqrt((double)tally->count);
}

/* Past the table, the first two terms of the quantile's expansion are right to 0.003. */
double sx_student_975(size_t freedom) {
    static const double quantiles[] = {12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26};
    if (freedom <= SX_COUNT(quantiles))
        return freedom > 0 ? quantiles[freedom - 1] : (double)NAN;
    return SX_NORMAL_975 + (2.3723 + 2.8225 / (double)freedom) / (double)freedom;
}

/* Samples in order. More than this many are thinned to evenly spaced quantiles, which can only
 * widen an interval that is narrow already. */
enum { MOST_RANKED = 64 };

typedef struct {
    double median, values[MOST_RANKED];
    size_t count;
} ranked;

static bool rank_samples(sx_samples samples, sx_arena *scratch, ranked *out) {
    out->count = sx_min(samples.count, MOST_RANKED);
    sx_arena_mark mark = sx_arena_here(scratch);
    double *sorted =
        samples.count > MOST_RANKED ? SX_NEW(scratch, double, samples.count) : out->values;
    if (!sorted)
        return false;
    sx_sort_into(sorted, samples.values, samples.count);
    out->median = middle(sorted, samples.count);
    if (sorted != out->values) {
        for (size_t i = 0; i < MOST_RANKED; i++)
            out->values[i] = sorted[(2 * i + 1) * samples.count / MOST_RANKED / 2];
        sx_arena_rewind(scratch, mark);
    }
    return true;
}

/* The Mann-Whitney test's critical value (by the normal approximation), plus one: how far in from
 * either end of all n * m ratios the 95% interval lies. 0 if there are too few samples for one. */
static size_t ratio_rank(size_t n, size_t m) {
    double ratios = (double)(n * m);
    double rank = ratios / 2 + 0.5 - SX_NORMAL_975 * sqrt(ratios * (double)(n + m + 1) / 12);
    return rank < 1 ? 0 : (size_t)rank;
}

/* `top` over the largest of the `left` bottom values that it has not yet been divided by. */
static double next_ratio(double top, const ranked *bottom, size_t *left) {
    return *left > 0 ? top / bottom->values[--*left] : HUGE_VAL;
}

/* The rank-th smallest of the ratios top[i] / bottom[j]: a merge of one rising run for each i. */
static double ratio_at(const ranked *top, const ranked *bottom, size_t rank) {
    double heads[MOST_RANKED] = {0}, ratio = NAN;
    size_t left[MOST_RANKED] = {0};
    for (size_t i = 0; i < top->count; i++) {
        left[i] = bottom->count;
        heads[i] = next_ratio(top->values[i], bottom, &left[i]);
    }
    for (size_t taken = 0; taken < rank; taken++) {
        size_t least = 0;
        ratio = heads[0];
        for (size_t i = 1; i < top->count; i++) {
            least = heads[i] < ratio ? i : least;
            ratio = heads[i] < ratio ? heads[i] : ratio;
        }
        heads[least] = next_ratio(top->values[least], bottom, &left[least]);
    }
    return ratio;
}

static sx_tally log_tally(const ranked *samples) {
    sx_tally tally = {0};
    for (size_t i = 0; i < samples->count; i++)
        sx_tally_add(&tally, log(samples->values[i]));
    return tally;
}

/* For samples too few to rank: Student's interval on the logs, with their variance pooled. */
static void student_interval(const ranked *base, const ranked *other, sx_estimate *speedup) {
    size_t freedom = base->count + other->count - 2;
    if (freedom == 0)
        return;
    sx_tally a = log_tally(base), b = log_tally(other);
    double variance = (a.squares + b.squares) / (double)freedom;
    double reach =
        sx_student_975(freedom) * sqrt(variance / (double)a.count + variance / (double)b.count);
    speedup->lo = exp(a.mean - b.mean - reach);
    speedup->hi = exp(a.mean - b.mean + reach);
}

sx_estimate sx_speedup(sx_samples base, sx_samples other, sx_arena *scratch) {
    sx_estimate speedup = {NAN, NAN, NAN};
    ranked a, b;
    if (!base.count || !other.count || !rank_samples(base, scratch, &a) ||
        !rank_samples(other, scratch, &b))
        return speedup;
    speedup.value = a.median / b.median;
    size_t rank = ratio_rank(a.count, b.count);
    if (rank > 0) {
        speedup.lo = ratio_at(&a, &b, rank);
        speedup.hi = 1 / ratio_at(&b, &a, rank);
    } else {
        student_interval(&a, &b, &speedup);
    }
    /* Neither interval is centred on the ratio of medians, and it must not lie outside. */
    if (speedup.lo > speedup.value)
        speedup.lo = speedup.value;
    if (speedup.hi < speedup.value)
        speedup.hi = speedup.value;
    return speedup;
}
