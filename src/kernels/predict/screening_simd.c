#include "kernels/predict/screening.h"

#include <math.h>

#include "base/arena.h"
#include "kernels/simd/exp.h"

#define item float
#define V(name) vf##name
#include "kernels/predict/tile.h"

SX_INLINE vi vi_fma(vi a, vi b, vi sum) {
    return vi_dot16(sum, (vs)a, (vs)b);
}

typedef int32_t __attribute__((may_alias)) int16_pair;
#define item int16_pair
#define V(name) vi##name
#include "kernels/predict/tile.h"

enum {
    PANEL_ROWS = TILE_WIDTH * VF_LANES,
    RUN =
        TILE_HEIGHT * (SX_SCREEN_ROUNDINGS - TILE_HEIGHT) /* vectors in one single-precision sum */
};

SX_INLINE vd load_part(const double *values, size_t j, size_t count) {
    return j + VD_LANES <= count ? vd_load(values + j) : vd_load_first(values + j, count - j);
}

SX_INLINE double square_of(const double *values, size_t count) {
    vd squares = {0};
    for (size_t j = 0; j < count; j += VD_LANES)
        squares += load_part(values, j, count) * load_part(values, j, count);
    return vd_fold_sum(squares)[0];
}

/* The unit keeps every value within int16, and the length near enough to 45000 that no product of
 * two points leaves int32. Leaves in `moved` what the rounding took off. */
static void quantise(double *moved, size_t dims, int16_t *values, sx_screen_point *point) {
    vd largest = {0};
    for (size_t j = 0; j < dims; j += VD_LANES)
        largest = vd_max(vd_abs(load_part(moved, j, dims)), largest);
    double unit = fmax(sqrt(2.0 * point->half_square) / 45000, vd_fold_max(largest)[0] / 32000);
    point->unit = (float)fmax(unit, 0x1p-40);
    const double step = point->unit, steps = 1 / step;
    for (size_t j = 0; j < dims; j++) {
        double whole = (moved[j] * steps + 0x1.8p52) - 0x1.8p52;
        values[j] = (int16_t)whole;
        moved[j] -= whole * step;
    }
    if (dims % 2)
        values[dims] = 0;
    point->slip = (float)sqrt(square_of(moved, dims));
    point->origin = exp2f(-fminf(point->half_square, 40));
}

/* Centres and stretches a point, and returns its squared length. */
SX_INLINE double move(const sx_screen_vectors *vectors, const double *row, double *moved) {
    size_t whole = vectors->dims / VD_LANES * VD_LANES;
    vd squares = {0};
    for (size_t j = 0; j < whole; j += VD_LANES) {
        vd values = (vd_load(row + j) - vd_load(vectors->centre + j)) * vectors->stretch;
        vd_store(moved + j, values);
        squares += values * values;
    }
    double square = whole ? vd_fold_sum(squares)[0] : 0;
    for (size_t k = 0; k < VD_LANES - 1 && whole + k < vectors->dims; k++) {
        size_t j = whole + k;
        moved[j] = (row[j] - vectors->centre[j]) * vectors->stretch;
        square += moved[j] * moved[j];
    }
    return square;
}

/* A point too far out to represent is placed at the centre, with an infinite half square. */
SX_INLINE sx_screen_point to_words(const sx_screen_vectors *vectors, const double *row,
                                   double *moved, void *words) {
    size_t dims = vectors->dims;
    double square = move(vectors, row, moved);
    bool near = square < 1e12;
    for (size_t j = 0; !near && j < dims; j++)
        moved[j] = 0;
    sx_screen_point point = {.half_square = near ? (float)(square / 2) : INFINITY};
    if (vectors->quantised)
        quantise(moved, dims, words, &point);
    else
        for (size_t j = 0; j < dims; j++)
            ((float *)words)[j] = (float)moved[j];
    return point;
}

static void convert(const sx_screen_vectors *vectors, size_t s, const double *vector,
                    double coefficient, double *moved, double *pull, double *drift) {
    void *words = (int32_t *)vectors->words + s * vectors->width;
    sx_screen_point point = vectors->points[s] = to_words(vectors, vector, moved, words);
    double weight = coefficient * point.origin, weight_a_unit = weight * point.unit;
    for (size_t j = 0; vectors->quantised && j < vectors->dims; j++) {
        pull[j] += weight_a_unit * ((const int16_t *)words)[j];
        drift[j] += weight * moved[j];
    }
}

/* A panel's rows, a lane each, and their running sums. */
typedef struct {
    const void *words;
    vf half_squares[TILE_WIDTH], units[TILE_WIDTH], origins[TILE_WIDTH];
    vf sums[TILE_WIDTH], doubts[TILE_WIDTH];
} panel;

SX_INLINE void find_exponents(vf tile[TILE_HEIGHT][TILE_WIDTH], const sx_screen_vectors *vectors,
                              size_t first, size_t present, const panel *rows, bool quantised) {
    const void *words = (const int32_t *)vectors->words + first * vectors->width;
    vi products[TILE_HEIGHT][TILE_WIDTH] = {{{0}}};
    if (quantised)
        vi_accumulate(products, rows->words, words, present, vectors->width, false);
    SX_UNROLL
    for (size_t s = 0; s < TILE_HEIGHT; s++) {
        const sx_screen_point *point = &vectors->points[first + sx_min(s, present - 1)];
        SX_UNROLL
        for (size_t r = 0; r < TILE_WIDTH; r++) {
            tile[s][r] = -rows->half_squares[r] - point->half_square;
            if (quantised)
                tile[s][r] = vf_muladd(vf_from_ints(products[s][r]), rows->units[r] * point->unit,
                                       tile[s][r]);
        }
    }
    if (!quantised)
        vf_accumulate(tile, rows->words, words, present, vectors->width, false);
}

SX_INLINE void add_tile(const sx_screen_vectors *vectors, size_t first, size_t present, panel *rows,
                        bool quantised) {
    vf tile[TILE_HEIGHT][TILE_WIDTH];
    find_exponents(tile, vectors, first, present, rows, quantised);
    SX_UNROLL
    for (size_t r = 0; r < TILE_WIDTH; r++) {
        vf sum = {0}, doubt = {0};
        SX_UNROLL
        for (size_t s = 0; s < TILE_HEIGHT; s++) {
            if (s >= present)
                continue;
            vf kernel = vf_exp2(tile[s][r]);
            sum = vf_muladd(vf_set(vectors->coefficients[first + s]), kernel, sum);
            if (quantised)
                kernel = vf_abs(kernel - rows->origins[r] * vectors->points[first + s].origin);
            doubt = vf_muladd(vf_set(vectors->doubts[first + s]), kernel, doubt);
        }
        rows->sums[r] += sum;
        rows->doubts[r] += doubt;
    }
}

SX_INLINE void add_run(const sx_screen_vectors *vectors, size_t first, panel *rows,
                       bool quantised) {
    size_t last = sx_min(first + RUN, vectors->count);
    for (; first + TILE_HEIGHT <= last; first += TILE_HEIGHT)
        add_tile(vectors, first, TILE_HEIGHT, rows, quantised);
    if (first < last)
        add_tile(vectors, first, last - first, rows, quantised);
}

static void add_run_to_sums(const sx_screen_vectors *vectors, size_t first, panel *rows,
                            double *sums, double *doubts) {
    for (size_t r = 0; r < TILE_WIDTH; r++)
        rows->sums[r] = rows->doubts[r] = vf_set(0);
    if (vectors->quantised)
        add_run(vectors, first, rows, true);
    else
        add_run(vectors, first, rows, false);
    for (size_t i = 0; i < PANEL_ROWS; i++) {
        sums[i] += ((const float *)rows->sums)[i];
        doubts[i] += ((const float *)rows->doubts)[i];
    }
}

static void sum(const sx_screen_vectors *vectors, const double *rows, size_t count,
                const sx_screen_scratch *scratch, sx_screen_sums *out) {
    panel panels[SX_SCREEN_ROWS / PANEL_ROWS];
    size_t lanes = sx_round_up(count, PANEL_ROWS);
    sx_screen_point point = {0};
    for (size_t i = 0; i < lanes; i++) {
        /* Spare lanes repeat the last row. */
        if (i < count)
            point = to_words(vectors, rows + i * vectors->dims, scratch->moved, scratch->words);
        out->points[i] = point;
        vi_place(scratch->panels, i, scratch->words, vectors->width);
        panel *home = &panels[i / PANEL_ROWS];
        size_t lane = i % PANEL_ROWS;
        home->words = (const int32_t *)scratch->panels + (i - lane) * vectors->width;
        ((float *)home->half_squares)[lane] = point.half_square;
        ((float *)home->units)[lane] = point.unit;
        ((float *)home->origins)[lane] = point.origin;
        out->sums[i] = out->doubts[i] = 0;
    }
    for (size_t first = 0; first < vectors->count; first += RUN)
        for (size_t i = 0; i < lanes; i += PANEL_ROWS)
            add_run_to_sums(vectors, first, &panels[i / PANEL_ROWS], out->sums + i,
                            out->doubts + i);
}

const sx_screening_kernels SX_ISA_NAME(sx_screening) = {convert, sum};
