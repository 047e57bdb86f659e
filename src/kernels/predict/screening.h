/* RBF sums in low precision, each with a second sum that bounds its error (see screen.c).
 *
 * Points are centred, and stretched so that the kernel is 2^(a.b - |a|^2/2 - |b|^2/2). They are
 * then held as 32-bit words: a float each or, when quantised, two int16 multiples of the point's
 * unit. Up to a cap, a point's half square leaves the exponent and becomes its `factor`, so the
 * kernel is the two factors times a power of two, whose exponent is mostly just a.b. */
#ifndef SX_KERNELS_PREDICT_SCREENING_H
#define SX_KERNELS_PREDICT_SCREENING_H

#include "kernels/predict/scoring.h"

enum {
    SX_SCREEN_GROUP = 16,       /* points that are converted together */
    SX_SCREEN_ROUNDINGS = 16,   /* the most that a term passes through on its way into a double */
    SX_SCREEN_INT16_CHUNKS = 4, /* the most of a quantised point */
    SX_SCREEN_CAP = 30,         /* so that no exponent is above twice this */
    SX_SCREEN_FLOOR = -2 * SX_SCREEN_CAP /* that exponents are raised to */
};

/* Quantised chunks are at most this many units long, which keeps their products within int32, and
 * have no value beyond the second limit, which keeps a sum of two within int16. */
#define SX_SCREEN_LONGEST 45000.0F
#define SX_SCREEN_LARGEST 16000.0F

#define SX_SCREEN_POWER_ERROR 4e-7 /* relative, of a power from its exponent */

typedef struct {
    const double *centre; /* with zeros up to a multiple of SX_SCREEN_GROUP */
    double stretch;
    double farthest; /* a point of a larger half square is not converted */
    bool quantised;
    size_t dims;
    /* Features whose products are summed on their own: a multiple of SX_SCREEN_GROUP. Floats then
     * round less often, and int16 can have a smaller unit. */
    size_t chunk;
    size_t stride; /* a point's words, up to a multiple of the kernels' `lanes` */
} sx_screen_space;

typedef struct {
    double half_squares[SX_SCREEN_GROUP]; /* infinite for a point too far out */
    double factors[SX_SCREEN_GROUP];
    float excesses[SX_SCREEN_GROUP]; /* of the half square over the cap */
    /* Only when quantised: */
    float units[SX_SCREEN_GROUP];
    float slips[SX_SCREEN_GROUP];                           /* how far quantising moved the point */
    uint32_t owns[SX_SCREEN_INT16_CHUNKS][SX_SCREEN_GROUP]; /* its even words times its odd ones */
    /* Only for support vectors, what their terms count in the two sums: */
    float weights[SX_SCREEN_GROUP]; /* coefficient * factor */
    float doubts[SX_SCREEN_GROUP];  /* left to the caller */
} sx_screen_group;

typedef struct {
    size_t count;
    void *words; /* of whole groups, and room for one more that is only prefetched */
    sx_screen_group *groups;
    bool capped; /* whether any has an excess */
} sx_screen_vectors;

/* With `dims` rounded up to a whole group: */
typedef struct {
    float *moved;        /* a group of points, of `dims` each */
    float *pull, *drift; /* `dims` each */
    void *words;         /* of a group */
    void *panels;        /* the words of SX_SCORING_ROWS rows */
} sx_screen_scratch;

/* A row's sums lack its factor. A term is the power or, when quantised, the power less 1, which the
 * second sum takes without its sign. */
typedef struct {
    sx_screen_group groups[SX_SCORING_ROWS / SX_SCREEN_GROUP];
    double sums[SX_SCORING_ROWS], doubts[SX_SCORING_ROWS];
} sx_screen_sums;

typedef struct {
    size_t lanes, panel; /* words to a vector; rows that take as long as one */
    /* Converts the group of points from `first` on; the set's last stands in for any beyond it.
     * Support vectors come with coefficients. When quantised, each adds its weight times its point
     * to the scratch's `pull`, and times what quantising took off to its `drift`. */
    void (*convert)(const sx_screen_space *space, sx_row_set points, const double *coefficients,
                    size_t first, const sx_screen_scratch *scratch, void *words,
                    sx_screen_group *group);
    void (*sum)(const sx_screen_space *space, const sx_screen_vectors *vectors, sx_row_set rows,
                size_t first, size_t count, const sx_screen_scratch *scratch, sx_screen_sums *out);
} sx_screening_kernels;

SX_KERNEL_FAMILY(sx_screening_kernels, sx_screening)

#endif
