/* Newton directions by conjugate gradients, for problems with too many features for a matrix. */
#include <math.h>
#include <string.h>

#include "solvers/svm/linear/hessian.h"

enum { MOST_ITERATIONS = 500, CHUNK = 32 };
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

bool sx_solve_by_conjugate_gradients(const sx_newton_system *system) {
    const sx_linear_state *state = system->state;
    sx_arena *arena = &state->job->arena;
    sx_arena_mark mark = sx_arena_here(arena);
    size_t size = state->dims + 1;
    double *residual = SX_NEW(arena, double, size), *search = SX_NEW(arena, double, size);
    double *image = SX_NEW(arena, double, size), *solution = system->direction;
    if (arena->failed)
        return false;
    memset(solution, 0, size * sizeof *solution);
    memcpy(residual, system->downhill, size * sizeof *residual);
    memcpy(search, residual, size * sizeof *search);
    double square = state->row_kernels->dot(residual, residual, size);
    double goal = enough * enough * square;
    int i = 0;
    for (; i < MOST_ITERATIONS && square > goal && sx_linear_continues(state, 0); i++) {
        multiply(system, search, image);
        double length = square / state->row_kernels->dot(search, image, size), before = square;
        for (size_t k = 0; k < size; k++)
            residual[k] -= length * image[k];
        square = state->row_kernels->dot(residual, residual, size);
        for (size_t k = 0; k < size; k++) {
            solution[k] += length * search[k];
            search[k] = residual[k] + square / before * search[k];
        }
    }
    sx_arena_rewind(arena, mark);
    return true;
}
