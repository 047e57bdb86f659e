/* Bounding the mistakes of every set of weights in a box, for data of one or two features.
 *
 * A row becomes z = y * (its two standardised features, 1). A set of weights becomes the point p
 * whose product with z is a positive multiple of y * score, scaled into the cube [-1, 1]^3. For all
 * points of a box, z . p is within |z| . radius of z . middle. */
#ifndef SX_KERNELS_PERCEPTRON_BOXES_H
#define SX_KERNELS_PERCEPTRON_BOXES_H

#include "kernels/perceptron/examples.h"

enum { SX_BOX_DIMS = 2, SX_BOX_AXES = 3, SX_BOXES_AT_ONCE = 4, SX_BOX_PADDING = 16 };

/* sx_weights_stride, for so few features. */
enum { SX_BOX_WEIGHTS_STRIDE = 8 };

/* A deviation is at least 2^-20 of its mean's size. */
typedef struct {
    size_t dims;
    double means[SX_BOX_DIMS], deviations[SX_BOX_DIMS];
} sx_standardisation;

/* The coordinates, and then the number of the point's update, which is below 2^24. */
typedef struct {
    _Alignas(16) float at[SX_BOX_AXES + 1];
} sx_weight_point;

typedef struct {
    sx_weight_point low, high;
} sx_weight_box;

/* A column of z for each axis. Each ends in SX_BOX_PADDING zeros. */
typedef struct {
    float *columns;
    size_t count, stride;
} sx_box_rows;

/* The rows that all points of a box get wrong, and those that all get right. */
typedef struct {
    uint32_t wrong, right;
} sx_box_counts;

typedef struct {
    /* Writes z for some rows. One too large for single precision becomes zeros, which decide
     * nothing. False unless all are in range. */
    bool (*place_rows)(const sx_standardisation *scaling, const sx_examples *rows, size_t begin,
                       size_t end, const sx_box_rows *placed);
    /* Writes the points of `count` sets of weights, and numbers them from `first`. */
    void (*place_weights)(const sx_standardisation *scaling, const double *weights, size_t count,
                          size_t first, sx_weight_point *points);

    /* Moves the points below `pivot` on an axis to the front, and returns how many they are. */
    size_t (*partition)(sx_weight_point *points, size_t count, size_t axis, float pivot);
    /* The smallest box around at least one point. */
    sx_weight_box (*enclose)(const sx_weight_point *points, size_t count);

    void (*count_boxes)(const sx_box_rows *rows, const sx_weight_box boxes[SX_BOXES_AT_ONCE],
                        sx_box_counts counts[SX_BOXES_AT_ONCE]);
    /* The same, and quicker, for boxes that are single points. */
    void (*count_points)(const sx_box_rows *rows, const sx_weight_box boxes[SX_BOXES_AT_ONCE],
                         sx_box_counts counts[SX_BOXES_AT_ONCE]);

    /* Copies the rows that a box leaves undecided. `kept` already has their count. */
    void (*keep_undecided)(const sx_box_rows *rows, const sx_weight_box *box,
                           const sx_box_rows *kept);
} sx_box_kernels;

SX_KERNEL_FAMILY(sx_box_kernels, sx_weight_boxes)

#endif
