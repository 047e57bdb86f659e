/* Value k of the matrix is value k of the seed's normal stream, moved according to its row's class.
 * No value depends on which thread made it. */
#include "data/generate.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "data/sampler.h"
#include "machine/team.h"

enum { VALUES_A_STEP = 2048 }; /* made and moved while they are in the nearest cache */
enum { FEW_DIMS = 6 };
#define SECONDS_A_VALUE 3e-9

/* The directions of the rows on a circle come from the same stream, far beyond the features. */
#define FIRST_DIRECTION ((size_t)1 << 56)

typedef struct {
    const sx_data_settings *settings;
    sx_data_kind kind;
    const sx_draw_kernels *draws;
    sx_raw_rows *rows;
    const double *means; /* gaussian: the positive class's, then the negative's */
} generation;

/* With few features the rows make the inner loop, since each entry into a loop has its price. */
static void shift_to_means(const double *means, const int32_t *classes, size_t count, size_t dims,
                           double *restrict x) {
    if (dims < FEW_DIMS)
        for (size_t j = 0; j < dims; j++) {
            const double mean[2] = {means[j], means[dims + j]};
            for (size_t i = 0; i < count; i++)
                x[i * dims + j] += mean[!classes[i]];
        }
    else
        for (size_t i = 0; i < count; i++, x += dims) {
            const double *mean = means + (classes[i] ? 0 : dims);
            for (size_t j = 0; j < dims; j++)
                x[j] += mean[j];
        }
}

/* Along the all-ones direction, folds each row onto its class's side and pushes it off the slab. */
static void clear_slab(double width, const int32_t *classes, size_t count, size_t dims, double *x) {
    double unit = 1 / sqrt((double)dims);
    for (size_t i = 0; i < count; i++, x += dims) {
        double sum = 0;
        for (size_t j = 0; j < dims; j++)
            sum += x[j];
        double along = sum * unit,
               shift = ((2 * classes[i] - 1) * (fabs(along) + width / 2) - along) * unit;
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

/* A point of the class's curve, in units of `separation`. (u, v) is a random unit vector. */
static void point_of_shape(sx_data_kind kind, double sign, double u, double v, double point[2]) {
    if (kind == SX_DATA_MOONS) {
        point[0] = sign + 2 * u;
        point[1] = sign * (0.5 - 2 * fabs(v));
    } else if (kind == SX_DATA_CIRCLES) {
        point[0] = (2 - sign) * u;
        point[1] = (2 - sign) * v;
    } else {
        point[0] = u < 0 ? -1 : 1;
        point[1] = point[0] * sign;
    }
}

/* Two normal values give a direction without a sine, whose bits would depend on the C library. */
static void shift_to_shape(const generation *job, size_t first_row, size_t count, double *x) {
    double pairs[2 * SX_NORMALS_A_BLOCK], point[2];
    for (size_t i = 0; i < count; i++, x += job->rows->x.dims) {
        if (i % SX_NORMALS_A_BLOCK == 0)
            draw(job, FIRST_DIRECTION + 2 * (first_row + i), SX_COUNT(pairs), pairs);
        const double *pair = pairs + 2 * (i % SX_NORMALS_A_BLOCK);
        double length = sqrt(pair[0] * pair[0] + pair[1] * pair[1]) + DBL_MIN;
        point_of_shape(job->kind, 2 * job->rows->classes[first_row + i] - 1, pair[0] / length,
                       pair[1] / length, point);
        x[0] += job->settings->separation * point[0];
        x[1] += job->settings->separation * point[1];
    }
}

/* Shares and steps are multiples of SX_NORMALS_A_BLOCK rows, so each starts a block. */
static void make_share(void *work, sx_member me) {
    const generation *job = work;
    const sx_raw_rows *rows = job->rows;
    size_t dims = rows->x.dims, step = sx_round_up(VALUES_A_STEP / dims + 1, SX_NORMALS_A_BLOCK);
    sx_span share = sx_team_share(me, rows->x.rows, SX_NORMALS_A_BLOCK);
    for (size_t row = share.begin; row < share.end; row += step) {
        size_t count = sx_min(step, share.end - row);
        double *x = rows->x.values + row * dims;
        draw(job, row * dims, count * dims, x);
        if (job->kind == SX_DATA_GAUSSIAN)
            shift_to_means(job->means, rows->classes + row, count, dims, x);
        else if (job->kind == SX_DATA_MARGIN)
            clear_slab(job->settings->separation, rows->classes + row, count, dims, x);
        else
            shift_to_shape(job, row, count, x);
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

static void flip_classes(uint64_t seed, sx_stream stream, sx_quota quota,
                         int32_t *restrict classes) {
    sx_words words;
    sx_sampler sampler = {seed, stream, 0, words};
    for (; quota.wanted; classes++)
        *classes ^= sx_sampler_takes(&sampler, &quota);
}

sx_status sx_generate(const sx_data_settings *settings, const sx_context *context,
                      sx_raw_rows *rows, sx_error *error) {
    sx_data_kind kind = sx_data_kind_of(settings->data);
    size_t count = settings->rows, dims = settings->dims;
    *rows = (sx_raw_rows){.x = {.rows = count, .dims = dims},
                          .schema = {.dims = dims, .positive = "1", .negative = "-1"},
                          .reading = {.format = sx_generator_names[kind], .rows = count}};
    SX_TRY(sx_storage_allocate(&rows->x, rows->reading.format, sx_generated_values(settings), 0,
                               error));
    int32_t *classes = rows->classes = SX_NEW(&rows->arena, int32_t, count);
    if (!classes)
        return SX_OUT_OF_MEMORY(error);
    double *means = NULL;
    if (kind == SX_DATA_GAUSSIAN)
        SX_TRY(find_means(settings, &rows->arena, &means, error));

    for (size_t i = 0; i < count; i++)
        classes[i] = 1;
    flip_classes(settings->seed, SX_STREAM_LABELS, (sx_quota){count / 2, count}, classes);
    sx_isa isa = context && sx_isa_available(context->isa) ? context->isa : SX_ISA_AUTO;
    generation job = {settings, kind, sx_draws_for(isa), rows, means};
    if (kind == SX_DATA_SPARSE)
        sx_generate_sparse(settings, job.draws, context, rows);
    else
        sx_team_run(context, sx_data_team(context, (double)(count * dims) * SECONDS_A_VALUE),
                    make_share, &job);
    sx_quota noisy = {(size_t)round(settings->noise * (double)count), count};
    flip_classes(settings->seed, SX_STREAM_NOISE, noisy, classes);
    return SX_OK;
}

static double normal_below(double z) {
    return 1 - erfc(z * M_SQRT1_2) / 2;
}

/* The chance that two independent guesses are both right or both wrong. */
static double agreement(double first, double second) {
    return first * second + (1 - first) * (1 - second);
}

double sx_bayes_accuracy(const sx_data_settings *settings) {
    sx_data_kind kind = sx_data_kind_of(settings->data);
    double clean = 1, separation = settings->separation;
    if (kind == SX_DATA_GAUSSIAN)
        clean = normal_below(separation / 2);
    else if (kind == SX_DATA_XOR)
        clean = agreement(normal_below(separation), normal_below(separation));
    else if (kind != SX_DATA_MARGIN)
        return NAN;
    double noisy = clean * (1 - settings->noise) + (1 - clean) * settings->noise;
    return fmax(noisy, 1 - noisy);
}
