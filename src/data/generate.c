/* Value k of the matrix is value k of the seed's normal stream, moved according to its row's class.
 * No value depends on which thread made it. */
#include "data/generate.h"

#include <math.h>
#include <string.h>

#include "data/sampler.h"
#include "machine/team.h"

enum { VALUES_A_STEP = 2048 }; /* made and moved while they are in the nearest cache */
enum { FEW_DIMS = 6 };
#define SECONDS_A_VALUE 3e-9

typedef struct {
    const sx_data_settings *settings;
    const sx_draw_kernels *draws;
    sx_raw_rows *rows;
    const double *means; /* the positive class's, then the negative's; NULL for margin data */
} generation;

/* With few features the rows make the inner loop, since each entry into a loop has its price. */
static void shift_to_means(const double *means, const int8_t *y, size_t count, size_t dims,
                           double *restrict x) {
    if (dims < FEW_DIMS)
        for (size_t j = 0; j < dims; j++) {
            const double mean[2] = {means[j], means[dims + j]};
            for (size_t i = 0; i < count; i++)
                x[i * dims + j] += mean[y[i] < 0];
        }
    else
        for (size_t i = 0; i < count; i++, x += dims) {
            const double *mean = means + (y[i] < 0) * dims;
            for (size_t j = 0; j < dims; j++)
                x[j] += mean[j];
        }
}

/* Along the all-ones direction, folds each row onto its class's side and pushes it off the slab. */
static void clear_slab(double width, const int8_t *y, size_t count, size_t dims, double *x) {
    double unit = 1 / sqrt((double)dims);
    for (size_t i = 0; i < count; i++, x += dims) {
        double sum = 0;
        for (size_t j = 0; j < dims; j++)
            sum += x[j];
        double along = sum * unit, shift = (y[i] * (fabs(along) + width / 2) - along) * unit;
        for (size_t j = 0; j < dims; j++)
            x[j] += shift;
    }
}

/* `first` is the start of a block. */
static void draw(const generation *job, size_t first, size_t count, double *values) {
    size_t block = first / SX_NORMALS_A_BLOCK, whole = count / SX_NORMALS_A_BLOCK;
    size_t rest = count % SX_NORMALS_A_BLOCK;
    job->draws->normals(job->settings->seed, SX_STREAM_FEATURES, block, whole, values);
    if (rest) {
        double last[SX_NORMALS_A_BLOCK];
        job->draws->normals(job->settings->seed, SX_STREAM_FEATURES, block + whole, 1, last);
        memcpy(values + count - rest, last, rest * sizeof(double));
    }
}

/* Shares and steps are multiples of SX_NORMALS_A_BLOCK rows, so each starts a block. */
static void make_share(void *work, sx_member me) {
    const generation *job = work;
    size_t dims = job->rows->dims, step = sx_round_up(VALUES_A_STEP / dims + 1, SX_NORMALS_A_BLOCK);
    sx_span share = sx_team_share(me, job->rows->count, SX_NORMALS_A_BLOCK);
    for (size_t row = share.begin; row < share.end; row += step) {
        size_t count = sx_min(step, share.end - row);
        double *x = job->rows->x + row * dims;
        draw(job, row * dims, count * dims, x);
        if (job->means)
            shift_to_means(job->means, job->rows->y + row, count, dims, x);
        else
            clear_slab(job->settings->separation, job->rows->y + row, count, dims, x);
    }
}

static sx_status find_means(const sx_data_settings *settings, sx_arena *arena, double **means,
                            sx_error *error) {
    size_t dims = settings->dims;
    if (sx_given(settings->means))
        return sx_means_parse(arena, settings->means, means, &dims, error);
    *means = SX_NEW(arena, double, 2 * dims);
    if (!*means)
        return SX_OUT_OF_MEMORY(error);
    double coordinate = settings->separation / 2 / sqrt((double)dims);
    for (size_t j = 0; j < 2 * dims; j++)
        (*means)[j] = j < dims ? coordinate : -coordinate;
    return SX_OK;
}

static void flip_labels(uint64_t seed, sx_stream stream, sx_quota quota, int8_t *restrict y) {
    sx_words words;
    sx_sampler sampler = {seed, stream, 0, words};
    for (; quota.wanted; y++)
        *y = (int8_t)(*y * (1 - 2 * sx_sampler_takes(&sampler, &quota)));
}

sx_status sx_generate(const sx_data_settings *settings, const sx_context *context,
                      sx_raw_rows *rows, sx_error *error) {
    bool gaussian = sx_data_kind_of(settings->data) == SX_DATA_GAUSSIAN;
    size_t count = settings->rows, dims = settings->dims;
    *rows = (sx_raw_rows){.count = count,
                          .dims = dims,
                          .schema = {.dims = dims, .positive = "1", .negative = "-1"},
                          .reading = {.format = gaussian ? "gaussian" : "margin", .rows = count}};
    SX_TRY(sx_rows_allocate(rows, rows->reading.format, 0, error));
    rows->y = SX_NEW(&rows->arena, int8_t, count);
    if (!rows->y)
        return SX_OUT_OF_MEMORY(error);
    double *means = NULL;
    if (gaussian)
        SX_TRY(find_means(settings, &rows->arena, &means, error));

    memset(rows->y, 1, count);
    flip_labels(settings->seed, SX_STREAM_LABELS, (sx_quota){count / 2, count}, rows->y);
    sx_isa isa = context && sx_isa_available(context->isa) ? context->isa : SX_ISA_AUTO;
    generation job = {settings, sx_draws_for(isa), rows, means};
    sx_team_run(context, sx_data_team(context, (double)(count * dims) * SECONDS_A_VALUE),
                make_share, &job);
    sx_quota noisy = {(size_t)round(settings->noise * (double)count), count};
    flip_labels(settings->seed, SX_STREAM_NOISE, noisy, rows->y);
    return SX_OK;
}

double sx_bayes_accuracy(const sx_data_settings *settings) {
    bool gaussian = sx_data_kind_of(settings->data) == SX_DATA_GAUSSIAN;
    double clean = gaussian ? 1 - erfc(settings->separation / 2 * M_SQRT1_2) / 2 : 1;
    double noisy = clean * (1 - settings->noise) + (1 - clean) * settings->noise;
    return fmax(noisy, 1 - noisy);
}
