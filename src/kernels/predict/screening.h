/* RBF sums in low precision, each with a second sum that bounds its error (see screen.c).
 *
 * Points are centred, and stretched so that the kernel is 2^(a.b - |a|^2/2 - |b|^2/2). They are
 * then held as 32-bit words: a float each or, when quantised, two int16 multiples of the point's
 * unit. */
#ifndef SX_KERNELS_PREDICT_SCREENING_H
#define SX_KERNELS_PREDICT_SCREENING_H

#include <stdint.h>

#include "kernels/predict/scoring.h"

enum {
    SX_SCREEN_ROWS = 256,    /* the most rows of one call */
    SX_SCREEN_ROUNDINGS = 24 /* the most that a term passes through on its way into a double */
};

typedef struct {
    float half_square; /* |a|^2 / 2 */
    /* Only when quantised: */
    float unit;
    float slip;   /* how far quantising moved the point */
    float origin; /* about its kernel value with the centre */
} sx_screen_point;

typedef struct {
    const double *centre;
    double stretch;
    bool quantised;
    size_t count, dims, width; /* support vectors; their features; their words */
    void *words;
    sx_screen_point *points;
    float *coefficients;
    /* The weights of the second sum. It runs over the kernel values or, when quantised, over their
     * distances from the product of the two origins. */
    float *doubts;
} sx_screen_vectors;

typedef struct {
    sx_screen_point points[SX_SCREEN_ROWS];
    double sums[SX_SCREEN_ROWS], doubts[SX_SCREEN_ROWS];
} sx_screen_sums;

/* Scratch: `moved` holds dims values, `words` one point, and `panels` the words of a call's rows,
 * rounded up to SX_SCORING_PANEL. */
typedef struct {
    double *moved;
    void *words, *panels;
} sx_screen_scratch;

typedef struct {
    /* Fills the words and the point of vector `s`. When quantised, also adds coefficient * origin
     * times the quantised point to `pull`, and times the slip to `drift`. */
    void (*convert)(const sx_screen_vectors *vectors, size_t s, const double *vector,
                    double coefficient, double *moved, double *pull, double *drift);
    void (*sum)(const sx_screen_vectors *vectors, const double *rows, size_t count,
                const sx_screen_scratch *scratch, sx_screen_sums *out);
} sx_screening_kernels;

SX_KERNEL_FAMILY(sx_screening_kernels, sx_screening)

#endif
