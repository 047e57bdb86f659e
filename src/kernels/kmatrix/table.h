/* The table of kernels named SX_TABLE, for the precision that real.h is set to. */
#include "kernels/kmatrix/blocks.h"
#include "kernels/kmatrix/dense.h"
#include "kernels/kmatrix/function.h"
#include "kernels/kmatrix/inverted.h"

static void load_offsets(sx_kernel_function function, const double *squares, sx_operand operand,
                         size_t padded_count) {
    real *to = operand.offsets;
    for (size_t i = 0; i < padded_count; i++)
        to[i] = (real)(function.offset + function.offset_per_square *
                                             squares[operand.rows[sx_min(i, operand.count - 1)]]);
}

static void pack(const sx_points *points, sx_operand operand) {
    if (SX_INT16 || !points->starts)
        pack_dense(points, operand);
    else if (operand.index)
        pack_inverted(points, operand);
    else
        pack_sparse(points, operand);
}

static void multiply(const sx_points *points, sx_operand left, sx_operand right, sx_block out) {
    if (SX_INT16 || !points->starts)
        multiply_dense(points, left, right, out);
    else if (points->by_distance)
        subtract_sparse(points, left, right, out);
    else if (right.index)
        multiply_inverted(points, left, right, out);
    else
        multiply_sparse(points, left, right, out);
}

const sx_kmatrix_ops SX_TABLE = {
    .size = sizeof(real),
    .features_per_word = SX_INT16 ? 2 : 1,
    .panel = PANEL,
    .load_offsets = load_offsets,
    .gather = gather,
    .pack = pack,
    .multiply = multiply,
    .finish = finish,
    .subtract_rows = subtract_rows,
    .store = store,
};
