#include "solvers/svm/smo/bytes.h"

#include <math.h>

/* With a larger epsilon, too many rows would be in doubt. */
static const double roughest = 1e-4;

/* What bytes get wrong depends too much on the data to be foreseen, so it is measured, on sums of
 * rows spread over the data. The Gram matrices' error comes on top. */
static double measure_epsilon(sx_engine *engine, size_t rows) {
    enum { SOURCES = 48, TARGETS = 32, SAMPLE = SOURCES + TARGETS };
    uint32_t sample[SAMPLE];
    double signs[SOURCES], rough[TARGETS] = {0}, single[TARGETS] = {0}, squares = 0;
    for (size_t i = 0; i < SAMPLE; i++)
        sample[i] = (uint32_t)(i * 17 % SAMPLE * rows / SAMPLE);
    for (size_t i = 0; i < SOURCES; i++)
        signs[i] = i % 2 ? 1 : -1;
    sx_terms terms = {sample, signs, SOURCES};
    sx_engine_subtract_terms(engine, SX_ROUGH, terms, sample + SOURCES, TARGETS, rough);
    sx_engine_subtract_terms(engine, SX_SINGLE, terms, sample + SOURCES, TARGETS, single);
    for (size_t i = 0; i < TARGETS; i++)
        squares += (rough[i] - single[i]) * (rough[i] - single[i]);
    double in_coarse = sx_engine_variance(engine, terms, SX_COARSE);
    return engine->epsilons[SX_COARSE] * sqrt(1 + squares / TARGETS / in_coarse);
}

void sx_consider_bytes(sx_engine *engine) {
    size_t rows = engine->crew.job->data->rows;
    engine->epsilons[SX_ROUGH] = measure_epsilon(engine, rows);
    if (!(engine->epsilons[SX_ROUGH] <= roughest))
        return;
    engine->byte_errors = SX_ZEROS(engine->arena, double, rows);
    engine->precision = SX_ROUGH;
}

const double *sx_linear_part(sx_engine *engine, sx_terms terms) {
    sx_terms weighted = {terms.rows, SX_NEW(engine->arena, double, terms.count), terms.count};
    if (!weighted.coefficients)
        return NULL;
    for (size_t i = 0; i < terms.count; i++)
        weighted.coefficients[i] = terms.coefficients[i] * sx_engine_factor(engine, terms.rows[i]);
    double *part = sx_engine_weights(engine, weighted);
    for (size_t j = 0; part && j < engine->space.dims; j++)
        part[j] *= -M_LN2 * engine->space.scale * engine->space.scale;
    return part;
}

/* Rounding moves each feature by a deviation of q = step / sqrt(12). That changes the rest of two
 * like rows of length |a| by a share of about 2 q (|a| ln 2 + 1 / |a|). The terms' errors may be
 * independent or, as for exact copies, all alike. */
void sx_note_byte_error(const sx_engine *engine, uint32_t row, double rest, double squares) {
    if (!engine->byte_errors)
        return;
    double q = engine->space.steps[row] * engine->space.scale / sqrt(12);
    double length = sx_engine_length(engine, row) + q;
    double error = 2 * q * (length * M_LN2 + 1 / length) * sx_engine_factor(engine, row) *
                   (SX_DEVIATIONS * sqrt(squares) + 2 * fabs(rest));
    double *all = &engine->byte_errors[row];
    *all = sqrt(*all * *all + error * error);
}
