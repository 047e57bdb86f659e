#include "solvers/smo/engine.h"

#include <math.h>
#include <string.h>

/* A member multiplies a tile of rows by COLUMNS packed rows at a time. */
enum { COLUMNS = 512, MOST_TILE_ROWS = 96, PACKED_BYTES = 2 << 20, WEIGHT_PARTS = 64 };

static const double seconds_a_value = 4e-10; /* to read one of the data's */

double sx_engine_entry_seconds(size_t dims) {
    return 2e-10 + 2.4e-11 * (double)dims;
}

static void *offset(const sx_engine *engine, const void *reals, size_t count) {
    return (char *)reals + count * engine->kernels->size;
}

/* A product of many rows, the targets, with a few that are packed once, the sources. */
typedef struct {
    const sx_engine *engine;
    const uint32_t *targets, *sources;
    const double *coefficients; /* of the sources; NULL for ones */
    size_t first, count;        /* the sources that are packed now */
    size_t tile_rows, tile_stride;
    void *packed, *weights;
    void *tiles, *blocks; /* one of each for every member */
    double *values;
    sx_block gram;
} product;

static bool uses_blas(const sx_engine *engine) {
    return engine->blas && !engine->by_distance;
}

static double factor_of(const sx_engine *engine, uint32_t row) {
    return engine->factors ? engine->factors[row] : 1;
}

static void pack_sources(void *work, sx_span items, int rank) {
    (void)rank;
    const product *p = work;
    const sx_engine *engine = p->engine;
    const uint32_t *rows = p->sources + p->first + items.begin;
    size_t count = items.end - items.begin;
    void *to = offset(engine, p->packed, items.begin * engine->space.dims);
    if (uses_blas(engine))
        engine->kernels->gather(&engine->space, rows, count, engine->kernels->panel, to);
    else
        engine->kernels->pack(&engine->space, rows, count, to);

    double weights[COLUMNS];
    for (size_t i = 0; i < count; i++)
        weights[i] = factor_of(engine, rows[i]) *
                     (p->coefficients ? p->coefficients[p->first + items.begin + i] : 1);
    engine->kernels->convert(weights, count, offset(engine, p->weights, items.begin));
}

static void multiply_by_blas(const sx_engine *engine, const void *tile, const void *packed,
                             sx_block out) {
    int rows = (int)out.rows, columns = (int)sx_round_up(out.columns, engine->kernels->panel);
    int dims = (int)engine->space.dims, stride = (int)out.stride;
    if (engine->kernels == engine->in_single)
        engine->blas->sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, rows, columns, dims, 1, tile,
                            dims, packed, dims, 0, out.at, stride);
    else
        engine->blas->dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, rows, columns, dims, 1, tile,
                            dims, packed, dims, 0, out.at, stride);
}

/* The tile by the packed sources from `column` on. */
static void multiply(const product *p, const void *tile, size_t column, sx_block out) {
    const sx_engine *engine = p->engine;
    size_t dims = engine->space.dims;
    const void *packed = offset(engine, p->packed, column * dims);
    if (uses_blas(engine))
        multiply_by_blas(engine, tile, packed, out);
    else if (engine->by_distance)
        engine->kernels->distances(tile, packed, dims, out);
    else
        engine->kernels->products(tile, packed, dims, out);
}

static const void *gather_tile(const product *p, const uint32_t *rows, size_t count, int rank) {
    const sx_engine *engine = p->engine;
    void *tile = offset(engine, p->tiles, (size_t)rank * p->tile_stride);
    engine->kernels->gather(&engine->space, rows, count, sx_round_up(count, SX_SMO_TILE), tile);
    return tile;
}

static void subtract_tile(void *work, sx_span items, int rank) {
    const product *p = work;
    const sx_engine *engine = p->engine;
    const uint32_t *rows = p->targets + items.begin;
    sx_block block = {offset(engine, p->blocks, (size_t)rank * p->tile_rows * COLUMNS),
                      items.end - items.begin, 0, COLUMNS};
    const void *tile = gather_tile(p, rows, block.rows, rank);
    double sums[MOST_TILE_ROWS];
    memset(sums, 0, block.rows * sizeof *sums);
    for (size_t column = 0; column < p->count; column += COLUMNS) {
        block.columns = sx_min(COLUMNS, p->count - column);
        multiply(p, tile, column, block);
        engine->kernels->add_sums(&engine->space, block, offset(engine, p->weights, column), sums);
    }
    for (size_t i = 0; i < block.rows; i++)
        p->values[items.begin + i] -= sums[i] * factor_of(engine, rows[i]);
}

/* The part of a tile's rows that lies in the packed columns, up to the diagonal. The longest rows
 * come first, so that the members finish together. */
static void gram_tile(void *work, sx_span items, int rank) {
    const product *p = work;
    const sx_engine *engine = p->engine;
    size_t last_tile = (p->gram.rows - p->first - 1) / p->tile_rows;
    size_t below = (last_tile - items.begin / p->tile_rows) * p->tile_rows, row = p->first + below;
    sx_block block = {offset(engine, p->gram.at, row * p->gram.stride + p->first),
                      sx_min(p->tile_rows, p->gram.rows - row), 0, p->gram.stride};
    block.columns = sx_min(sx_round_up(below + block.rows, engine->kernels->panel), p->count);
    multiply(p, gather_tile(p, p->targets + row, block.rows, rank), 0, block);

    double factors[MOST_TILE_ROWS];
    for (size_t i = 0; i < block.rows; i++)
        factors[i] = factor_of(engine, p->targets[row + i]);
    engine->kernels->finish(&engine->space, block, factors, p->weights);
}

static void mirror_columns(void *work, sx_span items, int rank) {
    (void)rank;
    const product *p = work;
    const sx_smo_kernels *kernels = p->engine->kernels;
    kernels->mirror(p->gram, items.begin, sx_round_up(items.end, kernels->panel));
}

/* With few features a tile's block should stay in the first cache. With many, a tall tile spreads
 * the cost of fetching the sources. */
static size_t tile_rows_for(const sx_engine *engine) {
    size_t dims = engine->space.dims;
    if (dims > 4096)
        return SX_SMO_TILE;
    if (uses_blas(engine))
        return MOST_TILE_ROWS;
    return dims < 32 ? 2 * SX_SMO_TILE : 8 * SX_SMO_TILE;
}

/* Packs as many sources as fit the cache, calls `body` on every tile of targets, and repeats. Only
 * the data's shape decides where the sources are cut, since that affects the sums. */
static void run_product(sx_engine *engine, product *p, size_t sources, size_t targets,
                        sx_loop_body *body) {
    sx_arena_mark mark = sx_arena_here(engine->arena);
    size_t dims = engine->space.dims, size = engine->kernels->size, panel = engine->kernels->panel;
    size_t members = (size_t)engine->crew.size;
    size_t batch = sx_round_up(PACKED_BYTES / (size * (dims + 1)) + 1, 64);
    size_t room = sx_round_up(sx_min(batch, sources), panel);
    p->tile_rows = tile_rows_for(engine);
    p->tile_stride = sx_round_up(p->tile_rows * dims, 32);
    p->packed = sx_arena_alloc(engine->arena, room * dims, size);
    p->weights = sx_arena_alloc(engine->arena, room, size);
    p->tiles = sx_arena_alloc(engine->arena, members * p->tile_stride, size);
    if (!p->gram.at)
        p->blocks = sx_arena_alloc(engine->arena, members * p->tile_rows * COLUMNS, size);

    for (p->first = 0; p->first < sources; p->first += batch) {
        p->count = sx_min(batch, sources - p->first);
        double packing = (double)(p->count * dims) * seconds_a_value;
        sx_crew_share(&engine->crew, (sx_loop){pack_sources, p, p->count, panel, packing});
        size_t rows = p->gram.at ? targets - p->first : targets;
        double seconds = (double)rows * (double)p->count * sx_engine_entry_seconds(dims);
        sx_crew_share(&engine->crew, (sx_loop){body, p, rows, p->tile_rows, seconds});
    }
    sx_arena_rewind(engine->arena, mark);
}

sx_block sx_engine_gram(sx_engine *engine, const uint32_t *rows, size_t count) {
    size_t size = engine->kernels->size, panel = engine->kernels->panel;
    size_t padded = sx_round_up(count, panel);
    /* An odd number of panels to a row keeps a column from filling one set of the cache. */
    sx_block gram = {NULL, count, count, (padded / panel | 1) * panel};
    gram.at = sx_arena_alloc(engine->arena, (padded + SX_SMO_TILE) * gram.stride, size);
    if (!gram.at)
        return gram;
    product p = {.engine = engine, .targets = rows, .sources = rows, .gram = gram};
    run_product(engine, &p, count, count, gram_tile);
    memset(offset(engine, gram.at, count * gram.stride), 0, (padded - count) * gram.stride * size);
    double seconds = (double)(count * count) * seconds_a_value / 2;
    sx_crew_share(&engine->crew, (sx_loop){mirror_columns, &p, count, panel, seconds});
    return gram;
}

/* A pass over rows of the data, for the linear kernel. */
typedef struct {
    const sx_engine *engine;
    const uint32_t *rows;
    const double *in;
    double *out;
    size_t grain, stride;
} pass;

static void run_pass(sx_engine *engine, pass *p, size_t count, sx_loop_body *body) {
    double seconds = (double)(count * (engine->space.dims + 4)) * seconds_a_value;
    sx_crew_share(&engine->crew, (sx_loop){body, p, count, p->grain, seconds});
}

static size_t pass_grain(const sx_engine *engine) {
    return sx_round_up(8192 / (engine->space.dims + 4) + 1, 8);
}

static void add_part(void *work, sx_span items, int rank) {
    (void)rank;
    const pass *p = work;
    p->engine->rows->add_rows(&p->engine->space, p->rows + items.begin, items.end - items.begin,
                              p->in + items.begin, p->out + items.begin / p->grain * p->stride);
}

double *sx_engine_weights(sx_engine *engine, sx_terms terms) {
    size_t dims = engine->space.dims, stride = sx_round_up(dims, 16);
    size_t grain = sx_max(pass_grain(engine), terms.count / WEIGHT_PARTS + 1);
    size_t parts = terms.count / grain + 1;
    double *sums = SX_ZEROS(engine->arena, double, parts *stride);
    pass p = {engine, terms.rows, terms.coefficients, sums, grain, stride};
    run_pass(engine, &p, terms.count, add_part);
    for (size_t part = 1; sums && part < parts; part++)
        for (size_t k = 0; k < dims; k++)
            sums[k] += sums[part * stride + k];
    return sums;
}

static void subtract_scores(void *work, sx_span items, int rank) {
    (void)rank;
    const pass *p = work;
    p->engine->rows->subtract_scores(&p->engine->space, p->rows + items.begin,
                                     items.end - items.begin, p->in, p->out + items.begin);
}

void sx_engine_subtract(sx_engine *engine, sx_terms terms, const uint32_t *rows, size_t count,
                        double *values) {
    if (!terms.count || !count)
        return;
    if (engine->space.kernel != SX_KERNEL_LINEAR) {
        product p = {.engine = engine,
                     .targets = rows,
                     .sources = terms.rows,
                     .coefficients = terms.coefficients,
                     .values = values};
        run_product(engine, &p, terms.count, count, subtract_tile);
        return;
    }
    sx_arena_mark mark = sx_arena_here(engine->arena);
    pass p = {engine, rows, sx_engine_weights(engine, terms), values, pass_grain(engine), 0};
    run_pass(engine, &p, count, subtract_scores);
    sx_arena_rewind(engine->arena, mark);
}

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

static void measure_rows(void *work, sx_span items, int rank) {
    (void)rank;
    const pass *p = work;
    p->engine->rows->norms(&p->engine->space, p->rows + items.begin, items.end - items.begin,
                           p->out + items.begin);
}

static double whole_power(double base, int degree) {
    double power = 1;
    for (; degree; degree >>= 1, base *= base)
        power *= degree & 1 ? base : 1;
    return power;
}

/* `roughness` holds the rows' squared norms on entry, and `widest` is their largest. */
static void start_rbf(sx_engine *engine, size_t rows, double gamma, double widest) {
    const double log2_e = 1.4426950408889634, widest_for_products = 40;
    double rate = gamma * log2_e, *norms = engine->roughness;
    engine->largest = 1;
    engine->by_distance = !(rate * widest <= widest_for_products);
    engine->space.scale = sqrt(engine->by_distance ? rate : 2 * rate);
    if (engine->by_distance) {
        /* Rows much further apart than rounding moves them have a kernel of 0 either way. */
        for (size_t i = 0; i < rows; i++)
            norms[i] = 2 + fmin(engine->space.scale * sqrt(norms[i]), 1e6);
        return;
    }
    engine->factors = SX_NEW(engine->arena, double, rows);
    if (!engine->factors)
        return;
    memcpy(engine->factors, norms, rows * sizeof *norms);
    engine->rows->powers(engine->factors, rows, -rate);
    for (size_t i = 0; i < rows; i++)
        norms[i] = 2 + rate * norms[i];
}

/* The linear kernel is the polynomial of degree 1. */
static void start_poly(sx_engine *engine, size_t rows, double gamma, double widest) {
    int degree = engine->space.degree;
    double coef0 = fabs(engine->space.coef0), *norms = engine->roughness;
    engine->space.scale = sqrt(gamma);
    engine->largest = whole_power(gamma * widest + coef0, degree);
    double factor = degree * sqrt(engine->largest);
    for (size_t i = 0; i < rows; i++)
        norms[i] = factor * sqrt(whole_power(gamma * norms[i] + coef0, degree));
}

static bool single_will_do(const sx_engine *engine, double C, double widest) {
    double reach = engine->space.scale * sqrt(widest), strength = C * engine->largest;
    bool in_range = reach < 1e3 && engine->largest > 1e-10 && engine->largest < 1e10 && C > 1e-10;
    return in_range && strength < (engine->space.kernel == SX_KERNEL_LINEAR ? 1e5 : 1e12);
}

void sx_engine_start(sx_engine *engine, const uint32_t *all) {
    sx_job *job = engine->crew.job;
    const sx_params *params = &job->params;
    size_t rows = job->data->rows, dims = job->data->dims;
    bool linear = params->kernel == SX_KERNEL_LINEAR;
    engine->rows = sx_smo_rows_for(job->context.isa);
    engine->in_single = sx_smo_single_for(job->context.isa);
    engine->in_double = sx_smo_double_for(job->context.isa);
    engine->space = (sx_space){job->data->x,
                               SX_ZEROS(engine->arena, double, dims),
                               dims,
                               1,
                               params->kernel,
                               linear ? 0 : params->coef0,
                               linear ? 1 : params->degree};
    if (params->kernel != SX_KERNEL_POLY) /* which alone changes when the origin moves */
        find_centre(engine, rows);
    engine->roughness = SX_NEW(engine->arena, double, rows);
    pass p = {engine, all, NULL, engine->roughness, pass_grain(engine), 0};
    run_pass(engine, &p, rows, measure_rows);
    if (!sx_crew_continues(&engine->crew, 0))
        return;

    double widest = 0;
    bool finite = true;
    for (size_t i = 0; i < rows; i++) {
        widest = engine->roughness[i] > widest ? engine->roughness[i] : widest;
        finite &= engine->roughness[i] < HUGE_VAL;
    }
    if (params->kernel == SX_KERNEL_RBF)
        start_rbf(engine, rows, params->gamma, widest);
    else
        start_poly(engine, rows, linear ? 1 : params->gamma, widest);
    if (!finite || !isfinite(engine->largest))
        engine->crew.status = SX_FAIL(job->error, SX_ERR_NUMERIC,
                                      "a value of the kernel is not finite; scale the data");
    engine->kernels =
        single_will_do(engine, params->C, widest) ? engine->in_single : engine->in_double;
}
