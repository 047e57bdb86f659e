/* SMO on the simd and blas backends. */
#ifndef SX_SOLVERS_SVM_FAST_H
#define SX_SOLVERS_SVM_FAST_H

#include "solvers/solver.h"

sx_status sx_smo_fit_simd(sx_job *job);
sx_status sx_smo_fit_blas(sx_job *job);

#endif
