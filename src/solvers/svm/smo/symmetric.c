#include "solvers/svm/smo/symmetric.h"

#include <string.h>

enum { CHOLESKY_BLOCK = 8 * SX_SMO_TILE };

sx_block sx_symmetric_new(sx_engine *engine, size_t size, size_t sides) {
    size_t stride = sx_stride_for(engine->tables[SX_DOUBLE], size + sx_max(sides, SX_SMO_TILE));
    double *values = SX_NEW(engine->arena, double, (size + SX_SMO_TILE) * stride);
    return (sx_block){values, size, size + sides, stride};
}

void sx_symmetric_clear(sx_block matrix) {
    memset(matrix.at, 0, (matrix.rows + SX_SMO_TILE) * matrix.stride * sizeof(double));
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
    size_t top = items.begin, bottom = (u->matrix.rows - u->first - 1) / SX_SMO_TILE - top;
    u->kernels->add_outer(u->matrix, u->first + top * SX_SMO_TILE, u->factors, u->negate);
    if (bottom > top)
        u->kernels->add_outer(u->matrix, u->first + bottom * SX_SMO_TILE, u->factors, u->negate);
}

void sx_symmetric_add(sx_engine *engine, sx_block matrix, size_t first, sx_block factors,
                      bool negate) {
    update u = {engine->cholesky, matrix, factors, first, negate};
    size_t rows = matrix.rows - first, pair = 2 * (size_t)SX_SMO_TILE;
    double seconds = 2.5e-11 * (double)(rows * rows * factors.rows);
    sx_crew_share(&engine->crew,
                  (sx_loop){update_tiles, &u, sx_round_up(rows, pair) / pair, 1, seconds});
}

bool sx_cholesky(sx_engine *engine, sx_block matrix) {
    for (size_t begin = 0; begin < matrix.rows; begin += CHOLESKY_BLOCK) {
        size_t end = sx_min(begin + CHOLESKY_BLOCK, matrix.rows);
        if (!sx_crew_continues(&engine->crew, 0) ||
            !engine->cholesky->factor_rows(matrix, begin, end))
            return false;
        sx_block done = {sx_symmetric_row(matrix, begin), end - begin, matrix.columns,
                         matrix.stride};
        sx_symmetric_add(engine, matrix, end, done, true);
    }
    return true;
}
