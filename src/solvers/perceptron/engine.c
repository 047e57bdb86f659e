#include "solvers/perceptron/engine.h"

#include <string.h>

enum { PACK_BLOCK_VALUES = 1 << 18, SAMPLED_ROWS = 16 };

static const double pack_value_seconds = 0.4e-9, pack_row_seconds = 2e-9;

int sx_engine_team_size(const sx_engine *engine, double seconds) {
    int size = sx_team_size(&engine->watch.job->context, seconds);
    return size < engine->most_threads ? size : engine->most_threads;
}

sx_status sx_engine_run(sx_engine *engine, int size, void (*job)(void *work, sx_member me),
                        void *work) {
    sx_job *fit = engine->watch.job;
    int granted = sx_team_run(&fit->context, size, job, work);
    if (granted > fit->outcome.threads_used)
        fit->outcome.threads_used = granted;
    return sx_watch_status(&engine->watch);
}

typedef struct {
    sx_engine *engine;
    sx_packer *packer;
} packing;

static void pack_share(void *work, sx_member me) {
    const packing *p = work;
    const sx_matrix *data = &p->engine->course.data;
    sx_span share = sx_team_share(me, data->rows, SX_BLOCK_ROWS);
    size_t block = sx_round_up(PACK_BLOCK_VALUES / data->dims + 1, SX_BLOCK_ROWS);
    for (size_t begin = share.begin; begin < share.end; begin += block) {
        size_t end = sx_min(begin + block, share.end);
        if (!p->packer(p->engine, (sx_span){begin, end}))
            sx_watch_fail(&p->engine->watch, SX_ERR_NUMERIC);
        if (!sx_watch_allows(&p->engine->watch, me.rank, (end - begin) * data->dims))
            return;
    }
}

sx_status sx_engine_pack(sx_engine *engine, sx_packer *packer) {
    const sx_matrix *data = &engine->course.data;
    double seconds =
        (double)data->rows * (pack_row_seconds + (double)data->dims * pack_value_seconds);
    packing p = {engine, packer};
    SX_TRY(sx_engine_run(engine, sx_engine_team_size(engine, seconds), pack_share, &p));
    engine->tame = true;
    return SX_OK;
}

static bool pack_nothing(sx_engine *engine, sx_span rows) {
    const sx_matrix *data = &engine->course.data;
    return engine->plain->tame(data->x + rows.begin * data->dims,
                               (rows.end - rows.begin) * data->dims);
}

sx_status sx_engine_check_tame(sx_engine *engine) {
    if (engine->tame)
        return SX_OK;
    return sx_engine_pack(engine, pack_nothing);
}

void sx_engine_encode_mean(const sx_engine *engine, const double *weights, size_t count,
                           double *mean, sx_word *code) {
    size_t dims = engine->course.data.dims, stride = sx_weights_stride(dims);
    memset(mean, 0, stride * sizeof(double));
    for (size_t k = 0; k < count; k++)
        for (size_t j = 0; j <= dims; j++)
            mean[j] += weights[k * stride + j];
    engine->encode_weights(engine, mean, 1, code);
}

/* About the length of a row, if that is small. */
static double bias_unit_for(const sx_matrix *data) {
    double square = 0;
    for (size_t k = 0; k < SAMPLED_ROWS; k++)
        square += sx_square_of(data->x + k * data->rows / SAMPLED_ROWS * data->dims, data->dims);
    double length = sqrt(square / SAMPLED_ROWS);
    return length > 0 && length < 0.25 ? ldexp(1, ilogb(fmax(length, 0x1p-100))) : 1;
}

static bool pack_codes(sx_engine *engine, sx_span places) {
    float blur = engine->encode_rows(engine, places), most = engine->blur;
    while (blur > most && !atomic_compare_exchange_weak(&engine->blur, &most, blur)) {
    }
    return blur < INFINITY;
}

sx_status sx_engine_need_codes(sx_engine *engine) {
    if (engine->codes)
        return SX_OK;
    sx_job *job = engine->watch.job;
    engine->bias_unit = bias_unit_for(job->data);
    engine->code = SX_NEW(&job->arena, sx_word, engine->words);
    engine->lengths = SX_NEW(&job->arena, float, job->data->rows);
    engine->codes = SX_NEW(&job->arena, sx_word, job->data->rows * engine->words + SX_CODE_SLACK);
    if (job->arena.failed)
        return SX_OUT_OF_MEMORY(job->error);
    memset(engine->codes + job->data->rows * engine->words, 0, SX_CODE_SLACK * sizeof(sx_word));
    return sx_engine_pack(engine, pack_codes);
}
