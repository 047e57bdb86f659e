#include "solvers/perceptron/ties.h"

/* For values below 2^51, where this sum has no room for a fraction. */
static bool are_whole(const double *values, size_t count) {
    double fractions = 0;
#pragma omp simd reduction(+ : fractions)
    for (size_t j = 0; j < count; j++)
        fractions += fabs(values[j] + 0x1.8p52 - 0x1.8p52 - values[j]);
    return fractions == 0;
}

double sx_whole_row_length(const sx_engine *engine) {
    const sx_matrix *data = &engine->course.data;
    double rate = engine->watch.job->params.rate, longest = 0;
    if (rate != floor(rate))
        return 0;
    for (size_t i = 0; i < data->rows; i++) {
        const double *x = data->x + i * data->dims;
        double square = sx_square_of(x, data->dims);
        if (square * engine->doubt > 1 || !are_whole(x, data->dims))
            return 0;
        longest = square > longest ? square : longest;
    }
    return sqrt(longest + engine->bias_unit * engine->bias_unit);
}

/* A y * score of 1 has a cosine of at least 1 over both lengths. */
float sx_certain_cosine(const sx_engine *engine, float doubt, double whole_row_length,
                        const double *weights, size_t count) {
    if (whole_row_length == 0)
        return -doubt;
    size_t dims = engine->course.data.dims;
    double longest = 1;
    for (size_t k = 0; k < count; k++, weights += sx_weights_stride(dims)) {
        double bias = weights[dims] / engine->bias_unit;
        double square = sx_square_of(weights, dims) + bias * bias;
        longest = square > longest ? square : longest;
    }
    double gap = SX_TIE_GAP / (sqrt(longest) * whole_row_length);
    return gap > doubt ? (float)gap - doubt : -doubt;
}
