/* gamma = scale: 1 / (dims * the variance of all training values), as scikit-learn defines it. */
#include "data/view.h"
#include "model/params.h"

/* A value goes to the partial sum of its column, and zeros add nothing, so the sums have the same
 * bits whether zeros are stored or not. */
enum { LANES = 8 };

typedef struct {
    double sum, squares, count; /* of value - centre, over the values that are not zero */
} moments;

typedef struct {
    double sum[LANES], squares[LANES], count[LANES];
} partial_moments;

static inline void add_value(partial_moments *to, size_t lane, double value, double centre) {
    double stored = value != 0 ? 1 : 0, deviation = value - stored * centre;
    to->sum[lane] += deviation;
    to->squares[lane] += deviation * deviation;
    to->count[lane] += stored;
}

static inline void add_dense_row(partial_moments *to, const double *row, size_t dims,
                                 double centre) {
    size_t j = 0;
    for (; j + LANES <= dims; j += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            add_value(to, lane, row[j + lane], centre);
    for (; j < dims; j++)
        add_value(to, j % LANES, row[j], centre);
}

static bool has_class(const sx_data *data, size_t row) {
    return !data->classes || data->classes[row] != SX_NO_CLASS;
}

/* Of every `stride`th row, whose number it writes to `rows`. */
static moments moments_about(const sx_data *data, double centre, size_t stride, size_t *rows) {
    sx_view view = sx_view_of_features(&data->x);
    partial_moments partial = {0};
    size_t seen = 0;
    for (size_t i = 0; i < view.rows; i++) {
        if (!has_class(data, i) || seen++ % stride != 0)
            continue;
        if (!sx_view_is_sparse(&view)) {
            add_dense_row(&partial, sx_view_dense_row(&view, i), view.dims, centre);
            continue;
        }
        sx_sparse_row row = sx_view_sparse_row(&view, i);
        for (size_t k = 0; k < row.count; k++)
            add_value(&partial, row.columns[k] % LANES, row.values[k], centre);
    }
    *rows = (seen + stride - 1) / stride;
    moments total = {0};
    for (size_t lane = 0; lane < LANES; lane++)
        total = (moments){total.sum + partial.sum[lane], total.squares + partial.squares[lane],
                          total.count + partial.count[lane]};
    return total;
}

/* One pass, about the mean of a sample: that is near enough to keep the terms from cancelling. */
static double variance_of(const sx_data *data) {
    size_t rows = 0;
    moments sample = moments_about(data, 0, 64, &rows);
    double centre = sample.sum / (double)(rows * data->x.dims);
    moments all = moments_about(data, centre, 1, &rows);
    double values = (double)(rows * data->x.dims), zeros = values - all.count;
    double shift = (all.sum - zeros * centre) / values;
    double variance = (all.squares + zeros * centre * centre) / values - shift * shift;
    return variance <= 1e-28 * centre * centre && variance < 1e300 ? 0 : variance;
}

sx_params sx_params_for_data(sx_params params, const sx_data *data) {
    if (params.gamma == SX_GAMMA_SCALE && sx_params_linear(&params)) {
        params.gamma = 0;
    } else if (params.gamma == SX_GAMMA_SCALE) {
        double variance = variance_of(data);
        /* Written so that an infinite variance gives NaN, and not the 0 that means 1 / dims. */
        params.gamma = variance == 0 ? 1 : 1 / ((double)data->x.dims * variance) + 0 * variance;
    }
    return sx_params_resolve(params, data->x.rows, data->x.dims);
}
