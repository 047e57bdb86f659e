#include "kernels/perceptron/exact.h"

static bool pack_columns(const sx_course *course, size_t begin, size_t end, double *columns) {
    const sx_course in = *course;
    size_t dims = in.data.dims, stride = sx_column_stride(in.data.rows);
    bool tame = true;
    for (size_t place = begin; place < end; place++) {
        size_t row = sx_row_at(&in, place);
        double y = in.data.y[row], square = 1;
        for (size_t j = 0; j < dims; j++) {
            double x = in.data.x[row * dims + j];
            columns[j * stride + place] = y * x;
            square += x * x;
        }
        columns[dims * stride + place] = y;
        tame &= square <= SX_TAME_SQUARE;
    }
    return tame;
}

SX_INLINE void add_column_row(vd *w, double rate, const double *row, size_t stride, size_t dims) {
    SX_UNROLL
    for (size_t j = 0; j <= dims; j++)
        w[j] += rate * vd_set(row[j * stride]);
}

/* Lanes are rows, so each sums in index order, and rounding is symmetric, so a score of y * x is
 * exactly y * score. The walk jumps to the first mistake among the rows in sight: no branch depends
 * on which that is. `dims` is a constant, which keeps the weights in registers. */
SX_INLINE void walk_columns_of(sx_walk *state, size_t end, uint64_t until, const double *columns,
                               size_t dims) {
    enum { SIGHT = VD_LANES < 4 ? 4 * VD_LANES : 2 * VD_LANES };
    sx_walk walk = *state;
    size_t stride = sx_column_stride(walk.course.data.rows), place = walk.next;
    vd w[SX_NARROW_DIMS + 1];
    SX_UNROLL
    for (size_t j = 0; j <= dims; j++)
        w[j] = vd_set(walk.weights[j]);
    while (place < end) {
        unsigned wrong = 0;
        SX_UNROLL
        for (size_t k = 0; k < SIGHT; k += VD_LANES) {
            const double *z = columns + place + k;
            vd sum = w[0] * vd_load(z);
            SX_UNROLL
            for (size_t j = 1; j < dims; j++)
                sum += w[j] * vd_load(z + j * stride);
            /* With gradual underflow, a sum is at most 0 just when one term is at most minus the
             * other, which saves waiting for the last addition. */
            wrong |= md_bits(vd_le(sum, -w[dims] * vd_load(z + dims * stride))) << k;
        }
        if (!wrong) {
            place += SIGHT;
            continue;
        }
        place += (size_t)__builtin_ctz(wrong);
        if (place >= end)
            break;
        if (walk.rate == 1) /* which saves waiting for a product */
            add_column_row(w, 1, columns + place, stride, dims);
        else
            add_column_row(w, walk.rate, columns + place, stride, dims);
        record_update(&walk, walk.log ? sx_row_at(&walk.course, place) : 0, place);
        place++;
        if (walk.updates == until)
            break;
    }
    SX_UNROLL
    for (size_t j = 0; j <= dims; j++)
        walk.weights[j] = w[j][0];
    walk.next = sx_min(place, end);
    *state = walk;
}

static void walk_columns(sx_walk *walk, size_t end, uint64_t until, const double *columns) {
    SX_UNROLL
    for (size_t dims = 1; dims <= SX_NARROW_DIMS; dims++)
        if (dims == walk->course.data.dims)
            walk_columns_of(walk, end, until, columns, dims);
}

const sx_column_kernels SX_ISA_NAME(sx_columns) = {pack_columns, walk_columns};
