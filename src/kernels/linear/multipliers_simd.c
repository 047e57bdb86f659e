#include "kernels/linear/multipliers.h"

#include <float.h>
#include <math.h>

#include "kernels/simd/sum.h"

_Static_assert((int)SX_MULTIPLIER_GROUP == (int)SUM_LANES, "no loop here has a tail");

typedef struct {
    md rises, falls;
} freedom;

SX_INLINE freedom freedom_at(const sx_multipliers *m, size_t i) {
    vd beta = vd_load(m->beta + i), bound = vd_load(m->bound + i);
    return (freedom){vd_lt(beta, vd_max(bound, vd_set(0))), vd_lt(vd_min(bound, vd_set(0)), beta)};
}

static size_t list_near(const sx_multipliers *shared, double margin, uint32_t *positions) {
    const sx_multipliers m = *shared;
    size_t count = 0;
    for (size_t i = 0; i < m.count; i += VD_LANES) {
        freedom can = freedom_at(&m, i);
        vd residual = vd_load(m.residual + i);
        unsigned near = md_bits((can.rises & (can.falls | vd_le(vd_set(-margin), residual))) |
                                (can.falls & vd_le(residual, vd_set(margin))));
        SX_EACH(lane, VD_LANES) {
            positions[count] = (uint32_t)(i + lane);
            count += near >> lane & 1;
        }
    }
    return count;
}

typedef struct {
    vd residual, rate, penalty, beta, change;
    md free;
} point;

SX_INLINE point point_at(const sx_multipliers *m, size_t i, double penalty, double length) {
    vd bound = vd_load(m->bound + i), rate = vd_load(m->rate + i), own = vd_abs(bound) * penalty;
    vd residual = vd_load(m->residual + i) + rate * length;
    vd unclipped = vd_load(m->previous + i) + residual * own;
    vd beta = vd_min(vd_max(unclipped, vd_min(bound, vd_set(0))), vd_max(bound, vd_set(0)));
    return (point){residual, rate, own, beta, beta - vd_load(m->beta + i), vd_eq(beta, unclipped)};
}

static sx_derivatives derivatives(const sx_multipliers *m, double penalty, double length) {
    vd slope[SUM_VECTORS] = {{0}}, curvature[SUM_VECTORS] = {{0}};
    for (size_t i = 0; i < m->count; i += SUM_LANES) {
        SX_EACH(v, SUM_VECTORS) {
            point p = point_at(m, i + v * VD_LANES, penalty, length);
            slope[v] += p.change * p.rate;
            curvature[v] += vd_select(p.free, p.rate * p.rate * p.penalty, vd_set(0));
        }
    }
    return (sx_derivatives){vd_sum_lanes(slope), vd_sum_lanes(curvature)};
}

static size_t advance(const sx_multipliers *shared, double penalty, double length,
                      uint32_t *changed, sx_infeasibility *left) {
    const sx_multipliers m = *shared;
    vd squares[SUM_VECTORS] = {{0}}, largest = {0};
    size_t count = 0;
    for (size_t i = 0; i < m.count; i += SUM_LANES) {
        SX_EACH(v, SUM_VECTORS) {
            size_t at = i + v * VD_LANES;
            point p = point_at(&m, at, penalty, length);
            vd_store(m.residual + at, p.residual);
            vd_store(m.beta + at, p.beta);
            vd moved = vd_abs(p.beta - vd_load(m.previous + at));
            vd infeasibility = moved / vd_max(p.penalty, vd_set(DBL_MIN));
            squares[v] += infeasibility * moved;
            largest = vd_max(infeasibility, largest);
            unsigned changes = md_bits(vd_lt(vd_set(0), vd_abs(p.change)));
            SX_EACH(lane, VD_LANES) {
                changed[count] = m.rows[at + lane];
                m.rate[count] = p.change[lane];
                count += changes >> lane & 1;
            }
        }
    }
    *left = (sx_infeasibility){vd_fold_max(largest)[0], vd_sum_lanes(squares)};
    return count;
}

const sx_multiplier_kernels SX_ISA_NAME(sx_multipliers) = {list_near, derivatives, advance};
