#include "solvers/perceptron/blas.h"

#include <assert.h>
#include <string.h>

#include "machine/blas.h"

/* Listed vectors are gathered for BLAS a tile at a time. */
enum { LANES = SX_MOST_PANEL_LANES, TILE_ROWS = 64, TILE_WORDS = 256 };

typedef struct {
    sx_cosine_kernels table;
    sx_blas blas;
} blas_kernels;

static const sx_blas *blas_of(const sx_cosine_kernels *table) {
    return &((const blas_kernels *)table)->blas;
}

/* Writes (values, last) scaled to length |sign|, and returns its squared length. */
static double normalise(const double *values, size_t dims, double last, double sign,
                        sx_word32 *to) {
    double square = sx_square_of(values, dims) + last * last;
    double scale = sx_can_normalise(square) ? sign / sqrt(square) : 0;
    for (size_t j = 0; j < dims; j++)
        ((float *)to)[j] = (float)(values[j] * scale);
    ((float *)to)[dims] = (float)(last * scale);
    return square;
}

/* Rounding two unit vectors, and summing their n products in any order, moves a cosine by less than
 * (n + 2) * 2^-24 * 16 / 15 for n up to a million. The rest of this covers double precision and
 * underflow. The summing belongs to neither vector, so each is charged with all of it. */
static float cosine_error(size_t dims) {
    return (float)(dims + 5) * 0x1.2p-24F;
}

static float quantise_rows(const sx_examples *rows, double bias_unit, size_t begin, size_t end,
                           sx_word32 *array, float *lengths) {
    size_t dims = rows->dims;
    for (size_t i = begin; i < end; i++) {
        double square = normalise(sx_dense_example(rows, i, dims), dims, bias_unit, rows->y[i],
                                  array + i * (dims + 1));
        if (!(square <= SX_MOST_ROW_SQUARE))
            return INFINITY;
        lengths[i] = sx_float_length(sqrt(square));
    }
    return cosine_error(dims);
}

static float quantise_weights(const double *weights, size_t dims, double bias_unit, size_t count,
                              sx_word32 *array) {
    for (size_t k = 0; k < count; k++, weights += sx_weights_stride(dims))
        normalise(weights, dims, weights[dims] / bias_unit, 1, array + k * (dims + 1));
    return cosine_error(dims);
}

static void pack(const sx_quantised_list *vectors, sx_word32 *panels) {
    size_t words = vectors->words;
    for (size_t k = 0; k < sx_round_up(vectors->count, LANES); k++)
        for (size_t j = 0; j < words; j++)
            panels[(k / LANES * words + j) * LANES + k % LANES] =
                k < vectors->count ? vectors->array[vectors->list[k] * words + j] : 0;
}

static void mean(const sx_quantised_list *vectors, sx_word32 *out) {
    memset(out, 0, vectors->words * sizeof *out);
    for (size_t k = 0; k < vectors->count; k++) {
        const float *vector = (const float *)vectors->array + vectors->list[k] * vectors->words;
        for (size_t j = 0; j < vectors->words; j++)
            ((float *)out)[j] += vector[j] / (float)vectors->count;
    }
}

/* `other` is one vector or one panel. */
static void multiply(const sx_blas *blas, const sx_quantised_list *vectors, const sx_word32 *other,
                     size_t lanes, float *out, size_t stride) {
    for (size_t first = 0; first < vectors->count; first += TILE_ROWS) {
        for (size_t j = 0; j < vectors->words; j += TILE_WORDS) {
            float tile[TILE_ROWS * TILE_WORDS], *to = out + first * stride;
            size_t rows = sx_min(TILE_ROWS, vectors->count - first);
            size_t words = sx_min(TILE_WORDS, vectors->words - j);
            for (size_t i = 0; i < rows; i++)
                memcpy(tile + i * words,
                       vectors->array + vectors->list[first + i] * vectors->words + j,
                       words * sizeof(float));
            const float *part = (const float *)other + j * lanes;
            if (lanes == 1)
                blas->sgemv(CblasRowMajor, CblasNoTrans, (int)rows, (int)words, 1, tile, (int)words,
                            part, 1, j > 0, to, 1);
            else
                blas->sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)rows, LANES, (int)words,
                            1, tile, (int)words, part, LANES, j > 0, to, (int)stride);
        }
    }
}

static void with_vector(const sx_cosine_kernels *self, const sx_quantised_list *vectors,
                        const sx_word32 *other, float *out) {
    multiply(blas_of(self), vectors, other, 1, out, 1);
}

static void with_panel(const sx_cosine_kernels *self, const sx_quantised_list *vectors,
                       const sx_word32 *panel, float *out, size_t stride) {
    multiply(blas_of(self), vectors, panel, LANES, out, stride);
}

static void compare(const sx_cosine_kernels *self, const sx_quantised_list *vectors,
                    const sx_word32 *panel, const sx_cosine_test *with) {
    float cosines[SX_MOST_COMPARED][LANES];
    assert(vectors->count <= SX_MOST_COMPARED);
    memset(cosines, 0, vectors->count * sizeof *cosines);
    multiply(blas_of(self), vectors, panel, LANES, cosines[0], LANES);
    for (size_t i = 0; i < vectors->count; i++) {
        uint32_t between = 0;
        for (size_t k = 0; k < LANES; k++)
            with->below[k] += cosines[i][k] < with->low;
        for (size_t k = 0; with->between && k < LANES; k++)
            between |= (uint32_t)(cosines[i][k] >= with->low && cosines[i][k] <= with->high[k])
                       << k;
        if (with->between)
            with->between[i] = between;
    }
}

/* The first mistake among some rows, or their end. */
static size_t first_mistake(const sx_perceptron *fit, const double *weights,
                            const sx_word32 *quantised, sx_span rows) {
    float cosines[TILE_WORDS], error = 2 * fit->error;
    blas_of(fit->cosines)
        ->sgemv(CblasRowMajor, CblasNoTrans, (int)(rows.end - rows.begin), (int)fit->words, 1,
                (const float *)fit->quantised + rows.begin * fit->words, (int)fit->words,
                (const float *)quantised, 1, 0, cosines, 1);
    for (size_t row = rows.begin; row < rows.end; row++) {
        float cosine = cosines[row - rows.begin];
        if (cosine < -error || (cosine <= error && fit->kernels->mistakes(&fit->rows, NULL, row,
                                                                          row + 1, weights, NULL)))
            return row;
    }
    return rows.end;
}

/* Products past a mistake are wasted, so a call covers about as many rows as have been right. */
void sx_perceptron_train_on_blas(const sx_perceptron *fit, sx_pla_state *state, size_t end,
                                 uint64_t until, sx_word32 *weights) {
    quantise_weights(state->weights, fit->rows.dims, fit->bias_unit, 1, weights);
    while (state->next < end && state->updates < until) {
        size_t count = state->next - state->clean_since + 4 + TILE_ROWS / fit->words;
        sx_span rows = {state->next, sx_min(state->next + sx_min(count, TILE_WORDS), end)};
        state->next = first_mistake(fit, state->weights, weights, rows);
        if (state->next == rows.end)
            continue;
        uint32_t row = (uint32_t)state->next++;
        fit->kernels->update(&fit->rows, state->rate, &row, 1, state->weights);
        sx_record_update(state, row);
        quantise_weights(state->weights, fit->rows.dims, fit->bias_unit, 1, weights);
    }
}

sx_status sx_perceptron_with_blas(sx_perceptron *fit, sx_perceptron_solver *solver) {
    sx_job *job = fit->job;
    blas_kernels kernels = {.table = {LANES, quantise_rows, quantise_weights, pack, mean,
                                      with_vector, with_panel, compare, fit->cosines->pick}};
    SX_TRY(sx_blas_begin(&kernels.blas, sx_team_size(&job->context, 1), job->error));
    sx_perceptron on_blas = *fit;
    on_blas.cosines = &kernels.table;
    on_blas.most_threads = kernels.blas.callers;
    on_blas.words = fit->rows.dims + 1;
    on_blas.error = cosine_error(fit->rows.dims);
    sx_status status = solver(&on_blas);
    sx_blas_end(&kernels.blas);
    return status;
}
