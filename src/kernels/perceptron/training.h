/* The perceptron's training loop, on several layouts of the rows that all give the same bits.
 *
 * Each `train` visits rows until `next` reaches `end` or `updates` reaches `until`. Both must start
 * below their limits. */
#ifndef SX_KERNELS_PERCEPTRON_TRAINING_H
#define SX_KERNELS_PERCEPTRON_TRAINING_H

#include "kernels/perceptron/quantised.h"

typedef struct {
    sx_examples rows;
    double rate;
    double *weights;
    size_t next;        /* the row to visit */
    size_t clean_since; /* the row after the last mistake */
    uint64_t updates;
    uint32_t *log; /* NULL, or where to write the row of the next update */
} sx_pla_state;

static inline void sx_record_update(sx_pla_state *state, size_t row) {
    if (state->log)
        *state->log++ = (uint32_t)row;
    state->clean_since = row + 1;
    state->updates++;
}

/* On the rows as the caller stores them, dense or sparse. A `list` of rows may be NULL. */
typedef struct {
    /* With a list, `next` and `clean_since` count its items. False if a score is not finite. */
    bool (*train)(sx_pla_state *state, const uint32_t *list, size_t end, uint64_t until);

    /* Counts the mistakes among items begin to end - 1, and writes their rows to `wrong` unless
     * that is NULL. SIZE_MAX if a score is not finite. */
    size_t (*mistakes)(const sx_examples *rows, const uint32_t *list, size_t begin, size_t end,
                       const double *weights, uint32_t *wrong);

    /* Updates the weights with each listed row in turn. */
    void (*update)(const sx_examples *rows, double rate, const uint32_t *list, size_t count,
                   double *weights);

    /* The same from `start`, keeping the weights after every update. */
    void (*replay)(const sx_examples *rows, double rate, const uint32_t *list, size_t count,
                   const double *start, double *each);

    /* Writes lengths[i], the length of (x, 1), for some rows. False unless all are in range. */
    bool (*measure)(const sx_examples *rows, size_t begin, size_t end, float *lengths);
} sx_example_kernels;

SX_KERNEL_FAMILY(sx_example_kernels, sx_dense_examples)
SX_KERNEL_FAMILY(sx_example_kernels, sx_sparse_examples)

/* Columns suit few features. There is one of y * x for each feature and then one of y, and each
 * ends in some zeros. */
enum { SX_COLUMN_PADDING = 16 };

/* An odd number of cache lines keeps the columns from competing for one cache set. */
static inline size_t sx_column_stride(size_t rows) {
    return ((rows + SX_COLUMN_PADDING) / 16 + 1) * 16 + 8;
}

typedef struct {
    /* Writes rows begin to end - 1. False unless all are in range, which `train` needs. */
    bool (*pack)(const sx_examples *rows, size_t begin, size_t end, double *columns);
    void (*train)(sx_pla_state *state, size_t end, uint64_t until, const double *columns);
} sx_pla_column_kernels;

SX_KERNEL_FAMILY(sx_pla_column_kernels, sx_pla_columns)

/* Blocks of quantised rows suit all other dense data. The last block is padded. */
enum { SX_PLA_BLOCK_ROWS = 16 };

typedef struct {
    sx_word32 *words; /* block after block; word j of its row k is at [j * SX_PLA_BLOCK_ROWS + k] */
    float *lengths;
    /* By row, what an update with it adds to its block's margins. Computed when first needed. */
    float (*increments)[SX_PLA_BLOCK_ROWS];
    uint16_t *known;    /* by block, a bit for each row whose increments have been computed */
    sx_word32 *weights; /* scratch for the quantised weights */
} sx_pla_blocks;

typedef struct {
    /* As for columns; `begin` starts a block. */
    bool (*pack)(const sx_examples *rows, size_t begin, size_t end, const sx_pla_blocks *blocks);
    void (*train)(sx_pla_state *state, size_t end, uint64_t until, const sx_pla_blocks *blocks);
} sx_pla_block_kernels;

SX_KERNEL_FAMILY(sx_pla_block_kernels, sx_pla_blocks)

/* Bits suit sparse rows of few features, nearly all of them 0 or 1, as one-hot categories are. The
 * others are called real. The bias is one more bit. Rows are in blocks, and the last is padded. */
typedef struct {
    size_t words, reals; /* in a row */
    size_t most_values;  /* that a row stores */
    uint32_t real_features[PLA_BITS_REALS];
    const uint8_t *places; /* by feature, its place in that list, or PLA_BITS_REALS */
    float
        threshold;  /* a margin times its row's length is above this if and only if it is above 0 */
    uint32_t *bits; /* laid out as the words of blocks are; zeros before `pack` */
    float *scaled;  /* the real values times `factors`, laid out likewise */
    double *exact;  /* the real values, row after row, and then a vector of zeros */
    float *lengths, *factors;               /* by row, the length of (x, 1), and y over that */
    float (*increments)[SX_PLA_BLOCK_ROWS]; /* this and the next are as for blocks */
    uint16_t *known;
} sx_pla_bits;

typedef struct {
    /* As for columns. */
    bool (*pack)(const sx_examples *rows, size_t begin, size_t end, const sx_pla_bits *bits);
    void (*train)(sx_pla_state *state, size_t end, uint64_t until, const sx_pla_bits *bits);
    size_t lanes; /* words in a vector */
} sx_pla_bits_kernels;

SX_DOT_KERNEL_FAMILY(sx_pla_bits_kernels, sx_pla_bits)

/* A compact copy suits sparse data: y * (x, 1), scaled to a fixed length, in the order of an epoch.
 * A value is one 32-bit integer, whose low bits give way to its column. Each row is padded by zeros
 * to a multiple of a step. */
enum { SX_COMPACT_STEP = 8 };

static inline size_t sx_compact_values(size_t stored) {
    return sx_round_up(stored + 1, SX_COMPACT_STEP);
}

typedef struct {
    size_t start;
    const double *exact; /* the values as they are stored */
    uint32_t count;      /* of those */
    float squared_error; /* the most by which its margin is off, under weights of length 1 */
    double square;       /* the squared length of (x, 1) */
} sx_compact_row;

typedef struct {
    sx_compact_row *rows;
    int32_t *words;
    uint32_t column_mask;
    float *weights;        /* the exact ones, rounded; only `train` may change either */
    double weights_square; /* sx_compact_square of at least their squared length */
} sx_pla_compact;

/* Covers underflow in single precision, and decides no row where that could overflow. */
static inline double sx_compact_square(double square) {
    return square < SX_MOST_FLOAT_LENGTH ? square + 1e-60 : INFINITY;
}

typedef struct {
    /* As for columns; each row's `start` must be set. */
    bool (*pack)(const sx_examples *rows, size_t begin, size_t end, const sx_pla_compact *compact);
    void (*train)(sx_pla_state *state, size_t end, uint64_t until, sx_pla_compact *compact);
} sx_pla_compact_kernels;

SX_KERNEL_FAMILY(sx_pla_compact_kernels, sx_pla_compact)

#endif
