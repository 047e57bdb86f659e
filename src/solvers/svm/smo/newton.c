/* Newton steps on the free rows.
 *
 * With the other rows fixed, the best move d solves K d + bias = gradient with d summing to 0. A
 * small ridge makes K positive definite; along its null space the move is then very long, and ends
 * at a bound, as it should. The row that meets the bound leaves the factor, and the rest go on. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "solvers/svm/smo/steps.h"
#include "solvers/svm/smo/symmetric.h"

typedef struct {
    sx_dual *dual;
    sx_block factor;  /* its last two columns are the gradient and the ones */
    uint32_t *places; /* of the factor's rows in the dual */
    bool *fixed;
    size_t moving;
    double bias; /* roughly; taking it off the gradient saves digits */
    double *move, *gram_row;
} newton;

static void fill_matrix(newton *n, const sx_gram *gram, double ridge, double lift) {
    const sx_dual *dual = n->dual;
    size_t size = n->factor.rows;
    sx_symmetric_clear(n->factor);
    for (size_t i = 0; i < size; i++) {
        double *row = sx_symmetric_row(n->factor, i);
        memset(n->gram_row, 0, gram->block.stride * sizeof(double));
        sx_gram_need(gram, n->places[i]);
        sx_engine_gram_kernels(&dual->engine)
            ->add_rows(gram->block, n->places + i, &(double){1}, 1, n->gram_row);
        for (size_t j = i; j < size; j++)
            row[j] = n->gram_row[n->places[j]] + lift;
        row[i] += ridge * fmax(fabs(row[i]), 1e-6 * dual->engine.largest);
        row[size] = dual->gradient[n->places[i]] - n->bias;
        row[size + 1] = 1;
    }
}

/* Rounding, or a kernel that is not positive definite, may call for a larger ridge. Since the
 * move sums to 0, a constant may be added to the kernel, which can make up for a negative coef0. */
static bool factorise(newton *n, const sx_gram *gram) {
    const sx_engine *engine = &n->dual->engine;
    double epsilon = engine->precision == SX_DOUBLE ? DBL_EPSILON : (double)FLT_EPSILON;
    double ridge = 2 * epsilon * sqrt((double)n->factor.rows);
    for (int attempt = 0; attempt < 4; attempt++, ridge *= 30) {
        fill_matrix(n, gram, ridge, engine->space.coef0 < 0 ? engine->largest : 0);
        if (sx_cholesky(&n->dual->engine, n->factor))
            return true;
    }
    return false;
}

static void find_move(newton *n) {
    size_t size = n->factor.rows;
    double along = 0, ones = 0, sum = 0;
    for (size_t i = 0; i < size; i++) {
        const double *sides = sx_symmetric_row(n->factor, i) + size;
        along += sides[0] * sides[1];
        ones += sides[1] * sides[1];
    }
    double bias = along / ones;
    for (size_t i = 0; i < size; i++) {
        double *sides = sx_symmetric_row(n->factor, i) + size;
        n->move[i] = sides[0] -= bias * sides[1];
    }
    n->dual->engine.cholesky->back_substitute(n->factor, n->move);
    for (size_t i = 0; i < size; i++)
        sum += n->move[i];
    double drift = sum / (double)n->moving; /* rounding's, which must not reach the betas' sum */
    for (size_t i = 0; i < size; i++)
        n->move[i] = n->fixed[i] ? 0 : n->move[i] - drift;
}

static double bound_ahead(const newton *n, size_t i) {
    return n->dual->high[n->places[i]] - (n->move[i] > 0 ? 0 : n->dual->C);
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
        sx_symmetric_row(n->factor, i)[size] *= 1 - length;
    }
    if (blocked == size)
        return false;
    dual->engine.cholesky->drop(n->factor, blocked);
    n->fixed[blocked] = true;
    n->moving--;
    return true;
}

/* What the kept Gram matrix leaves of the budget. Its padding is taken at its widest, so that the
 * answer is the same on every instruction set. */
static size_t largest_factor(const sx_dual *dual) {
    size_t budget = sx_dual_gram_budget(dual),
           side = dual->engine.kept.room + 2 * (size_t)SX_SMO_WIDEST_PANEL;
    size_t gram = side * side * sx_engine_gram_kernels(&dual->engine)->size;
    size_t values = (budget + budget / 4 - sx_min(gram, budget)) / sizeof(double);
    return (size_t)sqrt((double)values) - SX_SMO_WIDEST_PANEL;
}

size_t sx_newton_steps(sx_dual *dual, const sx_gram *gram, sx_survey survey) {
    sx_arena *arena = &dual->job->arena;
    sx_arena_mark mark = sx_arena_here(arena);
    size_t size = sx_min(survey.free, largest_factor(dual)), steps = 0;
    newton n = {
        .dual = dual,
        .bias = sx_bias(survey),
        .factor = sx_symmetric_new(&dual->engine, size, 2),
        .places = SX_NEW(arena, uint32_t, size),
        .fixed = SX_ZEROS(arena, bool, size),
        .move = SX_NEW(arena, double, size),
        .gram_row = SX_NEW(arena, double, gram->block.stride),
    };
    for (size_t i = 0; !arena->failed && n.moving < size; i++)
        if (sx_is_free(dual, i))
            n.places[n.moving++] = (uint32_t)i;

    uint64_t limit = sx_dual_steps_left(dual);
    for (bool more = n.moving > 1 && factorise(&n, gram); more && steps < limit; steps++) {
        find_move(&n);
        more =
            take_move(&n) && n.moving > 1 && sx_dual_continues(dual, 3e-10 * (double)(size * size));
    }
    sx_arena_rewind(arena, mark);
    return steps;
}
