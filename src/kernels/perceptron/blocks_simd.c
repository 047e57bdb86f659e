#include "kernels/perceptron/exact.h"

enum {
    BLOCK_VECTORS = SX_BLOCK_ROWS / VF_LANES,
    SHORT_ROW = 24,
    CACHED_ROWS = 4096,
    ROOMY_UPDATES = 64,
    PROMPT_DIMS = 40
};

static const float per_code_square = (float)(1 / (SX_CODE_LENGTH * SX_CODE_LENGTH));

/* A row's margin is y * score over the row's length and the rate. */
typedef struct {
    vf margins[BLOCK_VECTORS];
    vf error; /* the most by which any of them is off */
} block_view;

/* The weights' code is scaled for a length with room to grow, so that most blocks need not wait for
 * a root. An update is with a row whose margin is not positive, and so adds at most that row's
 * squared length to the weights'. Lengths are over the rate. */
typedef struct {
    double scale;
    float length;
    double room; /* what the weights' squared length may still gain */
} code_scale;

SX_INLINE code_scale scale_for(const sx_walk *walk, size_t whole, float row_length) {
    double square = vd_fold_sum(squares(walk->weights, whole, vd_load(walk->weights + whole)))[0];
    double room = ROOMY_UPDATES * (double)row_length * row_length;
    square += room * walk->rate * walk->rate;
    if (!sx_has_code(square))
        return (code_scale){0, INFINITY, -1};
    double length = sqrt(square);
    return (code_scale){SX_CODE_LENGTH / length, sx_short_length(length / walk->rate), room};
}

SX_INLINE void encode(const double *weights, size_t whole, double scale, sx_word *code) {
    vu_store(code + last_word(whole),
             round_scaled(weights, whole, vd_load(weights + whole), scale, code));
}

/* Packs a vector's worth of places from `first`, and fetches the next ones meanwhile. */
SX_INLINE bool pack_lanes(const sx_course *course, row_shape shape, size_t first, size_t end,
                          sx_word *to, float *lengths) {
    const double *rows[VF_LANES], *later[VF_LANES];
    double scales[VF_LANES], exact_lengths[VF_LANES];
    for (size_t k = 0; k < VF_LANES; k += VD_LANES)
        if (!measure_rows(course, shape, first + k, end, rows + k, exact_lengths + k, scales + k))
            return false;
    for (size_t k = 0; k < VF_LANES; k++) {
        lengths[k] = sx_short_length(exact_lengths[k]);
        later[k] =
            course->data.x + sx_row_at(course, sx_min(first + VF_LANES + k, end - 1)) * shape.dims;
    }
    size_t last = last_word(shape.whole);
    vi parts[VF_LANES];
    for (size_t word = 0; word < last; word += VF_LANES) {
        SX_UNROLL
        for (size_t k = 0; k < VF_LANES; k++) {
            parts[k] = round_quad(rows[k], 2 * word, scales[k]);
            for (size_t j = 0; j < QUAD; j += LINE_DOUBLES)
                __builtin_prefetch(later[k] + 2 * word + j);
        }
        store_transposed(parts, VF_LANES, to + word * SX_BLOCK_ROWS, SX_BLOCK_ROWS);
    }
    SX_UNROLL
    for (size_t k = 0; k < VF_LANES; k++) {
        parts[k] = round_last_quad(rows[k], shape.whole, last_of_row(shape, rows[k]), scales[k]);
        __builtin_prefetch(later[k] + shape.dims - 1);
    }
    store_transposed(parts, sx_code_words(shape.dims) - last, to + last * SX_BLOCK_ROWS,
                     SX_BLOCK_ROWS);
    return true;
}

static bool pack_blocks(const sx_course *course, size_t begin, size_t end,
                        const sx_blocks *blocks) {
    const sx_course in = *course;
    row_shape shape = shape_of(in.data.dims);
    for (size_t first = begin; first < end; first += SX_BLOCK_ROWS) {
        sx_word *block = blocks->codes + first * sx_code_words(shape.dims);
        for (size_t k = 0; k < SX_BLOCK_ROWS; k += VF_LANES)
            if (!pack_lanes(&in, shape, first + k, end, block + k, blocks->lengths + first + k))
                return false;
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
    if (data->rows <= CACHED_ROWS || first + SX_BLOCK_ROWS > data->rows)
        return;
    SX_UNROLL
    for (size_t k = 0; k < SX_BLOCK_ROWS; k++)
        __builtin_prefetch(blocks->effects[first + k]);
    for (size_t k = 0; data->dims <= SHORT_ROW && k < SX_BLOCK_ROWS; k++)
        prefetch_doubles(data->x + sx_row_at(&walk->course, first + k) * data->dims, data->dims);
}

/* Walks on to the end of a block. The margins follow the updates through the rows' effects, so the
 * weights can wait until the end, or until a margin is in doubt. Narrow ones are `prompt`, and take
 * each update while the walk waits for the next. */
SX_INLINE void walk_block(sx_walk *walk, size_t end, uint64_t until, const sx_blocks *blocks,
                          row_shape shape, block_view view, float precision, double *room,
                          bool prompt) {
    size_t first = walk->next / SX_BLOCK_ROWS * SX_BLOCK_ROWS;
    unsigned open = (1U << (end - first)) - (1U << (walk->next - first));
    update_queue queue;
    queue.count = 0;
    walk->next = end;
    for (unsigned unsure; (unsure = open & ~certainly(&view, true));) {
        size_t k = (size_t)__builtin_ctz(unsure), place = first + k;
        size_t row = sx_row_at(&walk->course, place);
        const double *x = walk->course.data.x + row * shape.dims;
        open &= ~1U << k;
        if (__builtin_expect(!(certainly(&view, false) >> k & 1), 0)) {
            apply_queue(&queue, shape, walk->weights, walk->weights, 0);
            if (walk->course.data.y[row] * signed_score(shape, walk->weights, x) > 0)
                continue;
        }
        enqueue(&queue, &walk->course.data, shape.dims, walk->rate, row);
        if (prompt)
            apply_queue(&queue, shape, walk->weights, walk->weights, 0);
        record_update(walk, row, place);
        *room -= (double)blocks->lengths[place] * blocks->lengths[place];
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
        if (!prompt)
            prefetch_doubles(x, sx_min(shape.dims, 128));
    }
    apply_queue(&queue, shape, walk->weights, walk->weights, 0);
}

/* Each vector that goes into a margin adds `precision` times its length to the error: the codes'
 * doubt, and 2^-19 for some twenty roundings in single precision. The floor covers underflow. */
SX_INLINE void walk_blocks_of(sx_walk *state, size_t end, uint64_t until, sx_blocks blocks,
                              size_t dims, bool prompt) {
    sx_walk walk = *state;
    row_shape shape = shape_of(dims);
    size_t words = sx_code_words(dims);
    float precision = sx_code_doubt(dims) / SX_COSINE_UNIT * per_code_square + 0x1p-19F;
    code_scale scale = {.room = -1};
    for (uint64_t encoded = until; walk.next < end && walk.updates < until;) {
        size_t first = walk.next / SX_BLOCK_ROWS * SX_BLOCK_ROWS;
        if (walk.updates != encoded) {
            if (__builtin_expect(scale.room < 0, 0))
                scale = scale_for(&walk, shape.whole, blocks.lengths[first]);
            encode(walk.weights, shape.whole, scale.scale, blocks.code);
            encoded = walk.updates;
            prefetch_block(&walk, &blocks, first + 2 * SX_BLOCK_ROWS);
        }
        block_view view = {.error = vf_set(scale.length * precision + 1e-30F)};
        block_margins(blocks.codes + first * words, words, blocks.code, 1, scale.length,
                      view.margins);
        walk_block(&walk, sx_min(first + SX_BLOCK_ROWS, end), until, &blocks, shape, view,
                   precision, &scale.room, prompt);
    }
    *state = walk;
}

/* Constants drop the queue, and the loops over a short row. */
static void walk_blocks(sx_walk *walk, size_t end, uint64_t until, const sx_blocks *blocks) {
    size_t dims = walk->course.data.dims;
    if (dims < QUAD)
        walk_blocks_of(walk, end, until, *blocks, dims % QUAD, true);
    else if (dims <= PROMPT_DIMS)
        walk_blocks_of(walk, end, until, *blocks, dims, true);
    else
        walk_blocks_of(walk, end, until, *blocks, dims, false);
}

const sx_block_kernels SX_ISA_NAME(sx_blocks) = {pack_blocks, walk_blocks};
