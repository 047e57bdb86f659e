#include <string.h>

#include "base/arena.h"
#include "kernels/perceptron/vectors.h"

/* A tile of sums, two vectors for each of its rows, fills most of the registers. */
enum { GROUP = 2 * VF_LANES, TILE_ROWS = SX_REGISTERS > 16 ? 8 : 6 };

/* Lane k is the sum of the lanes of rows[k]. */
SX_INLINE vd sum_each(vd rows[VD_LANES]) {
    SX_UNROLL
    for (int distance = 1; distance < VD_LANES; distance *= 2) {
        md low = vd_eq((vd)((vq)(vd_lanes() + 0x1p52) & (uint64_t)distance), vd_set(0));
        SX_UNROLL
        for (int k = 0; k < VD_LANES; k += 2 * distance) {
            vd a = rows[k], b = rows[k + distance];
            rows[k] = vd_select(low, a, b) + vd_swap(vd_select(low, b, a), distance);
        }
    }
    return rows[0];
}

/* Takes a vector's worth of rows at a time, so that they share one root and one division. */
static bool encode_rows(const sx_course *course, size_t begin, size_t end, sx_word *codes) {
    const sx_course in = *course;
    row_shape shape = shape_of(in.data.dims);
    size_t words = sx_code_words(shape.dims), last = last_word(shape.whole);
    size_t ahead = VD_LANES + 256 / shape.dims;
    for (size_t first = begin; first < end; first += VD_LANES) {
        size_t rows[VD_LANES];
        vd lanes[VD_LANES];
        SX_UNROLL
        for (size_t k = 0; k < VD_LANES; k++) {
            rows[k] = sx_row_at(&in, sx_min(first + k, end - 1));
            const double *x = in.data.x + rows[k] * shape.dims;
            lanes[k] = squares(x, shape.whole, last_of_row(shape, x));
        }
        vd square = sum_each(lanes);
        if (md_bits(vd_le(square, vd_set(SX_TAME_SQUARE))) != (1U << VD_LANES) - 1)
            return false;
        vd scales = SX_CODE_LENGTH / vd_sqrt(square);
        for (size_t k = 0; k < VD_LANES && first + k < end; k++) {
            size_t place = first + k;
            if (place + ahead < end)
                prefetch_doubles(in.data.x + sx_row_at(&in, place + ahead) * shape.dims,
                                 shape.dims);
            const double *x = in.data.x + rows[k] * shape.dims;
            sx_word *code = codes + place * words;
            vs tail = round_scaled(x, shape.whole, last_of_row(shape, x),
                                   scales[k] * in.data.y[rows[k]], code);
            /* A full vector may spill only into codes that this call has yet to write. */
            if (last + VF_LANES <= (end - place) * words)
                vu_store(code + last, (vu)tail);
            else
                memcpy(code + last, &tail, (words - last) * sizeof(sx_word));
        }
    }
    return true;
}

static void encode_weights(const double *weights, size_t dims, size_t count, sx_word *codes) {
    size_t whole = shape_of(dims).whole, words = sx_code_words(dims);
    size_t stride = sx_weights_stride(dims);
    for (size_t first = 0; first < count; first += VD_LANES) {
        vd lanes[VD_LANES];
        SX_UNROLL
        for (size_t k = 0; k < VD_LANES; k++) {
            const double *w = weights + sx_min(first + k, count - 1) * stride;
            lanes[k] = squares(w, whole, vd_load(w + whole));
        }
        vd square = sum_each(lanes);
        md usable = vd_le(vd_set(SX_LEAST_SQUARE), square) & vd_le(square, vd_set(SX_MOST_SQUARE));
        vd scales = vd_select(usable, SX_CODE_LENGTH / vd_sqrt(square), vd_set(0));
        for (size_t k = 0; k < VD_LANES && first + k < count; k++) {
            const double *w = weights + (first + k) * stride;
            sx_word *code = codes + (first + k) * words;
            vs tail = round_scaled(w, whole, vd_load(w + whole), scales[k], code);
            vu_store(code + last_word(whole), (vu)tail);
        }
    }
}

/* Lanes are weights and a row's words are broadcast, so rows may come in any order, and the counts
 * need no sum across lanes. */
SX_INLINE void tally_tile(const sx_tally *t, size_t words, size_t first, size_t rows, vi doubt,
                          vi wrong[2]) {
    const sx_word *codes[TILE_ROWS];
    vi sums[TILE_ROWS][2];
    SX_UNROLL
    for (size_t r = 0; r < rows; r++) {
        codes[r] = t->codes + t->places[first + r] * words;
        sums[r][0] = sums[r][1] = vi_set(0);
    }
    for (size_t j = 0; j < words; j++) {
        vs low = (vs)vu_load(t->panel + j * GROUP);
        vs high = (vs)vu_load(t->panel + j * GROUP + VF_LANES);
        SX_UNROLL
        for (size_t r = 0; r < rows; r++) {
            vs word = (vs)vu_set(codes[r][j]);
            sums[r][0] = vi_dot16(sums[r][0], word, low);
            sums[r][1] = vi_dot16(sums[r][1], word, high);
        }
    }
    SX_UNROLL
    for (size_t r = 0; r < rows; r++) {
        mf low = vi_lt(sums[r][0], -doubt), high = vi_lt(sums[r][1], -doubt);
        wrong[0] = vi_count(wrong[0], low);
        wrong[1] = vi_count(wrong[1], high);
        if (t->doubts)
            t->doubts[first + r] = mf_bits(vi_lt(sums[r][0], doubt + 1) & ~low) |
                                   mf_bits(vi_lt(sums[r][1], doubt + 1) & ~high) << VF_LANES;
    }
}

SX_INLINE void tally_rows(const sx_tally *t, size_t words) {
    vi doubt = vi_set(sx_code_doubt(t->dims));
    vi wrong[2] = {vi_load(t->wrong), vi_load(t->wrong + VF_LANES)};
    size_t first = 0;
    for (; first + TILE_ROWS <= t->count; first += TILE_ROWS)
        tally_tile(t, words, first, TILE_ROWS, doubt, wrong);
    for (; first < t->count; first++)
        tally_tile(t, words, first, 1, doubt, wrong);
    vi_store(t->wrong, wrong[0]);
    vi_store(t->wrong + VF_LANES, wrong[1]);
}

/* Constants let the compiler drop the test for doubts, and keep a short panel in registers. */
static void tally(const sx_tally *request) {
    const sx_tally t = *request;
    size_t words = sx_code_words(t.dims);
    if (t.doubts)
        tally_rows(&t, words);
    else if (words == 1)
        tally_rows(&t, 1);
    else if (words == 2)
        tally_rows(&t, 2);
    else if (words == 3)
        tally_rows(&t, 3);
    else
        tally_rows(&t, words);
}

static void cosines(const sx_word *codes, size_t dims, size_t count, const sx_word *code,
                    float *out) {
    size_t words = sx_code_words(dims);
    for (size_t i = 0; i < count; i++)
        out[i] = (float)code_product(codes + i * words, code, words) * 0x1p-30F;
}

const sx_code_kernels SX_ISA_NAME(sx_code) = {GROUP, encode_rows, encode_weights, tally, cosines};
