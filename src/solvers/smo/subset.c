/* Each row gets a code for its group and its rank there, each group gets a quota, and a
 * histogram of the codes finds the rank at which a quota is full. */
#include "solvers/smo/subset.h"

#include <math.h>

enum { CODES = SX_GROUPS * SX_RANKS, WORST_PAIR = CODES };

/* Free rows and violators are partly drawn at random. The worst of them lie close together and
 * would all do the same job, or take turns undoing it. Chance may set a row back by this many
 * ranks. */
static const uint32_t scatter = 32;
/* A subset grows to this many times the unsettled rows, if that is at most half of all. */
static const double room = 1.4;
/* Violations beyond this, which is 8 margins, all get the first rank. */
static const double deepest = 16;

typedef struct {
    uint32_t rows[CODES + 1]; /* by code */
    size_t groups[SX_GROUPS];
} histogram;

static void count_codes(histogram *seen, const uint32_t *codes, size_t count) {
    *seen = (histogram){0};
    for (size_t i = 0; i < count; i++)
        seen->rows[codes[i]]++;
    for (size_t code = 0; code < CODES; code++)
        seen->groups[code / SX_RANKS] += seen->rows[code];
}

/* Replaces the codes by the places of the best rows of each group, and returns their number. */
static size_t take_best(histogram *seen, size_t quotas[SX_GROUPS], uint32_t *codes, size_t count) {
    for (size_t code = 0; code < CODES; code++) {
        seen->rows[code] = (uint32_t)sx_min(seen->rows[code], quotas[code / SX_RANKS]);
        quotas[code / SX_RANKS] -= seen->rows[code];
    }
    size_t taken = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t code = codes[i], wanted = seen->rows[code] > 0;
        seen->rows[code] -= wanted;
        codes[taken] = (uint32_t)i;
        taken += wanted;
    }
    return taken;
}

/* Half of `total`, or what `other` leaves of it if that is more, but at most `wanted`. */
static size_t fair_part(size_t wanted, size_t other, size_t total) {
    return sx_min(wanted, sx_max(total / 2, total - sx_min(other, total)));
}

static size_t find_row(const sx_dual *dual, size_t count, double gradient,
                       bool (*can_move)(const sx_dual *, size_t)) {
    size_t i = 0;
    while (i + 1 < count && !(dual->gradient[i] == gradient && can_move(dual, i)))
        i++;
    return i;
}

sx_subset sx_choose_subset(sx_dual *dual, size_t count, sx_survey survey, size_t size) {
    uint32_t *codes = dual->places;
    sx_ranking ranking = {dual->beta,
                          dual->gradient,
                          dual->high,
                          dual->C,
                          .bias = sx_bias(survey),
                          .gap = sx_gap(survey),
                          .salt = sx_dual_draw(dual),
                          .scatter = scatter};
    dual->engine.rows->rank(&ranking, count, codes);
    /* With these two in it, a subset is sure to make progress. */
    codes[find_row(dual, count, survey.top, sx_can_rise)] = WORST_PAIR;
    codes[find_row(dual, count, survey.bottom, sx_can_fall)] = WORST_PAIR;
    histogram seen;
    count_codes(&seen, codes, count);

    const size_t *present = seen.groups;
    size_t violators = present[SX_RISING] + present[SX_FALLING], quotas[SX_GROUPS];
    size_t roomy = (size_t)(room * (double)(present[SX_FREE] + violators));
    size_t left = sx_max(size - 2, roomy <= count / 2 ? roomy : 0);
    bool complete = present[SX_FREE] + violators <= left;
    left -= quotas[SX_FREE] = fair_part(present[SX_FREE], violators, left);
    left -= quotas[SX_RISING] = fair_part(present[SX_RISING], present[SX_FALLING], left);
    left -= quotas[SX_FALLING] = sx_min(present[SX_FALLING], left);
    quotas[SX_SETTLED] = left;

    size_t taken = take_best(&seen, quotas, codes, count);
    sx_dual_bring_forward(dual, dual->places, taken);
    return (sx_subset){taken, complete};
}

size_t sx_deepest_violators(sx_dual *dual, size_t first, size_t count, size_t pairs) {
    sx_ranking ranking = {dual->beta + first,
                          dual->gradient + first,
                          dual->high + first,
                          dual->C,
                          .bias = sx_bias(sx_dual_survey(dual, first)),
                          .gap = deepest};
    dual->engine.rows->rank(&ranking, count, dual->places);
    histogram seen;
    count_codes(&seen, dual->places, count);
    pairs = sx_min(pairs, sx_min(seen.groups[SX_RISING], seen.groups[SX_FALLING]));
    size_t quotas[SX_GROUPS] = {[SX_RISING] = pairs, [SX_FALLING] = pairs};
    return take_best(&seen, quotas, dual->places, count);
}
