#include "kernels/one_vs_rest.h"

#include <math.h>

#include "base/arena.h"
#include "kernels/simd/simd.h"

enum {
    LANES = SX_CLASS_LANES,
    VECTORS = LANES / VD_LANES,
    /* A sum is one chain of dependent additions, so this many dense rows are scored together. Those
     * after a mistake are scored again. */
    ROWS = VECTORS > 2 ? 2 : 4,
    LINE_VALUES = 8,
    SPARSE_ROWS_AHEAD = 4
};

#define EACH_VECTOR(v) SX_EACH(v, VECTORS)

/* A row's values, which are those of all the features if it has no columns. */
typedef struct {
    const double *values;
    const uint32_t *columns;
    size_t count;
} row_values;

SX_INLINE double *weights_of(const sx_class_lanes *lanes, size_t feature) {
    return lanes->weights + feature * LANES;
}

SX_INLINE void add_to_weights(double *weights, const vd steps[VECTORS], double value) {
    EACH_VECTOR(v)
        vd_store(weights + v * VD_LANES, vd_load(weights + v * VD_LANES) + steps[v] * value);
}

typedef enum { ALL_RIGHT, UPDATED, NOT_FINITE } verdict;

/* Updates the lanes that get the row wrong. The others take a step of 0, which changes no bit. */
SX_INLINE verdict learn(sx_class_lanes *lanes, size_t row, row_values x, const vd sums[VECTORS]) {
    double *biases = weights_of(lanes, lanes->x.dims);
    vd steps[VECTORS];
    unsigned wrong = 0, not_finite = 0;
    EACH_VECTOR(v) {
        vd score = sums[v] + vd_load(biases + v * VD_LANES);
        vd rate = vd_load(lanes->rates + v * VD_LANES), zero = vd_set(0);
        md positive = vd_eq(vd_load(lanes->positives + v * VD_LANES), vd_set(lanes->classes[row]));
        md training = vd_lt(zero, rate);
        md mistake = training & vd_le(vd_select(positive, score, -score), zero);
        steps[v] = vd_select(mistake, vd_select(positive, rate, -rate), zero);
        wrong |= md_bits(mistake) << v * VD_LANES;
        not_finite |= md_bits(training & ~vd_lt(vd_abs(score), vd_set(HUGE_VAL)));
    }
    if (not_finite || !wrong)
        return not_finite ? NOT_FINITE : ALL_RIGHT;
    double *weights = lanes->weights;
    for (size_t k = 0; k < x.count; k++)
        add_to_weights(weights + (x.columns ? x.columns[k] : k) * LANES, steps, x.values[k]);
    add_to_weights(biases, steps, 1);
    for (size_t lane = 0; lane < LANES; lane++)
        lanes->updates[lane] += wrong >> lane & 1;
    return UPDATED;
}

SX_INLINE void add_feature(const sx_class_lanes *lanes, const double *const *values, size_t j,
                           vd sums[ROWS][VECTORS]) {
    SX_EACH(r, ROWS)
        EACH_VECTOR(v)
            sums[r][v] += vd_load(weights_of(lanes, j) + v * VD_LANES) * values[r][j];
}

/* Fetches the rows that come next as fast as it reads these. The last row stands in for any beyond
 * the list. */
SX_INLINE void score_dense(const sx_class_lanes *lanes, const uint32_t *rows, size_t count,
                           vd sums[ROWS][VECTORS]) {
    size_t dims = lanes->x.dims;
    const double *values[2 * ROWS];
    SX_EACH(r, 2 * ROWS)
        values[r] = lanes->x.values + rows[sx_min(r, count - 1)] * dims;
    size_t j = 0;
    for (; j + LINE_VALUES <= dims; j += LINE_VALUES) {
        SX_EACH(r, ROWS)
            __builtin_prefetch(values[ROWS + r] + j, 0, 2);
        SX_EACH(k, LINE_VALUES)
            add_feature(lanes, values, j + k, sums);
    }
    for (; j < dims; j++)
        add_feature(lanes, values, j, sums);
}

static bool train_dense(sx_class_lanes *lanes, const uint32_t *rows, size_t count) {
    size_t dims = lanes->x.dims;
    for (size_t i = 0; i < count;) {
        vd sums[ROWS][VECTORS] = {{{0}}};
        score_dense(lanes, rows + i, count - i, sums);
        verdict last = ALL_RIGHT;
        for (size_t r = 0; r < ROWS && i < count && last == ALL_RIGHT; r++, i++)
            last = learn(lanes, rows[i], (row_values){lanes->x.values + rows[i] * dims, NULL, dims},
                         sums[r]);
        if (last == NOT_FINITE)
            return false;
    }
    return true;
}

SX_INLINE row_values sparse_row(const sx_features *x, size_t row) {
    size_t start = x->starts[row];
    return (row_values){x->values + start, x->columns + start, x->starts[row + 1] - start};
}

static bool train_sparse(sx_class_lanes *lanes, const uint32_t *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        row_values ahead = sparse_row(&lanes->x, rows[sx_min(i + SPARSE_ROWS_AHEAD, count - 1)]);
        for (size_t k = 0; k < ahead.count; k += LINE_VALUES) {
            __builtin_prefetch(ahead.values + k);
            __builtin_prefetch(ahead.columns + k);
        }
        row_values x = sparse_row(&lanes->x, rows[i]);
        vd sums[VECTORS] = {{0}};
        for (size_t k = 0; k < x.count; k++)
            EACH_VECTOR(v)
                sums[v] += vd_load(weights_of(lanes, x.columns[k]) + v * VD_LANES) * x.values[k];
        if (learn(lanes, rows[i], x, sums) == NOT_FINITE)
            return false;
    }
    return true;
}

static bool train(sx_class_lanes *lanes, const uint32_t *rows, size_t count) {
    return lanes->x.starts ? train_sparse(lanes, rows, count) : train_dense(lanes, rows, count);
}

const sx_one_vs_rest_kernels SX_ISA_NAME(sx_one_vs_rest) = {train};
