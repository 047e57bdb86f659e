#include "solvers/perceptron/ranking.h"

#include <string.h>

enum { BLOCK = 256, STEPS = 64, GRADES = 2 * STEPS };

size_t sx_ranking_bytes(const sx_engine *engine) {
    const sx_matrix *data = &engine->course.data;
    return data->rows * (sizeof(uint32_t) + 1) + sx_weights_stride(data->dims) * sizeof(double) +
           (engine->words + engine->scratch) * sizeof(float);
}

sx_ranking sx_ranking_new(const sx_engine *engine, sx_arena *arena) {
    const sx_matrix *data = &engine->course.data;
    return (sx_ranking){.places = SX_NEW(arena, uint32_t, data->rows),
                        .mean = SX_NEW(arena, double, sx_weights_stride(data->dims)),
                        .code = SX_NEW(arena, sx_word, engine->words + SX_CODE_SLACK),
                        .grades = SX_NEW(arena, uint8_t, data->rows),
                        .scratch = SX_NEW(arena, float, engine->scratch)};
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

static void encode_mean(const sx_engine *engine, const sx_ranking *ranking, const double *weights,
                        size_t count) {
    size_t dims = engine->course.data.dims, stride = sx_weights_stride(dims);
    memset(ranking->mean, 0, stride * sizeof(double));
    for (size_t k = 0; k < count; k++)
        for (size_t j = 0; j <= dims; j++)
            ranking->mean[j] += weights[k * stride + j];
    engine->encode_weights(engine, ranking->mean, 1, ranking->code);
}

/* A counting sort. It is stable, so each grade's rows are read in the order they lie in memory. */
void sx_rank(const sx_engine *engine, const double *weights, size_t count,
             const sx_ranking *ranking) {
    uint32_t *places = ranking->places;
    size_t rows = engine->course.data.rows;
    uint8_t *grades = ranking->grades;
    uint32_t starts[GRADES + 1] = {0};
    encode_mean(engine, ranking, weights, count);
    for (size_t begin = 0; begin < rows; begin += BLOCK) {
        float cosines[BLOCK];
        size_t end = sx_min(begin + BLOCK, rows);
        for (size_t place = begin; place < end; place++)
            places[place] = (uint32_t)place;
        sx_selection block = sx_engine_select(engine, places + begin, end - begin);
        engine->cosines(engine, &block, ranking->code, cosines, ranking->scratch);
        for (size_t place = begin; place < end; place++)
            grades[place] = grade_of(cosines[place - begin]);
    }
    for (size_t place = 0; place < rows; place++)
        starts[grades[place] + 1]++;
    for (size_t grade = 1; grade < GRADES; grade++)
        starts[grade] += starts[grade - 1];
    for (size_t place = 0; place < rows; place++)
        places[starts[grades[place]]++] = (uint32_t)place;
}
