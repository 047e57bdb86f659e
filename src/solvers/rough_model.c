#include "solvers/rough_model.h"

#include <float.h>
#include <math.h>

static const double ROUNDING = FLT_EPSILON / 2;
static const double LARGEST_ERROR = 0.01; /* below this, first-order bounds hold with SLACK */
static const double SLACK = 1.1;

/* The relative error that one of its two points adds to a kernel value. The exponent is a sum of
 * dims products, whose partial sums stay within twice the two half squares; a row's half square is
 * itself such a sum, and rounding the inputs adds a few roundings more. */
static double point_error(double half_square, size_t dims) {
    return SLACK * M_LN2 * ROUNDING * (3 * (double)dims + 12) * half_square;
}

/* Any centre is valid. A few support vectors give one near enough to keep the squares small. */
static void find_centre(double *centre, const sx_model *model) {
    size_t taken = sx_min(model->support_count, 32), dims = model->dims;
    for (size_t k = 0; k < taken; k++) {
        const double *vector = model->support_vectors + k * model->support_count / taken * dims;
        for (size_t j = 0; j < dims; j++)
            centre[j] += vector[j] / (double)taken;
    }
}

void sx_rough_model_start(sx_rough_model *rough, const sx_model *model, sx_arena *arena) {
    size_t count = model->support_count, dims = model->dims;
    double *centre = SX_ZEROS(arena, double, dims);
    if (centre)
        find_centre(centre, model);
    rough->bias = model->bias;
    rough->expansion = (sx_rough_expansion){.centre = centre,
                                            .stretch = sqrt(2 * M_LOG2E * model->params.gamma),
                                            .vectors = SX_NEW(arena, float, count *dims),
                                            .half_squares = SX_NEW(arena, float, count),
                                            .coefficients = SX_NEW(arena, float, count),
                                            .doubts = SX_NEW(arena, float, count),
                                            .count = count,
                                            .dims = dims};
}

void sx_rough_model_finish(sx_rough_model *rough, const sx_model *model) {
    const sx_rough_expansion *expansion = &rough->expansion;
    const double exp_error = 4e-7, smallest_kernel = 0x1p-89;
    const double shared_error = SLACK * (exp_error + (SX_ROUGH_SUM_ROUNDINGS + 1) * ROUNDING);
    double squares = 0, magnitudes = 0;
    for (size_t s = 0; s < expansion->count; s++)
        squares += expansion->half_squares[s];
    double mean_error = point_error(squares / (double)expansion->count, expansion->dims);
    rough->typical_error = shared_error + mean_error;
    rough->usable = true;
    for (size_t s = 0; s < expansion->count; s++) {
        double own_error = point_error(expansion->half_squares[s], expansion->dims);
        double magnitude = fabs(model->coefficients[s]);
        rough->usable &= own_error < LARGEST_ERROR && magnitude < 1e20;
        expansion->coefficients[s] = (float)model->coefficients[s];
        /* In units of the typical error, which keeps small products normal numbers. */
        expansion->doubts[s] = (float)(magnitude * (1 + own_error / rough->typical_error));
        magnitudes += magnitude;
    }
    rough->floor_error = magnitudes * smallest_kernel + (double)expansion->count * FLT_MIN;
    rough->shared_error = shared_error;
}

int8_t sx_rough_label(const sx_rough_model *rough, sx_rough_sums sums, size_t i) {
    double row_error =
        rough->shared_error + point_error(sums.half_squares[i], rough->expansion.dims);
    double worst = row_error > rough->typical_error ? row_error : rough->typical_error;
    double score = sums.sums[i] + rough->bias;
    if (!(row_error < LARGEST_ERROR && fabs(score) > worst * sums.doubts[i] + rough->floor_error))
        return 0;
    return score > 0 ? 1 : -1;
}
