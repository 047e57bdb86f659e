#include <string.h>

#include "kernels/perceptron/exact.h"

/* The sums of a tile, two vectors for each of its rows, take half the registers. */
enum { LANES = 2 * VF_LANES, TILE_ROWS = SX_REGISTERS / 4, ROWS_AHEAD = 32 };

/* Scales are found a vector at a time, for one root and one division, and a batch ahead of their
 * use, so that nothing waits for them. A batch's values stay in the first cache. */
enum { LONGEST_BATCH = 64 };

SX_INLINE size_t batch_of(size_t dims) {
    return sx_min(sx_round_up(512 / dims + 1, VD_LANES), LONGEST_BATCH);
}

/* Long rows, and rows out of order, are beyond what the hardware prefetches. */
SX_INLINE void prefetch_row(const sx_examples *rows, size_t row, size_t end) {
    if (row < end && (rows->index || rows->dims > 32))
        prefetch_doubles(sx_dense_example(rows, row, rows->dims), rows->dims);
}

SX_INLINE vd rounding_of(vd values) {
    return values + 0x1.8p52 - 0x1.8p52 - values;
}

/* The squared distance by which rounding moves a scaled vector, which is usually a third of the
 * worst. With few features the worst leaves hardly any row undecided, so it serves. */
SX_INLINE double rounding_square(const double *values, row_shape shape, vd last, double scale) {
    if (shape.dims < POCKET_MEASURED_DIMS)
        return ((double)shape.dims + 1) / 4;
    vd moved = rounding_of(last * scale), sum = moved * moved;
    for (size_t j = 0; j < shape.whole; j += VD_LANES) {
        moved = rounding_of(vd_load(values + j) * scale);
        sum += moved * moved;
    }
    return vd_fold_sum(sum)[0];
}

SX_INLINE float quantise_with_dims(sx_examples rows, size_t dims, double bias_unit, size_t begin,
                                   size_t end, sx_word32 *array, float *lengths) {
    row_shape shape = shape_of(dims);
    shape.one *= bias_unit;
    size_t words = sx_quantised_words(dims), last = last_word(shape.whole), batch = batch_of(dims);
    double moved = 0;
    for (size_t first = begin; first < end; first += batch) {
        const double *x[LONGEST_BATCH];
        double exact_lengths[LONGEST_BATCH], scales[LONGEST_BATCH];
        size_t count = sx_min(batch, end - first);
        for (size_t k = 0; k < count; k += VD_LANES)
            if (!measure_lanes(&rows, shape, first + k, end, x + k, exact_lengths + k, scales + k))
                return INFINITY;
        for (size_t k = 0, row = first; k < count; k++, row++) {
            sx_word32 *to = array + row * words;
            lengths[row] = sx_float_length(exact_lengths[k]);
            prefetch_row(&rows, row + batch, end);
            vd rest = last_of_row(shape, x[k]);
            vu tail = round_scaled(x[k], shape.whole, rest, scales[k], to);
            double square = rounding_square(x[k], shape, rest, scales[k]);
            moved = square > moved ? square : moved;
            /* A full store may spill only into rows that this call has yet to write. */
            if (last + VF_LANES <= (end - row) * words)
                vu_store(to + last, tail);
            else
                memcpy(to + last, &(vu[]){tail}, (words - last) * sizeof(sx_word32));
        }
    }
    return sx_cosine_error(moved);
}

/* Zeros are not rounded. */
static float quantise_sparse(const sx_examples *rows, size_t begin, size_t end, sx_word32 *array,
                             float *lengths) {
    size_t words = sx_quantised_words(rows->dims), most_values = 0;
    if (!measure_examples(rows, begin, end, lengths))
        return INFINITY;
    for (size_t row = begin; row < end; row++) {
        sparse_row x = sparse_row_at(rows, row);
        row_shape shape = shape_of(x.count);
        double square =
            vd_fold_sum(squares(x.values, shape.whole, last_of_row(shape, x.values)))[0];
        double scale = SX_INT16_LENGTH * rows->y[row] / sqrt(square);
        int16_t *to = memset(array + row * words, 0, words * sizeof *array);
        for (size_t k = 0; k < x.count; k++)
            to[x.columns[k]] = (int16_t)(x.values[k] * scale + 0x1.8p52 - 0x1.8p52);
        to[rows->dims] = (int16_t)(scale + 0x1.8p52 - 0x1.8p52);
        most_values = sx_max(most_values, x.count);
    }
    return sx_quantisation_error(most_values);
}

static float quantise_rows(const sx_examples *rows, double bias_unit, size_t begin, size_t end,
                           sx_word32 *array, float *lengths) {
    size_t dims = rows->dims;
    if (rows->starts)
        return quantise_sparse(rows, begin, end, array, lengths);
    if (dims < VD_LANES) /* which lets the compiler drop every loop over a row */
        return quantise_with_dims(*rows, dims % VD_LANES, bias_unit, begin, end, array, lengths);
    return quantise_with_dims(*rows, dims, bias_unit, begin, end, array, lengths);
}

/* `units` multiply the last vector of each set. */
SX_INLINE vd scales_of_weights(const double *weights, size_t dims, vd units, size_t count) {
    size_t whole = shape_of(dims).whole;
    vd sums[VD_LANES];
    SX_EACH(k, VD_LANES) {
        const double *w = weights + sx_min(k, count - 1) * sx_weights_stride(dims);
        sums[k] = squares(w, whole, vd_load(w + whole) * units);
    }
    vd square = vd_sum_each(sums);
    md normal = vd_le(vd_set(SX_LEAST_WEIGHT_SQUARE), square) &
                vd_le(square, vd_set(SX_MOST_WEIGHT_SQUARE));
    return vd_select(normal, SX_INT16_LENGTH / vd_sqrt(square), vd_set(0));
}

static float quantise_weights(const double *weights, size_t dims, double bias_unit, size_t count,
                              sx_word32 *array) {
    vd units = vd_select(vd_lt(vd_set(0), shape_of(dims).one), vd_set(1 / bias_unit), vd_set(1));
    size_t whole = shape_of(dims).whole, words = sx_quantised_words(dims);
    size_t stride = sx_weights_stride(dims), batch = batch_of(dims);
    double moved = 0;
    for (size_t first = 0; first < count; first += batch) {
        double scales[LONGEST_BATCH];
        size_t end = sx_min(first + batch, count);
        for (size_t k = first; k < end; k += VD_LANES)
            vd_store(scales + k - first,
                     scales_of_weights(weights + k * stride, dims, units, end - k));
        for (size_t k = first; k < end; k++) {
            const double *w = weights + k * stride;
            vd last = vd_load(w + whole) * units;
            vu tail = round_scaled(w, whole, last, scales[k - first], array + k * words);
            vu_store(array + k * words + last_word(whole), tail);
            double square = rounding_square(w, shape_of(dims), last, scales[k - first]);
            moved = square > moved ? square : moved;
        }
    }
    return sx_cosine_error(moved);
}

SX_INLINE const sx_word32 *vector_at(const sx_quantised_list *vectors, size_t i) {
    return vectors->array + vectors->list[i] * vectors->words;
}

/* Both ends of a vector: the hardware follows a longer one by itself. */
SX_INLINE void prefetch_vector(const sx_quantised_list *vectors, size_t i) {
    const sx_word32 *vector = vector_at(vectors, sx_min(i, vectors->count - 1));
    __builtin_prefetch(vector);
    __builtin_prefetch(vector + vectors->words - 1);
}

static void pack(const sx_quantised_list *given, sx_word32 *panels) {
    const sx_quantised_list all = *given;
    for (size_t lane = 0; lane < sx_round_up(all.count, LANES); lane += VF_LANES) {
        sx_word32 *to = panels + lane / LANES * LANES * all.words + lane % LANES;
        for (size_t k = 0; k < VF_LANES; k++)
            prefetch_vector(&all, lane + k + ROWS_AHEAD);
        for (size_t j = 0; j < all.words; j += VF_LANES) {
            vi parts[VF_LANES];
            SX_EACH(k, VF_LANES)
                parts[k] =
                    lane + k < all.count ? (vi)vu_load(vector_at(&all, lane + k) + j) : vi_set(0);
            store_transposed(parts, all.words - j, to + j * LANES, LANES);
        }
    }
}

static void mean(const sx_quantised_list *vectors, sx_word32 *out) {
    float share = 1 / (float)vectors->count;
    for (size_t j = 0; j < vectors->words; j += VF_LANES) {
        vi low = vi_set(0), high = vi_set(0);
        for (size_t i = 0; i < vectors->count; i++) {
            vu words = vu_load(vector_at(vectors, i) + j);
            low += (vi)(words << 16) >> 16;
            high += (vi)words >> 16;
        }
        low = __builtin_convertvector(vf_from_ints(low) * share, vi);
        high = __builtin_convertvector(vf_from_ints(high) * share, vi);
        vu_store(out + j, ((vu)low & 0xFFFF) | (vu)high << 16);
    }
}

SX_INLINE vi product(const sx_word32 *vector, const sx_word32 *other, size_t last, vs tail,
                     const sx_word32 *later) {
    vi sum = vi_dot16(vi_set(0), (vs)vu_load(vector + last), tail);
    __builtin_prefetch(later + last);
    for (size_t j = 0; j < last; j += VF_LANES) {
        sum = vi_dot16(sum, (vs)vu_load(vector + j), (vs)vu_load(other + j));
        __builtin_prefetch(later + j);
    }
    return sum;
}

/* The load at word `last` runs past each vector's end, so that of `other` is cut to size. */
SX_INLINE void with_vector_up_to(sx_quantised_list all, const sx_word32 *other, size_t last,
                                 float *out) {
    mf inside = vi_lt(vi_lanes(), vi_set((int32_t)(all.words - last)));
    vs tail = (vs)vi_select(inside, (vi)vu_load(other + last), vi_set(0));
    size_t ahead = 2 + 256 / all.words, final = all.count - 1;
    for (size_t first = 0; first < all.count; first += VF_LANES) {
        vi sums[VF_LANES];
        SX_EACH(k, VF_LANES)
            sums[k] = product(vector_at(&all, sx_min(first + k, final)), other, last, tail,
                              vector_at(&all, sx_min(first + k + ahead, final)));
        vf_store(out + first, vf_from_ints(vi_sum_each(sums)) * SX_COSINE_UNIT);
    }
}

static void with_vector(const sx_cosine_kernels *self, const sx_quantised_list *vectors,
                        const sx_word32 *other, float *out) {
    (void)self;
    if (vectors->words <= VF_LANES)
        with_vector_up_to(*vectors, other, 0, out);
    else
        with_vector_up_to(*vectors, other, (vectors->words - 1) / VF_LANES * VF_LANES, out);
}

/* The listed vectors' words are broadcast, so the list may come in any order, and no sum crosses
 * the lanes. A tile that runs past the list repeats the last vector. */
SX_INLINE void multiply_tile(const sx_quantised_list *all, size_t first, const sx_word32 *panel,
                             vi sums[TILE_ROWS][2]) {
    const sx_word32 *vector[TILE_ROWS];
    SX_EACH(r, TILE_ROWS) {
        vector[r] = vector_at(all, sx_min(first + r, all->count - 1));
        sums[r][0] = sums[r][1] = vi_set(0);
    }
#pragma GCC unroll 2
    for (size_t j = 0; j < all->words; j++) {
        vs low = (vs)vu_load(panel + j * LANES), high = (vs)vu_load(panel + j * LANES + VF_LANES);
        SX_EACH(r, TILE_ROWS) {
            vs word = (vs)vu_set(vector[r][j]);
            sums[r][0] = vi_dot16(sums[r][0], word, low);
            sums[r][1] = vi_dot16(sums[r][1], word, high);
        }
    }
}

static void with_panel(const sx_cosine_kernels *self, const sx_quantised_list *vectors,
                       const sx_word32 *panel, float *out, size_t stride) {
    const sx_quantised_list all = *vectors;
    (void)self;
    for (size_t first = 0; first < all.count; first += TILE_ROWS) {
        vi sums[TILE_ROWS][2];
        multiply_tile(&all, first, panel, sums);
        SX_EACH(k, 2 * TILE_ROWS)
            if (first + k / 2 < all.count)
                vf_store(out + (first + k / 2) * stride + k % 2 * VF_LANES,
                         vf_from_ints(sums[k / 2][k % 2]) * SX_COSINE_UNIT);
    }
}

SX_INLINE vi products_of(vf cosines) {
    return __builtin_convertvector(cosines * (1 / SX_COSINE_UNIT), vi);
}

/* Compares the first `rows` of a tile. */
SX_INLINE void compare_tile(const sx_quantised_list *all, size_t first, size_t rows,
                            const sx_word32 *panel, vi low, const vi high[2], vi below[2],
                            uint32_t *between) {
    vi sums[TILE_ROWS][2];
    multiply_tile(all, first, panel, sums);
    SX_EACH(r, TILE_ROWS) {
        if (r >= rows)
            break;
        uint32_t bits = 0;
        SX_EACH(v, 2) {
            mf is_below = vi_lt(sums[r][v], low);
            below[v] = vi_count(below[v], is_below);
            bits |= mf_bits(~(is_below | vi_lt(high[v], sums[r][v]))) << v * VF_LANES;
        }
        if (between)
            between[first + r] = bits;
    }
}

SX_INLINE void compare_tiles(sx_quantised_list all, const sx_word32 *panel, sx_cosine_test with,
                             uint32_t *between) {
    vi low = products_of(vf_set(with.low)), high[2], below[2];
    SX_EACH(v, 2) {
        high[v] =
            between ? products_of(vf_min(vf_load(with.high + v * VF_LANES), vf_set(1.5F))) : low;
        below[v] = (vi)vu_load(with.below + v * VF_LANES);
    }
    size_t first = 0;
    for (; first + TILE_ROWS <= all.count; first += TILE_ROWS)
        compare_tile(&all, first, TILE_ROWS, panel, low, high, below, between);
    if (first < all.count)
        compare_tile(&all, first, all.count - first, panel, low, high, below, between);
    SX_EACH(v, 2)
        vu_store(with.below + v * VF_LANES, (vu)below[v]);
}

static void compare(const sx_cosine_kernels *self, const sx_quantised_list *vectors,
                    const sx_word32 *panel, const sx_cosine_test *with) {
    (void)self;
    if (with->between)
        compare_tiles(*vectors, panel, *with, with->between);
    else
        compare_tiles(*vectors, panel, *with, NULL);
}

static size_t pick(const uint32_t *list, const uint32_t *masks, size_t count, size_t bit,
                   uint32_t *picked) {
    size_t found = 0, i = 0;
    for (; i + VF_LANES <= count; i += VF_LANES) {
        mf chosen = vi_lt((vi)(vu_load(masks + i) << (31 - (uint32_t)bit)), vi_set(0));
        found += vf_store_chosen((float *)picked + found, (vf)vu_load(list + i), chosen);
    }
    for (; i < count; i++) {
        picked[found] = list[i];
        found += masks[i] >> bit & 1;
    }
    return found;
}

const sx_cosine_kernels SX_ISA_NAME(sx_cosines) = {
    LANES, quantise_rows, quantise_weights, pack, mean, with_vector, with_panel, compare, pick};
