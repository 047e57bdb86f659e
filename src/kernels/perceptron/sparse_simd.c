/* A zero feature adds nothing to a score or to a weight, so these loops over the stored values give
 * the bits of the dense ones. */
#include <string.h>

#include "kernels/perceptron/exact.h"

static bool train(sx_pla_state *given, const uint32_t *list, size_t end, uint64_t until) {
    sx_pla_state state = *given;
    const sx_examples *rows = &state.rows;
    while (state.next < end && state.updates < until) {
        prefetch_sparse_rows(rows, list, state.next, list ? end : rows->count);
        size_t row = sx_list_item(list, state.next++);
        sparse_row x = sparse_row_at(rows, row);
        double score = sparse_signed_score(state.weights, state.weights[rows->dims], x);
        if (!isfinite(score))
            return false;
        if (rows->y[row] * score > 0)
            continue;
        add_sparse_row(state.weights, rows->dims, state.rate * rows->y[row], x);
        sx_record_update(&state, row);
        state.clean_since = state.next;
    }
    *given = state;
    return true;
}

static size_t mistakes(const sx_examples *given, const uint32_t *list, size_t begin, size_t end,
                       const double *weights, uint32_t *wrong) {
    const sx_examples rows = *given;
    size_t found = 0;
    for (size_t i = begin; i < end; i++) {
        prefetch_sparse_rows(&rows, list, i, end);
        size_t row = sx_list_item(list, i);
        double score = sparse_signed_score(weights, weights[rows.dims], sparse_row_at(&rows, row));
        if (!isfinite(score))
            return SIZE_MAX;
        if (wrong)
            wrong[found] = (uint32_t)row;
        found += rows.y[row] * score <= 0;
    }
    return found;
}

static void update(const sx_examples *rows, double rate, const uint32_t *list, size_t count,
                   double *weights) {
    for (size_t i = 0; i < count; i++)
        add_sparse_row(weights, rows->dims, rate * rows->y[list[i]], sparse_row_at(rows, list[i]));
}

static void replay(const sx_examples *rows, double rate, const uint32_t *list, size_t count,
                   const double *start, double *each) {
    size_t stride = sx_weights_stride(rows->dims);
    for (size_t i = 0; i < count; i++, start = each, each += stride)
        update(rows, rate, list + i, 1, memcpy(each, start, stride * sizeof(double)));
}

const sx_example_kernels SX_ISA_NAME(sx_sparse_examples) = {train, mistakes, update, replay,
                                                            measure_examples};
