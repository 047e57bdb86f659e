/* What a solver sees of the data: some rows of a dense or sparse matrix, with their signs and
 * weights. Folds, pairs of classes and subsamples are views of one storage, and not copies. */
#ifndef SX_DATA_VIEW_H
#define SX_DATA_VIEW_H

#include "base/arena.h"
#include "separatrix/data.h"

typedef struct {
    sx_features storage;
    const uint32_t *index; /* the storage's row for each of the view's; NULL if they are the same */
    const int8_t *y; /* +1 or -1 for each row of the view; NULL where only scores are wanted */
    const double *weights; /* above 0, for each row of the view; NULL weighs them all 1 */
    size_t rows, dims;
} sx_view;

typedef struct {
    const double *values;
    const uint32_t *columns; /* ascending */
    size_t count;
} sx_sparse_row;

static inline sx_view sx_view_of_features(const sx_features *features) {
    return (sx_view){.storage = *features, .rows = features->rows, .dims = features->dims};
}

static inline sx_view sx_view_of_matrix(const sx_matrix *matrix) {
    return (sx_view){.storage = {.values = matrix->x, .rows = matrix->rows, .dims = matrix->dims},
                     .y = matrix->y,
                     .rows = matrix->rows,
                     .dims = matrix->dims};
}

static inline bool sx_view_is_sparse(const sx_view *view) {
    return view->storage.starts;
}

static inline size_t sx_view_storage_row(const sx_view *view, size_t row) {
    return view->index ? view->index[row] : row;
}

static inline double sx_view_weight(const sx_view *view, size_t row) {
    return view->weights ? view->weights[row] : 1;
}

static inline const double *sx_view_dense_row(const sx_view *view, size_t row) {
    return view->storage.values + sx_view_storage_row(view, row) * view->dims;
}

static inline sx_sparse_row sx_view_sparse_row(const sx_view *view, size_t row) {
    const sx_features *storage = &view->storage;
    const size_t *start = storage->starts + sx_view_storage_row(view, row);
    return (sx_sparse_row){storage->values + *start, storage->columns + *start, start[1] - *start};
}

/* Writes a row of either storage as `dims` values. */
void sx_view_copy_row(const sx_view *view, size_t row, double *values);

/* The values that the view's rows store: rows * dims if they are dense. */
size_t sx_view_stored_values(const sx_view *view);

/* The view of `count` of a view's rows, with its lists in the arena. False without memory. */
bool sx_view_select(const sx_view *view, const uint32_t *rows, size_t count, sx_arena *arena,
                    sx_view *selection);

/* The rows as one dense matrix: borrowed if they are one already, otherwise copied into the arena.
 * False without memory. */
bool sx_view_to_matrix(const sx_view *view, sx_arena *arena, sx_matrix *matrix);

#endif
