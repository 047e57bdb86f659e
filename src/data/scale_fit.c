/* Column statistics of the training rows. */
#include "data/scale.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Columns are summed block by block, and the blocks follow from the shape alone. */
enum { MOST_BLOCKS = 64, ROWS_A_BLOCK = 1024 };
#define SECONDS_A_VALUE 1e-9

/* A range this small beside its values is made of rounding errors, as 0.1 + 0.2 - 0.3 is. */
#define ROUNDING (8 * DBL_EPSILON)

/* One entry a column. */
typedef struct {
    double *low, *high, *sum, *count;
} column_totals;

typedef struct {
    const double *x;
    size_t rows, dims, block_count;
    column_totals blocks[MOST_BLOCKS];
    bool wants_means;
    const double *mean, *unit; /* set for the second pass, which sums squared deviations */
} column_pass;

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

static void add_squares(const column_pass *job, const double *row, double *restrict sum) {
    for (size_t j = 0; j < job->dims; j++) {
        double deviation = (row[j] - job->mean[j]) * job->unit[j], square = deviation * deviation;
        sum[j] += square > 0 ? square : 0;
    }
}

static void sum_block(const column_pass *job, size_t block) {
    column_totals into = job->blocks[block];
    size_t dims = job->dims;
    for (size_t j = 0; j < dims; j++) {
        into.sum[j] = 0;
        if (!job->mean) {
            into.count[j] = 0;
            into.low[j] = INFINITY;
            into.high[j] = -INFINITY;
        }
    }
    const double *end = job->x + job->rows * (block + 1) / job->block_count * dims;
    for (const double *row = job->x + job->rows * block / job->block_count * dims; row < end;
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

static void sum_blocks(void *work, sx_member me) {
    const column_pass *job = work;
    sx_span share = sx_team_share(me, job->block_count, 1);
    for (size_t block = share.begin; block < share.end; block++)
        sum_block(job, block);
}

/* Leaves the totals in the first block. */
static void run_pass(column_pass *job, const sx_context *context) {
    int team = sx_data_team(context, (double)(job->rows * job->dims) * SECONDS_A_VALUE);
    sx_team_run(context, (int)sx_min((size_t)team, job->block_count), sum_blocks, job);
    column_totals total = job->blocks[0];
    for (size_t block = 1; block < job->block_count; block++) {
        column_totals part = job->blocks[block];
        for (size_t j = 0; j < job->dims; j++) {
            total.low[j] = fmin(total.low[j], part.low[j]);
            total.high[j] = fmax(total.high[j], part.high[j]);
            total.sum[j] += part.sum[j];
            total.count[j] += part.count[j];
        }
    }
}

static size_t blocks_for(size_t rows) {
    return sx_min(rows / ROWS_A_BLOCK + 1, MOST_BLOCKS);
}

static double range_of(double low, double high) {
    return high - low <= ROUNDING * fmax(fabs(low), fabs(high)) ? 0 : high - low;
}

/* Rounding must not move the mean of a constant column off its value. */
static double mean_of(double sum, double count, double low, double high) {
    return fmin(fmax(sum / count, low), high);
}

static sx_status no_mean(const sx_schema *schema, size_t feature, sx_error *error) {
    return SX_FAIL(error, SX_ERR_INPUT,
                   "column %zu has no value in any training row, so there is no mean to fill it "
                   "with; leave it out with drop",
                   schema->feature_columns ? schema->feature_columns[feature] : feature + 1);
}

/* What is found, one entry a column. All start as zeros. */
typedef struct {
    double *low, *divisor;
    double *mean; /* NULL if it is not wanted */
} statistics;

/* Turns ranges into standard deviations. Deviations are summed in units of a power of two near the
 * range, which changes no rounding and keeps the squares of tiny values from vanishing. */
static void find_deviations(column_pass *job, const sx_context *context, const double *mean,
                            double *unit, double *divisor) {
    for (size_t j = 0; j < job->dims; j++)
        unit[j] = ldexp(1, -ilogb(fmax(divisor[j], 1e-300)));
    job->mean = mean;
    job->unit = unit;
    run_pass(job, context);
    for (size_t j = 0; j < job->dims; j++)
        if (divisor[j] != 0)
            divisor[j] = sqrt(job->blocks[0].sum[j] / (double)job->rows) / unit[j];
}

static sx_status fit_dense(const sx_schema *schema, const sx_storage *x, const sx_context *context,
                           sx_arena *arena, statistics found, sx_error *error) {
    size_t dims = x->dims;
    column_pass job = {x->values, x->rows, dims, blocks_for(x->rows), .wants_means = found.mean};
    for (size_t block = 0; block < job.block_count; block++)
        job.blocks[block] =
            (column_totals){SX_NEW(arena, double, dims), SX_NEW(arena, double, dims),
                            SX_NEW(arena, double, dims), SX_NEW(arena, double, dims)};
    double *unit = SX_NEW(arena, double, dims);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    run_pass(&job, context);
    column_totals total = job.blocks[0];
    for (size_t j = 0; j < dims; j++) {
        found.low[j] = total.low[j];
        found.divisor[j] = range_of(total.low[j], total.high[j]);
        if (found.mean && total.count[j] == 0)
            return no_mean(schema, j, error);
        if (found.mean)
            found.mean[j] = mean_of(total.sum[j], total.count[j], total.low[j], total.high[j]);
    }
    if (schema->scale == SX_SCALE_STANDARD)
        find_deviations(&job, context, found.mean, unit, found.divisor);
    return SX_OK;
}

/* One column of sparse rows. It starts as zeros, and an empty column's is never written to. */
typedef struct {
    double low, high; /* of the values that are stored and not missing */
    uint32_t present, missing;
} sparse_column;

static void find_sparse_ranges(const sx_storage *x, sparse_column *columns) {
    for (size_t k = 0, stored = x->starts[x->rows]; k < stored; k++) {
        sparse_column *column = &columns[x->columns[k]];
        double value = x->values[k];
        if (isnan(value)) {
            column->missing++;
        } else if (column->present++) {
            column->low = value < column->low ? value : column->low;
            column->high = value > column->high ? value : column->high;
        } else {
            column->low = column->high = value;
        }
    }
}

/* Sums by the dense rows' blocks, since leaving out zeros changes no rounding. */
static void sum_sparse(const sx_storage *x, double *block_sums, double *sums) {
    for (size_t block = 0, blocks = blocks_for(x->rows); block < blocks; block++) {
        size_t begin = x->starts[x->rows * block / blocks];
        size_t end = x->starts[x->rows * (block + 1) / blocks];
        for (size_t k = begin; k < end; k++)
            block_sums[x->columns[k]] += isnan(x->values[k]) ? 0 : x->values[k];
        for (size_t k = begin; k < end; k++) {
            sums[x->columns[k]] += block_sums[x->columns[k]];
            block_sums[x->columns[k]] = 0;
        }
    }
}

static sx_status fit_sparse(const sx_schema *schema, const sx_storage *x, sparse_column *columns,
                            statistics found, sx_error *error) {
    find_sparse_ranges(x, columns);
    if (found.mean)
        sum_sparse(x, found.low, found.mean);
    for (size_t j = 0; j < x->dims; j++) {
        sparse_column column = columns[j];
        size_t count = x->rows - column.missing;
        if (found.mean && !count)
            return no_mean(schema, j, error);
        if (!column.present)
            continue;
        double low = column.present < count ? fmin(column.low, 0) : column.low;
        double high = column.present < count ? fmax(column.high, 0) : column.high;
        if (low != 0)
            found.low[j] = low;
        found.divisor[j] = range_of(low, high);
        if (found.mean)
            found.mean[j] = mean_of(found.mean[j], (double)count, low, high);
    }
    return SX_OK;
}

/* Memory comes from calloc, whose pages cost nothing for the features that no row has. */
sx_status sx_scale_fit(sx_schema *schema, sx_storage *x, const sx_context *context, double **block,
                       sx_error *error) {
    bool filled = schema->missing == SX_MISSING_MEAN, standard = schema->scale == SX_SCALE_STANDARD;
    *block = NULL;
    if (!filled && schema->scale == SX_SCALE_NONE)
        return SX_OK;
    if (standard)
        SX_TRY(sx_scale_make_dense(x, context, error));
    size_t dims = x->dims;
    *block = calloc((filled || standard ? 3 : 2) * dims, sizeof(double));
    sparse_column *columns = *block && x->starts ? calloc(dims, sizeof *columns) : NULL;
    if (!*block || (x->starts && !columns))
        return SX_OUT_OF_MEMORY(error);
    statistics found = {*block, *block + dims, filled || standard ? *block + 2 * dims : NULL};
    sx_arena arena = {0};
    sx_status status = columns ? fit_sparse(schema, x, columns, found, error)
                               : fit_dense(schema, x, context, &arena, found, error);
    sx_arena_free(&arena);
    free(columns);
    schema->fill = filled ? found.mean : NULL;
    if (schema->scale != SX_SCALE_NONE) {
        schema->offset = standard ? found.mean : found.low;
        schema->divisor = found.divisor;
    }
    return status;
}
