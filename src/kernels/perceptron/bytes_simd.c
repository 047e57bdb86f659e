#include "kernels/perceptron/bytes.h"

#include "kernels/perceptron/vectors.h"

/* A run's products are summed in 16 bits, in two halves: over the bytes of a code's even words, and
 * of its odd ones. A half is cut so short that its product with another fits. A row's bytes are
 * stored with 128 added, which the seeds take back, and a pair of bytes is kept so small that its
 * product with such a pair fits too. */
static const float longest_half = 180.9F, largest_pair = 126.9F;
enum { ROW_BIAS = 128, RUN_OF_CODE = 2 * SX_BYTE_RUN };

/* The two values of a word, lane by lane. */
typedef struct {
    vf low, high;
} pair;

SX_INLINE pair pair_of(vu word) {
    return (pair){vf_from_ints((vi)(word << 16) >> 16), vf_from_ints((vi)word >> 16)};
}

SX_INLINE pair offsets_at(const sx_word *panel, const sx_word *anchor, size_t j) {
    pair values = pair_of(vu_load(panel + j * GROUP));
    if (!anchor)
        return values;
    pair centre = pair_of(vu_set(anchor[j]));
    return (pair){values.low - centre.low, values.high - centre.high};
}

SX_INLINE vf add_squares(vf sum, pair p) {
    return sum + vf_muladd(p.low, p.low, p.high * p.high);
}

/* A little more than the roots, to cover the roundings in single precision. */
SX_INLINE vf roots_of(vf squares) {
    float lanes[VF_LANES];
    vf_store(lanes, squares);
    for (size_t k = 0; k < VF_LANES; k++)
        lanes[k] = sqrtf(lanes[k]) * 1.0001F + 0.01F;
    return vf_load(lanes);
}

/* The least whole unit that keeps halves and pairs within their limits, once they are rounded. */
SX_INLINE vf unit_for(const sx_word *panel, const sx_word *anchor, size_t words, vf *length) {
    vf total = vf_set(0), longest = vf_set(0), largest = vf_set(0);
    for (size_t first = 0; first < words; first += RUN_OF_CODE) {
        vf half = vf_set(0), other_half = vf_set(0);
        for (size_t j = first; j < sx_min(first + RUN_OF_CODE, words); j++) {
            pair p = offsets_at(panel, anchor, j);
            vf longer = add_squares(half, p);
            half = other_half;
            other_half = longer;
            largest = vf_max(largest, vf_abs(p.low) + vf_abs(p.high));
        }
        longest = vf_max(longest, vf_max(half, other_half));
        total += half + other_half;
    }
    float room = longest_half - sqrtf((float)sx_min(words, RUN_OF_CODE) + 1) / 2;
    vf unit = vf_max(roots_of(longest) / room, largest / largest_pair);
    unit = vf_from_ints(__builtin_convertvector(unit, vi) + 1);
    *length = roots_of(total / (unit * unit));
    return unit;
}

/* Rounds a pair to two bytes, and adds the squares of its errors. Adding 1.5 * 2^23 leaves the
 * nearest integer in the low bits. */
SX_INLINE vu round_pair(pair p, vf scale, vf *squares) {
    vf low = p.low * scale + 0x1.8p23F, high = p.high * scale + 0x1.8p23F;
    *squares = add_squares(
        *squares, (pair){p.low * scale - (low - 0x1.8p23F), p.high * scale - (high - 0x1.8p23F)});
    return ((vu)low & 0xFF) | ((vu)high & 0xFF) << 8;
}

SX_INLINE void cut_lanes(const sx_word *panel, size_t words, const sx_word *anchor, sx_cut out,
                         size_t lane) {
    vf length, unit = unit_for(panel, anchor, words, &length), scale = 1 / unit;
    vf squares = vf_set(0);
    vs sums = vs_set(0);
    for (size_t j = 0; j < words; j += 2) {
        vu word = round_pair(offsets_at(panel, anchor, j), scale, &squares);
        if (j + 1 < words)
            word |= round_pair(offsets_at(panel, anchor, j + 1), scale, &squares) << 16;
        if (anchor) {
            sums = vs_dot8(j % RUN_OF_CODE ? sums : vs_set(0), vb_set(1), (vb)word);
            vu_store(out.bytes + j / 2 * GROUP + lane, word);
            vu_store(out.seeds + j / RUN_OF_CODE * GROUP + lane, (vu)((vw)-sums * ROW_BIAS));
        }
        for (size_t k = 0; !anchor && k < VF_LANES; k++)
            out.bytes[(lane + k) * sx_byte_words(words) + j / 2] = word[k] ^ ROW_BIAS * 0x01010101U;
    }
    vf error = roots_of(squares);
    vf_store(out.units + lane, unit);
    vf_store(out.scales + lane, scale);
    vf_store(out.errors + lane, error);
    vf_store(out.lengths + lane, length + error);
}

/* A constant drops the anchor. */
static void cut(const sx_word *panel, size_t words, const sx_word *anchor, const sx_cut *out,
                size_t first) {
    for (size_t k = 0; k < GROUP; k += VF_LANES) {
        if (anchor)
            cut_lanes(panel + k, words, anchor, *out, first + k);
        else
            cut_lanes(panel + k, words, NULL, *out, first + k);
    }
}

/* A vector's worth of offsets, with what the bound adds to each one's product. */
typedef struct {
    vs units;
    vi slack, wrong;
} offset_lanes;

/* The further 64 cover six roundings here and in a row's limit. A row's unit is at least 16, so
 * none of those exceeds 8. */
SX_INLINE offset_lanes lanes_at(const sx_picking *rows, const sx_cut *offsets, size_t lane) {
    vf units = vf_load(offsets->units + lane);
    vf slack = vf_load(offsets->lengths + lane) * rows->error +
               vf_load(offsets->errors + lane) * rows->length;
    return (offset_lanes){(vs)(__builtin_convertvector(units, vi) * 0x10001),
                          __builtin_convertvector(slack * units, vi) + 64, vi_set(0)};
}

/* Adds the products over the words of one run, in the offsets' units. */
SX_INLINE void add_run(const sx_word *const *row, size_t rows, size_t begin, size_t end,
                       const sx_cut *offsets, const offset_lanes lanes[2], vi most[TILE_ROWS][2]) {
    const sx_word *seeds = offsets->seeds + begin / SX_BYTE_RUN * GROUP;
    vs sums[TILE_ROWS][2];
    SX_UNROLL
    for (size_t k = 0; k < 2 * rows; k++)
        sums[k / 2][k % 2] = (vs)vu_load(seeds + k % 2 * VF_LANES);
    const sx_word *panel = offsets->bytes + begin * GROUP;
    size_t j = begin;
    do {
        vb low = (vb)vu_load(panel), high = (vb)vu_load(panel + VF_LANES);
        SX_UNROLL
        for (size_t r = 0; r < rows; r++) {
            vb word = (vb)vu_set(row[r][j]);
            sums[r][0] = vs_dot8(sums[r][0], word, low);
            sums[r][1] = vs_dot8(sums[r][1], word, high);
        }
        panel += GROUP;
    } while (++j < end);
    SX_UNROLL
    for (size_t k = 0; k < 2 * rows; k++)
        most[k / 2][k % 2] = vi_dot16(most[k / 2][k % 2], sums[k / 2][k % 2], lanes[k % 2].units);
}

/* Rows of several runs are too many to stay in cache, so the next tile's are fetched meanwhile. */
SX_INLINE void tally_tile(const sx_picking *block, size_t first, size_t rows, size_t words,
                          const sx_cut *offsets, const int32_t *limits, offset_lanes lanes[2]) {
    const uint32_t *picks = block->picks + first;
    const sx_word *row[TILE_ROWS];
    vi most[TILE_ROWS][2];
    SX_UNROLL
    for (size_t r = 0; r < rows; r++) {
        row[r] = block->rows.bytes + picks[r] * words;
        most[r][0] = lanes[0].slack;
        most[r][1] = lanes[1].slack;
    }
    size_t j = 0;
    for (; j + SX_BYTE_RUN < words; j += SX_BYTE_RUN) {
        for (size_t r = 0; first + 2 * rows <= block->picked && r < rows; r++)
            __builtin_prefetch(block->rows.bytes + picks[rows + r] * words + j);
        add_run(row, rows, j, j + SX_BYTE_RUN, offsets, lanes, most);
    }
    add_run(row, rows, j, words, offsets, lanes, most);
    SX_UNROLL
    for (size_t k = 0; k < 2 * rows; k++)
        lanes[k % 2].wrong =
            vi_count(lanes[k % 2].wrong, vi_lt(most[k / 2][k % 2], vi_set(limits[picks[k / 2]])));
}

SX_INLINE void tally_picks(sx_picking block, size_t words, sx_cut offsets, const int32_t *limits,
                           uint32_t *wrong) {
    offset_lanes lanes[2] = {lanes_at(&block, &offsets, 0), lanes_at(&block, &offsets, VF_LANES)};
    size_t i = 0;
    for (; i + TILE_ROWS <= block.picked; i += TILE_ROWS)
        tally_tile(&block, i, TILE_ROWS, words, &offsets, limits, lanes);
    for (; i < block.picked; i++)
        tally_tile(&block, i, 1, words, &offsets, limits, lanes);
    vu_store(wrong, vu_load(wrong) + (vu)lanes[0].wrong);
    vu_store(wrong + VF_LANES, vu_load(wrong + VF_LANES) + (vu)lanes[1].wrong);
}

/* A row's limit is what its product with an offset must stay under, in the row's units. */
static void tally(const sx_picking *given, const sx_cut *offsets, uint32_t *wrong) {
    const sx_picking block = *given;
    int32_t limits[SX_MOST_PICKS];
    for (size_t i = 0; i < block.count; i += VF_LANES) {
        vf room = (block.certain - vf_load(block.cosines + i)) * (1 / SX_COSINE_UNIT);
        vi_store(limits + i, __builtin_convertvector(room * vf_load(block.rows.scales + i), vi));
    }
    size_t words = sx_byte_words(block.words);
    if (words <= SX_BYTE_RUN) /* which lets the compiler drop the loop over runs */
        tally_picks(block, sx_min(words, SX_BYTE_RUN), *offsets, limits, wrong);
    else
        tally_picks(block, words, *offsets, limits, wrong);
}

/* The rough tally keeps the high byte u of each value of the weights' code W, counted from the
 * least, so that W = 256 (u - 127.5 + f) with every |f| under a half. A row is cut to unit * (r +
 * error). Since |W| < 2^15, their product over 256 units is at most
 *
 *   r . u  -  127.5 sum(r)  +  sum(|r|) / 2  +  128 |error|
 *
 * and all terms but the first go into the row's limit. Bytes and limits fill both halves of a word.
 */
enum { ROUGH_ROWS = 256 };

typedef struct {
    sx_word bytes[SX_ROUGH_WORDS][ROUGH_ROWS], limits[ROUGH_ROWS];
} rough_rows;

/* Cuts a vector's worth of codes in place. The unit keeps each pair within its limit, and r . u,
 * which is under 127.5 |sum(r)| + 130 |r|, within 16 bits. The further 2 cover the limit's
 * roundings. */
SX_INLINE void cut_roughly(rough_rows *rows, size_t first, size_t words, float certain) {
    vf sum = vf_set(0), size = vf_set(0), largest = vf_set(0), squares = vf_set(0);
    SX_UNROLL
    for (size_t j = 0; j < words; j++) {
        pair p = pair_of(vu_load(rows->bytes[j] + first));
        sum += p.low + p.high;
        largest = vf_max(largest, vf_abs(p.low) + vf_abs(p.high));
    }
    vf scale = 1 / vf_max(largest * (1 / largest_pair), (vf_abs(sum) + 33500) * (1.0F / 248));
    sum = vf_set(0);
    SX_UNROLL
    for (size_t j = 0; j < words; j++) {
        vu word = round_pair(pair_of(vu_load(rows->bytes[j] + first)), scale, &squares);
        vf low = vf_from_ints((vi)(word << 24) >> 24), high = vf_from_ints((vi)(word << 16) >> 24);
        sum += low + high;
        size += vf_abs(low) + vf_abs(high);
        vu_store(rows->bytes[j] + first, word | word << 16);
    }
    vf limit = 127.5F * sum - size / 2 - 128 * roots_of(squares) +
               certain / SX_COSINE_UNIT / 256 * scale - 2;
    vu whole = (vu) __builtin_convertvector(
        vf_min(vf_max(limit, vf_set(INT16_MIN)), vf_set(INT16_MAX)), vi);
    vu_store(rows->limits + first, (whole & 0xFFFF) | whole << 16);
}

SX_INLINE vu high_bytes(vu word) {
    return (word >> 8 & 0xFF) | (word >> 16 & 0xFF00);
}

/* One or two panels. Each one's two vectors share a register, where a lane has half a word. */
SX_INLINE void tally_rough_tile(const rough_rows *rows, size_t count, size_t words, size_t panels,
                                const sx_word *codes, uint32_t *counts) {
    vb bytes[2 * SX_ROUGH_WORDS];
    SX_UNROLL
    for (size_t j = 0; j < panels * words; j++, codes += GROUP)
        bytes[j] = (vb)((high_bytes(vu_load(codes)) | high_bytes(vu_load(codes + VF_LANES)) << 16) ^
                        0x80808080U);
    vs wrong[2] = {vs_set(0), vs_set(0)};
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        vs sums[2] = {vs_set(0), vs_set(0)};
        SX_UNROLL
        for (size_t k = 0; k < panels * words; k++)
            sums[k % panels] = vs_dot8(sums[k % panels], bytes[k % panels * words + k / panels],
                                       (vb)vu_set(rows->bytes[k / panels][i]));
        SX_UNROLL
        for (size_t p = 0; p < panels; p++)
            wrong[p] -= sums[p] < (vs)vu_set(rows->limits[i]);
    }
    SX_UNROLL
    for (size_t p = 0; p < panels; p++, counts += GROUP) {
        vu_store(counts, vu_load(counts) + ((vu)wrong[p] & 0xFFFF));
        vu_store(counts + VF_LANES, vu_load(counts + VF_LANES) + ((vu)wrong[p] >> 16));
    }
}

SX_INLINE void tally_roughly_of(sx_selection all, sx_panels panels, size_t words) {
    for (size_t first = 0; first < all.count; first += ROUGH_ROWS) {
        rough_rows rows;
        size_t count = sx_min(ROUGH_ROWS, all.count - first);
        for (size_t i = 0; i < sx_round_up(count, VF_LANES); i++) {
            const sx_word *code = all.codes + all.places[first + sx_min(i, count - 1)] * words;
            SX_UNROLL
            for (size_t j = 0; j < words; j++)
                rows.bytes[j][i] = code[j];
        }
        for (size_t i = 0; i < count; i += VF_LANES)
            cut_roughly(&rows, i, words, panels.certain);
        size_t lane = 0;
        for (; lane + 2 * GROUP <= panels.lanes; lane += 2 * GROUP)
            tally_rough_tile(&rows, count, words, 2, panels.codes + lane * words,
                             panels.wrong + lane);
        if (lane < panels.lanes)
            tally_rough_tile(&rows, count, words, 1, panels.codes + lane * words,
                             panels.wrong + lane);
    }
}

/* A constant keeps a panel in registers. */
static void tally_roughly(const sx_selection *rows, const sx_panels *panels) {
    SX_UNROLL
    for (size_t words = 1; words <= SX_ROUGH_WORDS; words++)
        if (words == sx_code_words(rows->dims))
            tally_roughly_of(*rows, *panels, words);
}

const sx_byte_kernels SX_ISA_NAME(sx_bytes) = {cut, tally, tally_roughly};
