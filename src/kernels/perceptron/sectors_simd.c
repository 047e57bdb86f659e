#include <string.h>

#include "base/arena.h"
#include "kernels/perceptron/sectors.h"
#include "kernels/simd/simd.h"

/* Rounding. Single precision moves t . z - q by under 2^-20 of the sum of |z|, plus 2^-5 of a bin.
 * Double precision, the exact score's included, adds 2^-48 of that sum, of |q| and of the means,
 * which the least deviation holds to 2^-13 of a bin. The least scale keeps underflow far lower. */
static const float side_slack = 0x1p-18F, bin_slack = 0x1p-4F;
static const double least_scale = 1e-200;

enum { BLOCK = 256 };

/* Rounds down to one of `count` whole numbers from 0. */
SX_INLINE vi step_of(vf place, size_t count) {
    return __builtin_convertvector(vf_min(vf_max(place, vf_set(0)), vf_set((float)count - 1)), vi);
}

/* Gives t and then q for a vector of sets, repeating the last. Zeros if they are too small. */
SX_INLINE void normalise(const sx_chart *chart, const double *weights, size_t first, size_t count,
                         size_t dims, vd out[SX_SECTOR_DIMS + 1]) {
    vd w[SX_SECTOR_DIMS + 1], scale = vd_set(0);
    SX_UNROLL
    for (size_t j = 0; j <= dims; j++) {
        vd values = vd_set(0);
        SX_UNROLL
        for (size_t k = 0; k < VD_LANES; k++)
            values[k] = weights[sx_min(first + k, count - 1) * sx_weights_stride(dims) + j];
        w[j] = values;
    }
    SX_UNROLL
    for (size_t j = 0; j < dims; j++) {
        w[dims] += w[j] * chart->means[j];
        w[j] *= chart->deviations[j];
        scale = vd_max(scale, vd_abs(w[j]));
    }
    vd inverse = vd_select(vd_lt(scale, vd_set(least_scale)), vd_set(0), 1 / scale);
    SX_UNROLL
    for (size_t j = 0; j <= dims; j++)
        out[j] = w[j] * (j < dims ? inverse : -inverse);
}

/* A coordinate's bits, spaced as a cell's number has them. */
SX_INLINE vi spread_coordinate(vf t, size_t dims) {
    size_t side = (size_t)1 << sx_side_bits(dims);
    vi coordinate = step_of((t + 1) * ((float)side / 2), side), spread = vi_set(0);
    if (dims <= 2)
        return coordinate;
    SX_UNROLL
    for (size_t bit = 0; bit < sx_side_bits(dims); bit++)
        spread |= (coordinate & vi_set(1 << bit)) << (int)(bit * (dims - 2));
    return spread;
}

/* The largest of t is off by two roundings in double precision, so in single it is exact. */
SX_INLINE vi cell_of(const vf t[SX_SECTOR_DIMS], size_t dims) {
    int32_t face_cells = (int32_t)sx_face_cells(dims);
    vi cell = vi_set(2 * (int32_t)dims * face_cells);
    SX_UNROLL
    for (size_t axis = 0; axis < dims; axis++) {
        vi on_face = (((vi)t[axis] >> 31) & face_cells) + 2 * (int32_t)axis * face_cells;
        SX_UNROLL
        for (size_t k = 0; k < dims - 1; k++)
            on_face |= spread_coordinate(t[(axis + 1 + k) % dims], dims) << (int)k;
        cell = vi_select(vf_eq(vf_abs(t[axis]), vf_set(1)), on_face, cell);
    }
    return cell;
}

SX_INLINE void locate_of(sx_chart chart, const double *weights, size_t count, size_t dims,
                         int32_t *cells, int32_t *bins) {
    for (size_t first = 0; first < count; first += VF_LANES) {
        vd low[SX_SECTOR_DIMS + 1], high[SX_SECTOR_DIMS + 1];
        vf t[SX_SECTOR_DIMS + 1];
        normalise(&chart, weights, first, count, dims, low);
        normalise(&chart, weights, first + VD_LANES, count, dims, high);
        SX_UNROLL
        for (size_t j = 0; j <= dims; j++)
            t[j] = vf_narrow(low[j], high[j]);
        vf place = (t[dims] + (float)SX_BINS_SPAN / 2) * ((float)chart.bins / (float)SX_BINS_SPAN);
        vi_store(cells + first, cell_of(t, dims));
        vi_store(bins + first, step_of(place, chart.bins));
    }
}

/* A constant unrolls the features. */
static void locate(const sx_chart *chart, const double *weights, size_t count, int32_t *cells,
                   int32_t *bins) {
    SX_UNROLL
    for (size_t dims = 1; dims <= SX_SECTOR_DIMS; dims++)
        if (dims == chart->data.dims)
            locate_of(*chart, weights, count, dims, cells, bins);
}

/* Takes each row's t . z at its most favourable in the box. A positive row is then wrong in all
 * bins above its own, and a negative row in all below: this gives the bin where that changes. */
SX_INLINE vi turns_of(const sx_chart *chart, const sx_box *box, size_t first) {
    const float *column = chart->columns + first;
    vf middle = vf_set((float)chart->bins / 2), reach = vf_set(bin_slack);
    for (size_t j = 0; j < chart->data.dims; j++, column += chart->data.rows) {
        middle = vf_muladd(vf_set(box->middle[j]), vf_load(column), middle);
        reach = vf_muladd(vf_set(box->reach[j] + side_slack), vf_abs(vf_load(column)), reach);
    }
    vf labels = vf_load(column);
    return vi_count(step_of(vf_muladd(labels, reach, middle), chart->bins),
                    vf_lt(vf_set(0), labels));
}

static void tabulate(const sx_chart *given, const sx_box *sides, uint32_t *table) {
    const sx_chart chart = *given;
    const sx_box box = *sides;
    int32_t *changes = memset(table, 0, (chart.bins + 1) * sizeof *table);
    for (size_t first = 0; first < chart.data.rows; first += BLOCK) {
        int32_t turns[BLOCK];
        size_t count = sx_min(BLOCK, chart.data.rows - first);
        for (size_t i = 0; i < count; i += VF_LANES)
            vi_store(turns + i, turns_of(&chart, &box, first + i));
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            changes[turns[i]] += chart.data.y[first + i];
    }
    uint32_t wrong = (uint32_t)chart.negatives;
    for (size_t bin = 0; bin < chart.bins; bin++)
        table[bin] = wrong += table[bin];
}

const sx_sector_kernels SX_ISA_NAME(sx_sectors) = {locate, tabulate};
