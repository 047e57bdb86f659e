#include "kernels/perceptron/boxes.h"

#include "kernels/simd/simd.h"

/* Single precision moves a product by under 2^-20 of the sum of |z|. Double precision, the exact
 * score's included, adds 2^-46 of that sum and of the means over their deviations, and so under
 * 2^-23 of the sum. Every radius is lengthened by more than both. */
static const float rounding = 0x1p-19F;

static bool place_rows(const sx_standardisation *scaling, const sx_examples *given, size_t begin,
                       size_t end, const sx_box_rows *placed) {
    const sx_examples rows = *given;
    size_t last = rows.dims - 1, stride = placed->stride;
    double first_scale = 1 / scaling->deviations[0],
           last_scale = last ? 1 / scaling->deviations[1] : 0;
    bool in_range = true;
    for (size_t i = begin; i < end; i++) {
        const double *x = sx_dense_example(&rows, i, rows.dims);
        double u = (x[0] - scaling->means[0]) * first_scale,
               v = (x[last] - scaling->means[1]) * last_scale;
        double y = fabs(u) + fabs(v) < SX_MOST_FLOAT_LENGTH ? rows.y[i] : 0;
        placed->columns[i] = (float)(y * u);
        placed->columns[stride + i] = (float)(y * v);
        placed->columns[2 * stride + i] = (float)y;
        in_range &= x[0] * x[0] + x[last] * x[last] <= SX_MOST_ROW_SQUARE;
    }
    return in_range;
}

/* With one feature, the second mean and deviation are 0. */
static void place_weights(const sx_standardisation *given, const double *weights, size_t count,
                          size_t first, sx_weight_point *points) {
    const sx_standardisation scaling = *given;
    for (size_t k = 0; k < count; k++, weights += SX_BOX_WEIGHTS_STRIDE) {
        double u = weights[0] * scaling.deviations[0], v = weights[1] * scaling.deviations[1];
        double bias =
            weights[scaling.dims] + weights[0] * scaling.means[0] + weights[1] * scaling.means[1];
        double largest = fabs(u) > fabs(v) ? fabs(u) : fabs(v);
        largest = fabs(bias) > largest ? fabs(bias) : largest;
        double scale = largest * largest >= SX_LEAST_WEIGHT_SQUARE ? 1 / largest : 0;
        points[k] = (sx_weight_point){{(float)(u * scale), (float)(v * scale),
                                       (float)(bias * scale), (float)(int32_t)(first + k)}};
    }
}

/* Every point is exchanged with the first that is not below, so no branch depends on it. */
static size_t partition(sx_weight_point *points, size_t count, size_t axis, float pivot) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        size_t is_below = points[i].at[axis] < pivot;
        sx_weight_point point = points[i];
        points[i] = points[below];
        points[below] = point;
        below += is_below;
    }
    return below;
}

static sx_weight_box enclose(const sx_weight_point *points, size_t count) {
    sx_weight_box box = {points[0], points[0]};
    for (size_t i = 1; i < count; i++) {
#pragma omp simd
        for (size_t j = 0; j <= SX_BOX_AXES; j++) {
            float at = points[i].at[j];
            box.low.at[j] = at < box.low.at[j] ? at : box.low.at[j];
            box.high.at[j] = at > box.high.at[j] ? at : box.high.at[j];
        }
    }
    return box;
}

typedef struct {
    vf middle[SX_BOX_AXES], radius[SX_BOX_AXES];
} broadcast_box;

SX_INLINE void broadcast(const sx_weight_box *box, broadcast_box *out) {
    SX_EACH(j, SX_BOX_AXES) {
        out->middle[j] = vf_set((box->high.at[j] + box->low.at[j]) / 2);
        out->radius[j] = vf_set((box->high.at[j] - box->low.at[j]) / 2 + rounding);
    }
}

SX_INLINE vf column_at(const sx_box_rows *rows, size_t axis, size_t first) {
    return vf_load(rows->columns + axis * rows->stride + first);
}

/* The last coordinate is 1 or -1. In the padding it is 0, which leaves a row undecided. */
SX_INLINE vf radius_at(const sx_box_rows *rows, size_t first, const broadcast_box *box) {
    vf radius = box->radius[SX_BOX_DIMS];
    SX_EACH(j, SX_BOX_DIMS)
        radius = vf_muladd(vf_abs(column_at(rows, j, first)), box->radius[j], radius);
    return radius;
}

SX_INLINE vf middle_at(const sx_box_rows *rows, size_t first, const broadcast_box *box) {
    vf middle = column_at(rows, SX_BOX_DIMS, first) * box->middle[SX_BOX_DIMS];
    SX_EACH(j, SX_BOX_DIMS)
        middle = vf_muladd(column_at(rows, j, first), box->middle[j], middle);
    return middle;
}

/* Compared as integers, which leaves the multipliers free. A positive float orders as its bits do,
 * and any negative one comes below it. */
SX_INLINE mf exceeds(vf value, vf radius) {
    return vi_lt((vi)radius, (vi)value);
}

/* Two boxes at a time fit in the registers, or four points, which share one radius. */
SX_INLINE void count_all(sx_box_rows rows, const sx_weight_box *given, bool are_points,
                         sx_box_counts *counts) {
    const size_t together = are_points ? SX_BOXES_AT_ONCE : 2;
    for (size_t first = 0; first < SX_BOXES_AT_ONCE; first += together) {
        broadcast_box boxes[SX_BOXES_AT_ONCE];
        vi wrong[SX_BOXES_AT_ONCE] = {0}, right[SX_BOXES_AT_ONCE] = {0};
        SX_EACH(b, together)
            broadcast(&given[first + b], &boxes[b]);
        for (size_t i = 0; i < rows.count; i += VF_LANES) {
            SX_EACH(b, together) {
                vf middle = middle_at(&rows, i, &boxes[b]);
                vf radius = radius_at(&rows, i, &boxes[are_points ? 0 : b]);
                wrong[b] = vi_count(wrong[b], exceeds(-middle, radius));
                right[b] = vi_count(right[b], exceeds(middle, radius));
            }
        }
        SX_EACH(b, together)
            counts[first + b] = (sx_box_counts){(uint32_t)vi_fold_sum(wrong[b])[0],
                                                (uint32_t)vi_fold_sum(right[b])[0]};
    }
}

static void count_boxes(const sx_box_rows *rows, const sx_weight_box boxes[SX_BOXES_AT_ONCE],
                        sx_box_counts counts[SX_BOXES_AT_ONCE]) {
    count_all(*rows, boxes, false, counts);
}

static void count_points(const sx_box_rows *rows, const sx_weight_box boxes[SX_BOXES_AT_ONCE],
                         sx_box_counts counts[SX_BOXES_AT_ONCE]) {
    count_all(*rows, boxes, true, counts);
}

static void keep_undecided(const sx_box_rows *from, const sx_weight_box *given,
                           const sx_box_rows *to) {
    const sx_box_rows rows = *from, kept = *to;
    broadcast_box box;
    broadcast(given, &box);
    for (size_t i = 0, done = 0, count = 0; i < rows.count; i += VF_LANES, done += count) {
        mf undecided = ~exceeds(vf_abs(middle_at(&rows, i, &box)), radius_at(&rows, i, &box));
        SX_EACH(j, SX_BOX_AXES)
            count = vf_store_chosen(kept.columns + j * kept.stride + done, column_at(&rows, j, i),
                                    undecided);
    }
    SX_EACH(j, SX_BOX_AXES)
        vf_store(kept.columns + j * kept.stride + kept.count, vf_set(0));
}

const sx_box_kernels SX_ISA_NAME(sx_weight_boxes) = {
    place_rows, place_weights, partition, enclose, count_boxes, count_points, keep_undecided};
