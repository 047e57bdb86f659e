/* The SVM dual and its two-variable step, in plain C: what the reference SMO and the simplified
 * one have in common. */
#ifndef SX_SOLVERS_SVM_REFERENCE_PAIR_STEP_H
#define SX_SOLVERS_SVM_REFERENCE_PAIR_STEP_H

#include "solvers/solver.h"

typedef struct {
    sx_job *job;
    size_t rows;
    const int8_t *y;
    sx_view x;              /* the rows; dense ones less their mean, for the linear kernel */
    double *mean, *weights; /* NULL unless the rows are centred */
    double *alpha;
    double *C;        /* each alpha's upper bound */
    double *error;    /* each row's output without the bias, less its label */
    double *diagonal; /* K(i, i) */
    double *row_i;    /* K(i, .) for the i last given to sx_textbook_load_row */
    double lowest_gap;
    uint64_t lowest_gap_at; /* in steps */
    uint64_t turns_a_poll;
} sx_textbook;

sx_status sx_textbook_start(sx_textbook *dual, sx_job *job);

/* The second derivative along a pair, kept positive. */
double sx_textbook_curvature(const sx_textbook *dual, size_t i, size_t j, double kernel_ij);

/* Whether y * alpha of a row has room to rise, or to fall. */
bool sx_textbook_can_rise(const sx_textbook *dual, size_t i);
bool sx_textbook_can_fall(const sx_textbook *dual, size_t i);
bool sx_textbook_is_free(const sx_textbook *dual, size_t i); /* both */

/* The alphas at the pair's optimum within the box. False if that is where they are. */
bool sx_textbook_solve_pair(const sx_textbook *dual, size_t i, size_t j, double *alpha_i,
                            double *alpha_j);

void sx_textbook_load_row(sx_textbook *dual, size_t i);

/* Takes the step and counts it. Row i must be loaded. */
void sx_textbook_move(sx_textbook *dual, size_t i, size_t j, double alpha_i, double alpha_j);

/* Optimality holds for every bias from `lowest` to `highest`; if those cross, for none. */
typedef struct {
    double lowest, highest;
    size_t lowest_row; /* the row that sets `lowest` */
} sx_bias_range;

sx_bias_range sx_textbook_bias_range(const sx_textbook *dual);

/* What turns a bias on the centred data into one on the data as given. Sums `weights` for it. */
double sx_textbook_bias_shift(sx_textbook *dual);

/* Whether a limit ends the fit at this gap, or a lack of progress. If so, sets the outcome. */
bool sx_textbook_must_stop(sx_textbook *dual, double gap);

/* sx_job_poll, on as few turns as keep a fit responsive. */
sx_status sx_textbook_poll(const sx_textbook *dual, uint64_t turn, double gap);

/* Makes the job's model. */
sx_status sx_textbook_finish(sx_textbook *dual, double bias);

#endif
