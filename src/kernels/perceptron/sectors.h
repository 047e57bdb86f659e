/* Sectors: sets of weights of few features that point nearly the same way.
 *
 * With standardised features z, a score is a positive multiple of t . z - q, where the largest of t
 * is 1 or -1. So t lies on a face of a cube. Each face has a grid of cells, numbered by
 * interleaving the bits of their coordinates, and a sector is a box of those. The threshold q falls
 * in one of a row of bins, of which the outer two have no end. */
#ifndef SX_KERNELS_PERCEPTRON_SECTORS_H
#define SX_KERNELS_PERCEPTRON_SECTORS_H

#include "kernels/perceptron/code.h"

enum { SX_SECTOR_DIMS = 3, SX_MOST_BINS = 1 << 16, SX_SECTOR_SLACK = 16 };

/* The bins span this many deviations. */
#define SX_BINS_SPAN 8.0

typedef struct {
    sx_matrix data;
    size_t negatives, bins;
    double means[SX_SECTOR_DIMS];
    double deviations[SX_SECTOR_DIMS]; /* at least 1e-100, and 2^-20 of the mean's size */
    float *columns; /* z measured in bins, feature after feature, then the labels, then a slack */
} sx_chart;

/* Every t of a sector lies within `reach` of `middle`. */
typedef struct {
    float middle[SX_SECTOR_DIMS], reach[SX_SECTOR_DIMS];
} sx_box;

/* The bits in each coordinate of a cell. */
static inline size_t sx_side_bits(size_t dims) {
    return dims > 1 ? 10 / (dims - 1) : 0;
}

/* Face 2 j has t[j] = 1 and face 2 j + 1 has t[j] = -1. Its coordinates are the features after j,
 * round in a circle. One last cell, after every face, takes weights too small for a direction. */
static inline size_t sx_face_cells(size_t dims) {
    return (size_t)1 << sx_side_bits(dims) * (dims - 1);
}

typedef struct {
    /* The cell and bin of each set of weights. May fill up a multiple of SX_SECTOR_SLACK. */
    void (*locate)(const sx_chart *chart, const double *weights, size_t count, int32_t *cells,
                   int32_t *bins);

    /* By bin, the rows that all weights in the box get wrong. `table` has room for one more. */
    void (*tabulate)(const sx_chart *chart, const sx_box *box, uint32_t *table);
} sx_sector_kernels;

SX_KERNEL_FAMILY(sx_sector_kernels, sx_sectors)

#endif
