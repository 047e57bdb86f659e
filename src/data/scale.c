#include "data/scale.h"

#include <math.h>

#include "data/rows.h"
#include "machine/team.h"

/* Columns are summed slab by slab, and the slabs follow from the shape alone. */
enum { MOST_SLABS = 64, ROWS_A_SLAB = 1024 };
#define SECONDS_A_VALUE 1e-9

/* One entry a column. */
typedef struct {
    double *low, *high, *sum, *count;
} tally;

typedef struct {
    const double *x;
    size_t rows, dims, slab_count;
    tally slabs[MOST_SLABS];
    bool wants_means;
    const double *mean, *unit; /* set for the second pass, which sums squared deviations */
} survey;

/* A missing value changes nothing in these three: a comparison with NaN is false. */
static void widen_range(const double *row, size_t dims, double *restrict low,
                        double *restrict high) {
    for (size_t j = 0; j < dims; j++) {
        low[j] = row[j] < low[j] ? row[j] : low[j];
        high[j] = row[j] > high[j] ? row[j] : high[j];
    }
}

static void add_values(const double *row, size_t dims, double *restrict sum,
                       double *restrict count) {
    for (size_t j = 0; j < dims; j++) {
        sum[j] += isnan(row[j]) ? 0 : row[j];
        count[j] += isnan(row[j]) ? 0 : 1;
    }
}

static void add_squares(const survey *job, const double *row, double *restrict sum) {
    for (size_t j = 0; j < job->dims; j++) {
        double deviation = (row[j] - job->mean[j]) * job->unit[j], square = deviation * deviation;
        sum[j] += square > 0 ? square : 0;
    }
}

static void survey_slab(const survey *job, size_t slab) {
    tally into = job->slabs[slab];
    size_t dims = job->dims;
    for (size_t j = 0; j < dims; j++) {
        into.sum[j] = 0;
        if (!job->mean) {
            into.count[j] = 0;
            into.low[j] = INFINITY;
            into.high[j] = -INFINITY;
        }
    }
    const double *end = job->x + job->rows * (slab + 1) / job->slab_count * dims;
    for (const double *row = job->x + job->rows * slab / job->slab_count * dims; row < end;
         row += dims) {
        if (job->mean) {
            add_squares(job, row, into.sum);
            continue;
        }
        widen_range(row, dims, into.low, into.high);
        if (job->wants_means)
            add_values(row, dims, into.sum, into.count);
    }
}

static void survey_share(void *work, sx_member me) {
    const survey *job = work;
    sx_span share = sx_team_share(me, job->slab_count, 1);
    for (size_t slab = share.begin; slab < share.end; slab++)
        survey_slab(job, slab);
}

/* Leaves the totals in the first slab. */
static void run_survey(survey *job, const sx_context *context) {
    int team = sx_data_team(context, (double)(job->rows * job->dims) * SECONDS_A_VALUE);
    sx_team_run(context, (int)sx_min((size_t)team, job->slab_count), survey_share, job);
    tally total = job->slabs[0];
    for (size_t slab = 1; slab < job->slab_count; slab++) {
        tally part = job->slabs[slab];
        for (size_t j = 0; j < job->dims; j++) {
            total.low[j] = fmin(total.low[j], part.low[j]);
            total.high[j] = fmax(total.high[j], part.high[j]);
            total.sum[j] += part.sum[j];
            total.count[j] += part.count[j];
        }
    }
}

static sx_status find_means(const sx_schema *schema, tally total, double *mean, sx_error *error) {
    for (size_t j = 0; j < schema->dims; j++) {
        if (total.count[j] == 0)
            return SX_FAIL(error, SX_ERR_INPUT,
                           "column %zu has no value in any training row, so there is no mean to "
                           "fill it with; leave it out with drop",
                           schema->feature_columns ? schema->feature_columns[j] : j + 1);
        /* Rounding must not move the mean of a constant column off its value. */
        mean[j] = fmin(fmax(total.sum[j] / total.count[j], total.low[j]), total.high[j]);
    }
    return SX_OK;
}

/* Turns ranges into standard deviations. Deviations are summed in units of a power of two near the
 * range, which changes no rounding and keeps the squares of tiny values from vanishing. */
static void find_deviations(survey *job, const sx_context *context, const double *mean,
                            double *unit, double *divisor) {
    for (size_t j = 0; j < job->dims; j++)
        unit[j] = ldexp(1, -ilogb(fmax(divisor[j], 1e-300)));
    job->mean = mean;
    job->unit = unit;
    run_survey(job, context);
    for (size_t j = 0; j < job->dims; j++)
        divisor[j] = sqrt(job->slabs[0].sum[j] / (double)job->rows) / unit[j];
}

sx_status sx_scale_fit(sx_schema *schema, const double *x, size_t rows, const sx_context *context,
                       sx_arena *arena, sx_error *error) {
    bool filled = schema->missing == SX_MISSING_MEAN, standard = schema->scale == SX_SCALE_STANDARD;
    if (!filled && schema->scale == SX_SCALE_NONE)
        return SX_OK;
    size_t dims = schema->dims;
    survey job = {x, rows, dims, sx_min(rows / ROWS_A_SLAB + 1, MOST_SLABS),
                  .wants_means = filled || standard};
    for (size_t slab = 0; slab < job.slab_count; slab++)
        job.slabs[slab] = (tally){SX_NEW(arena, double, dims), SX_NEW(arena, double, dims),
                                  SX_NEW(arena, double, dims), SX_NEW(arena, double, dims)};
    double *mean = SX_NEW(arena, double, dims), *unit = SX_NEW(arena, double, dims);
    double *divisor = SX_NEW(arena, double, dims);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);

    run_survey(&job, context);
    tally total = job.slabs[0];
    if (job.wants_means)
        SX_TRY(find_means(schema, total, mean, error));
    schema->fill = filled ? mean : NULL;
    if (schema->scale == SX_SCALE_NONE)
        return SX_OK;
    for (size_t j = 0; j < dims; j++)
        divisor[j] = total.high[j] - total.low[j];
    if (standard)
        find_deviations(&job, context, mean, unit, divisor);
    schema->offset = standard ? mean : total.low;
    schema->divisor = divisor;
    return SX_OK;
}

typedef struct {
    const sx_schema *schema;
    double *x;
    size_t rows;
} rescaling;

static void fill_row(const double *fill, size_t dims, double *restrict row) {
    for (size_t j = 0; j < dims; j++)
        row[j] = isnan(row[j]) ? fill[j] : row[j];
}

/* Without a branch, so that it vectorises: a finite value over infinity is 0, and adding 0 turns a
 * negative zero into the plain one. */
static void scale_row(const double *offset, const double *divisor, size_t dims,
                      double *restrict row) {
    for (size_t j = 0; j < dims; j++)
        row[j] = (row[j] - offset[j]) / (divisor[j] == 0 ? INFINITY : divisor[j]) + 0.0;
}

static void rescale_share(void *work, sx_member me) {
    const rescaling *job = work;
    const sx_schema schema = *job->schema;
    sx_span share = sx_team_share(me, job->rows, 1);
    for (size_t i = share.begin; i < share.end; i++) {
        if (schema.fill)
            fill_row(schema.fill, schema.dims, job->x + i * schema.dims);
        if (schema.divisor)
            scale_row(schema.offset, schema.divisor, schema.dims, job->x + i * schema.dims);
    }
}

void sx_scale_apply(const sx_schema *schema, double *x, size_t rows, const sx_context *context) {
    if (!schema->fill && !schema->divisor)
        return;
    rescaling job = {schema, NULL, rows};
    job.x = x;
    sx_team_run(context, sx_data_team(context, (double)(rows * schema->dims) * SECONDS_A_VALUE),
                rescale_share, &job);
}
