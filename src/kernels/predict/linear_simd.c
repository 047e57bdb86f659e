#include "kernels/predict/linear.h"

#include "base/arena.h"
#include "kernels/score.h"
#include "kernels/simd/simd.h"

/* Two vectors of rows at once, since each sum is one chain of dependent additions. */
enum { CHAINS = 2, GROUP = CHAINS * VD_LANES };

/* Reads a whole vector at a time, and so up to a vector beyond each row. */
SX_INLINE void score_group(const double *weights, double bias, const double *const *rows,
                           size_t dims, double *scores) {
    vd sums[CHAINS] = {{0}};
    for (size_t first = 0; first < dims; first += VD_LANES) {
        SX_EACH(chain, CHAINS) {
            vd square[VD_LANES];
            SX_EACH(i, VD_LANES)
                square[i] = vd_load(rows[chain * VD_LANES + i] + first);
            vd_transpose(square);
            SX_EACH(j, VD_LANES)
                if (first + j < dims)
                    sums[chain] += weights[first + j] * square[j];
        }
    }
    SX_EACH(chain, CHAINS)
        vd_store(scores + chain * VD_LANES, sums[chain] + bias);
}

static void score(const double *weights, double bias, const sx_features *x, const uint32_t *index,
                  size_t first, size_t count, double *scores) {
    const size_t dims = x->dims;
    for (size_t done = 0; done < count; done += GROUP) {
        const double *rows[GROUP];
        size_t last = 0;
        SX_EACH(i, GROUP) {
            size_t at = first + sx_min(done + i, count - 1), row = index ? index[at] : at;
            rows[i] = x->values + row * dims;
            last = sx_max(last, row);
        }
        if (done + GROUP <= count && (last + 1) * dims + VD_LANES <= x->rows * dims) {
            score_group(weights, bias, rows, dims, scores + done);
            continue;
        }
        for (size_t i = 0; i < sx_min(GROUP, count - done); i++)
            scores[done + i] = sx_score(weights, bias, rows[i], dims);
    }
}

const sx_linear_score_kernels SX_ISA_NAME(sx_predict_linear) = {score};
