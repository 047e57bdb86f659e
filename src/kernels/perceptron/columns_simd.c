#include "kernels/perceptron/exact.h"

static bool pack(const sx_examples *given, size_t begin, size_t end, double *columns) {
    const sx_examples rows = *given;
    size_t dims = rows.dims, stride = sx_column_stride(rows.count);
    bool in_range = true;
    for (size_t row = begin; row < end; row++) {
        const double *x = sx_dense_example(&rows, row, dims);
        double y = rows.y[row], square = 1;
        for (size_t j = 0; j < dims; j++) {
            columns[j * stride + row] = y * x[j];
            square += x[j] * x[j];
        }
        columns[dims * stride + row] = y;
        in_range &= square <= SX_MOST_ROW_SQUARE;
    }
    return in_range;
}

SX_INLINE void add_column_row(vd *w, double rate, const double *row, size_t stride, size_t dims) {
    SX_UNROLL
    for (size_t j = 0; j <= dims; j++)
        w[j] += rate * vd_set(row[j * stride]);
}

/* Lanes are rows, so each sums in index order, and rounding is symmetric, so a score of y * x is
 * exactly y * score. The loop scores a window of rows and jumps to its first mistake, without a
 * branch on which that is. `dims` is a constant, which keeps the weights in registers. */
SX_INLINE void train_with_dims(sx_pla_state *given, size_t end, uint64_t until,
                               const double *columns, size_t dims) {
    enum { WINDOW = VD_LANES < 4 ? 4 * VD_LANES : 2 * VD_LANES };
    sx_pla_state state = *given;
    size_t stride = sx_column_stride(state.rows.count), row = state.next;
    vd w[PLA_COLUMN_DIMS + 1];
    SX_UNROLL
    for (size_t j = 0; j <= dims; j++)
        w[j] = vd_set(state.weights[j]);
    while (row < end) {
        unsigned wrong = 0;
        SX_UNROLL
        for (size_t k = 0; k < WINDOW; k += VD_LANES) {
            const double *z = columns + row + k;
            vd sum = w[0] * vd_load(z);
            SX_UNROLL
            for (size_t j = 1; j < dims; j++)
                sum += w[j] * vd_load(z + j * stride);
            /* With gradual underflow, a sum is at most 0 just when one term is at most minus the
             * other, which saves waiting for the last addition. */
            wrong |= md_bits(vd_le(sum, -w[dims] * vd_load(z + dims * stride))) << k;
        }
        if (!wrong) {
            row += WINDOW;
            continue;
        }
        row += (size_t)__builtin_ctz(wrong);
        if (row >= end)
            break;
        if (state.rate == 1) /* which saves waiting for a product */
            add_column_row(w, 1, columns + row, stride, dims);
        else
            add_column_row(w, state.rate, columns + row, stride, dims);
        sx_record_update(&state, row++);
        if (state.updates == until)
            break;
    }
    SX_UNROLL
    for (size_t j = 0; j <= dims; j++)
        state.weights[j] = w[j][0];
    state.next = sx_min(row, end);
    *given = state;
}

static void train(sx_pla_state *state, size_t end, uint64_t until, const double *columns) {
    SX_UNROLL
    for (size_t dims = 1; dims <= PLA_COLUMN_DIMS; dims++)
        if (dims == state->rows.dims)
            train_with_dims(state, end, until, columns, dims);
}

const sx_pla_column_kernels SX_ISA_NAME(sx_pla_columns) = {pack, train};
