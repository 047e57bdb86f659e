#include "data/view.h"

#include <string.h>

void sx_view_copy_row(const sx_view *view, size_t row, double *values) {
    if (!sx_view_is_sparse(view)) {
        memcpy(values, sx_view_dense_row(view, row), view->dims * sizeof *values);
        return;
    }
    memset(values, 0, view->dims * sizeof *values);
    sx_sparse_row sparse = sx_view_sparse_row(view, row);
    for (size_t k = 0; k < sparse.count; k++)
        values[sparse.columns[k]] = sparse.values[k];
}

size_t sx_view_stored_values(const sx_view *view) {
    if (!sx_view_is_sparse(view))
        return view->rows * view->dims;
    if (!view->index)
        return view->storage.starts[view->rows] - view->storage.starts[0];
    size_t count = 0;
    for (size_t i = 0; i < view->rows; i++)
        count += sx_view_sparse_row(view, i).count;
    return count;
}

bool sx_view_select(const sx_view *view, const uint32_t *rows, size_t count, sx_arena *arena,
                    sx_view *selection) {
    uint32_t *index = SX_NEW(arena, uint32_t, count);
    int8_t *y = view->y ? SX_NEW(arena, int8_t, count) : NULL;
    double *weights = view->weights ? SX_NEW(arena, double, count) : NULL;
    if (!index || (view->y && !y) || (view->weights && !weights))
        return false;
    for (size_t i = 0; i < count; i++) {
        index[i] = (uint32_t)sx_view_storage_row(view, rows[i]);
        if (y)
            y[i] = view->y[rows[i]];
        if (weights)
            weights[i] = view->weights[rows[i]];
    }
    *selection = (sx_view){view->storage, index, y, weights, count, view->dims};
    return true;
}

bool sx_view_to_matrix(const sx_view *view, sx_arena *arena, sx_matrix *matrix) {
    *matrix = (sx_matrix){view->storage.values, view->y, view->rows, view->dims};
    if (!sx_view_is_sparse(view) && !view->index)
        return true;
    double *x = SX_NEW(arena, double, view->rows * view->dims);
    for (size_t i = 0; x && i < view->rows; i++)
        sx_view_copy_row(view, i, x + i * view->dims);
    matrix->x = x;
    return x;
}
