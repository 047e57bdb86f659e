/* The constants that choose the kernel matrix's arithmetic. They change the last digits of a
 * result, so they have no units and are the same on every CPU. tuning.h has those that do not. */
#ifndef SX_KMATRIX_POLICY_H
#define SX_KMATRIX_POLICY_H

enum {
    SX_CENTRE_SAMPLE = 128, /* rows whose mean is the centre */
    /* A sum of rows is cut into parts of at least this many values, and at most this many parts. */
    SX_PART_VALUES = 8192,
    SX_MOST_PARTS = 64,
    /* Smaller matrices repay neither an int16 copy nor a sample of their values. */
    SX_LARGE_MATRIX_ROWS = 1000,
    SX_FEWEST_INT16_DIMS = 12,
    /* A Gram matrix up to this size gets only the rows that are used. */
    SX_MOST_ON_DEMAND_ROWS = 400,
    SX_MOST_ON_DEMAND_DIMS = 24,
    /* A sparse feature is common if more than one in so many of a sample of rows have it. */
    SX_FEATURE_SAMPLE = 512,
    SX_COMMON_ONE_IN = 16,
    SX_MOST_COMMON_FEATURES = 4096,
    SX_FEWEST_RARE_VALUES = 28,          /* in the mean row, for an inverted index to pay */
    SX_MOST_INDEXED_ROW_VALUES = 1 << 14 /* an index has room for all its rows to be the longest */
};

/* RBF from products cancels. It comes from distances where a row's own exponent, gamma |x|^2 in
 * bits, passes these: for dense rows on average or at most, and for sparse rows at most. */
#define SX_MEAN_DENSE_EXPONENT 20.0
#define SX_WIDEST_DENSE_EXPONENT 200.0
#define SX_WIDEST_SPARSE_EXPONENT 1e8

/* Single precision serves scaled rows up to this length, and values within this range of 1. */
#define SX_LONGEST_SINGLE_ROW 1e3
#define SX_SINGLE_RANGE 1e10
/* The same for a coefficient times a kernel value. The linear kernel's steps are longer. */
#define SX_LARGEST_SINGLE_TERM 1e12
#define SX_LARGEST_SINGLE_LINEAR_TERM 1e5

/* All rows share one int16 scale, so no square norm may exceed the mean by more than this factor.
 */
#define SX_WIDEST_INT16_SPREAD 16.0
/* The usual relative error of a kernel value from int16 products; measured, and not a bound. */
#define SX_INT16_EPSILON 2e-6
#define SX_LEAST_ERROR_SHARE 0.2

/* The series' bounds are far from tight, so they may be this many times a direct sum's error. */
#define SX_SERIES_SLACK 10.0
/* Beyond so many features, it is tried only where the mean of gamma |x|^2 is at most this. */
enum { SX_MOST_SERIES_DIMS = 8 };
#define SX_SMALL_SERIES_EXPONENT 0.25

#endif
