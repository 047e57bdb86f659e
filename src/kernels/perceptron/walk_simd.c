#include "kernels/perceptron/walk.h"

#include "base/arena.h"
#include "kernels/perceptron/vectors.h"
#include "kernels/score.h"

/* Up to this many features, the exact score is quicker than any bound. */
enum { SCALAR_DIMS = 7 };

/* A number with the sign of the row's exact score, and finite only if that is.
 *
 * A sum of n products in any order is within n * 2^-53 of the sum of their sizes from the truth, so
 * a sum further than twice that from zero has the sign of every other. */
SX_INLINE double signed_score(row_shape shape, const double *weights, const double *row) {
    if (shape.dims > SCALAR_DIMS) {
        vd sum = vd_load(weights + shape.whole) * last_of_row(shape, row), size = vd_abs(sum);
        size_t j = 0;
        for (; j + QUAD <= shape.whole; j += QUAD) {
            vd p[4];
            SX_UNROLL
            for (size_t k = 0; k < 4; k++)
                p[k] = vd_load(weights + j + k * VD_LANES) * vd_load(row + j + k * VD_LANES);
            sum += (p[0] + p[1]) + (p[2] + p[3]);
            size += (vd_abs(p[0]) + vd_abs(p[1])) + (vd_abs(p[2]) + vd_abs(p[3]));
        }
        for (; j < shape.whole; j += VD_LANES) {
            vd product = vd_load(weights + j) * vd_load(row + j);
            sum += product;
            size += vd_abs(product);
        }
        double score = vd_fold_sum(sum)[0], total = vd_fold_sum(size)[0];
        if (fabs(score) * (0x1p51 / (double)(shape.dims + 1)) > total && total < SX_MOST_SQUARE)
            return score;
    }
    return sx_score(weights, weights[shape.dims], row, shape.dims);
}

SX_INLINE void add_row(sx_walk *walk, row_shape shape, size_t row, size_t place) {
    const double *x = walk->course.data.x + row * shape.dims, *from = walk->weights;
    double *to = walk->trail, step = walk->rate * walk->course.data.y[row];
    for (size_t j = 0; j < shape.whole; j += VD_LANES)
        vd_store(to + j, vd_load(from + j) + step * vd_load(x + j));
    vd_store(to + shape.whole, vd_load(from + shape.whole) + step * last_of_row(shape, x));
    sx_walk_updated(walk, place);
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

static bool walk_rows(sx_walk *walk, size_t end, uint64_t until) {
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
        SX_UNROLL
        for (size_t j = 0; j <= dims; j++) {
            w[j] += walk.rate * vd_set(columns[j * stride + place]);
            walk.trail[j] = w[j][0];
        }
        SX_UNROLL
        for (size_t j = dims + 1; j % VD_LANES; j++)
            walk.trail[j] = 0;
        sx_walk_updated(&walk, place++);
        if (walk.updates == until)
            break;
    }
    walk.next = sx_min(place, end);
    *state = walk;
}

static void walk_columns(sx_walk *walk, size_t end, uint64_t until, const double *columns) {
    SX_UNROLL
    for (size_t dims = 1; dims <= SX_NARROW_DIMS; dims++)
        if (dims == walk->course.data.dims)
            walk_columns_of(walk, end, until, columns, dims);
}

/* Keeps the last scale while it gives a fair length, so that an update need not wait for a root. */
SX_INLINE void recode(const double *weights, size_t whole, double *scale, sx_word *code) {
    const double most = SX_CODE_LENGTH * SX_CODE_LENGTH;
    vd last = vd_load(weights + whole);
    double square = vd_fold_sum(squares(weights, whole, last))[0];
    double length = square * *scale * *scale;
    if (__builtin_expect(!(length <= most && length >= most / 8 && square >= SX_LEAST_SQUARE), 0)) {
        *scale = sx_has_code(square) ? sqrt(most / 2 / square) : 0;
    }
    vu_store(code + last_word(whole), (vu)round_scaled(weights, whole, last, *scale, code));
}

static void walk_codes(sx_walk *state, size_t end, uint64_t until, const sx_word *codes,
                       sx_word *code) {
    sx_walk walk = *state;
    const sx_matrix *data = &walk.course.data;
    row_shape shape = shape_of(data->dims);
    size_t words = sx_code_words(shape.dims);
    int32_t doubt = sx_code_doubt(shape.dims);
    double scale = 0;
    recode(walk.weights, shape.whole, &scale, code);
    while (walk.next < end) {
        size_t place = walk.next++;
        int32_t product = code_product(codes + place * words, code, words);
        if (product > doubt)
            continue;
        size_t row = sx_row_at(&walk.course, place);
        if (product >= -doubt &&
            data->y[row] * signed_score(shape, walk.weights, data->x + row * shape.dims) > 0)
            continue;
        add_row(&walk, shape, row, place);
        if (walk.updates == until)
            break;
        recode(walk.weights, shape.whole, &scale, code);
    }
    *state = walk;
}

const sx_walk_kernels SX_ISA_NAME(sx_walk) = {walk_rows,    walk_columns, walk_codes,
                                              pack_columns, mistakes,     update};
