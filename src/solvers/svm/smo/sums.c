/* Sums of kernel values, term by term. The terms' rows, the sources, are converted once. Each
 * member then takes a few targets at a time, and multiplies all sources by them, a block at a time.
 */
#include <string.h>

#include "solvers/svm/smo/bytes.h"
#include "solvers/svm/smo/expansion.h"
#include "solvers/svm/smo/operands.h"

/* Sources are converted in groups, and multiplied in blocks. A library needs larger ones. */
enum { GROUP_SOURCES = 8 * SX_SMO_TILE, BLOCK_SOURCES = 4 * GROUP_SOURCES };
enum { BLOCK_TARGETS = SX_SMO_WIDEST_PANEL, BLAS_TARGETS = 4 * BLOCK_TARGETS };

typedef struct {
    sx_multiplier by;
    sx_terms batch; /* the sources that are converted now */
    void *sources, *weights;
    bool in_bytes;
    const double *linear_part; /* what bytes leave out; it goes with the first batch */
    const uint32_t *targets;
    double *values;
    size_t columns; /* the targets that go together */
    sx_desks panels, blocks;
} summing;

static void convert_sources(void *work, sx_span items, int rank) {
    (void)rank;
    const summing *s = work;
    const uint32_t *rows = s->batch.rows + items.begin;
    size_t count = items.end - items.begin;
    sx_left_operand(&s->by, rows, count,
                    sx_reals_from(&s->by, s->sources, items.begin * s->by.depth));
    double weights[GROUP_SOURCES] = {0};
    for (size_t i = 0; i < count; i++)
        weights[i] =
            s->batch.coefficients[items.begin + i] * sx_engine_factor(s->by.engine, rows[i]);
    s->by.kernels->convert(weights, sx_round_up(count, SX_SMO_TILE),
                           sx_reals_from(&s->by, s->weights, items.begin));
}

static void add_linear_part(const summing *s, const uint32_t *rows, size_t count, double *sums) {
    const sx_engine *engine = s->by.engine;
    for (size_t j = 0; j < count; j++)
        sums[j] = s->linear_part[engine->space.dims];
    engine->rows->subtract_scores(&engine->space, rows, count, s->linear_part, sums);
}

static void add_sources(const summing *s, const uint32_t *rows, size_t count, int rank,
                        double *sums) {
    const sx_multiplier *by = &s->by;
    sx_block block = {by->by_blas ? sx_desk(s->blocks, rank) : NULL, 0, count, s->columns};
    sx_operands operands = {.right = sx_desk(s->panels, rank)};
    sx_right_operand(by, rows, count, sx_desk(s->panels, rank));
    for (size_t first = 0; first < s->batch.count; first += BLOCK_SOURCES) {
        block.rows = sx_min(BLOCK_SOURCES, sx_round_up(s->batch.count - first, SX_SMO_TILE));
        operands.left = sx_reals_from(by, s->sources, first * by->depth);
        if (by->by_blas)
            sx_multiply(by, operands, block);
        by->kernels->add_sums(&by->engine->space, operands, block,
                              sx_reals_from(by, s->weights, first), sums);
    }
}

static void subtract_from_targets(void *work, sx_span items, int rank) {
    const summing *s = work;
    const sx_engine *engine = s->by.engine;
    const uint32_t *rows = s->targets + items.begin;
    size_t count = items.end - items.begin;
    double sums[2 * BLAS_TARGETS], linear[BLOCK_TARGETS] = {0};
    memset(sums, 0, 2 * s->columns * sizeof *sums);
    if (s->linear_part) /* first, since it fetches the rows best */
        add_linear_part(s, rows, count, linear);
    add_sources(s, rows, count, rank, sums);
    for (size_t j = 0; s->in_bytes && j < count; j++) {
        sx_note_byte_error(engine, rows[j], sums[j], sums[s->columns + j]);
        sums[j] += linear[j];
    }
    for (size_t j = 0; j < count; j++)
        s->values[items.begin + j] -= sums[j] * sx_engine_factor(engine, rows[j]);
}

/* How many targets go together changes no sum. Fewer suit a short list, and very long rows. */
static size_t columns_for(const sx_multiplier *by, size_t targets) {
    size_t panel = by->kernels->panel;
    size_t share = sx_round_up(targets / (4 * (size_t)by->engine->crew.size) + 1, panel);
    if (by->engine->space.dims > SX_MANY_FEATURES)
        return panel;
    return sx_min(by->by_blas ? BLAS_TARGETS : BLOCK_TARGETS, share);
}

void sx_engine_subtract_terms(sx_engine *engine, sx_precision precision, sx_terms terms,
                              const uint32_t *rows, size_t count, double *values) {
    if (!count)
        return;
    sx_arena_mark mark = sx_arena_here(engine->arena);
    summing s = {.by = sx_multiplier_for(engine, precision), .targets = rows, .values = values};
    size_t dims = engine->space.dims, size = s.by.kernels->size;
    size_t batch = sx_cached_rows(&s.by, GROUP_SOURCES);
    size_t room = sx_round_up(sx_min(batch, terms.count), GROUP_SOURCES);
    s.sources = sx_arena_alloc(engine->arena, room * s.by.depth, size);
    s.weights = sx_arena_alloc(engine->arena, room, size);
    s.columns = columns_for(&s.by, count);
    s.panels = sx_desks_new(&s.by, s.columns * s.by.depth);
    if (s.by.by_blas)
        s.blocks = sx_desks_new(&s.by, BLOCK_SOURCES * s.columns);
    s.in_bytes = precision == SX_ROUGH;
    s.linear_part = s.in_bytes ? sx_linear_part(engine, terms) : NULL;
    for (size_t first = 0; first < terms.count; first += batch, s.linear_part = NULL) {
        s.batch = (sx_terms){terms.rows + first, terms.coefficients + first,
                             sx_min(batch, terms.count - first)};
        double converting = (double)(s.batch.count * dims) * SX_SECONDS_A_VALUE;
        sx_crew_share(&engine->crew,
                      (sx_loop){convert_sources, &s, s.batch.count, GROUP_SOURCES, converting});
        double seconds = (double)count * (double)s.batch.count * sx_engine_entry_seconds(dims);
        sx_crew_share(&engine->crew,
                      (sx_loop){subtract_from_targets, &s, count, s.columns, seconds});
    }
    sx_arena_rewind(engine->arena, mark);
}

static void subtract_rest(sx_engine *engine, sx_precision precision, sx_terms terms,
                          const uint32_t *rows, size_t count, const bool *done, double *values) {
    sx_terms rest = {SX_NEW(engine->arena, uint32_t, count), SX_NEW(engine->arena, double, count),
                     0};
    if (engine->arena->failed)
        return;
    for (size_t i = 0; i < count; i++)
        if (!done[i]) {
            rest.rows[rest.count] = rows[i];
            rest.coefficients[rest.count++] = values[i];
        }
    sx_engine_subtract_terms(engine, precision, terms, rest.rows, rest.count, rest.coefficients);
    for (size_t i = 0, k = 0; k < rest.count; i++)
        if (!done[i])
            values[i] = rest.coefficients[k++];
}

void sx_engine_subtract(sx_engine *engine, sx_precision precision, sx_terms terms,
                        const uint32_t *rows, size_t count, double *values) {
    if (!terms.count || !count)
        return;
    sx_arena_mark mark = sx_arena_here(engine->arena);
    bool rbf = engine->space.kernel == SX_KERNEL_RBF;
    const bool *done =
        rbf ? sx_subtract_series(engine, precision, terms, rows, count, values) : NULL;
    if (done)
        subtract_rest(engine, precision, terms, rows, count, done, values);
    else if (engine->space.kernel == SX_KERNEL_LINEAR)
        sx_engine_subtract_scores(engine, sx_engine_weights(engine, terms), rows, count, values);
    else
        sx_engine_subtract_terms(engine, precision, terms, rows, count, values);
    sx_arena_rewind(engine->arena, mark);
}
