/* The constants that change only the kernel matrix's speed. Times are rough, for one core. They
 * decide whether a loop is shared and whether the cache is used. */
#ifndef SX_KMATRIX_TUNING_H
#define SX_KMATRIX_TUNING_H

#include "kernels/kmatrix/kernels.h"

enum {
    SX_BLOCK_ROWS = 2 * SX_SHORT_SUM, /* a block stays in the CPU's first cache */
    SX_BLAS_BLOCK_FACTOR = 4,         /* a library needs more rows and columns than that */
    SX_BATCH_BYTES = 4 << 20,         /* the left operand stays in the last cache */
    SX_LONG_ROW = 4096,    /* beyond this many features, a thread holds as few rows as it can */
    SX_SCRATCH_GAP = 8192, /* bytes between two threads' scratch, beyond the reach of prefetching */

    SX_LINES_A_MATCH = 24, /* a rare feature's match in each column costs this many panel lines */

    SX_STRIP_COLUMNS = 8 * SX_BLOCK_ROWS, /* of the kernel cache */
    SX_STRIP_STRIDE = SX_STRIP_COLUMNS + 16,
    SX_SPARE_ROWS = 20 * SX_SHORT_SUM, /* of the cache, for rows that it does not keep */
    SX_FEWEST_CACHE_ROWS = 1000        /* of a matrix that has a cache */
};

#define SX_SECONDS_TO_READ 4e-10        /* a value of the data */
#define SX_SECONDS_A_FUNCTION 2e-10     /* the kernel function of one product */
#define SX_SECONDS_A_PRODUCT_BYTE 3e-12 /* a multiply-add, for each byte of a feature */
#define SX_SPARSE_PRODUCT_FACTOR 2.5
#define SX_SECONDS_A_CACHED_BYTE 4e-11 /* read in order */
#define SX_SECONDS_A_CACHE_MISS 1.5e-9
#define SX_SECONDS_A_NEW_BYTE 2e-10 /* written to the cache, whose pages are fresh */
/* A value is worth caching if computing it takes this many times as long as reading it. */
#define SX_CACHE_GAIN 4

#endif
