/* What the simd and blas backends of PLA and Pocket share: the rows, their kernels and their team.
 *
 * A fit that meets numbers too large for the error bounds gives SX_ERR_NUMERIC, without a message.
 * The reference then does the fit, and finds out whether a score really overflows. */
#ifndef SX_SOLVERS_PERCEPTRON_FAST_H
#define SX_SOLVERS_PERCEPTRON_FAST_H

#include "base/fast_path.h"
#include "kernels/perceptron/training.h"
#include "solvers/solver.h"

typedef struct {
    sx_job *job;
    sx_examples rows;
    const uint32_t *position_of; /* each row of the view in `rows`; NULL if it is the same */
    double row_values;           /* that a row stores, on average */
    size_t data_bytes;

    sx_isa isa;
    const sx_example_kernels *kernels;
    const sx_cosine_kernels *cosines;
    int most_threads;
    size_t words; /* in a quantised vector */
    float error;  /* the most by which quantising any one vector moves a cosine */

    double bias_unit;        /* of `quantised` */
    _Atomic float row_error; /* `error`, as far as those rows reach it */

    /* NULL until they are needed */
    sx_word32 *quantised;
    float *lengths;
    bool in_range; /* known of every row */
} sx_perceptron;

typedef sx_status sx_perceptron_solver(sx_perceptron *fit);

/* Runs `fast` on the job's backend, or `reference` where that must do the fit. */
sx_status sx_perceptron_solve(sx_job *job, sx_perceptron_solver *fast,
                              sx_status (*reference)(sx_job *job));

/* The first failure of the fit's loops or of its arena. */
sx_status sx_perceptron_status(const sx_perceptron *fit);

/* The threads that pay for this much work, in the unit of tuning.h. */
size_t sx_perceptron_team(const sx_perceptron *fit, double work);

/* Runs a loop on the team that is running, or else on one of this size that is made for it. */
sx_status sx_perceptron_for_team(sx_perceptron *fit, size_t size, sx_loop loop);

/* The same on as many threads as pay. */
sx_status sx_perceptron_for(sx_perceptron *fit, sx_loop loop);

static inline double sx_seconds_of(double work) {
    return work / PERCEPTRON_WORK_PER_SECOND;
}

/* Copies or measures some rows. False unless all are in range. */
typedef bool sx_row_packer(void *state, size_t begin, size_t end);

/* Runs a packer over all the rows, in parts that start at multiples of SX_PLA_BLOCK_ROWS. */
sx_status sx_perceptron_pack(sx_perceptron *fit, sx_row_packer *packer, void *state);

/* Whether quantised rows, which are dense, are small enough to keep beside the data. */
bool sx_perceptron_can_quantise(const sx_perceptron *fit);

/* SX_ERR_NUMERIC unless every row is in range. */
sx_status sx_perceptron_check_range(sx_perceptron *fit);

/* These fill `lengths`, and the second `quantised` too, unless that has been done. */
sx_status sx_perceptron_measure(sx_perceptron *fit);
sx_status sx_perceptron_quantise(sx_perceptron *fit);

/* Quantises `count` sets of weights, after the rows. Returns the most by which a cosine between one
 * of them and a row is off. */
static inline float sx_quantise_weights(const sx_perceptron *fit, const double *weights,
                                        size_t count, sx_word32 *array) {
    return fit->row_error +
           fit->cosines->quantise_weights(weights, fit->rows.dims, fit->bias_unit, count, array);
}

static inline sx_quantised_list sx_quantised_rows(const sx_perceptron *fit, const uint32_t *list,
                                                  size_t count) {
    return (sx_quantised_list){fit->quantised, fit->words, list, count};
}

/* Fills a list with first, first + 1, ..., and returns it. */
static inline uint32_t *sx_number_from(size_t first, uint32_t *list, size_t count) {
#pragma omp simd
    for (uint32_t i = 0; i < (uint32_t)count; i++)
        list[i] = (uint32_t)first + i;
    return list;
}

static inline double sx_square_of(const double *values, size_t count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t j = 0; j < count; j++)
        sum += values[j] * values[j];
    return sum;
}

#endif
