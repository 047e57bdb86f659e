/* The speedup of one pair of rows, and its interval. */
#include <math.h>

#include "analysis/pair.h"
#include "base/text.h"
#include "results/drift.h"

/* A finished row's time, between the ends of its interval or else of its samples. */
static sx_estimate time_range(const sx_row *row) {
    sx_estimate time = {row->fit_s, row->fit_lo_s, row->fit_hi_s};
    if (time.lo > 0 && time.hi > 0)
        return time;
    time.lo = time.hi = time.value;
    for (size_t i = 0; i < row->fit_samples_s.count; i++) {
        time.lo = fmin(time.lo, row->fit_samples_s.values[i]);
        time.hi = fmax(time.hi, row->fit_samples_s.values[i]);
    }
    return time;
}

/* Makes the interval, if there is one, reach from `lo` to `hi` at least. */
static void widen(sx_estimate *estimate, double lo, double hi) {
    estimate->lo = lo < estimate->lo ? lo : estimate->lo;
    estimate->hi = hi > estimate->hi ? hi : estimate->hi;
}

/* A row that has no other time has set nothing aside. */
static sx_time_kind kind_of(const sx_row *row, bool all_fits) {
    return all_fits && row->fit_all_s > 0 ? SX_TIME_FIT_ALL : SX_TIME_FIT;
}

/* However alike a run's samples are, another run differs by a percent or two. */
static sx_estimate ratio_of(const sx_row *base, const sx_row *other, bool all_fits,
                            sx_arena *scratch) {
    const double between_runs = 1.02;
    sx_time_kind of_base = kind_of(base, all_fits), of_other = kind_of(other, all_fits);
    sx_samples above = sx_row_samples(base, of_base), below = sx_row_samples(other, of_other);
    sx_estimate ratio = sx_speedup(above, below, scratch);
    if (!all_fits && (above.count == 0 || below.count == 0)) /* their column was removed */
        ratio =
            (sx_estimate){0, base->fit_lo_s / other->fit_hi_s, base->fit_hi_s / other->fit_lo_s};
    ratio.value = sx_row_time(base, of_base) / sx_row_time(other, of_other);
    widen(&ratio, ratio.value / between_runs, ratio.value * between_runs);
    return ratio;
}

static bool sets_fits_aside(const sx_row *row) {
    return sx_same_text(row->sampling, SX_SAMPLING_UNDISTURBED) ||
           sx_same_text(row->sampling, SX_SAMPLING_CORRECTED);
}

/* Setting fits aside makes a time shorter by itself. So where only one side did it, the interval
 * is stretched over the ratio with nothing set aside, which both took alike. */
static void allow_for_methods(sx_pair *pair) {
    double shift = pair->speedup_all.value / pair->speedup.value;
    pair->methods_differ = sets_fits_aside(pair->base) != sets_fits_aside(pair->other);
    if (pair->methods_differ)
        widen(&pair->speedup, pair->speedup.lo * shift, pair->speedup.hi * shift);
}

/* A fit that waits for memory gains less from a faster clock than the probe does, so the interval
 * keeps a third of the drift. That is enough for the largest drift never to make a verdict. */
static void allow_for_drift(sx_pair *pair) {
    sx_estimate *speedup = &pair->speedup;
    double drift = pair->clock_drift = sx_clock_drift(pair->base, pair->other);
    *speedup = (sx_estimate){speedup->value / drift, speedup->lo / drift, speedup->hi / drift};
    widen(speedup, speedup->lo * cbrt(drift), speedup->hi * cbrt(drift));
    pair->cores_moved = sx_cores_moved(pair->base, pair->other);
    if (pair->cores_moved)
        widen(speedup, 1, 1);
}

bool sx_measure_speedup(sx_pair *pair, sx_arena *scratch) {
    const sx_row *base = pair->base, *other = pair->other;
    pair->clock_drift = 1;
    if (sx_row_finished(base) && sx_row_finished(other)) {
        pair->speedup = ratio_of(base, other, false, scratch);
        pair->speedup_all = ratio_of(base, other, true, scratch);
        allow_for_methods(pair);
        if (sets_fits_aside(base) && sets_fits_aside(other))
            allow_for_drift(pair);
    } else if (base->status == SX_ROW_TIMEOUT && sx_row_finished(other)) {
        double limit = sx_row_time_limit(base);
        pair->bound = SX_AT_LEAST;
        pair->speedup = (sx_estimate){limit / other->fit_s, limit / time_range(other).hi, INFINITY};
    } else if (sx_row_finished(base) && other->status == SX_ROW_TIMEOUT) {
        double limit = sx_row_time_limit(other);
        pair->bound = SX_AT_MOST;
        pair->speedup = (sx_estimate){base->fit_s / limit, 0, time_range(base).hi / limit};
    }
    if (pair->bound != SX_MEASURED)
        pair->speedup_all = pair->speedup;
    return pair->speedup.value > 0 && isfinite(pair->speedup.value);
}
