

#include "kernels/perceptron/vectors.h"

/* The sums of a tile, two vectors for each of its rows, take half the registers. */
enum { GROUP = 2 * VF_LANES, TILE_ROWS = SX_REGISTERS / 4 };

/* Takes a vector's worth of rows at a time, so that they share one root and one division. */
static bool encode_rows(const sx_course *course, size_t begin, size_t end, sx_word *codes) {
    const sx_course in = *course;
    row_shape shape = shape_of(in.data.dims);
    size_t words = sx_code_words(shape.dims), last = last_word(shape.whole);
    size_t ahead = VD_LANES + 256 / (shape.dims + 8);
    for (size_t first = begin; first < end; first += VD_LANES) {
        const double *rows[VD_LANES];
        vd lengths, scales;
        if (!measure_rows(&in, shape, first, end, rows, &lengths, &scales))
            return false;
        for (size_t k = 0; k < VD_LANES && first + k < end; k++) {
            size_t place = first + k;
            sx_word *code = codes + place * words;
            prefetch_row(&in, place + ahead, end);
            vu tail =
                round_scaled(rows[k], shape.whole, last_of_row(shape, rows[k]), scales[k], code);
            /* A full vector may spill only into codes that this call has yet to write. */
            if (last + VF_LANES <= (end - place) * words)
                vu_store(code + last, tail);
            else
                for (size_t j = last; j < words; j++)
                    code[j] = tail[j - last];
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
        vd square = vd_sum_each(lanes);
        md usable = vd_le(vd_set(SX_LEAST_SQUARE), square) & vd_le(square, vd_set(SX_MOST_SQUARE));
        vd scales = vd_select(usable, SX_CODE_LENGTH / vd_sqrt(square), vd_set(0));
        for (size_t k = 0; k < VD_LANES && first + k < count; k++) {
            const double *w = weights + (first + k) * stride;
            sx_word *code = codes + (first + k) * words;
            vu_store(code + last_word(whole),
                     round_scaled(w, whole, vd_load(w + whole), scales[k], code));
        }
    }
}

/* Lanes are weights and a row's words are broadcast, so rows may come in any order, and the counts
 * need no sum across lanes. */
SX_INLINE void tally_tile(const sx_selection *all, size_t first, size_t rows, size_t words,
                          const sx_word *panel, vi certain, vi wrong[2], uint32_t *suspects) {
    const sx_word *code[TILE_ROWS];
    vi sums[TILE_ROWS][2];
    SX_UNROLL
    for (size_t r = 0; r < rows; r++) {
        code[r] = all->codes + all->places[first + r] * words;
        sums[r][0] = sums[r][1] = vi_set(0);
    }
    for (size_t j = 0; j < words; j++) {
        vs low = (vs)vu_load(panel + j * GROUP), high = (vs)vu_load(panel + j * GROUP + VF_LANES);
        SX_UNROLL
        for (size_t r = 0; r < rows; r++) {
            vs word = (vs)vu_set(code[r][j]);
            sums[r][0] = vi_dot16(sums[r][0], word, low);
            sums[r][1] = vi_dot16(sums[r][1], word, high);
        }
    }
    SX_UNROLL
    for (size_t r = 0; r < rows; r++) {
        mf low = vi_lt(sums[r][0], certain), high = vi_lt(sums[r][1], certain);
        wrong[0] = vi_count(wrong[0], low);
        wrong[1] = vi_count(wrong[1], high);
        if (suspects)
            suspects[first + r] = mf_bits(vi_lt(sums[r][0], vi_set(0)) & ~low) |
                                  mf_bits(vi_lt(sums[r][1], vi_set(0)) & ~high) << VF_LANES;
    }
}

SX_INLINE void tally_words(const sx_selection *rows, size_t words, const sx_panels *panels,
                           bool with_suspects) {
    vi certain = vi_set(-sx_code_doubt(rows->dims));
    for (size_t lane = 0; lane < panels->lanes; lane += GROUP) {
        const sx_word *panel = panels->codes + lane * words;
        uint32_t *counts = panels->wrong + lane;
        uint32_t *suspects = with_suspects ? panels->suspects + lane / GROUP * rows->count : NULL;
        vi wrong[2] = {vi_set(0), vi_set(0)};
        size_t i = 0;
        for (; i + TILE_ROWS <= rows->count; i += TILE_ROWS)
            tally_tile(rows, i, TILE_ROWS, words, panel, certain, wrong, suspects);
        for (; i < rows->count; i++)
            tally_tile(rows, i, 1, words, panel, certain, wrong, suspects);
        vu_store(counts, vu_load(counts) + (vu)wrong[0]);
        vu_store(counts + VF_LANES, vu_load(counts + VF_LANES) + (vu)wrong[1]);
    }
}

/* Constants let the compiler drop the suspects, and keep short panels in registers. */
static void tally(const sx_selection *selection, const sx_panels *given) {
    const sx_selection rows = *selection;
    const sx_panels panels = *given;
    size_t words = sx_code_words(rows.dims);
    if (panels.suspects)
        tally_words(&rows, words, &panels, true);
    else if (words == 1)
        tally_words(&rows, 1, &panels, false);
    else if (words == 2)
        tally_words(&rows, 2, &panels, false);
    else if (words == 3)
        tally_words(&rows, 3, &panels, false);
    else
        tally_words(&rows, words, &panels, false);
}

SX_INLINE vi code_product(const sx_word *row, const sx_word *code, size_t last, vs tail,
                          const sx_word *later) {
    vi sum = vi_dot16(vi_set(0), (vs)vu_load(row + last), tail);
    for (size_t j = 0; j < last; j += VF_LANES) {
        sum = vi_dot16(sum, (vs)vu_load(row + j), (vs)vu_load(code + j));
        __builtin_prefetch(later + j);
    }
    return sum;
}

/* Reads whole vectors of each row, so the last vector of `code` is cut to size. */
SX_INLINE void cosines_up_to(sx_selection rows, const sx_word *code, size_t last, float *out) {
    size_t words = sx_code_words(rows.dims), final = rows.count - 1;
    mf inside = vi_lt(vi_lanes(), vi_set((int32_t)(words - last)));
    vs tail = (vs)vi_select(inside, (vi)vu_load(code + last), vi_set(0));
    size_t ahead = 2 + 256 / words;
    for (size_t first = 0; first < rows.count; first += VF_LANES) {
        vi sums[VF_LANES];
        SX_UNROLL
        for (size_t k = 0; k < VF_LANES; k++)
            sums[k] = code_product(
                rows.codes + rows.places[sx_min(first + k, final)] * words, code, last, tail,
                rows.codes + rows.places[sx_min(first + k + ahead, final)] * words);
        vf_store(out + first, vf_from_ints(vi_sum_each(sums)) * SX_COSINE_UNIT);
    }
}

static void cosines(const sx_selection *rows, const sx_word *code, float *out) {
    size_t last = last_word(shape_of(rows->dims).whole);
    if (last == 0)
        cosines_up_to(*rows, code, 0, out);
    else
        cosines_up_to(*rows, code, last, out);
}

const sx_code_kernels SX_ISA_NAME(sx_code) = {GROUP, encode_rows, encode_weights, tally, cosines};
