/* Boxes: sets of weights of few features that point nearly the same way.
 *
 * On a chart, a row is z = y * (its standardised features, 1), and a set of weights is the point p
 * whose product with z is a positive multiple of y * score, and whose largest coordinate is 1 or
 * -1. For all points in a box, that product is within sum |z| * reach of z . middle. */
#ifndef SX_KERNELS_PERCEPTRON_BOXES_H
#define SX_KERNELS_PERCEPTRON_BOXES_H

#include "kernels/perceptron/code.h"

enum { SX_CHART_DIMS = 3, SX_BOXES = 4, SX_CHART_SLACK = 16 };

typedef struct {
    size_t dims;
    double means[SX_CHART_DIMS];
    double deviations[SX_CHART_DIMS]; /* at least 1e-100, and 2^-20 of any value's size */
} sx_chart;

/* Coordinates, zeros, and last the point's number. Weights without a code are at the origin. */
enum { SX_POINT_VALUES = 8, SX_NUMBER = SX_POINT_VALUES - 1, SX_MOST_POINTS = 1 << 24 };

typedef struct {
    float at[SX_POINT_VALUES];
} sx_point;

typedef struct {
    sx_point low, high;
} sx_box;

/* Rows on a chart, a column for each coordinate. Each column ends in a slack of zeros. */
typedef struct {
    float *values;
    size_t count, stride;
} sx_plot;

/* The rows that all points of a box get wrong, and those that all get right. */
typedef struct {
    uint32_t wrong, right;
} sx_verdict;

typedef struct {
    /* Writes rows begin to end, which are tame. */
    void (*plot_rows)(const sx_chart *chart, const sx_matrix *data, size_t begin, size_t end,
                      const sx_plot *rows);
    /* Numbers the points from `first` on. */
    void (*plot_weights)(const sx_chart *chart, const double *weights, size_t count, size_t first,
                         sx_point *points);

    /* The least box around at least one point. */
    void (*enclose)(const sx_point *points, size_t count, sx_box *box);
    /* Moves the points below `pivot` on an axis to the front, and returns how many they are. */
    size_t (*part)(sx_point *points, size_t count, size_t axis, float pivot);

    void (*try_boxes)(size_t dims, const sx_plot *rows, const sx_box boxes[SX_BOXES],
                      sx_verdict verdicts[SX_BOXES]);
    void (*try_points)(size_t dims, const sx_plot *rows, const sx_point points[SX_BOXES],
                       sx_verdict verdicts[SX_BOXES]);

    /* Copies the rows that a box leaves undecided, of which `kept` has the count. */
    void (*keep_undecided)(size_t dims, const sx_plot *rows, const sx_box *box,
                           const sx_plot *kept);
} sx_box_kernels;

SX_KERNEL_FAMILY(sx_box_kernels, sx_boxes)

#endif
