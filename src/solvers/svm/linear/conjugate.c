/* Newton directions by preconditioned conjugate gradients, for problems with too many features for
 * a matrix. */
#include <math.h>
#include <string.h>

#include "solvers/svm/linear/hessian.h"

/* Policy. */
enum { USUAL_ITERATIONS = 30, MOST_ITERATIONS = 500, CHUNK = 32 };
static const double enough = 0.1; /* of the residual's length at the start */

typedef struct {
    double penalty;
    const double *vector;
} product;

/* A few rows at a time, so that they are still in the cache when they are added. */
static void multiply_block(const sx_linear_state *state, sx_linear_block *block, void *work) {
    const product *p = work;
    for (size_t first = 0; first < block->found.listed; first += CHUNK) {
        const uint32_t *positions = block->list + first;
        size_t count = sx_min(CHUNK, block->found.listed - first);
        uint32_t rows[CHUNK];
        double factors[CHUNK] = {0};
        for (size_t k = 0; k < count; k++)
            rows[k] = block->active.rows[positions[k]];
        state->row_kernels->subtract_scores(&state->data, rows, count, p->vector, factors);
        for (size_t k = 0; k < count; k++)
            factors[k] *= -p->penalty * fabs(block->active.bound[positions[k]]);
        state->row_kernels->add_rows(&state->data, rows, count, factors, block->sums);
    }
}

/* The ridge holds the bias when no row is free. */
static void multiply(const sx_newton_system *system, const double *vector, double *result) {
    const sx_linear_state *state = system->state;
    size_t dims = state->dims;
    for (size_t k = 0; k < dims; k++)
        result[k] = system->share * vector[k];
    result[dims] = 1e-3 * system->penalty * state->job->params.C * state->row_weight * vector[dims];
    sx_linear_pass(state, multiply_block, &(product){system->penalty, vector},
                   2 * (double)system->free * (state->row_values + 8));
    sx_linear_collect(state, result);
}

static void add_squares(const sx_linear_state *state, sx_linear_block *block, void *work) {
    const sx_view *view = &state->job->view;
    for (size_t i = 0; i < block->found.listed; i++) {
        double penalty =
            ((const product *)work)->penalty * fabs(block->active.bound[block->list[i]]);
        uint32_t row = block->active.rows[block->list[i]];
        block->sums[state->dims] += penalty;
        if (sx_view_is_sparse(view)) {
            sx_sparse_row x = sx_view_sparse_row(view, row);
            for (size_t k = 0; k < x.count; k++)
                block->sums[x.columns[k]] += penalty * x.values[k] * x.values[k];
            continue;
        }
        const double *x = sx_view_dense_row(view, row), *centre = state->data.centre;
        for (size_t k = 0; k < state->dims; k++)
            block->sums[k] += penalty * (x[k] - centre[k]) * (x[k] - centre[k]);
    }
}

/* The inverse of the Hessian's diagonal, evened out a little towards its mean. */
static void find_preconditioner(const sx_newton_system *system, double *scales) {
    const sx_linear_state *state = system->state;
    size_t size = state->dims + 1;
    memset(scales, 0, size * sizeof *scales);
    sx_linear_pass(state, add_squares, &(product){system->penalty, NULL},
                   (double)system->free * state->row_values);
    sx_linear_collect(state, scales);
    double sum = 0;
    for (size_t k = 0; k < size; k++)
        sum += scales[k];
    for (size_t k = 0; k < size; k++)
        scales[k] = 1 / (system->share + 0.01 * sum / (double)size + scales[k]);
}

bool sx_solve_by_conjugate_gradients(const sx_newton_system *system) {
    const sx_linear_state *state = system->state;
    sx_arena *arena = &state->job->arena;
    sx_arena_mark mark = sx_arena_here(arena);
    size_t size = state->dims + 1, most = system->thorough ? MOST_ITERATIONS : USUAL_ITERATIONS;
    double *residual = SX_NEW(arena, double, size), *search = SX_ZEROS(arena, double, size);
    double *image = SX_NEW(arena, double, size), *scales = SX_NEW(arena, double, size);
    if (arena->failed)
        return false;
    find_preconditioner(system, scales);
    memset(system->direction, 0, size * sizeof *system->direction);
    memcpy(residual, system->downhill, size * sizeof *residual);
    double before = HUGE_VAL, goal = 0;
    for (size_t i = 0; i < most && sx_linear_continues(state, 0); i++) {
        for (size_t k = 0; k < size; k++)
            image[k] = scales[k] * residual[k];
        double square = state->row_kernels->dot(residual, image, size);
        goal = i == 0 ? enough * enough * square : goal;
        if (!(square > goal))
            break;
        for (size_t k = 0; k < size; k++)
            search[k] = image[k] + square / before * search[k];
        multiply(system, search, image);
        double length = square / state->row_kernels->dot(search, image, size);
        for (size_t k = 0; k < size; k++) {
            system->direction[k] += length * search[k];
            residual[k] -= length * image[k];
        }
        before = square;
    }
    sx_arena_rewind(arena, mark);
    return true;
}
