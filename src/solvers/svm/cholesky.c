#include "solvers/svm/cholesky.h"

#include <string.h>

enum { BLOCK_ROWS = 8 * SX_TILE_ROWS, STRIDE_UNIT = SX_WIDEST_PANEL / 2 };

/* An odd number of units to a row keeps a column from filling one set of the CPU's cache. */
sx_block sx_triangle_new(sx_job *job, size_t size, size_t sides) {
    size_t units = (size + sx_max(sides, SX_TILE_ROWS) + STRIDE_UNIT - 1) / STRIDE_UNIT;
    size_t stride = (units > 4 ? units | 1 : units) * STRIDE_UNIT;
    double *values = SX_NEW(&job->arena, double, (size + SX_TILE_ROWS) * stride);
    return (sx_block){values, size, size + sides, stride};
}

void sx_triangle_clear(sx_block matrix) {
    memset(matrix.at, 0, (matrix.rows + SX_TILE_ROWS) * matrix.stride * sizeof(double));
}

typedef struct {
    const sx_cholesky_kernels *kernels;
    sx_block matrix, factors;
    size_t first;
    bool negate;
} update;

/* Each item is a long tile from the top with a short one from the bottom, so all cost the same. */
static void update_tiles(void *work, sx_span items, int rank) {
    (void)rank;
    const update *u = work;
    size_t top = items.begin, bottom = (u->matrix.rows - u->first - 1) / SX_TILE_ROWS - top;
    u->kernels->add_outer(u->matrix, u->first + top * SX_TILE_ROWS, u->factors, u->negate);
    if (bottom > top)
        u->kernels->add_outer(u->matrix, u->first + bottom * SX_TILE_ROWS, u->factors, u->negate);
}

void sx_triangle_add_outer(sx_job *job, sx_block matrix, size_t first, sx_block factors,
                           bool negate) {
    update u = {sx_smo_cholesky_for(job->context.isa), matrix, factors, first, negate};
    size_t rows = matrix.rows - first, pair = 2 * (size_t)SX_TILE_ROWS;
    double seconds = 2.5e-11 * (double)(rows * rows * factors.rows);
    sx_parallel_for(&job->parallel,
                    (sx_loop){update_tiles, &u, sx_round_up(rows, pair) / pair, 1, seconds});
}

bool sx_cholesky_factor(sx_job *job, sx_block matrix) {
    const sx_cholesky_kernels *kernels = sx_smo_cholesky_for(job->context.isa);
    for (size_t begin = 0; begin < matrix.rows; begin += BLOCK_ROWS) {
        size_t end = sx_min(begin + BLOCK_ROWS, matrix.rows);
        if (!sx_parallel_continues(&job->parallel, 0, 0) ||
            !kernels->factor_rows(matrix, begin, end))
            return false;
        sx_block done = {sx_triangle_row(matrix, begin), end - begin, matrix.columns,
                         matrix.stride};
        sx_triangle_add_outer(job, matrix, end, done, true);
    }
    return true;
}
