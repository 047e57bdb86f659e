#include "problems.h"

#include <math.h>

#include "base/random.h"
#include "support/samples.h"

static double distort(double value, kind how, sx_random *random) {
    static const double scales[KINDS] = {
        [PLAIN] = 1,           [SPIKES] = 1,     [LARGE] = 1e99,       [HUGE_VALUES] = 1e140,
        [OVERFLOWING] = 3e153, [SMALL] = 1e-155, [SUBNORMAL] = 1e-320, [FAINT] = 0.02};
    switch (how) {
    case TENTHS:
        return round(value * 2) / 10;
    case FEW_VALUES:
        return round(value / 2);
    case FAR:
        return value + 1e5;
    case MIXED:
        return ldexp(value, (int)sx_random_below(random, 7) * 27 - 81);
    default:
        return value * scales[how];
    }
}

sx_matrix awkward_problem(size_t rows, size_t dims, double separation, kind how, uint64_t seed) {
    sx_matrix data =
        sample((sample_shape){.rows = rows, .dims = dims, .separation = separation, .seed = seed});
    sx_random random = sx_random_start(seed, SX_STREAM_NOISE);
    for (size_t i = 0; i < rows * dims; i++)
        ((double *)data.x)[i] = distort(data.x[i], how, &random);
    for (size_t i = 3; how == SPIKES && i + 1 < rows; i += 40) {
        for (size_t j = 0; j < dims; j++)
            ((double *)data.x)[i * dims + j] = ((double *)data.x)[(i + 1) * dims + j] = 1e9;
        ((int8_t *)data.y)[i] = -1;
        ((int8_t *)data.y)[i + 1] = 1;
    }
    return data;
}
