#include "kernels/perceptron/exact.h"

enum { ROWS_AHEAD = 8, WORDS_AHEAD = 512 };

/* Gathering is quickest into narrow vectors, on every instruction set. */
typedef float quad __attribute__((vector_size(16)));
typedef int32_t word_quad __attribute__((vector_size(16), aligned(4)));

/* The nearest integer to the value that has the column in its low bits. */
SX_INLINE int32_t word_of(double value, uint32_t column, uint32_t mask) {
    uint32_t above = (uint32_t)(int32_t)(value + (double)(int32_t)(mask / 2 - column));
    return (int32_t)((above & ~mask) | column);
}

/* Each word is within mask / 2 + 2 of its value. Converting n words and weights to single
 * precision, and summing their products in eight lanes, errs by under (n / 8 + 7) * 2^-24 of the
 * product of their lengths. Doubling that covers the higher orders and the exact score's own
 * rounding. */
SX_INLINE float squared_error(size_t count, uint32_t mask, double length) {
    double rounding = (mask / 2.0 + 2) * sqrt((double)count + 1);
    double error = rounding + ((double)count / SX_COMPACT_STEP + 8) * 0x1p-23 * (length + rounding);
    return (float)(error * error * (1 + 0x1p-20));
}

static bool pack(const sx_examples *given, size_t begin, size_t end,
                 const sx_pla_compact *compact) {
    const sx_examples rows = *given;
    const uint32_t mask = compact->column_mask;
    for (size_t row = begin; row < end; row++) {
        prefetch_sparse_rows(&rows, NULL, row, end);
        sparse_row x = sparse_row_at(&rows, row);
        row_shape shape = shape_of(x.count);
        double square =
            vd_fold_sum(squares(x.values, shape.whole, last_of_row(shape, x.values)))[0];
        if (!(square <= SX_MOST_ROW_SQUARE))
            return false;
        size_t start = compact->rows[row].start;
        int32_t *words = compact->words + start;
        double length = INT32_MAX - 2.0 * mask - 1024, scale = rows.y[row] * length / sqrt(square);
        memset(words + sx_compact_values(x.count) - SX_COMPACT_STEP, 0,
               SX_COMPACT_STEP * sizeof *words);
#pragma omp simd
        for (size_t k = 0; k < x.count; k++)
            words[k] = word_of(scale * x.values[k], x.columns[k], mask);
        words[x.count] = word_of(scale, (uint32_t)rows.dims, mask);
        compact->rows[row] = (sx_compact_row){start, x.values, (uint32_t)x.count,
                                              squared_error(x.count, mask, length), square};
    }
    return true;
}

SX_INLINE quad products(const sx_pla_compact *compact, const int32_t *words) {
    const float *weights = compact->weights;
    uint64_t low = 0, high = 0, masks = compact->column_mask * 0x100000001U;
    memcpy(&low, words, sizeof low);
    memcpy(&high, words + 2, sizeof high);
    low &= masks;
    high &= masks;
    quad gathered = {weights[(uint32_t)low], weights[low >> 32], weights[(uint32_t)high],
                     weights[high >> 32]};
    return gathered * __builtin_convertvector(*(const word_quad *)words, quad);
}

SX_INLINE float margin_of(const sx_pla_compact *compact, const sx_compact_row *row) {
    const int32_t *words = compact->words + row->start, *last = words + row->count;
    quad low = products(compact, words), high = products(compact, words + 4);
    while ((words += SX_COMPACT_STEP) <= last) {
        __builtin_prefetch(words + WORDS_AHEAD);
        low += products(compact, words);
        high += products(compact, words + 4);
    }
    low += high;
    return (low[0] + low[2]) + (low[1] + low[3]);
}

/* An update is with a row whose margin is not positive, so it adds at most that row's squared
 * length to the weights'. */
SX_INLINE void update(sx_pla_state *state, sx_pla_compact *compact, size_t row) {
    const sx_compact_row *x = &compact->rows[row];
    const int32_t *words = compact->words + x->start;
    size_t dims = state->rows.dims;
    double step = state->rate * state->rows.y[row];
    for (size_t k = 0, count = x->count; k < count; k++) {
        size_t j = (uint32_t)words[k] & compact->column_mask;
        compact->weights[j] = (float)(state->weights[j] += step * x->exact[k]);
    }
    compact->weights[dims] = (float)(state->weights[dims] += step);
    compact->weights_square = sx_compact_square(compact->weights_square + step * step * x->square);
    sx_record_update(state, row);
}

static __attribute__((noinline)) bool is_right(sx_examples rows, const double *weights,
                                               size_t row) {
    return rows.y[row] *
               sparse_signed_score(weights, weights[rows.dims], sparse_row_at(&rows, row)) >
           0;
}

static void train(sx_pla_state *given, size_t end, uint64_t until, sx_pla_compact *layout) {
    sx_pla_state state = *given;
    sx_pla_compact compact = *layout;
    while (state.next < end) {
        size_t row = state.next++;
        const double *later = compact.rows[sx_min(row + ROWS_AHEAD, state.rows.count - 1)].exact;
        SX_EACH(line, 3)
            __builtin_prefetch(later + line * (LINE_DOUBLES - 1));
        double margin = margin_of(&compact, &compact.rows[row]);
        double error = compact.rows[row].squared_error * compact.weights_square;
        if (margin * fabs(margin) > error ||
            (!(margin * margin > error) && is_right(given->rows, state.weights, row)))
            continue;
        update(&state, &compact, row);
        if (state.updates == until)
            break;
    }
    *layout = compact;
    *given = state;
}

const sx_pla_compact_kernels SX_ISA_NAME(sx_pla_compact) = {pack, train};
