#include "kernels/perceptron/exact.h"

SX_INLINE void add_row(sx_pla_state *state, row_shape shape, size_t row) {
    update_queue queue;
    queue.count = 0;
    enqueue(&queue, &state->rows, shape.dims, state->rate, row);
    apply_queue(&queue, shape, state->weights, state->weights, 0);
    sx_record_update(state, row);
    state->clean_since = state->next;
}

SX_INLINE bool train_with_dims(sx_pla_state *given, const uint32_t *list, size_t end,
                               uint64_t until, size_t dims) {
    sx_pla_state state = *given;
    const sx_examples *rows = &state.rows;
    row_shape shape = shape_of(dims);
    size_t ahead = 1 + 128 / (dims + 8);
    while (state.next < end && state.updates < until) {
        if ((list || rows->index) && state.next + ahead < end)
            prefetch_doubles(sx_dense_example(rows, sx_list_item(list, state.next + ahead), dims),
                             dims);
        size_t row = sx_list_item(list, state.next++);
        double score = signed_score(shape, state.weights, sx_dense_example(rows, row, dims));
        if (!isfinite(score))
            return false;
        if (rows->y[row] * score <= 0)
            add_row(&state, shape, row);
    }
    *given = state;
    return true;
}

/* A constant unrolls the exact score. */
static bool train(sx_pla_state *state, const uint32_t *list, size_t end, uint64_t until) {
    SX_UNROLL
    for (size_t dims = 1; dims <= PLA_SCALAR_DIMS; dims++)
        if (dims == state->rows.dims)
            return train_with_dims(state, list, end, until, dims);
    return train_with_dims(state, list, end, until, state->rows.dims);
}

static size_t mistakes(const sx_examples *given, const uint32_t *list, size_t begin, size_t end,
                       const double *weights, uint32_t *wrong) {
    const sx_examples rows = *given;
    row_shape shape = shape_of(rows.dims);
    size_t found = 0;
    for (size_t i = begin; i < end; i++) {
        size_t row = sx_list_item(list, i);
        double score = signed_score(shape, weights, sx_dense_example(&rows, row, rows.dims));
        if (!isfinite(score))
            return SIZE_MAX;
        if (wrong)
            wrong[found] = (uint32_t)row;
        found += rows.y[row] * score <= 0;
    }
    return found;
}

/* Writes the weights after each update `stride` apart. */
SX_INLINE void add_rows(sx_examples rows, double rate, const uint32_t *list, size_t count,
                        const double *start, double *each, size_t stride) {
    row_shape shape = shape_of(rows.dims);
    for (size_t first = 0; first < count; first += SX_PLA_BLOCK_ROWS) {
        update_queue queue;
        queue.count = 0;
        for (size_t i = first; i < sx_min(first + SX_PLA_BLOCK_ROWS, count); i++)
            enqueue(&queue, &rows, rows.dims, rate, list[i]);
        apply_queue(&queue, shape, first ? each + (first - 1) * stride : start,
                    each + first * stride, stride);
    }
}

static void update(const sx_examples *rows, double rate, const uint32_t *list, size_t count,
                   double *weights) {
    add_rows(*rows, rate, list, count, weights, weights, 0);
}

static void replay(const sx_examples *rows, double rate, const uint32_t *list, size_t count,
                   const double *start, double *each) {
    add_rows(*rows, rate, list, count, start, each, sx_weights_stride(rows->dims));
}

const sx_example_kernels SX_ISA_NAME(sx_dense_examples) = {train, mistakes, update, replay,
                                                           measure_examples};
