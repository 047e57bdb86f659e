/* The engine of our own kernels. A walk starts on the rows as given, so a short one packs nothing.
 */
#include <limits.h>
#include <string.h>

#include "solvers/perceptron/engine.h"

static const double epochs_that_repay_packing = 2;

static const sx_code_kernels *kernels(const sx_engine *engine) {
    return engine->library;
}

static bool pack_columns(const sx_engine *engine, sx_span places) {
    return engine->plain->pack_columns(&engine->course, places.begin, places.end, engine->columns);
}

static sx_status need_columns(sx_engine *engine) {
    if (engine->columns)
        return SX_OK;
    sx_job *job = engine->watch.job;
    size_t rows = job->data->rows, count = job->data->dims + 1, stride = sx_column_stride(rows);
    engine->columns = SX_NEW(&job->arena, double, count *stride);
    if (!engine->columns)
        return SX_OUT_OF_MEMORY(job->error);
    for (size_t j = 0; j < count; j++)
        memset(engine->columns + j * stride + rows, 0, SX_COLUMN_SLACK * sizeof(double));
    return sx_engine_pack(engine, pack_columns);
}

static bool is_narrow(const sx_engine *engine) {
    return engine->course.data.dims <= SX_NARROW_DIMS;
}

static sx_status prepare_walk(sx_engine *engine, double epochs_left) {
    if (epochs_left < epochs_that_repay_packing)
        return SX_OK;
    return is_narrow(engine) ? need_columns(engine) : sx_engine_need_codes(engine);
}

static bool walk(const sx_engine *engine, sx_walk *state, size_t end, uint64_t until) {
    if (engine->columns)
        engine->plain->walk_columns(state, end, until, engine->columns);
    else if (engine->codes && !is_narrow(engine))
        engine->plain->walk_codes(state, end, until, engine->codes, engine->code);
    else
        return engine->plain->walk_rows(state, end, until);
    return true;
}

static bool encode_rows(const sx_engine *engine, sx_span places) {
    return kernels(engine)->encode_rows(&engine->course, places.begin, places.end, engine->codes);
}

static void encode_weights(const sx_engine *engine, const double *weights, size_t count,
                           sx_word *codes) {
    kernels(engine)->encode_weights(weights, engine->course.data.dims, count, codes);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the other engine writes to it */
static void tally(const sx_engine *engine, const sx_tally *request, float *scratch) {
    (void)scratch;
    kernels(engine)->tally(request);
}

static void cosines(const sx_engine *engine, sx_span places, const sx_word *code, float *out) {
    kernels(engine)->cosines(engine->codes + places.begin * engine->words, engine->course.data.dims,
                             places.end - places.begin, code, out);
}

sx_status sx_with_simd_engine(sx_engine *engine, sx_engine_user *user) {
    sx_isa isa = engine->watch.job->context.isa;
    engine->plain = sx_walk_for(isa);
    engine->library = sx_code_for(isa);
    engine->most_threads = INT_MAX;
    engine->words = sx_code_words(engine->course.data.dims);
    engine->group = kernels(engine)->group;
    engine->prepare_walk = prepare_walk;
    engine->walk = walk;
    engine->encode_rows = encode_rows;
    engine->encode_weights = encode_weights;
    engine->tally = tally;
    engine->cosines = cosines;
    return user(engine);
}
