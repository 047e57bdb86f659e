/* Choosing the rows to solve next. Each row gets a group and a rank within it, each group a quota,
 * and a histogram finds the rank at which a quota is full. */
#include <math.h>
#include <string.h>

#include "solvers/smo/dual.h"

enum { FREE, RISING, FALLING, SETTLED, GROUPS };
enum { RANKS = 64 }; /* 0 is the best; three to a factor of two */

static const double scatter = 32;
static const double free_share = 0.5;

/* How many ranks `value` lies below `scale`. A double's bits are nearly its logarithm. */
static int ranks_below(double scale, double value) {
    int64_t scale_bits = 0, value_bits = 0;
    memcpy(&scale_bits, &scale, sizeof scale);
    memcpy(&value_bits, &value, sizeof value);
    return (int)(((scale_bits - value_bits) >> 32) * 3 >> 20);
}

static uint32_t mix(uint32_t value) {
    value *= 0x9E3779B1U;
    return (value ^ value >> 15) * 0x85EBCA6BU;
}

/* Free rows go by their violation and settled ones by their nearness to the margin. The violators
 * are partly shuffled, because the worst of them lie close together and would do the same job. */
static void rank_rows(sx_dual *dual, size_t count, sx_survey survey, uint8_t *codes) {
    double bias = fmin(fmax(dual->bias, survey.bottom), survey.top), gap = sx_gap(survey);
    uint32_t salt = mix(++dual->draws + (uint32_t)dual->job->params.seed);
    for (size_t i = 0; i < count; i++) {
        double excess = dual->gradient[i] - bias;
        bool rises = sx_can_rise(dual, i), falls = sx_can_fall(dual, i);
        bool violates = (rises & (excess > 0)) | (falls & (excess < 0));
        int group = rises & falls ? FREE : !violates ? SETTLED : rises ? RISING : FALLING;
        int rank = ranks_below(gap, fabs(excess));
        if (group == SETTLED)
            rank = RANKS / 2 - rank;
        else if (group != FREE)
            rank += (int)((mix(dual->rows[i] ^ salt) >> 16) * (uint32_t)scatter >> 16);
        codes[i] = (uint8_t)(group * RANKS + (rank < 0 ? 0 : rank < RANKS ? rank : RANKS - 1));
    }
}

/* What is left of `total` after `other`, but at least `share` of it, and at most `wanted`. */
static size_t fair_part(size_t wanted, size_t other, size_t total, double share) {
    return sx_min(wanted, sx_max((size_t)(share * (double)total), total - sx_min(other, total)));
}

/* Turns the count of each code into how many rows of it to take. Returns whether that is all but
 * the settled ones. */
static bool set_quotas(uint32_t counts[GROUPS * RANKS], size_t size) {
    size_t present[GROUPS] = {0}, quotas[GROUPS];
    for (size_t code = 0; code < GROUPS * RANKS; code++)
        present[code / RANKS] += counts[code];
    size_t violators = present[RISING] + present[FALLING];
    quotas[FREE] = fair_part(present[FREE], violators, size, free_share);
    size_t left = size - quotas[FREE];
    quotas[RISING] = fair_part(present[RISING], present[FALLING], left, 0.5);
    quotas[FALLING] = sx_min(present[FALLING], left - quotas[RISING]);
    quotas[SETTLED] = left - quotas[RISING] - quotas[FALLING];
    for (size_t code = 0; code < GROUPS * RANKS; code++) {
        counts[code] = (uint32_t)sx_min(counts[code], quotas[code / RANKS]);
        quotas[code / RANKS] -= counts[code];
    }
    return present[FREE] + violators <= size;
}

/* With the worst pair in it, a subset is sure to make progress. */
static void flag_worst_pair(const sx_dual *dual, size_t count, sx_survey survey, uint8_t *flags) {
    size_t i = 0, j = 0;
    while (i + 1 < count && !(dual->gradient[i] == survey.top && sx_can_rise(dual, i)))
        i++;
    while (j + 1 < count && !(dual->gradient[j] == survey.bottom && sx_can_fall(dual, j)))
        j++;
    flags[i] = flags[j] = true;
}

sx_subset sx_choose_subset(sx_dual *dual, size_t count, sx_survey survey, size_t size) {
    uint8_t *codes = (uint8_t *)dual->by_row;
    uint32_t counts[GROUPS * RANKS] = {0};
    rank_rows(dual, count, survey, codes);
    for (size_t i = 0; i < count; i++)
        counts[codes[i]]++;
    bool complete = set_quotas(counts, size - 2);
    for (size_t i = 0; i < count; i++) {
        bool taken = counts[codes[i]] > 0;
        counts[codes[i]] -= taken;
        codes[i] = taken;
    }
    flag_worst_pair(dual, count, survey, codes);
    return (sx_subset){sx_dual_partition(dual, codes, count), complete};
}
