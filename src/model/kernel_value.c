#include "model/kernel_value.h"

#include <math.h>

static double term(bool distance, double a, double b) {
    return distance ? (a - b) * (a - b) : a * b;
}

static double dense_sum(bool distance, const double *a, const double *b, size_t dims) {
    double sum = 0;
    for (size_t k = 0; k < dims; k++)
        sum += term(distance, a[k], b[k]);
    return sum;
}

static double sparse_sum(bool distance, sx_sparse_row a, sx_sparse_row b) {
    double sum = 0;
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        bool in_a = j == b.count || (i < a.count && a.columns[i] <= b.columns[j]);
        bool in_b = i == a.count || (j < b.count && b.columns[j] <= a.columns[i]);
        sum += term(distance, in_a ? a.values[i++] : 0, in_b ? b.values[j++] : 0);
    }
    return sum;
}

double sx_kernel_value(const sx_params *params, const sx_view *view, size_t i, size_t j) {
    bool distance = params->kernel == SX_KERNEL_RBF;
    double sum = sx_view_is_sparse(view) ? sparse_sum(distance, sx_view_sparse_row(view, i),
                                                      sx_view_sparse_row(view, j))
                                         : dense_sum(distance, sx_view_dense_row(view, i),
                                                     sx_view_dense_row(view, j), view->dims);
    switch (params->kernel) {
    case SX_KERNEL_RBF:
        return exp(-params->gamma * sum);
    case SX_KERNEL_POLY:
        return pow(params->gamma * sum + params->coef0, params->degree);
    case SX_KERNEL_LINEAR:
        break;
    }
    return sum;
}
