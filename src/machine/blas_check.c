/* A known-answer check of OpenBLAS. Small whole numbers multiply exactly in any order and either
 * precision, so the answers must match plain loops to the bit. */
#include <stdlib.h>

#include "machine/blas.h"

/* Odd, to reach the kernels' edge cases, and large enough to pass their small-matrix paths. */
enum { N = 131, CELLS = N * N };

typedef struct {
    double a[CELLS], square[CELLS], column[N];
    float a32[CELLS], square32[CELLS], column32[N];
} products;

/* The square is A times its transpose; the column is A times its first row. */
static void multiply(const sx_blas *blas, products *p) {
    const sx_blas_order rows = CblasRowMajor;
    const sx_blas_transpose as_is = CblasNoTrans, turned = CblasTrans;
    blas->dgemm(rows, as_is, turned, N, N, N, 1, p->a, N, p->a, N, 0, p->square, N);
    blas->sgemm(rows, as_is, turned, N, N, N, 1, p->a32, N, p->a32, N, 0, p->square32, N);
    blas->dgemv(rows, as_is, N, N, 1, p->a, N, p->a, 1, 0, p->column, 1);
    blas->sgemv(rows, as_is, N, N, 1, p->a32, N, p->a32, 1, 0, p->column32, 1);
}

static bool are_right(const products *p) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            double dot = 0;
            for (int k = 0; k < N; k++)
                dot += p->a[i * N + k] * p->a[j * N + k];
            if (p->square[i * N + j] != dot || (double)p->square32[i * N + j] != dot)
                return false;
            if (j == 0 && (p->column[i] != dot || (double)p->column32[i] != dot))
                return false;
        }
    return true;
}

static sx_status check_products(const sx_blas *blas, sx_error *error) {
    products *p = calloc(1, sizeof *p);
    if (!p)
        return SX_OUT_OF_MEMORY(error);
    for (int i = 0; i < CELLS; i++) {
        p->a[i] = i * i % 23 - 11;
        p->a32[i] = (float)p->a[i];
    }
    multiply(blas, p);
    bool right = are_right(p);
    free(p);
    return right ? SX_OK
                 : SX_FAIL(error, SX_ERR_NUMERIC,
                           "OpenBLAS multiplies wrongly here: try another OPENBLAS_CORETYPE");
}

sx_status sx_blas_check(sx_error *error) {
    sx_blas blas;
    SX_TRY(sx_blas_begin(&blas, 1, error));
    sx_status status = check_products(&blas, error);
    sx_blas_end(&blas);
    return status;
}
