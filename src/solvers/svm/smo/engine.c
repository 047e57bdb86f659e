/* Starting the engine: where the rows lie, how the kernel is computed, and in what precision. */
#include "solvers/svm/smo/engine.h"

#include <math.h>
#include <string.h>

#include "solvers/svm/smo/bytes.h"

/* From here on, products of 16-bit integers and of bytes save more than refining them costs. */
enum { FEWEST_ROWS_FOR_INTEGERS = 1000, FEWEST_COARSE_DIMS = 12, FEWEST_ROUGH_DIMS = 64 };

static const double farthest_in_single = 1e3; /* a row's length, once scaled */

/* Of the rows' squared distances from the centre. */
typedef struct {
    double widest, mean;
} spread;

/* The mean of some rows spread over the data. Any point among them serves to keep digits. */
static void find_centre(sx_engine *engine, size_t rows) {
    enum { SAMPLE = 128 };
    uint32_t sample[SAMPLE];
    double shares[SAMPLE];
    sx_terms terms = {sample, shares, sx_min(rows, SAMPLE)};
    for (size_t i = 0; i < terms.count; i++) {
        sample[i] = (uint32_t)(i * rows / terms.count);
        shares[i] = 1 / (double)terms.count;
    }
    engine->space.centre = sx_engine_weights(engine, terms);
}

static spread spread_of(const double *squares, size_t rows) {
    double widest = 0, total = 0;
    for (size_t i = 0; i < rows; i++) {
        widest = squares[i] > widest ? squares[i] : widest;
        total += squares[i];
    }
    return (spread){widest, total / (double)rows};
}

static double whole_power(double base, int degree) {
    double power = degree & 1 ? base : 1;
    while (degree >>= 1) {
        base *= base;
        power *= degree & 1 ? base : 1;
    }
    return power;
}

/* Rows are scaled by a power of two, which is exact. Those beyond the range of single precision are
 * not centred either: one wild value would drag the centre away, and wipe out the others' digits.
 */
static void start_by_distance(sx_engine *engine, size_t rows, double rate, double widest) {
    sx_space *space = &engine->space;
    double *norms = engine->roughness;
    space->by_distance = true;
    space->scale = ldexp(1, ilogb(rate) / 2);
    space->distance_unit = rate / space->scale / space->scale;
    bool centred = space->scale * sqrt(widest) < farthest_in_single;
    if (!centred)
        space->centre = SX_ZEROS(engine->arena, double, space->dims);
    for (size_t i = 0; i < rows; i++)
        norms[i] = 4 + (centred ? rate * norms[i] : 0);
}

/* `roughness` holds the rows' squared norms on entry, and `widest` is their largest. */
static void start_rbf(sx_engine *engine, size_t rows, double gamma, double widest) {
    const double log2_e = 1.4426950408889634, widest_for_products = 40;
    double rate = gamma * log2_e, *norms = engine->roughness;
    engine->largest = 1;
    if (!(rate * widest <= widest_for_products)) {
        start_by_distance(engine, rows, rate, widest);
        return;
    }
    engine->space.scale = sqrt(2 * rate);
    engine->factors = SX_NEW(engine->arena, double, rows);
    if (!engine->factors)
        return;
    memcpy(engine->factors, norms, rows * sizeof *norms);
    engine->rows->powers(engine->factors, rows, -rate);
    for (size_t i = 0; i < rows; i++)
        norms[i] = (2 + rate * norms[i]) * (2 + rate * norms[i]);
}

/* The linear kernel is the polynomial of degree 1. */
static void start_poly(sx_engine *engine, size_t rows, double gamma, double widest) {
    int degree = engine->space.degree;
    double coef0 = fabs(engine->space.coef0), *norms = engine->roughness;
    engine->space.scale = sqrt(gamma);
    engine->largest = whole_power(gamma * widest + coef0, degree);
    double factor = (double)degree * degree * engine->largest;
    for (size_t i = 0; i < rows; i++)
        norms[i] = factor * whole_power(gamma * norms[i] + coef0, degree);
}

/* A wrong guess costs only time: the result is confirmed either way. The linear kernel's gradient
 * is always exact, but its Gram matrix must resolve steps as long as C. Sixteen bits pay where the
 * products are most of the work, and suffice where no row is far longer than the others. */
static sx_precision first_precision(const sx_engine *engine, const sx_job *job, spread squares) {
    bool linear = engine->space.kernel == SX_KERNEL_LINEAR;
    double C = job->params.C, largest = engine->largest;
    bool in_range =
        engine->space.reach < farthest_in_single && largest > 1e-10 && largest < 1e10 && C > 1e-10;
    if (!in_range || C * largest > (linear ? 1e5 : 1e12))
        return SX_DOUBLE;
    bool pays = !linear && job->data->dims >= FEWEST_COARSE_DIMS &&
                job->data->rows >= FEWEST_ROWS_FOR_INTEGERS;
    bool suffices = engine->space.reach > 1e-10 && squares.widest < 16 * squares.mean;
    bool possible = !engine->blas && !engine->space.by_distance;
    return pays && suffices && possible ? SX_COARSE : SX_SINGLE;
}

void sx_engine_start(sx_engine *engine, const uint32_t *all) {
    sx_job *job = engine->crew.job;
    const sx_params *params = &job->params;
    size_t rows = job->data->rows, dims = job->data->dims;
    bool linear = params->kernel == SX_KERNEL_LINEAR;
    engine->rows = sx_smo_rows_for(job->context.isa);
    engine->cholesky = sx_smo_cholesky_for(job->context.isa);
    engine->tables[SX_ROUGH] = sx_smo_rough_for(job->context.isa);
    engine->tables[SX_COARSE] = sx_smo_coarse_for(job->context.isa);
    engine->tables[SX_SINGLE] = sx_smo_single_for(job->context.isa);
    engine->tables[SX_DOUBLE] = sx_smo_double_for(job->context.isa);
    engine->epsilons[SX_COARSE] = 2e-6; /* measured on typical rows, and not a bound */
    engine->epsilons[SX_SINGLE] = 0x1p-24;
    engine->epsilons[SX_DOUBLE] = 0x1p-53;
    engine->space = (sx_space){.x = job->data->x,
                               .centre = SX_ZEROS(engine->arena, double, dims),
                               .dims = dims,
                               .kernel = params->kernel,
                               .coef0 = params->kernel == SX_KERNEL_POLY ? params->coef0 : 0,
                               .degree = linear ? 1 : params->degree};
    if (params->kernel != SX_KERNEL_POLY) /* which alone changes when the origin moves */
        find_centre(engine, rows);
    engine->roughness = SX_NEW(engine->arena, double, rows);
    if (params->kernel == SX_KERNEL_RBF && dims >= FEWEST_ROUGH_DIMS &&
        rows >= FEWEST_ROWS_FOR_INTEGERS && !engine->blas)
        engine->space.steps = SX_NEW(engine->arena, double, rows);
    sx_engine_measure(engine, all, rows, engine->roughness);
    if (!sx_crew_continues(&engine->crew, 0))
        return;

    spread squares = spread_of(engine->roughness, rows);
    if (params->kernel == SX_KERNEL_RBF)
        start_rbf(engine, rows, params->gamma, squares.widest);
    else
        start_poly(engine, rows, linear ? 1 : params->gamma, squares.widest);
    engine->space.reach = engine->space.scale * sqrt(squares.widest);
    engine->precision = first_precision(engine, job, squares);
    if (!isfinite(squares.mean) || !isfinite(engine->largest))
        engine->crew.status = SX_FAIL(job->error, SX_ERR_NUMERIC,
                                      "a value of the kernel is not finite; scale the data");
    else if (engine->precision == SX_COARSE && engine->space.steps)
        sx_consider_bytes(engine);
}

/* It undoes start_rbf. */
double sx_engine_length(const sx_engine *engine, uint32_t row) {
    return sqrt(2 * (sqrt(engine->roughness[row]) - 2));
}

double sx_engine_entry_seconds(size_t dims) {
    return 2e-10 + 2.4e-11 * (double)dims;
}

double sx_engine_variance(const sx_engine *engine, sx_terms terms, sx_precision precision) {
    double variance = 0;
    for (size_t i = 0; i < terms.count; i++) {
        double error = engine->epsilons[precision] * terms.coefficients[i];
        variance += error * error * engine->roughness[terms.rows[i]];
    }
    /* Sums are always doubles. Where the terms are too, the long sum's own rounding outweighs
     * theirs, here and in whatever checks the model. */
    return precision == SX_DOUBLE ? variance * (1 + (double)terms.count / 16) : variance;
}

void sx_engine_drop_gram(sx_engine *engine) {
    engine->peak = sx_max(engine->peak, engine->arena->peak + engine->kept.arena.used);
    engine->arena->peak = engine->arena->used;
    sx_arena_free(&engine->kept.arena);
    engine->kept = (sx_kept_gram){0};
}

void sx_engine_end(sx_engine *engine) {
    sx_engine_drop_gram(engine);
    engine->arena->peak = engine->peak;
}
