/* Each row gets a priority from its group and its rank there, each group gets a quota, and a
 * histogram of the priorities finds the rank at which a quota is full. */
#include "solvers/svm/smo/selection.h"

#include <math.h>

enum { PRIORITIES = SX_GROUPS * SX_RANKS, TAKEN = PRIORITIES }; /* for rows that must be in */

typedef struct {
    uint32_t rows[PRIORITIES]; /* by priority */
    size_t groups[SX_GROUPS];
} histogram;

/* Neighbours often have the same priority, so they take turns among several tallies. */
static void count_priorities(histogram *seen, const uint32_t *priorities, size_t count) {
    enum { TURNS = 4 };
    uint32_t tallies[TURNS][PRIORITIES + 8] = {{0}};
    size_t i = 0;
    for (; i + TURNS <= count; i += TURNS)
        for (size_t turn = 0; turn < TURNS; turn++)
            tallies[turn][priorities[i + turn]]++;
    for (; i < count; i++)
        tallies[0][priorities[i]]++;
    for (size_t group = 0; group < SX_GROUPS; group++) {
        uint32_t rows = 0;
        for (size_t priority = group * SX_RANKS; priority < (group + 1) * SX_RANKS; priority++)
            rows += seen->rows[priority] = tallies[0][priority] + tallies[1][priority] +
                                           tallies[2][priority] + tallies[3][priority];
        seen->groups[group] = rows;
    }
}

typedef enum { NONE, ALL, SOME } portion;

/* Which rows of each priority the quotas take. They are left with what the priorities marked SOME
 * get. */
static void share_out(const histogram *seen, size_t quotas[SX_GROUPS],
                      uint8_t portions[PRIORITIES]) {
    for (size_t group = 0; group < SX_GROUPS; group++) {
        size_t priority = group * SX_RANKS, end = priority + SX_RANKS;
        for (; priority < end && seen->rows[priority] <= quotas[group]; priority++) {
            quotas[group] -= seen->rows[priority];
            portions[priority] = ALL;
        }
        if (priority < end)
            portions[priority] = SOME;
    }
}

/* Replaces the priorities by the places of the best rows of each group, and returns their number.
 */
static size_t take_best(const histogram *seen, size_t quotas[SX_GROUPS], uint32_t *priorities,
                        size_t count) {
    uint8_t portions[PRIORITIES + 1] = {[TAKEN] = ALL};
    share_out(seen, quotas, portions);
    size_t taken = 0;
    for (size_t i = 0; i < count; i++) {
        size_t takes = portions[priorities[i]], group = priorities[i] / SX_RANKS;
        if (takes == SOME) {
            takes = quotas[group] > 0;
            quotas[group] -= takes;
        }
        priorities[taken] = (uint32_t)i;
        taken += takes;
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

sx_subproblem sx_select_subproblem(sx_dual *dual, size_t count, sx_kkt kkt, size_t size) {
    bool few_features = sx_has_few_features(dual);
    sx_ranking_rule rule = {sx_bias(kkt), sx_gap(kkt), sx_dual_draw(dual),
                            sx_selection_jitter(few_features)};
    uint32_t *priorities = dual->places;
    dual->scan->priorities(sx_dual_variables(dual, 0, count), rule, priorities);
    /* With the largest violating pair in it, a subproblem is sure to make progress. */
    priorities[find_row(dual, count, kkt.top, sx_can_rise)] = TAKEN;
    priorities[find_row(dual, count, kkt.bottom, sx_can_fall)] = TAKEN;
    histogram seen;
    count_priorities(&seen, priorities, count);

    const size_t *present = seen.groups;
    size_t violators = present[SX_RISING] + present[SX_FALLING], quotas[SX_GROUPS];
    size_t active = present[SX_FREE] + violators;
    size_t roomy = (size_t)(sx_selection_room(few_features) * (double)active);
    size_t left = sx_max(size - 2, roomy <= count / 2 ? roomy : sx_min(kkt.free, count / 4));
    bool complete = active <= left;
    left -= quotas[SX_FREE] = fair_part(present[SX_FREE], violators, left);
    left -= quotas[SX_RISING] = fair_part(present[SX_RISING], present[SX_FALLING], left);
    left -= quotas[SX_FALLING] = sx_min(present[SX_FALLING], left);
    quotas[SX_SATISFIED] = left;

    size_t taken = take_best(&seen, quotas, priorities, count);
    sx_dual_bring_forward(dual, dual->places, taken);
    return (sx_subproblem){taken, complete};
}

size_t sx_select_worst_violators(sx_dual *dual, size_t first, size_t count, double total,
                                 const double usual_bounds[2]) {
    /* Violations beyond this gap, which is 8 margins, all get the first rank. */
    sx_ranking_rule rule = {.bias = sx_bias(sx_dual_kkt(dual, first)), .gap = 16};
    dual->scan->priorities(sx_dual_variables(dual, first, count), rule, dual->places);
    histogram seen;
    count_priorities(&seen, dual->places, count);
    total = fmin(total, fmin((double)seen.groups[SX_FALLING] * usual_bounds[0],
                             (double)seen.groups[SX_RISING] * usual_bounds[1]));
    size_t quotas[SX_GROUPS] = {[SX_FALLING] = (size_t)(total / usual_bounds[0] + 0.5),
                                [SX_RISING] = (size_t)(total / usual_bounds[1] + 0.5)};
    size_t taken = take_best(&seen, quotas, dual->places, count);
    for (size_t k = 0; k < taken; k++)
        dual->places[k] += (uint32_t)first;
    return taken;
}
