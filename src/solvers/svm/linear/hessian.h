/* Solving for a Newton direction. The Hessian is the identity on the weights, times the share of
 * the rows in use, plus penalty * |bound| * x x' for each free row. */
#ifndef SX_SOLVERS_SVM_LINEAR_HESSIAN_H
#define SX_SOLVERS_SVM_LINEAR_HESSIAN_H

#include "solvers/svm/cholesky.h"
#include "solvers/svm/linear/state.h"

/* The blocks' lists must hold the positions of their free rows. A solver may overwrite them. */
typedef struct {
    const sx_linear_state *state;
    double penalty, share;
    size_t free;
    const double *downhill; /* minus the gradient */
    double *direction;
    bool thorough; /* a rough direction will not do */
} sx_newton_system;

/* The sum of the outer products of a sample of the free rows, kept from step to step. */
typedef struct {
    sx_block products, factor, tile;
    size_t tile_rows;             /* dense rows that are added at once */
    uint8_t *marks;               /* by row */
    uint32_t *counted, *entering; /* lists of rows */
    size_t count;
    size_t sample_size; /* the most rows that should be counted */
    size_t one_in;      /* so many free rows is */
} sx_hessian;

/* Whether its matrices fit in the scratch that a fit may use. */
bool sx_hessian_fits(const sx_linear_state *state);

/* In the job's arena, which says if there was no memory. */
sx_hessian sx_hessian_new(const sx_linear_state *state);

/* False if rounding left the matrix without a factor. */
bool sx_solve_by_cholesky(sx_hessian *hessian, const sx_newton_system *system);

/* Solves roughly, and never forms the matrix. False without memory. */
bool sx_solve_by_conjugate_gradients(const sx_newton_system *system);

#endif
