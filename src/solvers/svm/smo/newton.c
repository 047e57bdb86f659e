/* Newton steps on the free rows.
 *
 * With the other rows fixed, the best move d solves K d + bias = gradient with d summing to 0. A
 * small ridge makes K positive definite; along its null space the move is then very long, and ends
 * at a bound, as it should. The row that meets the bound leaves the factor, and the rest go on. */
#include <float.h>
#include <math.h>

#include "solvers/svm/cholesky.h"
#include "solvers/svm/smo/parts.h"

typedef struct {
    sx_dual *dual;
    sx_block factor;  /* its last two columns are the gradient and the ones */
    uint32_t *places; /* of the factor's rows in the dual */
    bool *fixed;
    size_t moving;
    double bias; /* roughly; taking it off the gradient saves digits */
    double *move;
    const sx_cholesky_kernels *cholesky;
} newton;

static void fill_matrix(newton *n, const sx_gram *gram, double ridge, double lift) {
    const sx_dual *dual = n->dual;
    size_t size = n->factor.rows;
    sx_triangle_clear(n->factor);
    for (size_t i = 0; i < size; i++) {
        double *row = sx_triangle_row(n->factor, i);
        for (size_t j = i; j < size; j++)
            row[j] = sx_gram_value(gram, n->places[i], n->places[j]) + lift;
        row[i] += ridge * fmax(fabs(row[i]), 1e-6 * dual->kmatrix.matrix->largest);
        row[size] = dual->gradient[n->places[i]] - n->bias;
        row[size + 1] = 1;
    }
}

/* Rounding, or a kernel that is not positive definite, may call for a larger ridge. Since the
 * move sums to 0, a constant may be added to the kernel, which can make up for a negative coef0. */
static bool factorise(newton *n, const sx_gram *gram) {
    const sx_kmatrix *matrix = n->dual->kmatrix.matrix;
    double epsilon = n->dual->precision == SX_DOUBLE ? DBL_EPSILON : (double)FLT_EPSILON;
    double ridge = 2 * epsilon * sqrt((double)n->factor.rows);
    for (int attempt = 0; attempt < 4; attempt++, ridge *= 30) {
        fill_matrix(n, gram, ridge, matrix->definite ? 0 : matrix->largest);
        if (sx_cholesky_factor(n->dual->job, n->factor))
            return true;
    }
    return false;
}

static void find_move(newton *n) {
    size_t size = n->factor.rows;
    double along = 0, ones = 0, sum = 0;
    for (size_t i = 0; i < size; i++) {
        const double *sides = sx_triangle_row(n->factor, i) + size;
        along += sides[0] * sides[1];
        ones += sides[1] * sides[1];
    }
    double bias = along / ones;
    for (size_t i = 0; i < size; i++) {
        double *sides = sx_triangle_row(n->factor, i) + size;
        n->move[i] = sides[0] -= bias * sides[1];
    }
    n->cholesky->back_substitute(n->factor, n->move);
    for (size_t i = 0; i < size; i++)
        sum += n->move[i];
    double drift = sum / (double)n->moving; /* rounding's, which must not reach the betas' sum */
    for (size_t i = 0; i < size; i++)
        n->move[i] = n->fixed[i] ? 0 : n->move[i] - drift;
}

static double bound_ahead(const newton *n, size_t i) {
    double bound = n->dual->bound[n->places[i]];
    return n->move[i] > 0 ? sx_upper(bound) : sx_lower(bound);
}

/* Goes as far as the bounds allow. Returns whether one of them was met. */
static bool take_move(newton *n) {
    sx_dual *dual = n->dual;
    size_t size = n->factor.rows, blocked = size;
    double length = 1;
    for (size_t i = 0; i < size; i++) {
        if (!isfinite(n->move[i]))
            return false;
        double room = fabs(bound_ahead(n, i) - dual->beta[n->places[i]]);
        if (room < length * fabs(n->move[i])) {
            length = room / fabs(n->move[i]);
            blocked = i;
        }
    }
    for (size_t i = 0; i < size; i++) {
        double *beta = &dual->beta[n->places[i]], bound = bound_ahead(n, i);
        double step = length * n->move[i];
        *beta = i == blocked || fabs(step) >= fabs(bound - *beta) ? bound : *beta + step;
        sx_triangle_row(n->factor, i)[size] *= 1 - length;
    }
    if (blocked == size)
        return false;
    n->cholesky->drop(n->factor, blocked);
    n->fixed[blocked] = true;
    n->moving--;
    return true;
}

/* What the Gram matrix leaves of the budget. Its padding is taken at its widest, so that the
 * answer is the same on every instruction set. */
static size_t largest_factor(const sx_dual *dual, const sx_gram *gram) {
    size_t budget = sx_dual_gram_budget(dual),
           side = gram->block.rows + 2 * (size_t)SX_WIDEST_PANEL;
    size_t taken = side * side * gram->ops->size;
    size_t values = (budget + budget / 4 - sx_min(taken, budget)) / sizeof(double);
    return (size_t)sqrt((double)values) - SX_WIDEST_PANEL;
}

size_t sx_newton_steps(sx_dual *dual, const sx_gram *gram, sx_kkt kkt) {
    sx_arena *arena = &dual->job->arena;
    sx_arena_mark mark = sx_arena_here(arena);
    size_t size = sx_min(kkt.free, largest_factor(dual, gram)), steps = 0;
    newton n = {
        .dual = dual,
        .bias = sx_bias(kkt),
        .factor = sx_triangle_new(dual->job, size, 2),
        .places = SX_NEW(arena, uint32_t, size),
        .fixed = SX_ZEROS(arena, bool, size),
        .move = SX_NEW(arena, double, size),
        .cholesky = sx_smo_cholesky_for(dual->job->context.isa),
    };
    for (size_t i = 0; !arena->failed && n.moving < size; i++)
        if (sx_is_free(dual, i))
            n.places[n.moving++] = (uint32_t)i;

    uint64_t limit = sx_dual_steps_left(dual);
    for (bool more = n.moving > 1 && factorise(&n, gram); more && steps < limit; steps++) {
        find_move(&n);
        more = take_move(&n) && n.moving > 1 && sx_dual_continues(dual, size * size);
    }
    sx_arena_rewind(arena, mark);
    return steps;
}
