#include "kernels/perceptron/exact.h"

enum { ROWS_AHEAD = 8 };

/* Gathering is quickest into narrow vectors, on every instruction set. */
typedef float quad __attribute__((vector_size(16), aligned(4)));

static bool pack(const sx_examples *given, size_t begin, size_t end,
                 const sx_pla_compact *compact) {
    const sx_examples rows = *given;
    bool in_range = true;
    for (size_t row = begin; row < end; row++) {
        prefetch_sparse_rows(&rows, NULL, row, end);
        sparse_row x = sparse_row_at(&rows, row);
        size_t start = compact->rows[row].start, count = sx_compact_values(x.count);
        uint32_t *columns = compact->columns + start;
        float *values = compact->values + start;
        double y = rows.y[row], square = 1;
        memset(columns + count - SX_COMPACT_STEP, 0, SX_COMPACT_STEP * sizeof *columns);
        memset(values + count - SX_COMPACT_STEP, 0, SX_COMPACT_STEP * sizeof *values);
#pragma omp simd reduction(+ : square)
        for (size_t k = 0; k < x.count; k++) {
            columns[k] = x.columns[k];
            values[k] = (float)(y * x.values[k]);
            square += x.values[k] * x.values[k];
        }
        columns[x.count] = (uint32_t)rows.dims;
        values[x.count] = (float)y;
        compact->rows[row] =
            (sx_compact_row){start, x.values, (uint32_t)x.count, sx_float_length(square)};
        in_range &= square <= SX_MOST_ROW_SQUARE;
    }
    return in_range;
}

SX_INLINE quad products(const sx_pla_compact *compact, size_t k) {
    const float *weights = compact->weights;
    uint64_t low = 0, high = 0;
    memcpy(&low, compact->columns + k, sizeof low);
    memcpy(&high, compact->columns + k + 2, sizeof high);
    quad gathered = {weights[(uint32_t)low], weights[low >> 32], weights[(uint32_t)high],
                     weights[high >> 32]};
    return gathered * *(const quad *)(compact->values + k);
}

SX_INLINE float margin_of(const sx_pla_compact *compact, const sx_compact_row *row) {
    size_t k = row->start, last = k + row->count;
    quad low = products(compact, k), high = products(compact, k + 4);
    while ((k += SX_COMPACT_STEP) <= last) {
        low += products(compact, k);
        high += products(compact, k + 4);
    }
    low += high;
    return (low[0] + low[2]) + (low[1] + low[3]);
}

/* Rounding n values and weights to single precision, and summing their products in eight lanes,
 * errs by under (n / 8 + 7) * 2^-24 of the product of their lengths. Doubling that covers the
 * higher orders and the exact score's own rounding, and the 1e-60 covers underflow. */
SX_INLINE double squared_error(const sx_compact_row *row, double weights_square) {
    double share = ((double)row->count / SX_COMPACT_STEP + 8) * 0x1p-23;
    bool fits = weights_square < SX_MOST_FLOAT_LENGTH;
    return fits ? share * share * row->square * (weights_square + 1e-60) : INFINITY;
}

/* An update is with a row whose margin is not positive, so it adds at most that row's squared
 * length to the weights'. */
static void train(sx_pla_state *given, size_t end, uint64_t until, sx_pla_compact *layout) {
    sx_pla_state state = *given;
    sx_pla_compact compact = *layout;
    size_t dims = state.rows.dims;
    while (state.next < end) {
        size_t row = state.next++;
        const sx_compact_row *packed = &compact.rows[row];
        const double *later = compact.rows[sx_min(row + ROWS_AHEAD, state.rows.count - 1)].exact;
        SX_EACH(line, 3)
            __builtin_prefetch(later + line * (LINE_DOUBLES - 1));
        double margin = margin_of(&compact, packed),
               error = squared_error(packed, compact.weights_square);
        if (margin * fabs(margin) > error)
            continue;
        sparse_row x = {packed->exact, compact.columns + packed->start, packed->count};
        double step = state.rate * state.rows.y[row];
        if (!(margin * margin > error) &&
            state.rows.y[row] * sparse_signed_score(state.weights, state.weights[dims], x) > 0)
            continue;
        for (size_t k = 0; k < x.count; k++)
            compact.weights[x.columns[k]] =
                (float)(state.weights[x.columns[k]] += step * x.values[k]);
        compact.weights[dims] = (float)(state.weights[dims] += step);
        compact.weights_square += step * step * packed->square;
        sx_record_update(&state, row);
        if (state.updates == until)
            break;
    }
    *layout = compact;
    *given = state;
}

const sx_pla_compact_kernels SX_ISA_NAME(sx_pla_compact) = {pack, train};
