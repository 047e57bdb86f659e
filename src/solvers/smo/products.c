/* The engine's blocks of the kernel matrix. Rows are converted as they are needed, so there is no
 * copy of the data, and the precision can change from one call to the next. */
#include <string.h>

#include "solvers/smo/engine.h"

enum {
    PACKED_BYTES = 4 << 20, /* sources that are packed at a time, to stay in the last cache */
    COLUMNS = 512,          /* sources to a block */
    STRIDE = COLUMNS + 64,  /* no power of two, so that a block spreads over the cache's sets */
    APART = 2048,           /* reals between members' scratch, beyond the reach of prefetching */
    MOST_TILE_ROWS = 16 * SX_SMO_TILE
};

double sx_engine_entry_seconds(size_t dims) {
    return 2e-10 + 2.4e-11 * (double)dims;
}

/* Reals to a gathered or packed row. */
static size_t depth_of(const sx_engine *engine) {
    return sx_round_up(engine->space.dims, engine->kernels->packing) / engine->kernels->packing;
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

/* Copies rows one after another, and zeros up to a multiple of `step` rows. */
static void gather_padded(const sx_engine *engine, const uint32_t *rows, size_t count, size_t step,
                          void *to) {
    size_t depth = depth_of(engine), padding = sx_round_up(count, step) - count;
    engine->kernels->gather(&engine->space, rows, (sx_block){to, count, depth, depth});
    if (padding)
        memset(offset(engine, to, count * depth), 0, padding * depth * engine->kernels->size);
}

static void pack_sources(void *work, sx_span items, int rank) {
    (void)rank;
    const product *p = work;
    const sx_engine *engine = p->engine;
    const uint32_t *rows = p->sources + p->first + items.begin;
    size_t count = items.end - items.begin;
    void *to = offset(engine, p->packed, items.begin * depth_of(engine));
    if (uses_blas(engine))
        gather_padded(engine, rows, count, engine->kernels->panel, to);
    else
        engine->kernels->pack(&engine->space, rows, count, to);

    double weights[SX_SMO_WIDEST_PANEL];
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
    const void *packed = offset(engine, p->packed, column * depth_of(engine));
    if (uses_blas(engine))
        multiply_by_blas(engine, tile, packed, out);
    else if (engine->by_distance)
        engine->kernels->distances(&engine->space, tile, packed, out);
    else
        engine->kernels->products(&engine->space, tile, packed, out);
}

static const void *gather_tile(const product *p, const uint32_t *rows, size_t count, int rank) {
    const sx_engine *engine = p->engine;
    void *tile = offset(engine, p->tiles, (size_t)rank * p->tile_stride);
    gather_padded(engine, rows, count, SX_SMO_TILE, tile);
    return tile;
}

static void subtract_tile(void *work, sx_span items, int rank) {
    const product *p = work;
    const sx_engine *engine = p->engine;
    const uint32_t *rows = p->targets + items.begin;
    sx_block block = {offset(engine, p->blocks, (size_t)rank * (p->tile_rows * STRIDE + APART)),
                      items.end - items.begin, 0, STRIDE};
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
    if (dims > 4096) /* where the members' tiles would take too much memory */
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
    size_t depth = depth_of(engine), members = (size_t)engine->crew.size;
    size_t batch = sx_round_up(PACKED_BYTES / (size * (depth + 1)) + 1, SX_SMO_WIDEST_PANEL);
    size_t room = sx_round_up(sx_min(batch, sources), panel);
    p->tile_rows = tile_rows_for(engine);
    p->tile_stride = sx_round_up(p->tile_rows * depth, 32) + APART;
    p->packed = sx_arena_alloc(engine->arena, room * depth, size);
    p->weights = sx_arena_alloc(engine->arena, room, size);
    p->tiles = sx_arena_alloc(engine->arena, members * p->tile_stride, size);
    if (!p->gram.at)
        p->blocks = sx_arena_alloc(engine->arena, members * (p->tile_rows * STRIDE + APART), size);

    for (p->first = 0; p->first < sources; p->first += batch) {
        p->count = sx_min(batch, sources - p->first);
        double packing = (double)(p->count * dims) * SX_SECONDS_A_VALUE;
        sx_crew_share(&engine->crew, (sx_loop){pack_sources, p, p->count, panel, packing});
        size_t rows = p->gram.at ? targets - p->first : targets;
        double seconds = (double)rows * (double)p->count * sx_engine_entry_seconds(dims);
        sx_crew_share(&engine->crew, (sx_loop){body, p, rows, p->tile_rows, seconds});
    }
    sx_arena_rewind(engine->arena, mark);
}

/* Large Gram matrices take turns in one block, since fresh pages would cost as much as filling
 * them. */
static void *gram_space(sx_engine *engine, size_t bytes) {
    if (bytes <= 1 << 20)
        return sx_arena_alloc(engine->arena, bytes, 1);
    if (bytes > engine->gram_arena.used) {
        sx_arena_free(&engine->gram_arena);
        engine->gram = sx_arena_alloc(&engine->gram_arena, bytes + bytes / 16, 1);
        engine->arena->failed |= !engine->gram;
    }
    return engine->gram;
}

sx_block sx_engine_gram(sx_engine *engine, const uint32_t *rows, size_t count) {
    size_t size = engine->kernels->size, panel = engine->kernels->panel;
    size_t padded = sx_round_up(count, panel);
    /* An odd number of panels to a row keeps a column from filling one set of the cache. */
    sx_block gram = {NULL, count, count, (padded / panel | 1) * panel};
    gram.at = gram_space(engine, (padded + SX_SMO_TILE) * gram.stride * size);
    if (!gram.at)
        return gram;
    product p = {.engine = engine, .targets = rows, .sources = rows, .gram = gram};
    run_product(engine, &p, count, count, gram_tile);
    memset(offset(engine, gram.at, count * gram.stride), 0, (padded - count) * gram.stride * size);
    double seconds = (double)(count * count) * SX_SECONDS_A_VALUE / 2;
    sx_crew_share(&engine->crew, (sx_loop){mirror_columns, &p, count, panel, seconds});
    return gram;
}

void sx_engine_subtract(sx_engine *engine, sx_terms terms, const uint32_t *rows, size_t count,
                        double *values) {
    if (!terms.count || !count)
        return;
    sx_arena_mark mark = sx_arena_here(engine->arena);
    product p = {engine, rows, terms.rows, terms.coefficients, .values = values};
    if (engine->space.kernel == SX_KERNEL_LINEAR)
        sx_engine_subtract_scores(engine, sx_engine_weights(engine, terms), rows, count, values);
    else
        run_product(engine, &p, terms.count, count, subtract_tile);
    sx_arena_rewind(engine->arena, mark);
}
