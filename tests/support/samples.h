/* Seeded problems for property tests, and LIBSVM's answer to them. */
#ifndef SX_TESTS_SAMPLES_H
#define SX_TESTS_SAMPLES_H

#include "separatrix/fit.h"

typedef struct {
    size_t rows, dims;
    uint64_t seed;
    double separation;
    double positive_share; /* 0 is half */
    double scale, offset;  /* each value becomes value * scale + offset; a scale of 0 is 1 */
} sample_shape;

/* Two bell-shaped classes of unit variance, both present. The memory lasts until the test ends. */
sx_matrix sample(sample_shape shape);

/* Overlapping classes, each with rows, in which about a third of the values are zero. */
sx_data class_sample(size_t rows, size_t dims, size_t class_count, uint64_t seed);

/* The same dense rows in sparse form. */
sx_features sparse_form(sx_features dense);

/* What LIBSVM, trained on dense data with a weight for each class, predicts for dense rows. */
const int32_t *libsvm_classes(const sx_data *data, const sx_params *resolved,
                              const double *class_weights, sx_features rows);

/* A model that has all of a sample as its support vectors, with random alphas. */
sx_model *random_kernel_model(sx_kernel kernel, double gamma, sample_shape shape);

/* The dual objective of LIBSVM's solution at the same settings, summed in double precision. */
double libsvm_objective(const sx_matrix *data, const sx_params *params);

/* The kernel by its definition, with the C library's exp and pow. */
double plain_kernel(const sx_params *resolved, const double *a, const double *b, size_t dims);

#endif
