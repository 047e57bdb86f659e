/* Feature values that the data layer owns and may change: dense, or in compressed sparse rows. */
#ifndef SX_DATA_STORAGE_H
#define SX_DATA_STORAGE_H

#include "base/arena.h"
#include "base/fast_path.h"
#include "machine/team.h"
#include "separatrix/data.h"

/* Laid out as sx_features. Sparse rows store no zeros. NaN is a missing value. All zeros is empty.
 */
typedef struct {
    double *values;
    size_t *starts; /* NULL for dense rows */
    uint32_t *columns;
    size_t rows, dims;
    bool borrowed; /* the values lie in another storage's block */
} sx_storage;

#define SX_DENSE SIZE_MAX /* in place of a count of stored values */

extern sx_fast_path sx_path_data_sparse;

/* Whether rows with so many non-zeros are better held, and fitted, as sparse ones. */
bool sx_sparse_pays(size_t rows, size_t dims, size_t nonzeros);

double sx_storage_bytes(size_t rows, size_t dims, size_t stored);

/* Refuses a shape past the limits, or too large to hold beside `other_bytes`. The message starts
 * with `name`. */
sx_status sx_storage_check(const char *name, size_t rows, size_t dims, size_t stored,
                           size_t other_bytes, sx_error *error);

/* Checks likewise, and allocates for storage->rows and storage->dims. No page is touched, so each
 * comes to lie near the thread that fills it. */
sx_status sx_storage_allocate(sx_storage *storage, const char *name, size_t stored,
                              size_t other_bytes, sx_error *error);

void sx_storage_free(sx_storage *storage);

/* Where a row's values begin; row `rows` gives the count of all. */
static inline size_t sx_storage_start(const sx_storage *storage, size_t row) {
    return storage->starts ? storage->starts[row] : row * storage->dims;
}

static inline size_t sx_storage_held(const sx_storage *storage) {
    size_t stored = storage->starts ? storage->starts[storage->rows] : SX_DENSE;
    return (size_t)sx_storage_bytes(storage->rows, storage->dims, stored);
}

static inline sx_features sx_storage_features(const sx_storage *storage) {
    return (sx_features){storage->values, storage->starts, storage->columns, storage->rows,
                         storage->dims};
}

/* Copies the listed rows into a new storage. A NULL list is the first `count` rows. */
sx_status sx_storage_select(const sx_storage *from, const uint32_t *rows, size_t count,
                            const sx_context *context, sx_storage *into, sx_error *error);

/* Keeps only the listed rows, which ascend, in place. */
void sx_storage_keep(sx_storage *storage, const uint32_t *rows, size_t count);

/* Makes a copy in the other form: sparse of dense rows, and dense of sparse ones. */
sx_status sx_storage_other_form(const sx_storage *from, const sx_context *context, sx_storage *into,
                                sx_error *error);

/* Changes the form in place, unless it is the one wanted. */
sx_status sx_storage_convert(sx_storage *storage, bool sparse, const sx_context *context,
                             sx_error *error);

/* The choice of form for rows that are ready to fit, as sx_path_data_sparse allows. */
bool sx_storage_goes_sparse(const sx_storage *storage, size_t nonzeros);

size_t sx_storage_nonzeros(const sx_storage *storage, const sx_context *context);

/* Restores the rule that sparse rows store no zeros. */
void sx_storage_remove_zeros(sx_storage *storage);

bool sx_storage_row_incomplete(const sx_storage *storage, size_t row);

/* Turns each row that lacks a value into zeros, and returns a flag a row that says which they were;
 * NULL without memory. */
const bool *sx_storage_blank_incomplete(sx_storage *storage, sx_arena *arena);

/* The threads for a job that takes one thread about `seconds`. Unlike a fit, preparing data does
 * not start a large exact team for a job of microseconds. */
int sx_data_team(const sx_context *context, double seconds);

/* Gives each thread of such a team one run of `count` rows, in the order of their ranks. */
void sx_share_rows(const sx_context *context, size_t count, double seconds,
                   void (*job)(void *work, sx_span rows), void *work);

#endif
