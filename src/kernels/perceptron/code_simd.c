#include <string.h>

#include "kernels/perceptron/vectors.h"

enum { ROWS_AHEAD = 32, SHORT_WORDS = 6, GATHERED_ROWS = 256 };

/* Scales are found a vector at a time, for one root and one division, and a chunk ahead of their
 * use, so that nothing waits for them. A chunk's values stay in the first cache. */
enum { LONGEST_CHUNK = 64 };

SX_INLINE size_t chunk_of(size_t dims) {
    return sx_min(sx_round_up(512 / dims + 1, VD_LANES), LONGEST_CHUNK);
}

/* Wide rows, and rows out of order, are beyond what the hardware foresees. */
SX_INLINE void prefetch_row(const sx_course *course, size_t place, size_t end) {
    if (place < end && (course->order || course->data.dims > 32))
        prefetch_doubles(course->data.x + sx_row_at(course, place) * course->data.dims,
                         course->data.dims);
}

/* Rounding errors are seldom much above 0.29 a value, and with many features that is worth showing.
 */
enum { MEASURED_DIMS = 48 };

/* Adding 1.5 * 2^52 leaves no room for a fraction. */
SX_INLINE vd add_error(vd squares, vd values) {
    vd error = values + 0x1.8p52 - 0x1.8p52 - values;
    return vd_muladd(error, error, squares);
}

/* The larger of `most` and the squared error of a code. */
SX_INLINE double worse_error(double most, const double *values, row_shape shape, vd last,
                             double scale) {
    if (shape.dims < MEASURED_DIMS)
        return (double)(shape.dims + 1) / 4;
    vd sum = add_error(vd_set(0), last * scale), other = vd_set(0);
    for (size_t j = 0; j < shape.whole; j += VD_LANES) {
        vd longer = add_error(other, vd_load(values + j) * scale);
        other = sum;
        sum = longer;
    }
    double square = vd_fold_sum(sum + other)[0];
    return square > most ? square : most;
}

SX_INLINE float encode_rows_of(sx_course course, size_t dims, double bias_unit, size_t begin,
                               size_t end, sx_word *codes, float *lengths) {
    row_shape shape = shape_of(dims);
    shape.one *= bias_unit;
    size_t words = sx_code_words(dims), last = last_word(shape.whole), chunk = chunk_of(dims);
    double worst = 0;
    for (size_t first = begin; first < end; first += chunk) {
        const double *rows[LONGEST_CHUNK];
        double exact_lengths[LONGEST_CHUNK], scales[LONGEST_CHUNK];
        size_t count = sx_min(chunk, end - first);
        for (size_t k = 0; k < count; k += VD_LANES)
            if (!measure_rows(&course, shape, first + k, end, rows + k, exact_lengths + k,
                              scales + k))
                return INFINITY;
        for (size_t k = 0; k < count; k++) {
            size_t place = first + k;
            sx_word *code = codes + place * words;
            lengths[place] = sx_short_length(exact_lengths[k]);
            prefetch_row(&course, place + chunk, end);
            vu tail =
                round_scaled(rows[k], shape.whole, last_of_row(shape, rows[k]), scales[k], code);
            worst = worse_error(worst, rows[k], shape, last_of_row(shape, rows[k]), scales[k]);
            /* A full vector may spill only into codes that this call has yet to write. */
            if (last + VF_LANES <= (end - place) * words)
                vu_store(code + last, tail);
            else
                memcpy(code + last, &(vu[]){tail}, (words - last) * sizeof(sx_word));
        }
    }
    return sx_code_blur(dims, sqrt(worst));
}

static float encode_rows(const sx_course *course, double bias_unit, size_t begin, size_t end,
                         sx_word *codes, float *lengths) {
    size_t dims = course->data.dims;
    if (dims < VD_LANES) /* which lets the compiler drop every loop over a row */
        return encode_rows_of(*course, dims % VD_LANES, bias_unit, begin, end, codes, lengths);
    return encode_rows_of(*course, dims, bias_unit, begin, end, codes, lengths);
}

/* `units` multiply the last vector of each set. */
SX_INLINE vd scales_of_weights(const double *weights, size_t dims, vd units, size_t count) {
    size_t whole = shape_of(dims).whole;
    vd sums[VD_LANES];
    SX_UNROLL
    for (size_t k = 0; k < VD_LANES; k++) {
        const double *w = weights + sx_min(k, count - 1) * sx_weights_stride(dims);
        sums[k] = squares(w, whole, vd_load(w + whole) * units);
    }
    vd square = vd_sum_each(sums);
    md has_code = vd_le(vd_set(SX_LEAST_SQUARE), square) & vd_le(square, vd_set(SX_MOST_SQUARE));
    return vd_select(has_code, SX_CODE_LENGTH / vd_sqrt(square), vd_set(0));
}

static float encode_weights(const double *weights, size_t dims, double bias_unit, size_t count,
                            sx_word *codes) {
    vd units = vd_select(vd_lt(vd_set(0), shape_of(dims).one), vd_set(1 / bias_unit), vd_set(1));
    size_t whole = shape_of(dims).whole, words = sx_code_words(dims);
    size_t stride = sx_weights_stride(dims), chunk = chunk_of(dims);
    double worst = 0;
    for (size_t first = 0; first < count; first += chunk) {
        double scales[LONGEST_CHUNK];
        size_t end = sx_min(first + chunk, count);
        for (size_t k = first; k < end; k += VD_LANES)
            vd_store(scales + k - first,
                     scales_of_weights(weights + k * stride, dims, units, end - k));
        for (size_t k = first; k < end; k++) {
            const double *w = weights + k * stride;
            vd last = vd_load(w + whole) * units;
            vu tail = round_scaled(w, whole, last, scales[k - first], codes + k * words);
            vu_store(codes + k * words + last_word(whole), tail);
            worst = worse_error(worst, w, shape_of(dims), last, scales[k - first]);
        }
    }
    return sx_code_blur(dims, sqrt(worst));
}

/* Both ends of a code: the hardware follows a longer one by itself. */
SX_INLINE void prefetch_code(const sx_selection *rows, size_t i, size_t words) {
    const sx_word *code = rows->codes + rows->places[sx_min(i, rows->count - 1)] * words;
    __builtin_prefetch(code);
    __builtin_prefetch(code + words - 1);
}

/* Lanes are weights and a row's words are broadcast, so rows may come in any order, and the counts
 * need no sum across lanes. */
SX_INLINE void multiply_tile(const sx_selection *all, size_t first, size_t rows, size_t words,
                             const sx_word *panel, vi sums[TILE_ROWS][2]) {
    const sx_word *code[TILE_ROWS];
    SX_UNROLL
    for (size_t r = 0; r < rows; r++) {
        code[r] = all->codes + all->places[first + r] * words;
        sums[r][0] = sums[r][1] = vi_set(0);
    }
#pragma GCC unroll 2
    for (size_t j = 0; j < words; j++) {
        vs low = (vs)vu_load(panel + j * GROUP), high = (vs)vu_load(panel + j * GROUP + VF_LANES);
        SX_UNROLL
        for (size_t r = 0; r < rows; r++) {
            vs word = (vs)vu_set(code[r][j]);
            sums[r][0] = vi_dot16(sums[r][0], word, low);
            sums[r][1] = vi_dot16(sums[r][1], word, high);
        }
    }
}

SX_INLINE void tally_tile(const sx_selection *all, size_t first, size_t rows, size_t words,
                          const sx_word *panel, vi certain, vi wrong[2], uint32_t *suspects) {
    vi sums[TILE_ROWS][2];
    multiply_tile(all, first, rows, words, panel, sums);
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

SX_INLINE vi certain_product(const sx_panels *panels) {
    return vi_set((int32_t)(panels->certain / SX_COSINE_UNIT));
}

SX_INLINE void add_counts(uint32_t *counts, const vi wrong[2]) {
    vu_store(counts, vu_load(counts) + (vu)wrong[0]);
    vu_store(counts + VF_LANES, vu_load(counts + VF_LANES) + (vu)wrong[1]);
}

SX_INLINE void tally_long(sx_selection rows, sx_panels panels, bool with_suspects) {
    size_t words = sx_code_words(rows.dims);
    vi certain = certain_product(&panels);
    for (size_t lane = 0; lane < panels.lanes; lane += GROUP) {
        const sx_word *panel = panels.codes + lane * words;
        uint32_t *suspects = with_suspects ? panels.suspects + lane / GROUP * rows.count : NULL;
        vi wrong[2] = {vi_set(0), vi_set(0)};
        size_t i = 0;
        for (; i + TILE_ROWS <= rows.count; i += TILE_ROWS) {
            for (size_t r = 0; lane == 0 && r < TILE_ROWS; r++) /* later panels find them cached */
                prefetch_code(&rows, i + r + ROWS_AHEAD, words);
            tally_tile(&rows, i, TILE_ROWS, words, panel, certain, wrong, suspects);
        }
        for (; i < rows.count; i++)
            tally_tile(&rows, i, 1, words, panel, certain, wrong, suspects);
        add_counts(panels.wrong + lane, wrong);
    }
}

/* A short panel stays in registers, while the rows stream past it side by side. */
SX_INLINE void tally_short_panel(const sx_word *rows, size_t count, size_t words,
                                 const sx_word *codes, vi certain, uint32_t *counts) {
    vs panel[SHORT_WORDS][2];
    vi wrong[2] = {vi_set(0), vi_set(0)};
    SX_UNROLL
    for (size_t k = 0; k < 2 * words; k++)
        panel[k / 2][k % 2] = (vs)vu_load(codes + k * VF_LANES);
    for (const sx_word *row = rows; row < rows + count * words; row += words) {
        vi sums[2] = {vi_set(0), vi_set(0)};
        SX_UNROLL
        for (size_t k = 0; k < 2 * words; k++)
            sums[k % 2] = vi_dot16(sums[k % 2], (vs)vu_set(row[k / 2]), panel[k / 2][k % 2]);
        wrong[0] = vi_count(wrong[0], vi_lt(sums[0], certain));
        wrong[1] = vi_count(wrong[1], vi_lt(sums[1], certain));
    }
    add_counts(counts, wrong);
}

SX_INLINE void tally_short(sx_selection rows, sx_panels panels, size_t words) {
    for (size_t first = 0; first < rows.count; first += GATHERED_ROWS) {
        sx_word gathered[GATHERED_ROWS * SHORT_WORDS];
        size_t count = sx_min(GATHERED_ROWS, rows.count - first);
        for (size_t i = 0; i < count; i++)
            memcpy(gathered + i * words, rows.codes + rows.places[first + i] * words,
                   words * sizeof *gathered);
        for (size_t lane = 0; lane < panels.lanes; lane += GROUP)
            tally_short_panel(gathered, count, words, panels.codes + lane * words,
                              certain_product(&panels), panels.wrong + lane);
    }
}

/* Constants let the compiler drop the suspects, and unroll a short code. */
static void tally(const sx_selection *rows, const sx_panels *panels) {
    size_t words = sx_code_words(rows->dims);
    if (panels->suspects)
        tally_long(*rows, *panels, true);
    else if (words > SHORT_WORDS)
        tally_long(*rows, *panels, false);
    SX_UNROLL
    for (size_t constant = 1; constant <= SHORT_WORDS; constant++)
        if (constant == words && !panels->suspects)
            tally_short(*rows, *panels, constant);
}

static void seat(const sx_selection *given, sx_word *panels) {
    const sx_selection all = *given;
    size_t words = sx_code_words(all.dims), lane = 0;
    for (; lane + VF_LANES <= all.count; lane += VF_LANES) {
        sx_word *to = panels + lane / GROUP * GROUP * words + lane % GROUP;
        for (size_t k = 0; k < VF_LANES; k++)
            prefetch_code(&all, lane + k + ROWS_AHEAD, words);
        for (size_t j = 0; j < words; j += VF_LANES) {
            vi parts[VF_LANES];
            SX_UNROLL
            for (size_t k = 0; k < VF_LANES; k++)
                parts[k] = (vi)vu_load(all.codes + all.places[lane + k] * words + j);
            store_transposed(parts, words - j, to + j * GROUP, GROUP);
        }
    }
    for (; lane < all.count; lane++)
        sx_copy_to_panel(panels, GROUP, lane, all.codes + all.places[lane] * words, words);
}

SX_INLINE void store_tile(const sx_selection *all, size_t first, size_t rows, size_t words,
                          const sx_word *panel, float *out, size_t lanes) {
    vi sums[TILE_ROWS][2];
    multiply_tile(all, first, rows, words, panel, sums);
    SX_UNROLL
    for (size_t k = 0; k < 2 * rows; k++)
        vf_store(out + (first + k / 2) * lanes + k % 2 * VF_LANES,
                 vf_from_ints(sums[k / 2][k % 2]) * SX_COSINE_UNIT);
}

static void products(const sx_selection *given, const sx_word *panels, size_t lanes, float *out) {
    const sx_selection all = *given;
    size_t words = sx_code_words(all.dims);
    for (size_t lane = 0; lane < lanes; lane += GROUP) {
        size_t i = 0;
        for (; i + TILE_ROWS <= all.count; i += TILE_ROWS)
            store_tile(&all, i, TILE_ROWS, words, panels + lane * words, out + lane, lanes);
        for (; i < all.count; i++)
            store_tile(&all, i, 1, words, panels + lane * words, out + lane, lanes);
    }
}

SX_INLINE vi code_product(const sx_word *row, const sx_word *code, size_t last, vs tail,
                          const sx_word *later) {
    vi sum = vi_dot16(vi_set(0), (vs)vu_load(row + last), tail);
    __builtin_prefetch(later + last);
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

const sx_code_kernels SX_ISA_NAME(sx_code) = {GROUP, encode_rows, encode_weights, tally,
                                              seat,  products,    cosines};
