/* The hash covers the values as a dense matrix, and then the classes: two as the bytes +1 and -1,
 * more as their ids. Stored results hold such hashes, so this must not change. Only a matrix that
 * is both huge and nearly empty is hashed as its three sparse arrays instead. */
#include "data/data_hash.h"

#include <stdlib.h>

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include "base/hash.h"

#define MOST_DENSE_VALUES ((size_t)1 << 27)
enum { VALUES_A_NONZERO = 16, BLOCK = 2048 };

/* The matrix passes through one block of zeros, into which its values are put and taken out. */
static uint64_t hash_sparse_as_dense(uint64_t previous, const sx_storage *x) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset_withSeed(&state, previous);
    _Alignas(64) double block[BLOCK] = {0};
    uint16_t written[BLOCK];
    size_t total = x->rows * x->dims, stored = x->starts[x->rows];
    for (size_t first = 0, row = 0, k = 0; first < total; first += BLOCK) {
        size_t count = 0;
        for (; k < stored; k++) {
            while (k == x->starts[row + 1])
                row++;
            size_t place = row * x->dims + x->columns[k] - first;
            if (place >= BLOCK)
                break;
            block[place] = x->values[k];
            written[count++] = (uint16_t)place;
        }
        XXH3_64bits_update(&state, block, sx_min(BLOCK, total - first) * sizeof(double));
        while (count)
            block[written[--count]] = 0;
    }
    return XXH3_64bits_digest(&state);
}

static uint64_t hash_sparse(uint64_t hash, const sx_storage *x) {
    size_t stored = x->starts[x->rows];
    hash = sx_hash(hash, &x->dims, sizeof x->dims);
    hash = sx_hash(hash, x->starts, (x->rows + 1) * sizeof *x->starts);
    hash = sx_hash(hash, x->columns, stored * sizeof *x->columns);
    return sx_hash(hash, x->values, stored * sizeof *x->values);
}

static sx_status hash_values(const sx_storage *x, const sx_context *context, uint64_t *hash,
                             sx_error *error) {
    size_t total = x->rows * x->dims;
    if (total <= MOST_DENSE_VALUES || total <= VALUES_A_NONZERO * sx_storage_nonzeros(x, context)) {
        *hash = x->starts ? hash_sparse_as_dense(*hash, x)
                          : sx_hash(*hash, x->values, total * sizeof(double));
        return SX_OK;
    }
    sx_storage copy = {0};
    if (!x->starts)
        SX_TRY(sx_storage_other_form(x, context, &copy, error));
    *hash = hash_sparse(*hash, x->starts ? x : &copy);
    sx_storage_free(&copy);
    return SX_OK;
}

sx_status sx_data_hash(const sx_storage *x, const int32_t *classes, size_t class_count,
                       const sx_context *context, uint64_t *hash, sx_error *error) {
    SX_TRY(hash_values(x, context, hash, error));
    size_t rows = x->rows;
    if (class_count > 2) {
        *hash = sx_hash(*hash, classes, rows * sizeof *classes);
        return SX_OK;
    }
    int8_t *restrict signs = sx_alloc_large(rows, 1);
    if (!signs)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < rows; i++)
        signs[i] = (int8_t)(2 * classes[i] - 1);
    *hash = sx_hash(*hash, signs, rows);
    free(signs);
    return SX_OK;
}
