/* Seeded problems of every kind that is awkward for a perceptron, and their comparison with the
 * reference. */
#ifndef SX_TESTS_PERCEPTRON_PROBLEMS_H
#define SX_TESTS_PERCEPTRON_PROBLEMS_H

#include "separatrix/fit.h"

typedef enum {
    PLAIN,
    TENTHS,      /* scores that tie, or miss a tie by one rounding */
    FEW_VALUES,  /* repeated and contradicting rows, and weights that return to zero */
    FAR,         /* all rows in nearly one direction, so that cosines decide little */
    LARGE,       /* the most that a file may hold */
    HUGE_VALUES, /* out of range for the error bounds, yet without overflow */
    OVERFLOWING,
    FAINT, /* far smaller than the bias's 1 */
    SMALL,
    SUBNORMAL,
    MIXED,  /* magnitudes that differ from value to value */
    SPIKES, /* long rows that the next row takes back, and that drown the margins in between */
    KINDS
} kind;

sx_matrix awkward_problem(size_t rows, size_t dims, double separation, kind how, uint64_t seed);

/* The same with all but a share of the values set to zero. */
sx_matrix thinned_problem(size_t rows, size_t dims, double density, kind how, uint64_t seed);

sx_data data_of(const sx_matrix *matrix);

/* Any order, rate, start and limits. */
sx_params draw_params(sx_algorithm algorithm, uint64_t seed, uint32_t most_updates);

typedef struct {
    sx_status status;
    sx_outcome outcome;
    uint64_t hash;
} result;

/* Asserts that every backend and instruction set gives, on these rows or on their sparse form, what
 * the reference gives on the dense rows. Returns that. */
result compare_with_reference(const sx_data *dense, bool sparse, const sx_params *params,
                              int threads);

/* The same for a dense matrix. */
result compare_backends(const sx_matrix *matrix, const sx_params *params, int threads);

#endif
