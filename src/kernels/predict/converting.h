/* The screening kernels' `convert`. Each step takes several points, whose long chains of dependent
 * instructions can then overlap. */
#ifndef SX_KERNELS_PREDICT_CONVERTING_H
#define SX_KERNELS_PREDICT_CONVERTING_H

#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "kernels/predict/screening.h"
#include "kernels/simd/exp.h"

typedef int16_t half_vs __attribute__((vector_size(SX_VECTOR_BYTES / 2), may_alias));

/* Features from `j` on, of which `left` exist. */
SX_INLINE vd move_part(const double *point, const double *centre, double stretch, size_t j,
                       size_t left) {
    vd values = left >= VD_LANES ? vd_load(point + j) : vd_load_first(point + j, left);
    return (values - vd_load(centre + j)) * stretch;
}

/* Centres and stretches the features from `j` to before `end`, with zeros up to a whole vector, and
 * returns their squared length. */
SX_INLINE double move_features(const sx_screen_space *space, const double *point, size_t j,
                               size_t end, vf *moved, vf *largest) {
    const double *centre = space->centre, stretch = space->stretch;
    vd squares = {0};
    for (; j < end; j += VF_LANES) {
        size_t left = end - j;
        vd low, high = {0};
        if (left >= VF_LANES) {
            low = move_part(point, centre, stretch, j, VD_LANES);
            high = move_part(point, centre, stretch, j + VD_LANES, VD_LANES);
        } else {
            low = move_part(point, centre, stretch, j, left);
            if (left > VD_LANES)
                high = move_part(point, centre, stretch, j + VD_LANES, left - VD_LANES);
        }
        squares += vd_muladd(low, low, high * high);
        moved[j / VF_LANES] = vf_narrow(low, high);
        *largest = vf_max(vf_abs(moved[j / VF_LANES]), *largest);
    }
    return vd_fold_sum(squares)[0];
}

/* Moves a whole point, returns its half square, and finds its unit if asked. One that is too far
 * out is placed at the centre. */
SX_INLINE double move(const sx_screen_space *space, const double *point, vf *moved, float *unit) {
    size_t dims = space->dims, chunk = unit ? space->chunk : dims;
    double square = 0, longest = 0;
    vf largest = {0};
    for (size_t j = 0; j < dims; j += chunk) {
        double part = move_features(space, point, j, sx_min(j + chunk, dims), moved, &largest);
        longest = part > longest ? part : longest;
        square += part;
    }
    if (!(square / 2 <= space->farthest)) {
        memset(moved, 0, sx_round_up(dims, VF_LANES) * sizeof(float));
        square = INFINITY;
    }
    if (unit) {
        vf by_length = vf_set(sqrtf((float)longest) * (1 / SX_SCREEN_LONGEST));
        vf by_value = vf_fold_max(largest) * (1 / SX_SCREEN_LARGEST);
        *unit = vf_max(vf_max(by_length, by_value), vf_set(0x1p-40F))[0];
    }
    return square / 2;
}

SX_INLINE void find_factors(sx_screen_group *group, size_t lane) {
    vd excesses[2];
    for (size_t half = 0; half < 2; half++) {
        vd half_squares = vd_load(group->half_squares + lane + half * VD_LANES);
        vd capped = vd_min(half_squares, vd_set(SX_SCREEN_CAP));
        vd_store(group->factors + lane + half * VD_LANES, vd_exp2(-capped));
        excesses[half] = half_squares - capped;
    }
    vf_store(group->excesses + lane, vf_narrow(excesses[0], excesses[1]));
}

/* Rounds the group's point `i` to multiples of its unit. The memory would be idle meanwhile, so it
 * fetches a later point, `ahead`. */
SX_INLINE void quantise(const sx_screen_space *space, const vf *moved, half_vs *values,
                        sx_screen_group *group, size_t i, const double *ahead, vf *pull,
                        vf *drift) {
    const size_t vectors = sx_round_up(space->dims, VF_LANES) / VF_LANES;
    const float steps = 1 / group->units[i];
    const vf weight = vf_set(pull ? group->weights[i] * group->units[i] : 0);
    vf squares = {0};
    for (size_t v = 0, chunk = 0; v < vectors; chunk++) {
        vi twice_own = {0};
        for (size_t end = sx_min(v + space->chunk / VF_LANES, vectors); v < end; v++) {
            __builtin_prefetch(ahead + v * VF_LANES, 0, 2);
            vf scaled = moved[v] * steps;
            vf shifted = scaled + 0x1.8p23F; /* its low bits are the nearest whole number */
            vf whole = shifted - 0x1.8p23F, slip = scaled - whole;
            vi bits = (vi)shifted & UINT16_MAX;
            values[v] = __builtin_convertvector(bits, half_vs);
            twice_own = vi_dot16(twice_own, (vs)bits, (vs)vi_swap(bits, 2));
            squares = vf_muladd(slip, slip, squares);
            if (pull) {
                pull[v] = vf_muladd(weight, whole, pull[v]);
                drift[v] = vf_muladd(weight, slip, drift[v]);
            }
        }
        group->owns[chunk][i] = (uint32_t)(vi_fold_sum(twice_own)[0] / 2);
    }
    group->slips[i] = sqrtf(vf_fold_sum(squares)[0]) * group->units[i];
}

SX_INLINE const double *point_or_last(sx_row_set points, size_t i, size_t dims) {
    return sx_row_at(points, sx_min(i, points.count - 1), dims);
}

static void convert(const sx_screen_space *space, sx_row_set points, const double *coefficients,
                    size_t first, const sx_screen_scratch *scratch, void *words,
                    sx_screen_group *group) {
    size_t dims = space->dims, vectors = sx_round_up(dims, VF_LANES) / VF_LANES;
    for (size_t lane = 0; lane < SX_SCREEN_GROUP; lane += VF_LANES) {
        vf *moved = space->quantised ? (vf *)scratch->moved : (vf *)words + lane * vectors;
        for (size_t k = 0; k < VF_LANES; k++) {
            const double *point = point_or_last(points, first + lane + k, dims);
            group->half_squares[lane + k] =
                space->quantised ? move(space, point, moved + k * vectors, group->units + lane + k)
                                 : move(space, point, moved + k * vectors, NULL);
        }
        find_factors(group, lane);
        for (size_t i = lane; coefficients && i < lane + VF_LANES; i++)
            group->weights[i] =
                first + i < points.count ? (float)(coefficients[first + i] * group->factors[i]) : 0;
        if (!space->quantised)
            continue;
        for (size_t i = lane; i < lane + VF_LANES; i++, moved += vectors) {
            half_vs *values = (half_vs *)((int32_t *)words + i * space->stride);
            const double *ahead = point_or_last(points, first + i + VF_LANES, dims);
            if (coefficients)
                quantise(space, moved, values, group, i, ahead, (vf *)scratch->pull,
                         (vf *)scratch->drift);
            else
                quantise(space, moved, values, group, i, ahead, NULL, NULL);
        }
    }
}

#endif
