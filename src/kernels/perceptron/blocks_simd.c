#include "kernels/perceptron/block_margins.h"

enum { WORDS_AHEAD = 1024 };

SX_INLINE void quantise(const double *weights, size_t whole, double scale, sx_word32 *vector) {
    vu_store(vector + last_word(whole),
             round_scaled(weights, whole, vd_load(weights + whole), scale, vector));
}

/* Packs a vector's worth of rows from `first`, and fetches the next ones meanwhile. */
SX_INLINE bool pack_lanes(const sx_examples *rows, row_shape shape, size_t first, size_t end,
                          sx_word32 *to, float *lengths) {
    const double *values[VF_LANES], *later[VF_LANES];
    double scales[VF_LANES], exact_lengths[VF_LANES];
    for (size_t k = 0; k < VF_LANES; k += VD_LANES)
        if (!measure_lanes(rows, shape, first + k, end, values + k, exact_lengths + k, scales + k))
            return false;
    for (size_t k = 0; k < VF_LANES; k++) {
        lengths[k] = sx_float_length(exact_lengths[k]);
        later[k] = sx_dense_example(rows, sx_min(first + VF_LANES + k, end - 1), shape.dims);
    }
    size_t last = last_word(shape.whole);
    vi parts[VF_LANES];
    for (size_t word = 0; word < last; word += VF_LANES) {
        SX_EACH(k, VF_LANES) {
            parts[k] = round_quad(values[k], 2 * word, scales[k]);
            for (size_t j = 0; j < QUAD; j += LINE_DOUBLES)
                __builtin_prefetch(later[k] + 2 * word + j);
        }
        store_transposed(parts, VF_LANES, to + word * SX_PLA_BLOCK_ROWS, SX_PLA_BLOCK_ROWS);
    }
    SX_EACH(k, VF_LANES) {
        parts[k] =
            round_last_quad(values[k], shape.whole, last_of_row(shape, values[k]), scales[k]);
        __builtin_prefetch(later[k] + shape.dims - 1);
    }
    store_transposed(parts, sx_quantised_words(shape.dims) - last, to + last * SX_PLA_BLOCK_ROWS,
                     SX_PLA_BLOCK_ROWS);
    return true;
}

static bool pack(const sx_examples *rows, size_t begin, size_t end, const sx_pla_blocks *blocks) {
    const sx_examples in = *rows;
    row_shape shape = shape_of(in.dims);
    for (size_t first = begin; first < end; first += SX_PLA_BLOCK_ROWS) {
        sx_word32 *block = blocks->words + first * sx_quantised_words(shape.dims);
        for (size_t k = 0; k < SX_PLA_BLOCK_ROWS; k += VF_LANES)
            if (!pack_lanes(&in, shape, first + k, end, block + k, blocks->lengths + first + k))
                return false;
        blocks->known[first / SX_PLA_BLOCK_ROWS] = 0;
        blocks->increments[first][0] = 0; /* so that all threads share the page faults */
    }
    return true;
}

/* The margins that a vector of this length gives the rows of a block. Its words lie `stride`
 * apart. */
SX_INLINE void block_margins(const sx_word32 *block, size_t words, const sx_word32 *vector,
                             size_t stride, float length, vf margins[BLOCK_VECTORS]) {
    vi sums[BLOCK_VECTORS] = {0};
    for (size_t j = 0; j < words; j++) {
        if (stride == 1) /* the weights, which meet the block first */
            __builtin_prefetch(block + j * SX_PLA_BLOCK_ROWS + WORDS_AHEAD);
        vs word = (vs)vu_set(vector[j * stride]);
        SX_EACH(v, BLOCK_VECTORS)
            sums[v] =
                vi_dot16(sums[v], word, (vs)vu_load(block + j * SX_PLA_BLOCK_ROWS + v * VF_LANES));
    }
    float unit = length * cosine_per_product;
    SX_EACH(v, BLOCK_VECTORS)
        margins[v] = vf_from_ints(sums[v]) * unit;
}

static __attribute__((noinline)) void compute_increments(const sx_pla_blocks *blocks, size_t words,
                                                         size_t row) {
    size_t k = row % SX_PLA_BLOCK_ROWS;
    const sx_word32 *block = blocks->words + (row - k) * words;
    block_margins(block, words, block + k, SX_PLA_BLOCK_ROWS, blocks->lengths[row],
                  (vf *)blocks->increments[row]);
    blocks->known[row / SX_PLA_BLOCK_ROWS] |= (uint16_t)(1U << k);
}

/* Where mistakes are frequent, a later block's increments will soon be needed. Short rows are
 * cheaper to fetch all than to wait for. */
SX_INLINE void prefetch_block(const sx_pla_state *state, const sx_pla_blocks *blocks,
                              size_t first) {
    const sx_examples *rows = &state->rows;
    if (rows->count <= PLA_CACHED_ROWS || first + SX_PLA_BLOCK_ROWS > rows->count)
        return;
    SX_EACH(k, SX_PLA_BLOCK_ROWS)
        __builtin_prefetch(blocks->increments[first + k]);
    for (size_t k = 0; rows->dims <= PLA_PREFETCH_DIMS && k < SX_PLA_BLOCK_ROWS; k++)
        prefetch_doubles(sx_dense_example(rows, first + k, rows->dims), rows->dims);
}

/* Trains up to the end of a block. The margins follow the updates through the rows' increments, so
 * the weights can wait for the block's end, or for a margin that its error leaves undecided. With
 * few features they are `eager`, and take each update while the next mistake is being found. */
SX_INLINE void train_block(sx_pla_state *state, size_t end, uint64_t until,
                           const sx_pla_blocks *blocks, row_shape shape, bounded_margins current,
                           float precision, double *room, bool eager) {
    size_t first = state->next / SX_PLA_BLOCK_ROWS * SX_PLA_BLOCK_ROWS;
    unsigned unvisited = (1U << (end - first)) - (1U << (state->next - first));
    update_queue queue;
    queue.count = 0;
    state->next = end;
    for (unsigned suspects; (suspects = unvisited & ~certainly(&current, true));) {
        size_t k = (size_t)__builtin_ctz(suspects), row = first + k;
        const double *x = sx_dense_example(&state->rows, row, shape.dims);
        unvisited &= ~1U << k;
        if (__builtin_expect(!(certainly(&current, false) >> k & 1), 0)) {
            apply_queue(&queue, shape, state->weights, state->weights, 0);
            if (state->rows.y[row] * signed_score(shape, state->weights, x) > 0)
                continue;
        }
        enqueue(&queue, &state->rows, shape.dims, state->rate, row);
        if (eager)
            apply_queue(&queue, shape, state->weights, state->weights, 0);
        sx_record_update(state, row);
        *room -= (double)blocks->lengths[row] * blocks->lengths[row];
        if (state->updates == until) {
            state->next = row + 1;
            break;
        }
        if (!(blocks->known[first / SX_PLA_BLOCK_ROWS] >> k & 1))
            compute_increments(blocks, sx_quantised_words(shape.dims), row);
        SX_EACH(v, BLOCK_VECTORS)
            current.margins[v] += vf_load(blocks->increments[row] + v * VF_LANES);
        current.error += blocks->lengths[row] * precision;
        if (!eager)
            prefetch_doubles(x, sx_min(shape.dims, ROW_VALUES_AHEAD));
    }
    apply_queue(&queue, shape, state->weights, state->weights, 0);
}

SX_INLINE void train_with_dims(sx_pla_state *given, size_t end, uint64_t until,
                               sx_pla_blocks blocks, size_t dims, bool eager) {
    sx_pla_state state = *given;
    row_shape shape = shape_of(dims);
    size_t words = sx_quantised_words(dims);
    float precision = margin_precision(dims);
    weights_scale scale = {.room = -1};
    for (uint64_t quantised_at = until; state.next < end && state.updates < until;) {
        size_t first = state.next / SX_PLA_BLOCK_ROWS * SX_PLA_BLOCK_ROWS;
        if (state.updates != quantised_at) {
            if (__builtin_expect(scale.room < 0, 0))
                scale = scale_for(&state, shape.whole, blocks.lengths[first]);
            quantise(state.weights, shape.whole, scale.scale, blocks.weights);
            quantised_at = state.updates;
            prefetch_block(&state, &blocks, first + 2 * SX_PLA_BLOCK_ROWS);
        }
        bounded_margins current = {.error = vf_set(scale.length * precision + 1e-30F)};
        block_margins(blocks.words + first * words, words, blocks.weights, 1, scale.length,
                      current.margins);
        train_block(&state, sx_min(first + SX_PLA_BLOCK_ROWS, end), until, &blocks, shape, current,
                    precision, &scale.room, eager);
    }
    *given = state;
}

/* Constants drop the queue, and the loops over a short row. */
static void train(sx_pla_state *state, size_t end, uint64_t until, const sx_pla_blocks *blocks) {
    size_t dims = state->rows.dims;
    if (dims < QUAD)
        train_with_dims(state, end, until, *blocks, dims % QUAD, true);
    else if (dims <= PLA_EAGER_DIMS)
        train_with_dims(state, end, until, *blocks, dims, true);
    else
        train_with_dims(state, end, until, *blocks, dims, false);
}

const sx_pla_block_kernels SX_ISA_NAME(sx_pla_blocks) = {pack, train};
