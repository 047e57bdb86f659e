#include "kernels/perceptron/boxes.h"

#include <string.h>

#include "base/arena.h"
#include "kernels/simd/simd.h"

/* Single precision moves a product by under 2^-20 of the sum of |z|. Double precision, the exact
 * score's included, adds 2^-46 of that sum and of the means over their deviations, and so under
 * 2^-23 of the sum. Every reach is longer by more than both. */
static const float slack = 0x1p-19F;

/* Calls a function with its last argument, the features, as a constant, which unrolls them. */
#define WITH_DIMS(dims, function, ...)                               \
    SX_UNROLL                                                        \
    for (size_t constant = 1; constant <= SX_CHART_DIMS; constant++) \
        if (constant == (dims))                                      \
    function(__VA_ARGS__, constant)

SX_INLINE void plot_rows_of(sx_chart chart, sx_matrix data, size_t begin, size_t end, sx_plot rows,
                            size_t dims) {
    for (size_t j = 0; j < dims; j++) {
        double scale = 1 / chart.deviations[j];
        for (size_t i = begin; i < end; i++)
            rows.values[j * rows.stride + i] =
                (float)((data.x[i * dims + j] - chart.means[j]) * scale) * data.y[i];
    }
    for (size_t i = begin; i < end; i++)
        rows.values[dims * rows.stride + i] = data.y[i];
}

static void plot_rows(const sx_chart *chart, const sx_matrix *data, size_t begin, size_t end,
                      const sx_plot *rows) {
    WITH_DIMS(chart->dims, plot_rows_of, *chart, *data, begin, end, *rows);
}

/* A vector's worth of sets, repeating the last. */
SX_INLINE void plot_lanes(const sx_chart *chart, const double *weights, size_t count, size_t dims,
                          vd p[SX_CHART_DIMS + 1]) {
    SX_UNROLL
    for (size_t j = 0; j <= dims; j++) {
        vd values = vd_set(0);
        SX_UNROLL
        for (size_t k = 0; k < VD_LANES; k++)
            values[k] = weights[sx_min(k, count - 1) * sx_weights_stride(dims) + j];
        p[j] = values;
    }
    vd largest = vd_set(0);
    SX_UNROLL
    for (size_t j = 0; j < dims; j++) {
        p[dims] += p[j] * chart->means[j];
        p[j] *= chart->deviations[j];
        largest = vd_max(largest, vd_abs(p[j]));
    }
    largest = vd_max(largest, vd_abs(p[dims]));
    vd scale = vd_select(vd_lt(largest * largest, vd_set(SX_LEAST_SQUARE)), vd_set(0), 1 / largest);
    SX_UNROLL
    for (size_t j = 0; j <= dims; j++)
        p[j] *= scale;
}

SX_INLINE void plot_weights_of(sx_chart chart, const double *weights, size_t count, size_t first,
                               sx_point *points, size_t dims) {
    memset(points, 0, count * sizeof *points);
    for (size_t i = 0; i < count; i += VD_LANES) {
        vd p[SX_CHART_DIMS + 1];
        plot_lanes(&chart, weights + i * sx_weights_stride(dims), count - i, dims, p);
        SX_UNROLL
        for (size_t j = 0; j <= dims; j++) {
            vf narrow = vf_narrow(p[j], p[j]);
            SX_UNROLL
            for (size_t k = 0; k < VD_LANES; k++)
                if (i + k < count)
                    points[i + k].at[j] = narrow[k];
        }
    }
    for (size_t i = 0; i < count; i++)
        points[i].at[SX_NUMBER] = (float)(int32_t)(first + i);
}

static void plot_weights(const sx_chart *chart, const double *weights, size_t count, size_t first,
                         sx_point *points) {
    WITH_DIMS(chart->dims, plot_weights_of, *chart, weights, count, first, points);
}

static void enclose(const sx_point *points, size_t count, sx_box *result) {
    sx_box box = {points[0], points[0]};
    for (size_t i = 1; i < count; i++) {
#pragma omp simd
        for (size_t j = 0; j < SX_POINT_VALUES; j++) {
            float at = points[i].at[j];
            box.low.at[j] = at < box.low.at[j] ? at : box.low.at[j];
            box.high.at[j] = at > box.high.at[j] ? at : box.high.at[j];
        }
    }
    *result = box;
}

/* Every point is exchanged with the first that is not below, so no branch depends on it. */
static size_t part(sx_point *points, size_t count, size_t axis, float pivot) {
    typedef float whole_point __attribute__((vector_size(sizeof(sx_point)), may_alias, aligned(4)));
    whole_point *whole = (whole_point *)points;
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        size_t is_below = points[i].at[axis] < pivot;
        whole_point point = whole[i];
        whole[i] = whole[below];
        whole[below] = point;
        below += is_below;
    }
    return below;
}

typedef struct {
    vf middle[SX_CHART_DIMS + 1], reach[SX_CHART_DIMS + 1];
} spread_box;

SX_INLINE void spread(const sx_point *low, const sx_point *high, size_t dims, spread_box *box) {
    SX_UNROLL
    for (size_t j = 0; j <= dims; j++) {
        box->middle[j] = vf_set((high->at[j] + low->at[j]) / 2);
        box->reach[j] = vf_set((high->at[j] - low->at[j]) / 2 + slack);
    }
}

/* The last coordinate's size is always 1. In the slack it is 0, which leaves a row undecided. */
SX_INLINE vf reach_at(const sx_plot *rows, size_t first, const spread_box *box, size_t dims) {
    vf reach = box->reach[dims];
    SX_UNROLL
    for (size_t j = 0; j < dims; j++)
        reach = vf_muladd(vf_abs(vf_load(rows->values + j * rows->stride + first)), box->reach[j],
                          reach);
    return reach;
}

SX_INLINE vf middle_at(const sx_plot *rows, size_t first, const spread_box *box, size_t dims) {
    vf middle = vf_load(rows->values + first) * box->middle[0];
    SX_UNROLL
    for (size_t j = 1; j <= dims; j++)
        middle =
            vf_muladd(vf_load(rows->values + j * rows->stride + first), box->middle[j], middle);
    return middle;
}

/* Compared as integers, which leaves the multipliers free. A positive float orders as its bits do,
 * and any negative one comes below it. */
SX_INLINE mf exceeds(vf value, vf reach) {
    return vi_lt((vi)reach, (vi)value);
}

/* Two boxes at a time fit in the registers. Points all have the same reach. */
SX_INLINE void try_of(sx_plot rows, const sx_point *corners, bool are_points, sx_verdict *verdicts,
                      size_t dims) {
    const size_t together = are_points ? SX_BOXES : 2, apart = are_points ? 1 : 2;
    for (size_t first = 0; first < SX_BOXES; first += together) {
        spread_box boxes[SX_BOXES];
        vi wrong[SX_BOXES] = {0}, right[SX_BOXES] = {0};
        SX_UNROLL
        for (size_t b = 0; b < together; b++)
            spread(corners + (first + b) * apart, corners + (first + b + 1) * apart - 1, dims,
                   &boxes[b]);
        for (size_t i = 0; i < rows.count; i += VF_LANES) {
            SX_UNROLL
            for (size_t b = 0; b < together; b++) {
                vf middle = middle_at(&rows, i, &boxes[b], dims);
                vf reach = reach_at(&rows, i, &boxes[are_points ? 0 : b], dims);
                wrong[b] = vi_count(wrong[b], exceeds(-middle, reach));
                right[b] = vi_count(right[b], exceeds(middle, reach));
            }
        }
        SX_UNROLL
        for (size_t b = 0; b < together; b++)
            verdicts[first + b] = (sx_verdict){(uint32_t)vi_fold_sum(wrong[b])[0],
                                               (uint32_t)vi_fold_sum(right[b])[0]};
    }
}

static void try_boxes(size_t dims, const sx_plot *rows, const sx_box boxes[SX_BOXES],
                      sx_verdict verdicts[SX_BOXES]) {
    WITH_DIMS(dims, try_of, *rows, (const sx_point *)boxes, false, verdicts);
}

static void try_points(size_t dims, const sx_plot *rows, const sx_point points[SX_BOXES],
                       sx_verdict verdicts[SX_BOXES]) {
    WITH_DIMS(dims, try_of, *rows, points, true, verdicts);
}

SX_INLINE void keep_of(sx_plot rows, const sx_box *given, sx_plot kept, size_t dims) {
    spread_box box;
    spread(&given->low, &given->high, dims, &box);
    size_t done = 0;
    for (size_t i = 0; i < rows.count; i += VF_LANES) {
        mf undecided =
            ~exceeds(vf_abs(middle_at(&rows, i, &box, dims)), reach_at(&rows, i, &box, dims));
        size_t count = 0;
        SX_UNROLL
        for (size_t j = 0; j <= dims; j++)
            count = vf_store_chosen(kept.values + j * kept.stride + done,
                                    vf_load(rows.values + j * rows.stride + i), undecided);
        done += count;
    }
    SX_UNROLL
    for (size_t j = 0; j <= dims; j++)
        vf_store(kept.values + j * kept.stride + kept.count, vf_set(0));
}

static void keep_undecided(size_t dims, const sx_plot *rows, const sx_box *box,
                           const sx_plot *kept) {
    WITH_DIMS(dims, keep_of, *rows, box, *kept);
}

const sx_box_kernels SX_ISA_NAME(sx_boxes) = {plot_rows, plot_weights, enclose,       part,
                                              try_boxes, try_points,   keep_undecided};
