/* Bytes: codes cut to 8 bits, whose products take half the time.
 *
 * Bytes alone would leave too much in doubt. But the codes of a panel lie close to one *anchor*, so
 * only their offsets from it are cut, and a row's product with the anchor is taken in full. A
 * vector v is cut to v = unit * (bytes + error). For a row r and an offset o,
 *
 *   r . o  <=  r.unit * o.unit * (r.bytes . o.bytes + |r.error| |o.bytes| + |r / r.unit| |o.error|)
 *
 * by Cauchy-Schwarz, with every length measured. */
#ifndef SX_KERNELS_PERCEPTRON_BYTES_H
#define SX_KERNELS_PERCEPTRON_BYTES_H

#include "kernels/perceptron/code.h"

/* Bytes are multiplied in runs of this many words. Up to this many features, some half of
 * a run in a row's code is long enough to give it a unit of 16 or more. */
enum { SX_BYTE_RUN = 16, SX_MOST_BYTE_DIMS = 4000, SX_MOST_PICKS = 1024 };

/* Codes up to this long can do without an anchor. */
enum { SX_ROUGH_WORDS = 7 };

static inline size_t sx_byte_words(size_t words) {
    return (words + 1) / 2;
}

/* Some vectors, cut. A word has four values. Offsets make a panel, and rows follow one another. */
typedef struct {
    float *units;   /* by lane, whole numbers */
    float *scales;  /* one over those */
    float *errors;  /* at least the error's length */
    float *lengths; /* at least that of the bytes, with or without the error */
    sx_word *bytes;
    sx_word *seeds; /* of offsets, run after run: what a sum of products with rows starts from */
} sx_cut;

/* The words of a cut whose arrays follow one another. */
static inline size_t sx_cut_words(size_t words, size_t lanes) {
    return (4 + sx_byte_words(words) + (sx_byte_words(words) - 1) / SX_BYTE_RUN + 1) * lanes;
}

static inline sx_cut sx_cut_at(sx_word *memory, size_t words, size_t lanes) {
    float *floats = (float *)memory;
    return (sx_cut){floats,
                    floats + lanes,
                    floats + 2 * lanes,
                    floats + 3 * lanes,
                    memory + 4 * lanes,
                    memory + (4 + sx_byte_words(words)) * lanes};
}

/* Some rows of a block, and their cosines with one anchor. */
typedef struct {
    size_t words; /* of a code */
    sx_cut rows;
    size_t count;        /* in the block */
    float error, length; /* the largest of any row */
    float certain;       /* a cosine below this is a mistake */
    const float *cosines;
    const uint32_t *picks; /* indices in the block */
    size_t picked;
} sx_picking;

typedef struct {
    /* Cuts a panel into the lanes from `first` on: its offsets from an anchor, or rows if that is
     * NULL. */
    void (*cut)(const sx_word *panel, size_t words, const sx_word *anchor, const sx_cut *out,
                size_t first);

    /* Adds the certain mistakes among the picked rows to `wrong`, for a panel of offsets. */
    void (*tally)(const sx_picking *rows, const sx_cut *offsets, uint32_t *wrong);

    /* As the tally of code.h, for short codes and without suspects. It takes half the time, and
     * misses the mistakes whose cosine is within a hundredth or two of zero. */
    void (*tally_roughly)(const sx_selection *rows, const sx_panels *panels);
} sx_byte_kernels;

SX_KERNEL_FAMILY(sx_byte_kernels, sx_bytes)

#endif
