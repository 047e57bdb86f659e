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

typedef struct {
    const double *rows[SX_BLOCK_ROWS];
    double steps[SX_BLOCK_ROWS];
    size_t count;
} update_queue;

SX_INLINE void queue_update(sx_walk *walk, update_queue *queue, size_t dims, size_t row,
                            size_t place) {
    queue->rows[queue->count] = walk->course.data.x + row * dims;
    queue->steps[queue->count++] = walk->rate * walk->course.data.y[row];
    walk->clean_since = place + 1;
    walk->updates++;
}

/* Some vectors of the weights, from value j on, through all the updates. */
SX_INLINE void apply_to(const sx_walk *walk, const update_queue *queue, size_t j, size_t vectors) {
    vd w[4];
    SX_UNROLL
    for (size_t v = 0; v < vectors; v++)
        w[v] = vd_load(walk->weights + j + v * VD_LANES);
    for (size_t i = 0; i < queue->count; i++) {
        SX_UNROLL
        for (size_t v = 0; v < vectors; v++) {
            w[v] += queue->steps[i] * vd_load(queue->rows[i] + j + v * VD_LANES);
            vd_store(walk->trail + i * walk->stride + j + v * VD_LANES, w[v]);
        }
    }
}

/* Reads the queued rows side by side, which memory serves faster than one after another. */
SX_INLINE void apply_updates(sx_walk *walk, update_queue *queue, row_shape shape) {
    if (queue->count == 0)
        return;
    size_t j = 0;
    for (; j + QUAD <= shape.whole; j += QUAD)
        apply_to(walk, queue, j, 4);
    for (; j < shape.whole; j += VD_LANES)
        apply_to(walk, queue, j, 1);
    vd last = vd_load(walk->weights + j);
    for (size_t i = 0; i < queue->count; i++) {
        last += queue->steps[i] * last_of_row(shape, queue->rows[i]);
        vd_store(walk->trail + j, last);
        walk->weights = walk->trail;
        walk->trail += walk->stride;
    }
    queue->count = 0;
}

SX_INLINE void add_row(sx_walk *walk, row_shape shape, size_t row, size_t place) {
    update_queue queue;
    queue.count = 0;
    queue_update(walk, &queue, shape.dims, row, place);
    apply_updates(walk, &queue, shape);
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
        walk.weights = walk.trail;
        walk.trail += walk.stride;
        walk.clean_since = ++place;
        if (++walk.updates == until)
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

enum { BLOCK_VECTORS = SX_BLOCK_ROWS / VF_LANES, SHORT_ROW = 24 };

static const float per_code_square = (float)(1 / (SX_CODE_LENGTH * SX_CODE_LENGTH));

/* A row's margin is y * score over the row's length and the rate. */
typedef struct {
    vf margins[BLOCK_VECTORS];
    vf error; /* the most by which any of them is off */
} block_view;

/* Writes the weights' code and returns their length. */
SX_INLINE double encode(const double *weights, size_t whole, sx_word *code) {
    vd last = vd_load(weights + whole);
    double square = vd_fold_sum(squares(weights, whole, last))[0], length = sqrt(square);
    double scale = sx_has_code(square) ? SX_CODE_LENGTH / length : 0;
    vu_store(code + last_word(whole), round_scaled(weights, whole, last, scale, code));
    return length;
}

/* A length in single precision: infinite if a block's worth of them could overflow. */
SX_INLINE float short_length(double length) {
    return length < 1e36 ? (float)length : INFINITY;
}

/* Stores the vectors of some rows' codes as the `count` words that they hold of each. */
SX_INLINE void store_transposed(vi parts[VF_LANES], size_t count, sx_word *to) {
    vi_transpose(parts, 1);
    SX_UNROLL
    for (size_t j = 0; j < VF_LANES; j++)
        if (j < count)
            vu_store(to + j * SX_BLOCK_ROWS, (vu)parts[j]);
}

static bool pack_blocks(const sx_course *course, size_t begin, size_t end,
                        const sx_blocks *blocks) {
    const sx_course in = *course;
    row_shape shape = shape_of(in.data.dims);
    size_t words = sx_code_words(shape.dims), last = last_word(shape.whole);
    for (size_t first = begin; first < sx_round_up(end, SX_BLOCK_ROWS); first += VF_LANES) {
        const double *rows[VF_LANES], *later[VF_LANES];
        vd lengths[2], scales[2];
        for (size_t half = 0; half < 2; half++)
            if (!measure_rows(&in, shape, first + half * VD_LANES, end, rows + half * VD_LANES,
                              &lengths[half], &scales[half]))
                return false;
        for (size_t k = 0; k < VF_LANES; k++) {
            blocks->lengths[first + k] = short_length(lengths[k / VD_LANES][k % VD_LANES]);
            later[k] =
                in.data.x + sx_row_at(&in, sx_min(first + VF_LANES + k, end - 1)) * shape.dims;
        }
        size_t lane = first % SX_BLOCK_ROWS;
        sx_word *to = blocks->codes + (first - lane) * words + lane;
        vi parts[VF_LANES];
        for (size_t word = 0; word < last; word += VF_LANES) {
            SX_UNROLL
            for (size_t k = 0; k < VF_LANES; k++) {
                parts[k] = round_quad(rows[k], 2 * word, scales[k / VD_LANES][k % VD_LANES]);
                for (size_t j = 0; j < QUAD; j += LINE_DOUBLES)
                    __builtin_prefetch(later[k] + 2 * word + j);
            }
            store_transposed(parts, VF_LANES, to + word * SX_BLOCK_ROWS);
        }
        SX_UNROLL
        for (size_t k = 0; k < VF_LANES; k++) {
            parts[k] = round_last_quad(rows[k], shape.whole, last_of_row(shape, rows[k]),
                                       scales[k / VD_LANES][k % VD_LANES]);
            __builtin_prefetch(later[k] + shape.dims - 1);
        }
        store_transposed(parts, words - last, to + last * SX_BLOCK_ROWS);
        blocks->known[first / SX_BLOCK_ROWS] = 0;
        blocks->effects[first][0] = 0; /* so that the whole team brings in their pages */
    }
    return true;
}

/* The margins that a vector of this length gives the rows of a block. Its code's words lie `stride`
 * apart. */
SX_INLINE void block_margins(const sx_word *block, size_t words, const sx_word *code, size_t stride,
                             float length, vf margins[BLOCK_VECTORS]) {
    vi sums[BLOCK_VECTORS] = {0};
    for (size_t j = 0; j < words; j++) {
        vs word = (vs)vu_set(code[j * stride]);
        SX_UNROLL
        for (size_t v = 0; v < BLOCK_VECTORS; v++)
            sums[v] =
                vi_dot16(sums[v], word, (vs)vu_load(block + j * SX_BLOCK_ROWS + v * VF_LANES));
    }
    float unit = length * per_code_square;
    SX_UNROLL
    for (size_t v = 0; v < BLOCK_VECTORS; v++)
        margins[v] = vf_from_ints(sums[v]) * unit;
}

static __attribute__((noinline)) void learn_effect(const sx_blocks *blocks, size_t words,
                                                   size_t place) {
    size_t k = place % SX_BLOCK_ROWS;
    const sx_word *block = blocks->codes + (place - k) * words;
    block_margins(block, words, block + k, SX_BLOCK_ROWS, blocks->lengths[place],
                  (vf *)blocks->effects[place]);
    blocks->known[place / SX_BLOCK_ROWS] |= (uint16_t)(1U << k);
}

/* A bit for each row whose margin is certainly above zero, or certainly below. */
SX_INLINE unsigned certainly(const block_view *view, bool right) {
    unsigned bits = 0;
    SX_UNROLL
    for (size_t v = 0; v < BLOCK_VECTORS; v++) {
        vf margin = view->margins[v];
        bits |= mf_bits(right ? vf_lt(view->error, margin) : vf_lt(margin, -view->error))
                << v * VF_LANES;
    }
    return bits;
}

/* Where mistakes are frequent, a later block's will soon be needed. Short rows are cheaper to fetch
 * all than to wait for. */
SX_INLINE void prefetch_block(const sx_walk *walk, const sx_blocks *blocks, size_t first) {
    const sx_matrix *data = &walk->course.data;
    if (first + SX_BLOCK_ROWS > data->rows)
        return;
    SX_UNROLL
    for (size_t k = 0; k < SX_BLOCK_ROWS; k++)
        __builtin_prefetch(blocks->effects[first + k]);
    for (size_t k = 0; data->dims <= SHORT_ROW && k < SX_BLOCK_ROWS; k++)
        prefetch_doubles(data->x + sx_row_at(&walk->course, first + k) * data->dims, data->dims);
}

/* Walks on to the end of a block. The margins follow the updates through the rows' effects, so the
 * weights can wait until the end, or until a margin is in doubt. */
SX_INLINE void walk_block(sx_walk *walk, size_t end, uint64_t until, const sx_blocks *blocks,
                          row_shape shape, block_view view, float precision) {
    size_t first = walk->next / SX_BLOCK_ROWS * SX_BLOCK_ROWS;
    unsigned open = (1U << (end - first)) - (1U << (walk->next - first));
    update_queue queue;
    queue.count = 0;
    walk->next = end;
    for (unsigned suspects; (suspects = open & ~certainly(&view, true));) {
        size_t k = (size_t)__builtin_ctz(suspects), place = first + k;
        size_t row = sx_row_at(&walk->course, place);
        const double *x = walk->course.data.x + row * shape.dims;
        open &= ~1U << k;
        if (__builtin_expect(!(certainly(&view, false) >> k & 1), 0)) {
            apply_updates(walk, &queue, shape);
            if (walk->course.data.y[row] * signed_score(shape, walk->weights, x) > 0)
                continue;
        }
        queue_update(walk, &queue, shape.dims, row, place);
        if (walk->updates == until) {
            walk->next = place + 1;
            break;
        }
        if (!(blocks->known[first / SX_BLOCK_ROWS] >> k & 1))
            learn_effect(blocks, sx_code_words(shape.dims), place);
        SX_UNROLL
        for (size_t v = 0; v < BLOCK_VECTORS; v++)
            view.margins[v] += vf_load(blocks->effects[place] + v * VF_LANES);
        view.error += blocks->lengths[place] * precision;
        prefetch_doubles(x, sx_min(shape.dims, 128));
    }
    apply_updates(walk, &queue, shape);
}

/* Each vector that goes into a margin adds `precision` times its length to the error: the codes'
 * doubt, and 2^-19 for some twenty roundings in single precision. The floor covers underflow, and
 * weights too small to have a code. */
static void walk_blocks(sx_walk *state, size_t end, uint64_t until, const sx_blocks *blocks) {
    sx_walk walk = *state;
    row_shape shape = shape_of(walk.course.data.dims);
    size_t words = sx_code_words(shape.dims);
    float precision = (float)sx_code_doubt(shape.dims) * per_code_square + 0x1p-19F, length = 0;
    double per_rate = 1 / walk.rate;
    for (uint64_t encoded = until; walk.next < end && walk.updates < until;) {
        size_t first = walk.next / SX_BLOCK_ROWS * SX_BLOCK_ROWS;
        if (walk.updates != encoded) {
            length = short_length(encode(walk.weights, shape.whole, blocks->code) * per_rate);
            encoded = walk.updates;
            prefetch_block(&walk, blocks, first + 2 * SX_BLOCK_ROWS);
        }
        block_view view = {.error = vf_set(length * precision + 1e-30F)};
        block_margins(blocks->codes + first * words, words, blocks->code, 1, length, view.margins);
        walk_block(&walk, sx_min(first + SX_BLOCK_ROWS, end), until, blocks, shape, view,
                   precision);
    }
    *state = walk;
}

const sx_walk_kernels SX_ISA_NAME(sx_walk) = {walk_rows,   walk_columns, walk_blocks, pack_columns,
                                              pack_blocks, mistakes,     update};
