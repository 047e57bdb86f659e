/* Codes: rows and weights as short integers, for deciding most mistakes without the exact score.
 *
 * Only the sign of y * score matters, so only the directions of y * (x, 1) and (w, b) do. A code is
 * such a vector scaled to a length of at most SX_CODE_LENGTH and rounded, two values to a word. If
 * the product of two codes lies beyond its doubt on either side, y * score has its sign.
 *
 * The same goes for y * (x, u) and (w, b / u), where the bias's unit u is a power of two from
 * 2^-100 to 1. A small one keeps the bias from swamping small features. */
#ifndef SX_KERNELS_PERCEPTRON_CODE_H
#define SX_KERNELS_PERCEPTRON_CODE_H

#include <math.h>
#include <string.h>

#include "kernels/isa.h"
#include "separatrix/matrix.h"

#define SX_CODE_LENGTH 32766.0
#define SX_COSINE_UNIT 0x1p-30F

/* Weights whose squared length is outside this range get a code of zeros, which decides nothing.
 * Inside it, underflow is far below any rounding that the bounds allow for. */
#define SX_LEAST_SQUARE 1e-280
#define SX_MOST_SQUARE 1e280

static inline bool sx_has_code(double square) {
    return square >= SX_LEAST_SQUARE && square <= SX_MOST_SQUARE;
}

/* With a tame rate, and rows of tame squared length, no score overflows within 2^64 updates, and
 * what an update loses to underflow is negligible beside its length. */
#define SX_LEAST_TAME_RATE 1e-100
#define SX_MOST_TAME_RATE 1e20
#define SX_TAME_SQUARE 1e240

/* A length in single precision: infinite if a few dozen of them could overflow. */
#define SX_LONGEST_SHORT 1e36

static inline float sx_short_length(double length) {
    return length < SX_LONGEST_SHORT ? (float)length : INFINITY;
}

/* Kernels may read this many words past any code, and write as many past a code of weights. */
enum { SX_CODE_SLACK = 16 };

typedef uint32_t sx_word;

static inline size_t sx_code_words(size_t dims) {
    return dims / 2 + 1;
}

/* Rounding moves a code of n values by some `error` of at most sqrt(n) / 2. By Cauchy-Schwarz, that
 * moves its product with another code by at most its *blur*. The further 2 cover all rounding in
 * double precision, the exact score's included: under 2^30 * 4n * 2^-53 for n up to a million. The
 * factor covers single precision. A product is in doubt within the sum of both codes' blurs. */
static inline float sx_code_blur(size_t dims, double error) {
    double blur = (SX_CODE_LENGTH + sqrt((double)dims + 1) / 2) * error + 2;
    return (float)(blur * (1 + 0x1p-20)) * SX_COSINE_UNIT;
}

static inline float sx_code_doubt(size_t dims) {
    return 2 * sx_code_blur(dims, sqrt((double)dims + 1) / 2);
}

/* Rows in the order that a walk visits them. A row's index in that order is its place. */
typedef struct {
    sx_matrix data;
    const uint32_t *order; /* NULL: as given */
} sx_course;

static inline size_t sx_row_at(const sx_course *course, size_t place) {
    return course->order ? course->order[place] : place;
}

/* Weights are `dims` values, the bias, and zeros up to this many, for any vector width. */
static inline size_t sx_weights_stride(size_t dims) {
    return (dims / 8 + 1) * 8;
}

/* The codes of some rows, or of some sets of weights. */
typedef struct {
    const sx_word *codes; /* of all, by place */
    size_t dims;
    const uint32_t *places;
    size_t count;
} sx_selection;

/* The codes of `lanes` sets of weights, a whole number of groups, group after group. In a group's
 * panel, word j of lane k is at [j * group + k]. */
typedef struct {
    sx_word *codes;
    size_t lanes;
    float certain;   /* a cosine below this is a mistake */
    uint32_t *wrong; /* by lane */
    /* NULL, or set group after group and row after row to a bit for each lane whose product is
     * negative but not certain */
    uint32_t *suspects;
} sx_panels;

/* A group is a power of two. */
static inline void sx_copy_to_panel(sx_word *panels, size_t group, size_t lane, const sx_word *code,
                                    size_t words) {
    size_t k = lane & (group - 1);
    for (size_t j = 0; j < words; j++)
        memcpy(&panels[(lane - k) * words + j * group + k], &code[j], sizeof(sx_word));
}

typedef struct {
    size_t group; /* a power of two, at most 32 */

    /* Writes the codes and lengths of places begin to end, and no others. Both return the largest
     * blur; the first gives infinity unless all rows are tame. */
    float (*encode_rows)(const sx_course *course, double bias_unit, size_t begin, size_t end,
                         sx_word *codes, float *lengths);
    float (*encode_weights)(const double *weights, size_t dims, double bias_unit, size_t count,
                            sx_word *codes);

    /* Adds each lane's certain mistakes among the rows to `wrong`. */
    void (*tally)(const sx_selection *rows, const sx_panels *panels);

    /* Copies codes to the first lanes of some panels, and leaves the other lanes alone. */
    void (*seat)(const sx_selection *codes, sx_word *panels);

    /* Code after code, its product with each lane of the panels, times SX_COSINE_UNIT. */
    void (*products)(const sx_selection *codes, const sx_word *panels, size_t lanes,
                     float *cosines);

    /* Each row's product with `code`, times SX_COSINE_UNIT. May fill up a multiple of 16. */
    void (*cosines)(const sx_selection *rows, const sx_word *code, float *cosines);
} sx_code_kernels;

SX_KERNEL_FAMILY(sx_code_kernels, sx_code)

#endif
