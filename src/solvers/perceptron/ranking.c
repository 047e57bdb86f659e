#include "solvers/perceptron/ranking.h"

#include <string.h>

enum { BLOCK = 256, STEPS = 64, GRADES = 2 * STEPS };

typedef struct {
    const sx_engine *engine;
    sx_word *code;
    uint32_t *places;
    uint8_t *grades;            /* by place */
    uint32_t (*counts)[GRADES]; /* by member */
    float *scratch;             /* member after member */
} sorting;

double sx_ranking_work(const sx_engine *engine) {
    return (double)engine->course.data.rows * (sx_cosine_work(engine) + 80);
}

/* Four steps to each doubling, on either side of zero, which suits cosines of any spread. They are
 * a float's exponent and its first two bits. */
static uint8_t grade_of(float cosine) {
    int32_t bits = 0;
    memcpy(&bits, &cosine, sizeof bits);
    int32_t step = ((bits & INT32_MAX) >> 21) - (128 * 4 - STEPS);
    step = step < 0 ? 0 : step;
    return (uint8_t)(bits < 0 ? STEPS - 1 - step : STEPS + step);
}

static void grade_rows(const sorting *s, sx_span share, int rank) {
    const sx_engine *engine = s->engine;
    uint8_t *grades = s->grades;
    for (size_t begin = share.begin; begin < share.end; begin += BLOCK) {
        float cosines[BLOCK];
        uint32_t places[BLOCK];
        size_t count = sx_min(BLOCK, share.end - begin);
        for (size_t i = 0; i < count; i++)
            places[i] = (uint32_t)(begin + i);
        sx_selection block = sx_engine_select(engine, places, count);
        engine->cosines(engine, &block, s->code, cosines,
                        s->scratch + (size_t)rank * engine->scratch);
        for (size_t i = 0; i < count; i++)
            grades[begin + i] = grade_of(cosines[i]);
    }
}

/* A counting sort. It is stable, so each grade's rows are read in the order they lie in memory. */
static void sort_share(void *work, sx_member me) {
    const sorting s = *(const sorting *)work;
    sx_span share = sx_team_share(me, s.engine->course.data.rows, BLOCK);
    grade_rows(&s, share, me.rank);
    uint32_t *counts = memset(s.counts[me.rank], 0, sizeof *s.counts), starts[GRADES] = {0},
             before = 0;
    for (size_t place = share.begin; place < share.end; place++)
        counts[s.grades[place]]++;
    sx_team_barrier(me);
    for (size_t grade = 0; grade < GRADES; grade++) {
        for (int rank = 0; rank < me.size; rank++) {
            starts[grade] = rank == me.rank ? before : starts[grade];
            before += s.counts[rank][grade];
        }
    }
    for (size_t place = share.begin; place < share.end; place++)
        s.places[starts[s.grades[place]]++] = (uint32_t)place;
}

sx_status sx_rank(sx_engine *engine, const double *weights, size_t count, uint32_t *places) {
    sx_job *job = engine->watch.job;
    sx_arena *arena = &job->arena;
    sx_arena_mark mark = sx_arena_here(arena);
    size_t team =
        sx_team_for(engine, sx_ranking_work(engine), (GRADES + engine->scratch) * sizeof(float));
    double *mean = SX_NEW(arena, double, sx_weights_stride(job->data->dims));
    sorting s = {.engine = engine,
                 .code = SX_NEW(arena, sx_word, engine->words + SX_CODE_SLACK),
                 .grades = SX_NEW(arena, uint8_t, job->data->rows),
                 .counts = sx_arena_alloc(arena, team, sizeof *s.counts),
                 .scratch = SX_NEW(arena, float, team * engine->scratch)};
    s.places = places;
    if (arena->failed)
        return SX_OUT_OF_MEMORY(job->error);
    sx_engine_encode_mean(engine, weights, count, mean, s.code);
    SX_TRY(sx_engine_run(engine, (int)team, sort_share, &s));
    sx_arena_rewind(arena, mark);
    return SX_OK;
}
