/* Blocks of rows that are mostly 0 or 1. The method is that of blocks_simd.c, but the rows take so
 * little space that they stay in the cache, and an update needs no stored row. */
#include "kernels/perceptron/block_margins.h"

enum { LANES = SX_PLA_BLOCK_ROWS, MOST_FEATURES = PLA_BITS_DIMS + 1 };

/* Even features take the low half of a word and odd ones the high half. A shift and a mask then
 * give the pair of 16-bit values that meets a word of quantised weights. */
SX_INLINE uint32_t bit_of(size_t feature) {
    return 1U << (feature % 32 / 2 + feature % 2 * 16);
}

/* The weights end in zeros up to a whole word of bits. Those of the real features are kept apart,
 * for a vector that is loaded soon after a store to one of its lanes has to wait. */
typedef struct {
    _Alignas(64) double all[MOST_FEATURES];
    double reals[PLA_BITS_REALS + 1];
    sx_word32 quantised[MOST_FEATURES / 2];
    float scaled_reals[PLA_BITS_REALS + 1];
} split_weights;

SX_INLINE void join(split_weights *weights, const sx_pla_bits *rows) {
    for (size_t r = 0; r < rows->reals; r++)
        weights->all[rows->real_features[r]] = weights->reals[r];
}

SX_INLINE void quantise(split_weights *weights, size_t words, double scale) {
    for (size_t j = 0; j < 32 * words; j += QUAD)
        vu_store(weights->quantised + j / 2, (vu)round_quad(weights->all, j, scale));
    for (size_t r = 0; r < PLA_BITS_REALS; r += VF_LANES)
        vf_store(weights->scaled_reals + r,
                 vf_narrow(vd_load(weights->reals + r) * scale,
                           vd_load(weights->reals + r + VD_LANES) * scale));
}

static bool pack(const sx_examples *given, size_t begin, size_t end, const sx_pla_bits *layout) {
    const sx_examples rows = *given;
    const sx_pla_bits to = *layout;
    bool in_range = true;
    uint32_t bit[MOST_FEATURES];
    for (size_t j = 0; j < rows.dims; j++)
        bit[j] = to.places[j] < to.reals ? 0 : bit_of(j);
    for (size_t row = begin; row < end; row++) {
        prefetch_sparse_rows(&rows, NULL, row, end);
        sparse_row x = sparse_row_at(&rows, row);
        size_t lane = row % LANES, first = row - lane;
        uint32_t *bits = to.bits + first * to.words + lane;
        double reals[PLA_BITS_REALS + 1], square = 1;
        memset(reals, 0, sizeof reals);
        bits[rows.dims / 32 * LANES] = bit_of(rows.dims);
        for (size_t k = 0; k < x.count; k++) {
            bits[x.columns[k] / 32 * LANES] |= bit[x.columns[k]];
            reals[to.places[x.columns[k]]] = x.values[k];
            square += x.values[k] * x.values[k];
        }
        double length = sqrt(square), factor = rows.y[row] / length;
        to.lengths[row] = sx_float_length(length);
        to.factors[row] = (float)factor;
        for (size_t r = 0; r < to.reals; r++) {
            to.exact[row * to.reals + r] = reals[r];
            to.scaled[first * to.reals + r * LANES + lane] = (float)(reals[r] * factor);
        }
        in_range &= square <= SX_MOST_ROW_SQUARE;
    }
    return in_range;
}

/* The margins that the weights give a vector's worth of rows, from this lane of a block. */
SX_INLINE vf margins_of(const sx_pla_bits *rows, size_t first, size_t lane,
                        const split_weights *weights, float length) {
    vi sums[4] = {0};
    for (size_t word = 0; word < rows->words; word++) {
        vu bits = vu_load(rows->bits + first * rows->words + word * LANES + lane);
        SX_EACH(shift, 16)
            sums[shift % 4] = vi_dot16(sums[shift % 4], (vs)(bits >> shift & 0x10001),
                                       (vs)vu_set(weights->quantised[16 * word + shift]));
    }
    vf reals = vf_set(0);
    for (size_t r = 0; r < rows->reals; r++)
        reals += vf_load(rows->scaled + first * rows->reals + r * LANES + lane) *
                 weights->scaled_reals[r];
    vf ones = vf_from_ints((sums[0] + sums[1]) + (sums[2] + sums[3]));
    vf factors = vf_load(rows->factors + first + lane);
    return vf_muladd(ones, factors, reals) * (length * (float)(1 / SX_INT16_LENGTH)) -
           vf_abs(factors) * rows->threshold;
}

/* What an update with row k of the block adds to those margins. Shared bits are counted by byte. */
SX_INLINE vf increments_of(const sx_pla_bits *rows, size_t first, size_t lane, size_t k, float y) {
    const uint32_t *bits = rows->bits + first * rows->words;
    vu counts = vu_set(0);
    for (size_t word = 0; word < rows->words; word++, bits += LANES) {
        vu shared = vu_load(bits + lane) & bits[k];
        shared -= shared >> 1 & 0x55555555;
        shared = (shared & 0x33333333) + (shared >> 2 & 0x33333333);
        counts += (shared + (shared >> 4)) & 0x0F0F0F0F;
    }
    counts = (counts & 0xFF00FF) + (counts >> 8 & 0xFF00FF);
    vf ones = vf_from_ints((vi)((counts & 0xFFFF) + (counts >> 16))), reals = vf_set(0);
    const float *scaled = rows->scaled + first * rows->reals;
    for (size_t r = 0; r < rows->reals; r++, scaled += LANES)
        reals = vf_muladd(vf_load(scaled + lane), vf_set(scaled[k]), reals);
    return vf_muladd(ones, vf_load(rows->factors + first + lane) * y,
                     reals * rows->lengths[first + k]);
}

SX_INLINE void update(const sx_pla_bits *rows, size_t first, size_t k, double step,
                      split_weights *weights) {
    for (size_t word = 0; word < rows->words; word++) {
        vu bits = vu_set(rows->bits[first * rows->words + word * LANES + k]);
        SX_EACH(v, 32 / VD_LANES) {
            vu wanted = {0};
            SX_EACH(half, VF_LANES)
                wanted[half] = bit_of(v * VD_LANES + half / 2);
            mf zero = vi_eq((vi)(bits & wanted), vi_set(0));
            double *at = weights->all + 32 * word + v * VD_LANES;
            vd_store(at, vd_load(at) + (vd)vf_select(zero, vf_set(0), (vf)vd_set(step)));
        }
    }
    const double *exact = rows->exact + (first + k) * rows->reals;
    for (size_t r = 0; r < rows->reals; r += VD_LANES) /* spare lanes take what nothing reads */
        vd_store(weights->reals + r, vd_load(weights->reals + r) + step * vd_load(exact + r));
}

SX_INLINE bool is_right(const sx_pla_state *state, const sx_pla_bits *rows, split_weights *weights,
                        size_t row) {
    join(weights, rows);
    sparse_row x = sparse_row_at(&state->rows, row);
    double score = sparse_signed_score(state->weights, state->weights[state->rows.dims], x);
    return state->rows.y[row] * score > 0;
}

SX_INLINE void train_block(sx_pla_state *state, size_t end, uint64_t until, const sx_pla_bits *rows,
                           split_weights *weights, bounded_margins current, float precision,
                           double *room) {
    size_t first = state->next / LANES * LANES;
    unsigned unvisited = (1U << (end - first)) - (1U << (state->next - first));
    state->next = end;
    for (unsigned suspects; (suspects = unvisited & ~certainly(&current, true));) {
        size_t k = (size_t)__builtin_ctz(suspects), row = first + k;
        unvisited &= ~1U << k;
        if (!(certainly(&current, false) >> k & 1) && is_right(state, rows, weights, row))
            continue;
        if (!(rows->known[first / LANES] >> k & 1)) {
            SX_EACH(v, BLOCK_VECTORS)
                vf_store(rows->increments[row] + v * VF_LANES,
                         increments_of(rows, first, v * VF_LANES, k, state->rows.y[row]));
            rows->known[first / LANES] |= (uint16_t)(1U << k);
        }
        SX_EACH(v, BLOCK_VECTORS)
            current.margins[v] += vf_load(rows->increments[row] + v * VF_LANES);
        current.error += rows->lengths[row] * precision;
        update(rows, first, k, state->rate * state->rows.y[row], weights);
        sx_record_update(state, row);
        *room -= (double)rows->lengths[row] * rows->lengths[row];
        if (state->updates == until) {
            state->next = row + 1;
            break;
        }
    }
}

SX_INLINE void prefetch_updates(const sx_pla_bits *rows, size_t first) {
    SX_EACH(k, LANES)
        __builtin_prefetch(rows->increments[first + k]);
    for (size_t j = 0; j < LANES * rows->reals; j += LINE_DOUBLES)
        __builtin_prefetch(rows->exact + first * rows->reals + j);
}

/* Bits are exact, and the rounding of a weight matters only to rows that store its feature. So
 * the error is no more than that of dense rows with as many features as the fullest row stores. */
static void train(sx_pla_state *given, size_t end, uint64_t until, const sx_pla_bits *layout) {
    const sx_pla_bits rows = *layout;
    sx_pla_state state = *given;
    size_t dims = state.rows.dims;
    split_weights weights;
    memset(weights.all + 32 * (rows.words - 1), 0, 32 * sizeof(double));
    state.weights = memcpy(weights.all, given->weights, (dims + 1) * sizeof(double));
    for (size_t r = 0; r <= PLA_BITS_REALS; r++)
        weights.reals[r] = r < rows.reals ? weights.all[rows.real_features[r]] : 0;
    float precision = margin_precision(rows.most_values);
    weights_scale scale = {.room = -1};
    for (uint64_t quantised_at = until; state.next < end && state.updates < until;) {
        size_t first = state.next / LANES * LANES;
        if (state.updates != quantised_at) {
            if (scale.room < 0) {
                join(&weights, &rows);
                scale = scale_for(&state, shape_of(dims).whole, rows.lengths[first]);
            }
            quantise(&weights, rows.words, scale.scale);
            quantised_at = state.updates;
            if (first + 3 * LANES <= state.rows.count)
                prefetch_updates(&rows, first + 2 * LANES);
        }
        bounded_margins current = {.error = vf_set(scale.length * precision + 1e-30F)};
        SX_EACH(v, BLOCK_VECTORS)
            current.margins[v] = margins_of(&rows, first, v * VF_LANES, &weights, scale.length);
        train_block(&state, sx_min(first + LANES, end), until, &rows, &weights, current, precision,
                    &scale.room);
    }
    join(&weights, &rows);
    state.weights = memcpy(given->weights, weights.all, (dims + 1) * sizeof(double));
    *given = state;
}

const sx_pla_bits_kernels SX_ISA_NAME(sx_pla_bits) = {pack, train, VF_LANES};
