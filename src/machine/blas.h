/* OpenBLAS, set up to run single-threaded inside our own team.
 *
 * It is loaded on first use and not linked. As it loads it maps 128 MiB for every CPU, and retries
 * for ever if that fails, so a linked copy would hang every command under `ulimit -v`. */
#ifndef SX_MACHINE_BLAS_H
#define SX_MACHINE_BLAS_H

#include <stdbool.h>

#include "base/error.h"
#include "separatrix/context.h"

/* The values of the CBLAS standard, so that building needs no header of OpenBLAS. */
typedef enum { CblasRowMajor = 101, CblasColMajor } sx_blas_order;
typedef enum { CblasNoTrans = 111, CblasTrans } sx_blas_transpose;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SX_GEMV(name, real)                                                                  \
    void (*name)(sx_blas_order, sx_blas_transpose, int rows, int columns, real alpha,        \
                 const real *a, int a_stride, const real *x, int x_step, real beta, real *y, \
                 int y_step)
#define SX_GEMM(name, real)                                                                       \
    void (*name)(sx_blas_order, sx_blas_transpose, sx_blas_transpose, int rows, int columns,      \
                 int depth, real alpha, const real *a, int a_stride, const real *b, int b_stride, \
                 real beta, real *c, int c_stride)
// NOLINTEND(bugprone-macro-parentheses)

/* Call these as their cblas_ namesakes. */
typedef struct {
    SX_GEMV(sgemv, float);
    SX_GEMV(dgemv, double);
    SX_GEMM(sgemm, float);
    SX_GEMM(dgemm, double);
    int callers;        /* at most this many threads may call them at once */
    int openmp_default; /* the calling thread's, which sx_blas_end puts back */
} sx_blas;

/* False if the build found no OpenBLAS. Every use of it then gives SX_ERR_UNSUPPORTED. */
bool sx_blas_is_built_in(void);

/* Brackets a fit, on the thread that starts its team. `callers` is the team size wanted, and
 * `blas->callers` the size to use: no more than OpenBLAS allows or has address space for. */
sx_status sx_blas_begin(sx_blas *blas, int callers, sx_error *error);
void sx_blas_end(const sx_blas *blas);

typedef struct {
    char name[96]; /* such as "OpenBLAS 0.3.21 Haswell" */
    char core[32]; /* such as "Haswell" */
    bool narrow;   /* the core uses narrower vectors than the simd backend does here */
} sx_blas_info;

sx_status sx_blas_describe(sx_blas_info *info, sx_error *error);

/* Multiplies matrices whose product is known. SX_ERR_NUMERIC if OpenBLAS gets one wrong. */
sx_status sx_blas_check(sx_error *error);

/* The OPENBLAS_CORETYPE that uses all of `isa`, if `core` does not; otherwise NULL. OpenBLAS falls
 * back to a narrow core on CPUs that are newer than itself. */
const char *sx_blas_wider_core(const char *core, sx_isa isa);

#endif
