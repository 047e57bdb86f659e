/* The engine of our own kernels. A short walk stays on the rows as given, and packs nothing. */
#include <limits.h>
#include <string.h>

#include "solvers/perceptron/engine.h"

/* Columns this small need no fresh pages, and repay packing in the shortest walk. */
enum { FEW_VALUES = 4096 };

static const double epochs_that_repay_columns = 2, epochs_that_repay_blocks = 4;

static sx_isa isa_of(const sx_engine *engine) {
    return engine->watch.job->context.isa;
}

static const sx_code_kernels *kernels(const sx_engine *engine) {
    return engine->library;
}

static bool pack_columns(sx_engine *engine, sx_span places) {
    return sx_columns_for(isa_of(engine))
        ->pack(&engine->course, places.begin, places.end, engine->columns);
}

static sx_status need_columns(sx_engine *engine) {
    sx_job *job = engine->watch.job;
    size_t rows = job->data->rows, count = job->data->dims + 1, stride = sx_column_stride(rows);
    engine->columns = sx_arena_alloc(&job->arena, count, stride * sizeof(double));
    if (!engine->columns)
        return SX_OUT_OF_MEMORY(job->error);
    for (size_t j = 0; j < count; j++)
        memset(engine->columns + j * stride + rows, 0, SX_COLUMN_SLACK * sizeof(double));
    return sx_engine_pack(engine, pack_columns);
}

static bool pack_blocks(sx_engine *engine, sx_span places) {
    return sx_blocks_for(isa_of(engine))
        ->pack(&engine->course, places.begin, places.end, &engine->blocks);
}

static sx_status need_blocks(sx_engine *engine) {
    sx_job *job = engine->watch.job;
    size_t rows = sx_round_up(job->data->rows, SX_BLOCK_ROWS), words = engine->words;
    engine->blocks =
        (sx_blocks){.code = SX_NEW(&job->arena, sx_word, words + SX_CODE_SLACK),
                    .known = SX_NEW(&job->arena, uint16_t, rows / SX_BLOCK_ROWS),
                    .lengths = SX_NEW(&job->arena, float, rows),
                    .codes = SX_NEW(&job->arena, sx_word, rows * words),
                    .effects = sx_arena_alloc(&job->arena, rows, sizeof *engine->blocks.effects)};
    if (job->arena.failed)
        return SX_OUT_OF_MEMORY(job->error);
    return sx_engine_pack(engine, pack_blocks);
}

static sx_status prepare_walk(sx_engine *engine, double epochs_left, bool lasting) {
    const sx_matrix *data = &engine->course.data;
    if (engine->columns || engine->blocks.codes)
        return SX_OK;
    if (data->dims > SX_NARROW_DIMS)
        return lasting && epochs_left >= epochs_that_repay_blocks ? need_blocks(engine) : SX_OK;
    lasting |= data->rows * data->dims <= FEW_VALUES;
    return lasting && epochs_left >= epochs_that_repay_columns ? need_columns(engine) : SX_OK;
}

static bool walk(const sx_engine *engine, sx_walk *state, size_t end, uint64_t until) {
    if (engine->columns)
        sx_columns_for(isa_of(engine))->walk(state, end, until, engine->columns);
    else if (engine->blocks.codes)
        sx_blocks_for(isa_of(engine))->walk(state, end, until, &engine->blocks);
    else
        return engine->plain->walk(state, end, until);
    return true;
}

static float encode_rows(const sx_engine *engine, sx_span places) {
    return kernels(engine)->encode_rows(&engine->course, engine->bias_unit, places.begin,
                                        places.end, engine->codes, engine->lengths);
}

static float encode_weights(const sx_engine *engine, const double *weights, size_t count,
                            sx_word *codes) {
    return kernels(engine)->encode_weights(weights, engine->course.data.dims, engine->bias_unit,
                                           count, codes);
}

/* NOLINTBEGIN(readability-non-const-parameter): the other engine writes to its scratch */
static void tally(const sx_engine *engine, const sx_selection *rows, const sx_panels *panels,
                  float *scratch) {
    (void)scratch;
    kernels(engine)->tally(rows, panels);
}

static void products(const sx_engine *engine, const sx_selection *codes, const sx_word *panels,
                     size_t lanes, float *out, float *scratch) {
    (void)scratch;
    kernels(engine)->products(codes, panels, lanes, out);
}

static void cosines(const sx_engine *engine, const sx_selection *rows, const sx_word *code,
                    float *out, float *scratch) {
    (void)scratch;
    kernels(engine)->cosines(rows, code, out);
}
/* NOLINTEND(readability-non-const-parameter) */

sx_status sx_with_simd_engine(sx_engine *engine, sx_engine_user *user) {
    sx_isa isa = isa_of(engine);
    engine->plain = sx_rows_for(isa);
    engine->boxes = sx_boxes_for(isa);
    engine->tracks = sx_tracks_for(isa);
    engine->ledgers = sx_ledgers_for(isa);
    engine->bytes = sx_bytes_for(isa);
    engine->library = sx_code_for(isa);
    engine->most_threads = INT_MAX;
    engine->words = sx_code_words(engine->course.data.dims);
    engine->group = kernels(engine)->group;
    engine->doubt = sx_code_doubt(engine->course.data.dims);
    engine->prepare_walk = prepare_walk;
    engine->walk = walk;
    engine->encode_rows = encode_rows;
    engine->encode_weights = encode_weights;
    engine->tally = tally;
    engine->seat = kernels(engine)->seat;
    engine->products = products;
    engine->cosines = cosines;
    return user(engine);
}
