/* Each row gets a code for its group and its rank there, each group gets a quota, and a
 * histogram of the codes finds the rank at which a quota is full. */
#include "solvers/svm/smo/subset.h"

#include <math.h>

enum { CODES = SX_GROUPS * SX_RANKS, TAKEN = CODES }; /* the last is for rows that must be in */

typedef struct {
    /* Free rows and violators are partly drawn at random. The worst of them lie close together and
     * would all do the same job, or take turns undoing it. Chance may set a row back by this many
     * ranks. */
    uint32_t scatter;
    /* A subset grows to this many times the unsettled rows, if that is at most half of all. */
    double room;
} manner;

/* Many free rows show that rows are less alike, and the worst can be trusted more. */
static manner manner_for(const sx_engine *engine, sx_survey survey) {
    if (sx_engine_is_narrow(engine))
        return (manner){32, 2};
    return (manner){survey.free > 128 ? 16 : 24, 0.8};
}

/* Violations beyond this, which is 8 margins, all get the first rank. */
static const double deepest = 16;

typedef struct {
    uint32_t rows[CODES]; /* by code */
    size_t groups[SX_GROUPS];
} histogram;

/* Neighbours often have the same code, so they take turns among several tallies. */
static void count_codes(histogram *seen, const uint32_t *codes, size_t count) {
    enum { TURNS = 4 };
    uint32_t tallies[TURNS][CODES + 8] = {{0}};
    size_t i = 0;
    for (; i + TURNS <= count; i += TURNS)
        for (size_t turn = 0; turn < TURNS; turn++)
            tallies[turn][codes[i + turn]]++;
    for (; i < count; i++)
        tallies[0][codes[i]]++;
    for (size_t group = 0; group < SX_GROUPS; group++) {
        uint32_t rows = 0;
        for (size_t code = group * SX_RANKS; code < (group + 1) * SX_RANKS; code++)
            rows += seen->rows[code] =
                tallies[0][code] + tallies[1][code] + tallies[2][code] + tallies[3][code];
        seen->groups[group] = rows;
    }
}

typedef enum { NONE, ALL, SOME } portion;

/* Which rows of each code the quotas take. They are left with what the codes marked SOME get. */
static void share_out(const histogram *seen, size_t quotas[SX_GROUPS], uint8_t portions[CODES]) {
    for (size_t group = 0; group < SX_GROUPS; group++) {
        size_t code = group * SX_RANKS, end = code + SX_RANKS;
        for (; code < end && seen->rows[code] <= quotas[group]; code++) {
            quotas[group] -= seen->rows[code];
            portions[code] = ALL;
        }
        if (code < end)
            portions[code] = SOME;
    }
}

/* Replaces the codes by the places of the best rows of each group, and returns their number. */
static size_t take_best(const histogram *seen, size_t quotas[SX_GROUPS], uint32_t *codes,
                        size_t count) {
    uint8_t portions[CODES + 1] = {[TAKEN] = ALL};
    share_out(seen, quotas, portions);
    size_t taken = 0;
    for (size_t i = 0; i < count; i++) {
        size_t takes = portions[codes[i]], group = codes[i] / SX_RANKS;
        if (takes == SOME) {
            takes = quotas[group] > 0;
            quotas[group] -= takes;
        }
        codes[taken] = (uint32_t)i;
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

static void give_codes(sx_dual *dual, size_t count, sx_survey survey, size_t kept) {
    sx_standing standing = {dual->beta,
                            dual->gradient,
                            dual->high,
                            dual->C,
                            .bias = sx_bias(survey),
                            .gap = sx_gap(survey),
                            .salt = sx_dual_draw(dual),
                            .scatter = manner_for(&dual->engine, survey).scatter};
    uint32_t *codes = dual->places;
    dual->engine.rows->rank(&standing, count, codes);
    for (size_t i = 0; i < kept; i++)
        codes[i] = TAKEN;
    /* With these two in it, a subset is sure to make progress. */
    codes[find_row(dual, count, survey.top, sx_can_rise)] = TAKEN;
    codes[find_row(dual, count, survey.bottom, sx_can_fall)] = TAKEN;
}

sx_subset sx_choose_subset(sx_dual *dual, size_t count, sx_survey survey, sx_wanted wanted) {
    give_codes(dual, count, survey, wanted.kept);
    histogram seen;
    count_codes(&seen, dual->places, count);

    const size_t *present = seen.groups;
    size_t violators = present[SX_RISING] + present[SX_FALLING], quotas[SX_GROUPS];
    size_t unsettled = present[SX_FREE] + violators, needed = unsettled + unsettled / 3 + 32;
    size_t size = sx_max(wanted.least, sx_min(wanted.kept + needed, wanted.most));
    size_t roomy = (size_t)(manner_for(&dual->engine, survey).room * (double)unsettled);
    size_t left = sx_max(size - wanted.kept - 2, wanted.kept + roomy <= count / 2 ? roomy : 0);
    bool complete = unsettled <= left;
    left -= quotas[SX_FREE] = fair_part(present[SX_FREE], violators, left);
    left -= quotas[SX_RISING] = fair_part(present[SX_RISING], present[SX_FALLING], left);
    left -= quotas[SX_FALLING] = sx_min(present[SX_FALLING], left);
    quotas[SX_SETTLED] = left;

    size_t taken = take_best(&seen, quotas, dual->places, count);
    sx_dual_bring_forward(dual, dual->places, taken);
    return (sx_subset){taken, complete};
}

size_t sx_deepest_violators(sx_dual *dual, size_t first, size_t count, size_t pairs) {
    sx_standing standing = {dual->beta + first,
                            dual->gradient + first,
                            dual->high + first,
                            dual->C,
                            .bias = sx_bias(sx_dual_survey(dual, first)),
                            .gap = deepest};
    dual->engine.rows->rank(&standing, count, dual->places);
    histogram seen;
    count_codes(&seen, dual->places, count);
    pairs = sx_min(pairs, sx_min(seen.groups[SX_RISING], seen.groups[SX_FALLING]));
    size_t quotas[SX_GROUPS] = {[SX_RISING] = pairs, [SX_FALLING] = pairs};
    return take_best(&seen, quotas, dual->places, count);
}
