/* The engine's passes over rows of the data, in double precision. */
#include "solvers/svm/smo/engine.h"

enum { MOST_PARTS = 64 }; /* of a sum over rows; they do not depend on the team */

typedef struct {
    const sx_engine *engine;
    const uint32_t *rows;
    const double *in;
    double *out;
    size_t grain, stride;
} pass;

static void run_pass(sx_engine *engine, pass *p, size_t count, sx_loop_body *body) {
    double seconds = (double)(count * (engine->space.dims + 4)) * SX_SECONDS_A_VALUE;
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
    size_t dims = engine->space.dims, stride = sx_round_up(dims + 1, 16);
    size_t grain = sx_max(pass_grain(engine), terms.count / MOST_PARTS + 1);
    size_t parts = terms.count / grain + 1;
    double *sums = SX_ZEROS(engine->arena, double, (parts * stride));
    pass p = {engine, terms.rows, terms.coefficients, sums, grain, stride};
    run_pass(engine, &p, terms.count, add_part);
    for (size_t part = 1; sums && part < parts; part++)
        for (size_t k = 0; k <= dims; k++)
            sums[k] += sums[part * stride + k];
    return sums;
}

static void subtract_scores(void *work, sx_span items, int rank) {
    (void)rank;
    const pass *p = work;
    p->engine->rows->subtract_scores(&p->engine->space, p->rows + items.begin,
                                     items.end - items.begin, p->in, p->out + items.begin);
}

void sx_engine_subtract_scores(sx_engine *engine, const double *weights, const uint32_t *rows,
                               size_t count, double *values) {
    pass p = {engine, rows, weights, values, pass_grain(engine), 0};
    run_pass(engine, &p, count, subtract_scores);
}

static void measure_rows(void *work, sx_span items, int rank) {
    (void)rank;
    const pass *p = work;
    const sx_engine *engine = p->engine;
    const uint32_t *rows = p->rows + items.begin;
    engine->rows->norms(&engine->space, rows, items.end - items.begin, p->out + items.begin);
    if (engine->space.steps)
        engine->rows->steps(&engine->space, rows, items.end - items.begin,
                            engine->space.steps + items.begin);
}

void sx_engine_measure(sx_engine *engine, const uint32_t *all, size_t count, double *squares) {
    pass p = {engine, all, NULL, squares, pass_grain(engine), 0};
    run_pass(engine, &p, count, measure_rows);
}
