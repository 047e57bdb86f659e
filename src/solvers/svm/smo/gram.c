/* A working set's Gram matrix. It is computed up to the diagonal and then mirrored, but for what
 * the last one had already. A small one may instead get only the rows that steps use. */
#include <string.h>

#include "solvers/svm/smo/operands.h"

enum { MOST_TILE_ROWS = 16 * SX_SMO_TILE };

typedef struct {
    sx_multiplier by;
    const uint32_t *rows;
    sx_block gram;
    size_t known;        /* the rows that are there already */
    size_t first, count; /* the columns that are packed now */
    void *columns, *factors;
    size_t tile_rows;
    sx_desks tiles;
} filling;

static void pack_columns(void *work, sx_span items, int rank) {
    (void)rank;
    const filling *f = work;
    const uint32_t *rows = f->rows + f->first + items.begin;
    size_t count = items.end - items.begin;
    sx_right_operand(&f->by, rows, count,
                     sx_reals_from(&f->by, f->columns, items.begin * f->by.depth));
    double factors[SX_SMO_WIDEST_PANEL] = {0};
    for (size_t i = 0; i < count; i++)
        factors[i] = sx_engine_factor(f->by.engine, rows[i]);
    f->by.kernels->convert(factors, f->by.kernels->panel,
                           sx_reals_from(&f->by, f->factors, items.begin));
}

/* The part of a tile's rows that lies in the packed columns, up to the diagonal. The longest rows
 * come first, so that the members finish together. */
static void fill_tile(void *work, sx_span items, int rank) {
    const filling *f = work;
    const sx_multiplier *by = &f->by;
    size_t top = sx_max(f->first, f->known), last_tile = (f->gram.rows - top - 1) / f->tile_rows;
    size_t row = top + (last_tile - items.begin / f->tile_rows) * f->tile_rows;
    size_t below = row - f->first;
    sx_block block = {sx_reals_from(by, f->gram.at, row * f->gram.stride + f->first),
                      sx_min(f->tile_rows, f->gram.rows - row), 0, f->gram.stride};
    block.columns = sx_min(sx_round_up(below + block.rows, by->kernels->panel), f->count);
    sx_left_operand(by, f->rows + row, block.rows, sx_desk(f->tiles, rank));
    sx_multiply(by, (sx_operands){sx_desk(f->tiles, rank), f->columns}, block);

    double factors[MOST_TILE_ROWS];
    for (size_t i = 0; i < block.rows; i++)
        factors[i] = sx_engine_factor(by->engine, f->rows[row + i]);
    by->kernels->finish(&by->engine->space, block, factors, f->factors);
}

static void mirror_columns(void *work, sx_span items, int rank) {
    (void)rank;
    const filling *f = work;
    f->by.kernels->mirror(f->gram, f->known, items.begin,
                          sx_round_up(items.end, f->by.kernels->panel));
}

/* With few features a tile's block should stay in the first cache. With many, a tall tile spreads
 * the cost of fetching the columns. */
static size_t tile_rows_for(const sx_multiplier *by) {
    size_t dims = by->engine->space.dims;
    if (dims > SX_MANY_FEATURES)
        return SX_SMO_TILE;
    if (by->by_blas)
        return MOST_TILE_ROWS;
    return dims < 32 ? 2 * SX_SMO_TILE : 8 * SX_SMO_TILE;
}

static void fill_to_diagonal(sx_engine *engine, filling *f) {
    sx_arena_mark mark = sx_arena_here(engine->arena);
    size_t dims = engine->space.dims, size = f->by.kernels->size, panel = f->by.kernels->panel;
    size_t batch = sx_cached_rows(&f->by, SX_SMO_WIDEST_PANEL);
    size_t room = sx_round_up(sx_min(batch, f->gram.rows), panel);
    f->columns = sx_arena_alloc(engine->arena, room * f->by.depth, size);
    f->factors = sx_arena_alloc(engine->arena, room, size);
    f->tile_rows = tile_rows_for(&f->by);
    f->tiles = sx_desks_new(&f->by, f->tile_rows * f->by.depth);
    for (f->first = 0; f->first < f->gram.rows; f->first += batch) {
        size_t rows = f->gram.rows - sx_max(f->first, f->known);
        f->count = sx_min(batch, f->gram.rows - f->first);
        double packing = (double)(f->count * dims) * SX_SECONDS_A_VALUE;
        sx_crew_share(&engine->crew, (sx_loop){pack_columns, f, f->count, panel, packing});
        double seconds = (double)(rows * f->count) * sx_engine_entry_seconds(dims);
        sx_crew_share(&engine->crew, (sx_loop){fill_tile, f, rows, f->tile_rows, seconds});
    }
    sx_arena_rewind(engine->arena, mark);
}

static void fill_whole(sx_engine *engine, filling *f) {
    size_t count = f->gram.rows, stride = f->gram.stride, panel = f->by.kernels->panel;
    fill_to_diagonal(engine, f);
    memset(sx_reals_from(&f->by, f->gram.at, count * stride), 0,
           (sx_round_up(count, panel) - count) * stride * f->by.kernels->size);
    double seconds = (double)(count * (count - f->known)) * SX_SECONDS_A_VALUE / 2;
    sx_crew_share(&engine->crew, (sx_loop){mirror_columns, f, count, panel, seconds});
}

static void fill_row(const sx_gram *gram, size_t row) {
    const filling *f = gram->source;
    const sx_multiplier *by = &f->by;
    sx_block block = {sx_reals_from(by, f->gram.at, row * f->gram.stride), 1, f->count,
                      f->gram.stride};
    sx_multiply(by, (sx_operands){sx_reals_from(by, f->tiles.at, row * by->depth), f->columns},
                block);
    double factor = sx_engine_factor(by->engine, f->rows[row]);
    by->kernels->finish(&by->engine->space, block, &factor, f->factors);
    gram->missing[row] = false;
}

static void fill_on_demand(sx_engine *engine, filling *f, sx_gram *gram) {
    size_t count = f->gram.rows, size = f->by.kernels->size, panel = f->by.kernels->panel;
    f->count = count;
    f->columns = sx_arena_alloc(engine->arena, f->gram.stride * f->by.depth, size);
    f->factors = sx_arena_alloc(engine->arena, f->gram.stride, size);
    f->tiles.at = sx_arena_alloc(engine->arena, (count + SX_SMO_TILE) * f->by.depth, size);
    *gram = (sx_gram){f->gram, SX_NEW(engine->arena, bool, count),
                      SX_NEW(engine->arena, double, count), fill_row, f};
    if (engine->arena->failed)
        return;
    memset(gram->missing, true, count);
    if (engine->space.kernel == SX_KERNEL_LINEAR)
        engine->rows->norms(&engine->space, f->rows, count, gram->diagonal);
    for (size_t i = 0; engine->space.kernel == SX_KERNEL_RBF && i < count; i++)
        gram->diagonal[i] = 1;
    sx_left_operand(&f->by, f->rows, count, f->tiles.at);
    for (size_t first = 0; first < count; first += panel)
        pack_columns(f, (sx_span){first, sx_min(first + panel, count)}, 0);
}

static void *new_matrix(sx_arena *arena, const sx_smo_kernels *kernels, size_t count) {
    size_t rows = sx_round_up(count, kernels->panel) + SX_SMO_TILE;
    return sx_arena_alloc(arena, rows * sx_stride_for(kernels, count), kernels->size);
}

size_t sx_engine_kept_rows(const sx_engine *engine, const uint32_t *rows, size_t count) {
    const sx_kept_gram *kept = &engine->kept;
    size_t same = 0;
    while (kept->kernels == sx_engine_gram_kernels(engine) && same < sx_min(count, kept->count) &&
           rows[same] == kept->rows[same])
        same++;
    return same;
}

/* Finds the kept matrix's room for these rows, and what it has of them. Room is never given back
 * unless it is too small, since fresh pages cost as much as filling them. */
static void use_kept(sx_engine *engine, filling *f, size_t room) {
    sx_kept_gram *kept = &engine->kept;
    size_t count = f->gram.rows;
    if (count > kept->room || kept->kernels != f->by.kernels) {
        sx_engine_drop_gram(engine);
        kept->rows = SX_NEW(&kept->arena, uint32_t, room);
        kept->at = new_matrix(&kept->arena, f->by.kernels, room);
        if (kept->arena.failed) {
            engine->arena->failed = true;
            return;
        }
        kept->kernels = f->by.kernels;
        kept->room = room;
    }
    size_t same = sx_engine_kept_rows(engine, f->rows, count), panel = f->by.kernels->panel;
    f->known = same == count && count == kept->count ? count : same / panel * panel;
    f->gram.at = kept->at;
    f->gram.stride = sx_stride_for(f->by.kernels, kept->room);
    memcpy(kept->rows, f->rows, count * sizeof *kept->rows);
    kept->count = count;
}

/* A row alone costs as much a value as a block does, if features are few. Steps need the
 * diagonal beforehand, which is not at hand for poly. */
static bool is_cheap_by_the_row(const sx_multiplier *by) {
    const sx_space *space = &by->engine->space;
    return space->kernel != SX_KERNEL_POLY && !space->by_distance && !by->by_blas &&
           space->dims <= 24;
}

sx_gram sx_engine_gram(sx_engine *engine, const uint32_t *rows, size_t count, size_t room) {
    filling *f = SX_NEW(engine->arena, filling, 1);
    if (!f)
        return (sx_gram){0};
    *f = (filling){.by = sx_multiplier_for(engine, sx_engine_gram_precision(engine)), .rows = rows};
    f->gram = (sx_block){NULL, count, count, sx_stride_for(f->by.kernels, count)};
    if (count > SX_BRIEF_GRAM_ROWS)
        use_kept(engine, f, room);
    else
        f->gram.at = new_matrix(engine->arena, f->by.kernels, count);
    sx_gram gram = {.block = f->gram};
    if (engine->arena->failed || f->known == count)
        return gram;
    if (count <= SX_BRIEF_GRAM_ROWS && is_cheap_by_the_row(&f->by))
        fill_on_demand(engine, f, &gram);
    else
        fill_whole(engine, f);
    return gram;
}
