/* Choosing C and gamma by stratified cross-validation over a grid. */
#ifndef SX_SOLVERS_SEARCH_H
#define SX_SOLVERS_SEARCH_H

#include "base/arena.h"
#include "separatrix/fit.h"

/* One axis of the grid. The values may be in any order. */
typedef struct {
    const double *values;
    size_t count;
} sx_grid_axis;

typedef struct {
    sx_grid_axis C, gamma; /* gamma may hold 0 and SX_GAMMA_SCALE */
    size_t folds;
    /* Called on the calling thread now and then; may be NULL. It is given the context's `user`. */
    void (*progress)(size_t fits_done, size_t fits, void *user);
} sx_grid;

typedef struct {
    /* Of all rows, each predicted by the fit that did not see it. That of C's value c and gamma's
     * value g is at [g * C.count + c]. */
    double *scores;
    bool balanced; /* they are balanced accuracies, since classes have weights */
    size_t best_C,
        best_gamma; /* places on the axes; ties go to the least C, then the least gamma */
    /* -1 if the best value is the least of several, 1 if it is the greatest, and otherwise 0. */
    int C_edge, gamma_edge;
    size_t unconverged; /* how many of the fits stopped at a limit */
} sx_grid_result;

/* Takes all but C and gamma from `params`. The context's time limit is for each fit. The result is
 * in the arena, and is the same for any number of threads. */
sx_status sx_grid_search(const sx_data *data, const sx_params *params, const sx_grid *grid,
                         const sx_context *context, sx_arena *arena, sx_grid_result *result,
                         sx_error *error);

#endif
