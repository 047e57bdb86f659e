#include "kernels/smo/scan.h"

#include <math.h>

#include "kernels/simd/sum.h"

typedef struct {
    vd gradient;
    md can_rise, can_fall;
} row_lanes;

/* A vector of rows from i on, or for the tail, row i in every lane. */
SX_INLINE row_lanes rows_at(sx_variables rows, size_t i, bool tail) {
    vd beta = tail ? vd_set(rows.beta[i]) : vd_load(rows.beta + i);
    vd bound = tail ? vd_set(rows.bound[i]) : vd_load(rows.bound + i);
    return (row_lanes){tail ? vd_set(rows.gradient[i]) : vd_load(rows.gradient + i),
                       vd_lt(beta, vd_max(bound, vd_set(0))),
                       vd_lt(vd_min(bound, vd_set(0)), beta)};
}

typedef struct {
    vd top, bottom, free;
} kkt_lanes;

/* Returns the gradient of the free rows, and 0 for the others. */
SX_INLINE vd include_rows(kkt_lanes *all, row_lanes at) {
    all->top = vd_max(vd_select(at.can_rise, at.gradient, vd_set(-HUGE_VAL)), all->top);
    all->bottom = vd_min(vd_select(at.can_fall, at.gradient, vd_set(HUGE_VAL)), all->bottom);
    all->free += vd_select(at.can_rise & at.can_fall, vd_set(1), vd_set(0));
    return vd_select(at.can_rise & at.can_fall, at.gradient, vd_set(0));
}

static sx_kkt kkt(sx_variables rows) {
    kkt_lanes all = {vd_set(-HUGE_VAL), vd_set(HUGE_VAL), vd_set(0)};
    vd sums[SUM_VECTORS] = {{0}};
    size_t i = 0;
    for (; i + SUM_LANES <= rows.count; i += SUM_LANES) {
        SX_EACH(v, SUM_VECTORS)
            sums[v] += include_rows(&all, rows_at(rows, i + v * VD_LANES, false));
    }
    double sum = vd_sum_lanes(sums);
    all.free = vd_fold_sum(all.free);
    for (; i < rows.count; i++)
        sum += include_rows(&all, rows_at(rows, i, true))[0];
    /* Adding 0 turns -0, which ties with it, into 0. */
    return (sx_kkt){vd_fold_max(all.top)[0] + 0.0, vd_fold_min(all.bottom)[0] + 0.0,
                    (size_t)all.free[0], sum};
}

SX_INLINE vd slacks_of(row_lanes at, double bias) {
    vd excess = at.gradient - bias, far = vd_set(HUGE_VAL);
    return vd_min(vd_select(at.can_rise, -excess, far), vd_select(at.can_fall, excess, far));
}

static void slacks(sx_variables rows, double bias, double *out) {
    size_t i = 0;
    for (; i + VD_LANES <= rows.count; i += VD_LANES)
        vd_store(out + i, slacks_of(rows_at(rows, i, false), bias));
    for (; i < rows.count; i++)
        out[i] = slacks_of(rows_at(rows, i, true), bias)[0];
}

/* 1 if beta can rise, plus 2 if it can fall. */
SX_INLINE vd ways_of(row_lanes at) {
    return vd_select(at.can_rise, vd_set(1), vd_set(0)) +
           vd_select(at.can_fall, vd_set(2), vd_set(0));
}

SX_INLINE vi priorities_at(sx_variables rows, sx_ranking_rule rule, size_t i, bool tail) {
    row_lanes low = rows_at(rows, i, tail), high = rows_at(rows, tail ? i : i + VD_LANES, tail);
    vf excess = vf_narrow((low.gradient - rule.bias) * (1 / rule.gap),
                          (high.gradient - rule.bias) * (1 / rule.gap));
    vf ways = vf_narrow(ways_of(low), ways_of(high));
    mf rises = vf_eq(ways, vf_set(1)), free = vf_eq(ways, vf_set(3));
    mf violates = vf_lt(vf_set(0), vf_select(rises, excess, -excess));

    /* A float's bits are nearly its logarithm. */
    vi rank = (((vi)vf_set(1) - (vi)vf_abs(excess)) >> 8) * 3 >> 15;
    vu noise = ((vu)vi_lanes() + ((uint32_t)i + rule.seed)) * 0x9E3779B1U;
    noise = ((noise ^ noise >> 15) * 0x85EBCA6BU >> 16) * rule.jitter >> 16;
    rank = vi_select(free | violates, rank + (vi)noise, SX_RANKS / 2 - rank);
    vi group = vi_select(rises, vi_set(SX_RISING), vi_set(SX_FALLING));
    group = vi_select(free, vi_set(SX_FREE), vi_select(violates, group, vi_set(SX_SATISFIED)));
    return group * SX_RANKS + vi_min(vi_max(rank, vi_set(0)), vi_set(SX_RANKS - 1));
}

static void priorities(sx_variables rows, sx_ranking_rule rule, uint32_t *out) {
    size_t i = 0;
    for (; i + VF_LANES <= rows.count; i += VF_LANES)
        vu_store(out + i, (vu)priorities_at(rows, rule, i, false));
    for (; i < rows.count; i++)
        out[i] = (uint32_t)priorities_at(rows, rule, i, true)[0];
}

const sx_scan_kernels SX_ISA_NAME(sx_smo_scan) = {kkt, slacks, priorities};
