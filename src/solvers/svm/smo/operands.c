#include "solvers/svm/smo/operands.h"

#include <string.h>

enum { CACHED_BYTES = 4 << 20, APART = 8192 };

sx_multiplier sx_multiplier_for(const sx_engine *engine, sx_precision precision) {
    const sx_smo_kernels *kernels = engine->tables[precision];
    return (sx_multiplier){engine, kernels, kernels->depth(engine->space.dims),
                           engine->blas && !engine->space.by_distance};
}

sx_desks sx_desks_new(const sx_multiplier *by, size_t reals) {
    size_t members = (size_t)by->engine->crew.size;
    size_t stride = sx_round_up(reals * by->kernels->size, 128) + (members > 1 ? APART : 0);
    return (sx_desks){sx_arena_alloc(by->engine->arena, members, stride), stride};
}

size_t sx_cached_rows(const sx_multiplier *by, size_t step) {
    return sx_round_up(CACHED_BYTES / (by->kernels->size * (by->depth + 1)) + 1, step);
}

static void gather_padded(const sx_multiplier *by, const uint32_t *rows, size_t count, size_t step,
                          void *to) {
    size_t depth = by->depth, padding = sx_round_up(count, step) - count;
    by->kernels->gather(&by->engine->space, rows, (sx_block){to, count, depth, depth});
    if (padding)
        memset(sx_reals_from(by, to, count * depth), 0, padding * depth * by->kernels->size);
}

void sx_left_operand(const sx_multiplier *by, const uint32_t *rows, size_t count, void *to) {
    gather_padded(by, rows, count, SX_SMO_TILE, to);
}

void sx_right_operand(const sx_multiplier *by, const uint32_t *rows, size_t count, void *to) {
    if (by->by_blas)
        gather_padded(by, rows, count, by->kernels->panel, to);
    else
        by->kernels->pack(&by->engine->space, rows, count, to);
}

static void multiply_by_blas(const sx_multiplier *by, const void *left, const void *right,
                             sx_block out) {
    const sx_blas *blas = by->engine->blas;
    int rows = (int)out.rows, columns = (int)sx_round_up(out.columns, by->kernels->panel);
    int dims = (int)by->depth, stride = (int)out.stride;
    if (by->kernels->size == sizeof(float))
        blas->sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, rows, columns, dims, 1, left, dims,
                    right, dims, 0, out.at, stride);
    else
        blas->dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, rows, columns, dims, 1, left, dims,
                    right, dims, 0, out.at, stride);
}

void sx_multiply(const sx_multiplier *by, sx_operands operands, sx_block out) {
    if (by->by_blas)
        multiply_by_blas(by, operands.left, operands.right, out);
    else
        by->kernels->multiply(&by->engine->space, operands, out);
}
