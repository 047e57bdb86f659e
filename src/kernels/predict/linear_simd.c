#include "kernels/predict/linear.h"

#include "base/arena.h"
#include "kernels/score.h"
#include "kernels/simd/simd.h"

/* Two vectors of rows at once, since each sum is one chain of dependent additions. Several fits
 * share the cost of transposing the rows. */
enum { CHAINS = 2, GROUP = CHAINS * VD_LANES, FITS_AT_ONCE = 4 };

/* For `count` fits from `fit` on. Reads a whole vector at a time, and so up to a vector beyond each
 * row. */
SX_INLINE void score_group(sx_linear_fits fits, size_t fit, size_t count, const double *const *rows,
                           size_t dims) {
    const double *weights = fits.weights + fit * dims;
    vd sums[FITS_AT_ONCE][CHAINS] = {{{0}}};
    for (size_t first = 0; first < dims; first += VD_LANES) {
        SX_EACH(chain, CHAINS) {
            vd square[VD_LANES];
            SX_EACH(i, VD_LANES)
                square[i] = vd_load(rows[chain * VD_LANES + i] + first);
            vd_transpose(square);
            SX_EACH(j, VD_LANES)
                if (first + j < dims)
                    SX_EACH(k, count)
                        sums[k][chain] += weights[k * dims + first + j] * square[j];
        }
    }
    SX_EACH(k, count)
        SX_EACH(chain, CHAINS)
            vd_store(fits.scores + (fit + k) * fits.stride + chain * VD_LANES,
                     sums[k][chain] + fits.biases[fit + k]);
}

static void score(sx_linear_fits fits, const sx_features *x, const uint32_t *index, size_t first,
                  size_t count) {
    const size_t dims = x->dims;
    for (size_t done = 0; done < count; done += GROUP, fits.scores += GROUP) {
        const double *rows[GROUP];
        size_t last = 0;
        SX_EACH(i, GROUP) {
            size_t at = first + sx_min(done + i, count - 1), row = index ? index[at] : at;
            rows[i] = x->values + row * dims;
            last = sx_max(last, row);
        }
        size_t fit = 0;
        if (done + GROUP <= count && (last + 1) * dims + VD_LANES <= x->rows * dims) {
            for (; fit + FITS_AT_ONCE <= fits.count; fit += FITS_AT_ONCE)
                score_group(fits, fit, FITS_AT_ONCE, rows, dims);
            for (; fit < fits.count; fit++)
                score_group(fits, fit, 1, rows, dims);
        }
        for (; fit < fits.count; fit++)
            for (size_t i = 0; i < sx_min(GROUP, count - done); i++)
                fits.scores[fit * fits.stride + i] =
                    sx_score(fits.weights + fit * dims, fits.biases[fit], rows[i], dims);
    }
}

const sx_linear_score_kernels SX_ISA_NAME(sx_predict_linear) = {score};
