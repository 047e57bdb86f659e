/* The kernels by their definitions, in plain C, for the reference solvers and the check. */
#ifndef SX_MODEL_KERNEL_VALUE_H
#define SX_MODEL_KERNEL_VALUE_H

#include "data/view.h"
#include "model/params.h"

/* K(row i, row j). Dense and sparse rows give the same bits. */
double sx_kernel_value(const sx_params *params, const sx_view *view, size_t i, size_t j);

#endif
