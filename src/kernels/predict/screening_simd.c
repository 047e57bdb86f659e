#include "kernels/predict/screening.h"

#include "kernels/predict/converting.h"

/* A tile is a few support vectors by a panel of rows, in which each word's values lie side by side.
 * Its sums fill half the registers. */
enum {
    GROUP = SX_SCREEN_GROUP,
    TILE_HEIGHT = 4,
    TILE_WIDTH = SX_REGISTERS / 8,
    PANEL_ROWS = TILE_WIDTH * VF_LANES,
    /* A run's terms are summed in floats: first in batches, and then those. */
    BATCH = SX_SCREEN_ROUNDINGS / 2,
    RUN = BATCH * BATCH
};

/* Exponents are integers, with as many bits after the point as a float has. */
#define ONE 0x1p23F

#define EACH_ROW(r) SX_EACH(r, TILE_WIDTH)
#define EACH_VECTOR(s) SX_EACH(s, TILE_HEIGHT)

/* A lane for each row. What adds to an exponent is in multiples of ONE. */
typedef struct {
    const void *words;
    vf excesses[TILE_WIDTH], units[TILE_WIDTH];
    vu owns[SX_SCREEN_INT16_CHUNKS][TILE_WIDTH];
    bool capped; /* whether any of the rows or vectors has an excess */
} panel;

/* Read as a float, a biased exponent is its power of two with straight lines between whole numbers.
 * The bits of (2^f - f + 1) / 2, for the fraction f, hold both the bias and what bends those lines.
 * The polynomial gives that from 1 + f. */
SX_INLINE vf power_of_two(vu exponent) {
    static const float terms[] = {-0.0001992714F, 0.019322362F, 0.053917468F, -0.32312235F,
                                  1.249143F};
    vf mantissa = (vf)((exponent & 0x7FFFFF) | (vu)vf_set(1));
    vf correction = vf_set(0.0009387883F);
    SX_UNROLL
    for (int i = 0; i < 5; i++)
        correction = vf_muladd(correction, mantissa, vf_set(terms[i]));
    return (vf)(exponent + (vu)correction);
}

/* A tile's vectors: their words, and their place in their group. */
typedef struct {
    const void *words;
    const sx_screen_group *group;
    size_t lane;
} strip;

/* Fetches the next strip's words as fast as this one's are used. */
SX_INLINE void fetch_ahead(const sx_screen_space *space, strip vectors, size_t word) {
    __builtin_prefetch((const uint32_t *)vectors.words + TILE_HEIGHT * (space->stride + word));
}

SX_INLINE void float_products(const sx_screen_space *space, strip vectors, const panel *rows,
                              size_t chunk, vf tile[][TILE_WIDTH]) {
    const vf *words = rows->words;
    const float *values = vectors.words;
    size_t j = chunk * space->chunk, end = sx_min(j + space->chunk, space->dims);
    EACH_VECTOR(s)
        EACH_ROW(r)
            tile[s][r] = vf_set(0);
    do {
        fetch_ahead(space, vectors, j);
        EACH_VECTOR(s) {
            vf value = vf_set(values[s * space->stride + j]);
            EACH_ROW(r)
                tile[s][r] = vf_muladd(words[j * TILE_WIDTH + r], value, tile[s][r]);
        }
    } while (++j < end);
}

/* Winograd's inner product: a0 b0 + a1 b1 is (a0 + b1) (a1 + b0) less the points' own a0 a1 and
 * b0 b1. It trades half the multiplications for additions, which a CPU has more units for. The sums
 * may wrap around on the way. */
SX_INLINE void int16_products(const sx_screen_space *space, strip vectors, const panel *rows,
                              size_t chunk, vf tile[][TILE_WIDTH]) {
    const uint32_t *pairs = vectors.words, *owns = vectors.group->owns[chunk] + vectors.lane;
    size_t j = chunk * space->chunk / 2, end = sx_min(j + space->chunk / 2, (space->dims + 1) / 2);
    vu sums[TILE_HEIGHT][TILE_WIDTH];
    EACH_VECTOR(s)
        EACH_ROW(r)
            sums[s][r] = -rows->owns[chunk][r] - owns[s];
    do {
        fetch_ahead(space, vectors, j);
        const vs *even = (const vs *)rows->words + j * TILE_WIDTH, *odd = even + TILE_WIDTH;
        EACH_VECTOR(s) {
            vs first = (vs)vu_set(pairs[s * space->stride + j]);
            vs second = (vs)vu_set(pairs[s * space->stride + j + 1]);
            EACH_ROW(r)
                sums[s][r] += (vu)vi_dot16(vi_set(0), even[r] + second, odd[r] + first);
        }
    } while ((j += 2) < end);
    EACH_VECTOR(s)
        EACH_ROW(r)
            tile[s][r] = vf_from_ints((vi)sums[s][r]);
}

SX_INLINE void chunk_products(const sx_screen_space *space, strip vectors, const panel *rows,
                              size_t chunk, vf tile[][TILE_WIDTH], bool quantised) {
    if (quantised)
        int16_products(space, vectors, rows, chunk, tile);
    else
        float_products(space, vectors, rows, chunk, tile);
}

SX_INLINE void find_exponents(const sx_screen_space *space, strip vectors, const panel *rows,
                              vi exponents[][TILE_WIDTH], bool quantised) {
    const sx_screen_group *group = vectors.group;
    size_t lane = vectors.lane;
    vf tile[TILE_HEIGHT][TILE_WIDTH], more[TILE_HEIGHT][TILE_WIDTH];
    chunk_products(space, vectors, rows, 0, tile, quantised);
    for (size_t chunk = 1; chunk * space->chunk < space->dims; chunk++) {
        chunk_products(space, vectors, rows, chunk, more, quantised);
        EACH_VECTOR(s)
            EACH_ROW(r)
                tile[s][r] += more[s][r];
    }
    if (quantised)
        EACH_VECTOR(s)
            EACH_ROW(r)
                tile[s][r] *= rows->units[r] * group->units[lane + s];
    if (rows->capped)
        EACH_VECTOR(s)
            EACH_ROW(r) {
                vf excess = rows->excesses[r] + group->excesses[lane + s] * ONE;
                tile[s][r] = vf_max(tile[s][r] - excess, vf_set(SX_SCREEN_FLOOR * ONE));
            }
    EACH_VECTOR(s)
        EACH_ROW(r)
            exponents[s][r] = __builtin_convertvector(tile[s][r], vi);
}

SX_INLINE void add_to_doubles(double *totals, const vf values[TILE_WIDTH]) {
    for (size_t i = 0; i < PANEL_ROWS; i += VD_LANES)
        vd_store(totals + i, vd_load(totals + i) + vd_widen((const float *)values + i));
}

SX_INLINE void add_terms(const sx_screen_vectors *vectors, size_t first, size_t count,
                         vi exponents[][TILE_WIDTH], double *sums, double *doubts, bool quantised) {
    vf sum[TILE_WIDTH] = {{0}}, doubt[TILE_WIDTH] = {{0}};
    for (size_t done = 0; done < count; done += BATCH) {
        const sx_screen_group *group = vectors->groups + (first + done) / GROUP;
        size_t lane = (first + done) % GROUP;
        vf batch[TILE_WIDTH] = {{0}};
#pragma GCC unroll 1 /* or the compiler runs out of registers */
        for (size_t s = 0; s < BATCH; s++) {
            EACH_ROW(r) {
                vf term = power_of_two((vu)exponents[done + s][r]);
                if (quantised)
                    term -= 1;
                batch[r] = vf_muladd(vf_set(group->weights[lane + s]), term, batch[r]);
                if (quantised)
                    term = vf_abs(term);
                doubt[r] = vf_muladd(vf_set(group->doubts[lane + s]), term, doubt[r]);
            }
        }
        EACH_ROW(r)
            sum[r] += batch[r];
    }
    add_to_doubles(sums, sum);
    add_to_doubles(doubts, doubt);
}

/* Exponents and powers have a loop each: in one, the chains of dependent instructions would be too
 * long for the CPU to overlap. */
SX_INLINE void add_run(const sx_screen_space *space, const sx_screen_vectors *vectors, size_t first,
                       const panel *rows, double *sums, double *doubts, bool quantised) {
    size_t count = sx_round_up(sx_min(RUN, vectors->count - first), BATCH);
    vi exponents[RUN][TILE_WIDTH];
    for (size_t s = first; s < first + count; s += TILE_HEIGHT) {
        strip next = {(const uint32_t *)vectors->words + s * space->stride,
                      vectors->groups + s / GROUP, s % GROUP};
        find_exponents(space, next, rows, exponents + (s - first), quantised);
    }
    add_terms(vectors, first, count, exponents, sums, doubts, quantised);
}

/* Moves the converted rows from `i` on, one vector's worth, into their panel. */
static void place(const sx_screen_space *space, const sx_screen_scratch *scratch,
                  const sx_screen_group *group, size_t i, panel *panels) {
    size_t stride = space->stride, lane = i % GROUP, r = i % PANEL_ROWS / VF_LANES;
    panel *home = panels + i / PANEL_ROWS;
    vf *words = (vf *)scratch->panels + i / PANEL_ROWS * stride * TILE_WIDTH;
    home->words = words;
    home->excesses[r] = vf_load(group->excesses + lane) * ONE;
    home->capped |= mf_bits(vf_lt(vf_set(0), home->excesses[r])) != 0;
    if (space->quantised) {
        home->units[r] = vf_load(group->units + lane) * ONE;
        for (size_t chunk = 0; chunk * space->chunk < space->dims; chunk++)
            home->owns[chunk][r] = vu_load(group->owns[chunk] + lane);
    }
    for (size_t j = 0; j < stride; j += VF_LANES) {
        vf square[VF_LANES];
        SX_UNROLL
        for (size_t k = 0; k < VF_LANES; k++)
            square[k] = vf_load((const float *)scratch->words + (lane + k) * stride + j);
        vf_transpose(square);
        SX_UNROLL
        for (size_t k = 0; k < VF_LANES; k++) {
            if (!space->quantised)
                square[k] *= ONE;
            words[(j + k) * TILE_WIDTH + r] = square[k];
        }
    }
}

static void sum(const sx_screen_space *space, const sx_screen_vectors *vectors, sx_row_set rows,
                size_t first, size_t count, const sx_screen_scratch *scratch, sx_screen_sums *out) {
    panel panels[SX_SCORING_ROWS / PANEL_ROWS];
    size_t lanes = sx_round_up(count, PANEL_ROWS);
    for (size_t i = 0; i < lanes; i += VF_LANES) {
        sx_screen_group *group = out->groups + i / GROUP;
        if (i % PANEL_ROWS == 0)
            panels[i / PANEL_ROWS].capped = vectors->capped;
        if (i % GROUP == 0)
            convert(space, rows, NULL, first + i, scratch, scratch->words, group);
        place(space, scratch, group, i, panels);
    }
    memset(out->sums, 0, sizeof out->sums);
    memset(out->doubts, 0, sizeof out->doubts);
    for (size_t s = 0; s < vectors->count; s += RUN) {
        for (size_t i = 0; i < lanes; i += PANEL_ROWS) {
            const panel *home = panels + i / PANEL_ROWS;
            if (space->quantised)
                add_run(space, vectors, s, home, out->sums + i, out->doubts + i, true);
            else
                add_run(space, vectors, s, home, out->sums + i, out->doubts + i, false);
        }
    }
}

const sx_screening_kernels SX_ISA_NAME(sx_screening) = {VF_LANES, PANEL_ROWS, convert, sum};
