#include "kernels/perceptron/exact.h"

SX_INLINE void add_row(sx_walk *walk, row_shape shape, size_t row, size_t place) {
    update_queue queue;
    queue.count = 0;
    enqueue(&queue, &walk->course.data, shape.dims, walk->rate, row);
    apply_queue(&queue, shape, walk->weights, walk->weights, 0);
    record_update(walk, row, place);
}

static void update(sx_walk *walk, size_t row, size_t place) {
    add_row(walk, shape_of(walk->course.data.dims), row, place);
}

SX_INLINE bool walk_rows_of(sx_walk *state, size_t end, uint64_t until, size_t dims) {
    sx_walk walk = *state;
    const sx_matrix *data = &walk.course.data;
    row_shape shape = shape_of(dims);
    size_t ahead = 1 + 128 / (dims + 8);
    while (walk.next < end) {
        size_t place = walk.next++, row = sx_row_at(&walk.course, place);
        if (walk.course.order && place + ahead < end)
            prefetch_doubles(data->x + walk.course.order[place + ahead] * dims, dims);
        double score = signed_score(shape, walk.weights, data->x + row * dims);
        if (!isfinite(score))
            return false;
        if (data->y[row] * score <= 0) {
            add_row(&walk, shape, row, place);
            if (walk.updates == until)
                break;
        }
    }
    *state = walk;
    return true;
}

/* A constant unrolls the exact score. */
static bool walk_rows(sx_walk *walk, size_t end, uint64_t until) {
    SX_UNROLL
    for (size_t dims = 1; dims <= SCALAR_DIMS; dims++)
        if (dims == walk->course.data.dims)
            return walk_rows_of(walk, end, until, dims);
    return walk_rows_of(walk, end, until, walk->course.data.dims);
}

static size_t mistakes(const sx_course *course, size_t count, const double *weights,
                       uint32_t *wrong) {
    const sx_course in = *course;
    row_shape shape = shape_of(in.data.dims);
    size_t found = 0;
    for (size_t place = 0; place < count; place++) {
        size_t row = sx_row_at(&in, place);
        double score = signed_score(shape, weights, in.data.x + row * shape.dims);
        if (!isfinite(score))
            return SIZE_MAX;
        if (wrong)
            wrong[found] = (uint32_t)row;
        found += in.data.y[row] * score <= 0;
    }
    return found;
}

enum { EXACT_VECTORS = SX_EXACT_LANES / VD_LANES, EXACT_ROWS = 8 / EXACT_VECTORS };

/* Lanes are sets of weights, so each sums in index order. */
SX_INLINE void tally_tile(const sx_course *course, const uint32_t *places, size_t rows,
                          const double *weights, vd wrong[EXACT_VECTORS]) {
    size_t dims = course->data.dims, row[EXACT_ROWS];
    vd sums[EXACT_ROWS * EXACT_VECTORS] = {0};
    SX_UNROLL
    for (size_t r = 0; r < rows; r++)
        row[r] = sx_row_at(course, places[r]);
    for (size_t j = 0; j < dims; j++, weights += SX_EXACT_LANES) {
        SX_UNROLL
        for (size_t k = 0; k < rows * EXACT_VECTORS; k++)
            sums[k] += vd_load(weights + k % EXACT_VECTORS * VD_LANES) *
                       course->data.x[row[k / EXACT_VECTORS] * dims + j];
    }
    SX_UNROLL
    for (size_t k = 0; k < rows * EXACT_VECTORS; k++) {
        vd score = sums[k] + vd_load(weights + k % EXACT_VECTORS * VD_LANES);
        size_t r = k / EXACT_VECTORS;
        md mistake = vd_le(score * (double)course->data.y[row[r]], vd_set(0));
        wrong[k % EXACT_VECTORS] += vd_select(mistake, vd_set(1), vd_set(0));
    }
}

static void tally(const sx_course *course, const uint32_t *places, size_t count,
                  const double *weights, uint32_t *counts) {
    const sx_course in = *course;
    vd wrong[EXACT_VECTORS] = {0};
    size_t i = 0;
    for (; i + EXACT_ROWS <= count; i += EXACT_ROWS)
        tally_tile(&in, places + i, EXACT_ROWS, weights, wrong);
    for (; i < count; i++)
        tally_tile(&in, places + i, 1, weights, wrong);
    SX_UNROLL
    for (size_t k = 0; k < SX_EXACT_LANES; k++)
        counts[k] += (uint32_t)wrong[k / VD_LANES][k % VD_LANES];
}

static void replay(const sx_matrix *rows, double rate, const uint32_t *log, size_t count,
                   const double *start, double *trail, size_t stride) {
    const sx_matrix data = *rows;
    row_shape shape = shape_of(data.dims);
    for (size_t first = 0; first < count; first += SX_BLOCK_ROWS) {
        update_queue queue;
        queue.count = 0;
        for (size_t i = first; i < sx_min(first + SX_BLOCK_ROWS, count); i++)
            enqueue(&queue, &data, data.dims, rate, log[i]);
        apply_queue(&queue, shape, first ? trail + (first - 1) * stride : start,
                    trail + first * stride, stride);
    }
}

static bool tame(const double *values, size_t count) {
    row_shape shape = shape_of(count);
    return vd_fold_sum(squares(values, shape.whole, last_of_row(shape, values)))[0] <=
           SX_TAME_SQUARE;
}

const sx_row_kernels SX_ISA_NAME(sx_rows) = {walk_rows, mistakes, tally, update, replay, tame};
