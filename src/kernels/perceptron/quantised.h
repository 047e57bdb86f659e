/* Quantised rows and weights, which decide most mistakes without the exact score.
 *
 * Only the sign of y * score matters, and that is the sign of the cosine between y * (x, 1) and
 * (w, b). Each of these vectors is scaled to a fixed length and rounded to 16-bit integers, two to
 * a word. A cosine further from zero than the two quantisation errors has the sign of y * score.
 *
 * The same holds for y * (x, u) and (w, b / u), where the *bias unit* u is a power of two from
 * 2^-100 to 1. A small one keeps the bias from swamping small features. */
#ifndef SX_KERNELS_PERCEPTRON_QUANTISED_H
#define SX_KERNELS_PERCEPTRON_QUANTISED_H

#include "kernels/perceptron/examples.h"

#define SX_INT16_LENGTH 32766.0
#define SX_COSINE_UNIT 0x1p-30F

/* Kernels may read this many words past any vector, and write as many past quantised weights. */
enum { SX_WORD_PADDING = 16 };

/* The error bound holds for up to this many features. */
enum { SX_MOST_QUANTISED_DIMS = 1000000 };

typedef uint32_t sx_word32;

static inline size_t sx_quantised_words(size_t dims) {
    return dims / 2 + 1;
}

/* The most that a cosine changes when rounding moves one of its vectors by this squared distance.
 * Cauchy-Schwarz multiplies the distance by the other vector's length. The further 2 cover all
 * rounding in double precision, the exact score's included: under 2^30 * 4n * 2^-53 for n up to a
 * million. The factor covers single precision. */
static inline float sx_cosine_error(double square) {
    double moved = sqrt(square);
    return (float)(((SX_INT16_LENGTH + moved) * moved + 2) * (1 + 0x1p-20)) * SX_COSINE_UNIT;
}

/* The same for any vector, each of whose values is rounded by at most a half. */
static inline float sx_quantisation_error(size_t dims) {
    return sx_cosine_error(((double)dims + 1) / 4);
}

/* Some vectors of an array in which each has `words` words. */
typedef struct {
    const sx_word32 *array;
    size_t words;
    const uint32_t *list;
    size_t count;
} sx_quantised_list;

/* A *panel* holds `lanes` vectors side by side, with word j of lane k at [j * lanes + k]. */
enum { SX_MOST_PANEL_LANES = 32 };

/* What to find out about the cosines of up to SX_MOST_COMPARED vectors with a panel. */
enum { SX_MOST_COMPARED = 256 };

typedef struct {
    float low;
    uint32_t *below;   /* by lane, gains the number of cosines below `low` */
    const float *high; /* by lane */
    uint32_t *between; /* NULL, or by vector a bit for each lane from `low` up to its `high` */
} sx_cosine_test;

/* The blas backend has a table of its own, whose words are floats; `self` lets it find OpenBLAS. */
typedef struct sx_cosine_kernels sx_cosine_kernels;
struct sx_cosine_kernels {
    size_t lanes; /* a power of two */

    /* Writes the vectors and lengths of rows begin to end - 1. Returns the most by which that moves
     * a cosine with one of them, or infinity unless all are in range. */
    float (*quantise_rows)(const sx_examples *rows, double bias_unit, size_t begin, size_t end,
                           sx_word32 *array, float *lengths);
    /* The same for `count` sets of weights, sx_weights_stride apart. */
    float (*quantise_weights)(const double *weights, size_t dims, double bias_unit, size_t count,
                              sx_word32 *array);

    /* Copies vectors into consecutive panels, and fills the last panel with zeros. */
    void (*pack)(const sx_quantised_list *vectors, sx_word32 *panels);

    /* Writes the mean of a list that is not empty. */
    void (*mean)(const sx_quantised_list *vectors, sx_word32 *mean);

    /* Each vector's cosine with one other. May fill `out` up to a multiple of 16. */
    void (*with_vector)(const sx_cosine_kernels *self, const sx_quantised_list *vectors,
                        const sx_word32 *other, float *out);

    /* Each vector's cosines with the lanes of a panel, `stride` apart from vector to vector. */
    void (*with_panel)(const sx_cosine_kernels *self, const sx_quantised_list *vectors,
                       const sx_word32 *panel, float *out, size_t stride);

    void (*compare)(const sx_cosine_kernels *self, const sx_quantised_list *vectors,
                    const sx_word32 *panel, const sx_cosine_test *with);

    /* Copies the items of a list whose mask has this bit, and returns how many. `picked` has room
     * for SX_WORD_PADDING more than `count`. */
    size_t (*pick)(const uint32_t *list, const uint32_t *masks, size_t count, size_t bit,
                   uint32_t *picked);
};

SX_DOT_KERNEL_FAMILY(sx_cosine_kernels, sx_cosines)

#endif
