/* Decision values of many rows. Lanes are rows, so every instruction set gives the same bits. */
#ifndef SX_KERNELS_SCORING_H
#define SX_KERNELS_SCORING_H

#include <stddef.h>

#include "kernels/isa.h"

/* The rows of one call are packed in whole panels, and no instruction set's panel is wider. */
enum { SX_SCORING_PANEL = 64 };

/* A sum of coefficient * K(vector, row). */
typedef struct {
    const double *vectors; /* count * dims */
    const double *coefficients;
    size_t count, dims;
    int degree; /* 0 for the RBF kernel */
    double gamma, coef0;
} sx_expansion;

/* An RBF expansion in single precision. Points are moved by -centre and stretched so that the
 * kernel is 2^(a.b - |a|^2/2 - |b|^2/2). */
typedef struct {
    const double *centre;
    double stretch;
    float *vectors;      /* count * dims */
    float *half_squares; /* |vector|^2 / 2 */
    float *coefficients;
    float *doubts; /* weights of a second sum, which bounds the error of the first */
    size_t count, dims;
} sx_rough_expansion;

typedef struct {
    double *sums, *doubts;
    float *half_squares; /* of the rows */
} sx_rough_sums;

/* Single-precision sums pass through at most this many roundings on their way to a double. */
enum { SX_ROUGH_SUM_ROUNDINGS = 24 };

/* For the expansions, `panels` is scratch for `count` rows rounded up to SX_SCORING_PANEL, and each
 * array of results has room for as many. */
typedef struct {
    /* sx_score of each row. */
    void (*linear)(const double *weights, double bias, const double *rows, size_t count,
                   size_t dims, double *scores);
    void (*expand)(const sx_expansion *expansion, const double *rows, size_t count, double *panels,
                   double *sums);
    /* Fills entries `first` up to `last` of the rough vectors and their half squares. */
    void (*roughen)(const sx_rough_expansion *rough, const double *vectors, size_t first,
                    size_t last);
    void (*expand_roughly)(const sx_rough_expansion *rough, const double *rows, size_t count,
                           float *panels, sx_rough_sums out);
} sx_scoring_kernels;

SX_KERNEL_FAMILY(sx_scoring_kernels, sx_scoring)

#endif
