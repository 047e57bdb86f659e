/* The augmented Lagrangian method, with semismooth Newton steps on the weights.
 *
 * A stage makes each row's beta a function of its residual r = y - w.x - b:
 *
 *     beta = previous beta + penalty * C * r, clipped to its bounds.
 *
 * It then looks for the w and b at which w is the sum of beta * x and the betas sum to 0. That is
 * the minimum of a convex, piecewise quadratic function: the primal objective with a smoothed hinge
 * loss. The next stage starts from these betas, with a larger penalty. When a stage no longer moves
 * the betas, they solve the dual. The number of steps hardly depends on C. */
#include <math.h>
#include <string.h>

#include "solvers/svm/linear/hessian.h"
#include "solvers/svm/linear/linear.h"
#include "solvers/svm/linear/methods.h"

/* Policy. */
enum { MOST_STAGES = 60, MOST_STEPS = 200, MOST_SETBACKS = 4 };
static const double first_penalty = 0.5;    /* at zero weights, every row is then free */
static const double growth = 4;             /* of the penalty, from stage to stage */
static const double inexactness = 0.3;      /* a stage may end with this share of its work left */
static const double flat_enough = 0.1;      /* of the slope at the start, for the line search */
static const double short_step = 0.4;       /* a shorter one shows that the Hessian was poor */
static const double shrinking_margin = 0.7; /* over the penalty */

sx_fast_path sx_path_linear_sample = {.name = "linear.sample"};

typedef struct {
    sx_linear_state *state;
    sx_hessian *hessian; /* NULL for conjugate gradients */
    double *downhill;    /* minus the gradient */
    double *direction;
    double *moved; /* the change of the weights since rows were last shrunk */
    double penalty;
    double share;          /* of the rows that are in use: w is the sum of beta * x over this */
    double length;         /* of the step being tried */
    double margin;         /* of the last shrinking; infinite if no row is shrunk */
    double goal;           /* for the infeasibility */
    sx_infeasibility left; /* how far this stage has moved the betas */
    size_t free;           /* rows */
    size_t work;           /* since all rows were last scanned, in rows visited */
} newton;

typedef enum {
    STAGE_DONE,
    STAGE_TOO_FEW_FREE, /* to fix the weights: the penalty was too large */
    STAGE_PAST_MARGIN,  /* scores have moved so far that many shrunk rows must be violators */
    STAGE_UNFINISHED,   /* its betas do not give its weights yet, so must not replace them */
    STAGE_FAILED
} stage_end;

/* A pass that reads so many values for each active row. */
static sx_linear_totals on_active_rows(newton *n, sx_block_task *task, double values) {
    return sx_linear_pass(n->state, task, n, values * (double)sx_linear_active(n->state));
}

static void differentiate(const sx_linear_state *state, sx_linear_block *block, void *work) {
    const newton *n = work;
    block->found.derivatives = state->kernels->derivatives(&block->active, n->penalty, n->length);
}

static void find_rates(const sx_linear_state *state, sx_linear_block *block, void *work) {
    const sx_multipliers *m = &block->active;
    memset(m->rate, 0, m->count * sizeof *m->rate);
    state->row_kernels->subtract_scores(&state->data, m->rows, m->count,
                                        ((const newton *)work)->direction, m->rate);
    differentiate(state, block, work);
}

/* Sets the length by Newton's method on the slope along the direction, kept inside a bracket. */
static void search_line(newton *n, double decrement) {
    const sx_linear_state *state = n->state;
    double square = n->share * state->row_kernels->dot(n->direction, n->direction, state->dims);
    double low = 0, high = HUGE_VAL;
    n->length = 1;
    sx_derivatives at = on_active_rows(n, find_rates, state->row_values + 8).derivatives;
    for (int attempt = 0; attempt < 40; attempt++) {
        double slope = n->length * square + at.slope - decrement;
        if (fabs(slope) <= flat_enough * decrement)
            return;
        *(slope < 0 ? &low : &high) = n->length;
        n->length -= slope / (square + at.curvature);
        if (!(n->length > low && n->length < high))
            n->length = isinf(high) ? 2 * low : low > 0 ? sqrt(low * high) : high / 8;
        at = on_active_rows(n, differentiate, 2).derivatives;
    }
    n->length = low;
}

static void advance_block(const sx_linear_state *state, sx_linear_block *block, void *work) {
    const newton *n = work;
    const sx_multipliers *m = &block->active;
    size_t changed =
        state->kernels->advance(m, n->penalty, n->length, block->list, &block->found.infeasibility);
    state->row_kernels->add_rows(&state->data, block->list, changed, m->rate, block->sums);
    block->found.listed = state->kernels->list_near(m, -HUGE_VAL, block->list);
}

/* Starts a stage from the present betas. */
static void update_multipliers(const sx_linear_state *state, sx_linear_block *block, void *work) {
    const sx_multipliers *m = &block->active;
    memcpy(m->previous, m->beta, m->count * sizeof *m->beta);
    memset(m->rate, 0, m->count * sizeof *m->rate);
    advance_block(state, block, work);
}

static void move_betas(newton *n, sx_block_task *task) {
    sx_linear_state *state = n->state;
    sx_linear_totals found = on_active_rows(n, task, state->row_values / 2 + 8);
    n->left = found.infeasibility;
    n->free = found.listed;
    sx_linear_collect(state, state->implied);
    for (size_t k = 0; k < state->dims; k++)
        n->downhill[k] = state->implied[k] - n->share * state->weights[k];
    n->downhill[state->dims] = state->implied[state->dims];
}

/* Returns the Newton decrement, about twice the gain that the step expected; that is not positive
 * if no step could be taken. */
static double take_step(newton *n) {
    sx_linear_state *state = n->state;
    sx_newton_system system = {state,
                               n->penalty,
                               n->share,
                               n->free,
                               n->downhill,
                               n->direction,
                               n->left.largest <= n->goal};
    bool solved = n->hessian ? sx_solve_by_cholesky(n->hessian, &system)
                             : sx_solve_by_conjugate_gradients(&system);
    double decrement =
        solved ? state->row_kernels->dot(n->downhill, n->direction, state->dims + 1) : 0;
    sx_linear_continues(state, 1);
    if (!(decrement > 0 && decrement < HUGE_VAL))
        return 0;
    search_line(n, decrement);
    for (size_t k = 0; k <= state->dims; k++) {
        state->weights[k] += n->length * n->direction[k];
        n->moved[k] += n->length * n->direction[k];
    }
    move_betas(n, advance_block);
    if (n->hessian && n->hessian->one_in > 1 && n->length < short_step)
        n->hessian->sample_size *= 2; /* the sample has missed rows that matter */
    n->work +=
        sx_linear_active(state) + (n->hessian ? state->dims * state->dims / 32 : 8 * n->free);
    return n->length > 0 ? decrement : 0;
}

/* Roughly, the largest difference between a score under the weights and under the betas. */
static double mismatch(const newton *n) {
    const sx_linear_state *state = n->state;
    double square = state->row_kernels->dot(n->downhill, n->downhill, state->dims);
    return sqrt(square * state->largest_square) / n->share +
           fabs(n->downhill[state->dims]) * state->largest_square;
}

/* A sample must be given up before it is overfitted. All rows get a few steps to recover. */
static bool has_too_few_free(const newton *n, int step, size_t free_before) {
    size_t weights = n->state->dims + 1;
    if (n->share < 1)
        return n->free < 6 * weights;
    return step >= 4 && n->free < sx_min(free_before, weights) / 2;
}

/* Only the last stage is exact: its betas must give its weights, as far as rounding allows. */
static stage_end run_stage(newton *n) {
    size_t free_before = n->free;
    move_betas(n, update_multipliers);
    double least_mismatch = HUGE_VAL;
    for (int step = 0, setbacks = 0; setbacks < 2 * MOST_SETBACKS; step++) {
        if (step == MOST_STEPS)
            return STAGE_UNFINISHED;
        if (!sx_linear_continues(n->state, 0))
            return STAGE_FAILED;
        double decrement = take_step(n);
        if (n->margin < HUGE_VAL && sx_linear_drift(n->state, n->moved) > 1.25 * n->margin)
            return STAGE_PAST_MARGIN;
        bool roughly = decrement < inexactness * n->left.squares;
        double off = mismatch(n);
        if ((roughly && n->left.largest > n->goal) || off < n->goal / 4)
            break;
        setbacks = off < least_mismatch || !roughly ? 0 : setbacks + 1;
        least_mismatch = fmin(least_mismatch, off);
        if (!(decrement > 0))
            return STAGE_FAILED;
        if (has_too_few_free(n, step, free_before))
            return STAGE_TOO_FEW_FREE;
    }
    return STAGE_DONE;
}

/* Enough rows must stay to pin down every weight. */
static void shrink(newton *n, double widening) {
    size_t weights = sx_min(n->state->dims, n->hessian ? SIZE_MAX : n->free / 2);
    double margin = widening * shrinking_margin / n->penalty;
    if (sx_linear_shrink(n->state, &margin, 4 * (weights + 16))) {
        memset(n->moved, 0, (n->state->dims + 1) * sizeof *n->moved);
        n->margin = margin;
    }
}

static void count_support(const sx_linear_state *state, sx_linear_block *block, void *work) {
    (void)state, (void)work;
    size_t count = 0;
    for (size_t i = 0; i < block->active.count; i++)
        count += block->active.beta[i] != 0;
    block->found.listed = count;
}

/* About how far a score under the sample's weights is from one under those of all rows. */
static double sample_noise(newton *n) {
    size_t support = 1 + on_active_rows(n, count_support, 1).listed;
    return 3 * sqrt((double)(n->state->dims + 1) / (double)support);
}

/* A beta crosses its range as its residual changes by 1 / penalty. While that is more than a
 * sample's own noise, a stage loses nothing by running on the sample. */
static void run_on_sample(newton *n) {
    sx_linear_state *state = n->state;
    size_t size = sx_max(state->rows / 16, 12 * (state->dims + 16));
    if (size >= state->rows / 2 || !sx_take_path(&sx_path_linear_sample, size <= state->rows / 3))
        return;
    n->share = sx_linear_keep_sample(state, size);
    while (run_stage(n) == STAGE_DONE && 1 / (growth * n->penalty) >= sample_noise(n))
        n->penalty *= growth;
    n->share = 1;
    sx_linear_unshrink(state);
    move_betas(n, update_multipliers);
    shrink(n, 1.5); /* the sample's noise adds to what is left to move */
    n->work = 0;
}

/* Growth slows once the free rows are hardly more than the weights that they must fix. */
static double growth_after(const newton *n, stage_end end) {
    if (end == STAGE_TOO_FEW_FREE)
        return 1 / (2 * growth);
    if (end != STAGE_DONE)
        return 1;
    double plenty = (double)n->free / (double)(n->state->dims + 1);
    return n->left.largest <= n->goal ? 1 : fmin(fmax(plenty, n->hessian ? 2 : 1.3), growth);
}

/* Shrunk rows are scanned again whenever the stages since have cost as much as that does. If they
 * turn out to violate, later margins are wider, and if by far, the penalty is taken back. */
static bool run_on_all(newton *n) {
    sx_linear_state *state = n->state;
    double least_gap = HUGE_VAL, widening = 1;
    for (int stage = 0, setbacks = 0; stage < MOST_STAGES && setbacks < MOST_SETBACKS; stage++) {
        stage_end end = run_stage(n);
        if (end == STAGE_FAILED)
            break;
        bool reached = end == STAGE_DONE && n->left.largest <= n->goal;
        double next = n->penalty * growth_after(n, end);
        if (reached && sx_linear_verify(state))
            return true;
        if (reached || end != STAGE_DONE || n->work >= state->rows) {
            double gap = sx_gap(reached ? state->verified : sx_linear_unshrink(state));
            n->work = 0;
            n->margin = HUGE_VAL;
            widening *= end == STAGE_PAST_MARGIN || reached ? 2 : 1;
            if (gap > 0)
                next = fmin(next, fmax(first_penalty, 16 / gap));
            if (reached) {
                setbacks += !(gap < least_gap);
                least_gap = fmin(least_gap, gap);
                state->largest_square *= 2; /* its sample may have misled `mismatch` */
            }
        }
        n->penalty = fmin(n->penalty, next);
        shrink(n, widening);
        n->penalty = next;
    }
    return sx_linear_verify(state);
}

bool sx_newton_method(sx_linear_state *state, bool by_cholesky) {
    sx_job *job = state->job;
    sx_hessian hessian = by_cholesky ? sx_hessian_new(state) : (sx_hessian){0};
    /* With a larger penalty, rounding would hide the weights' own term in the Hessian. */
    double highest = 1e9 / (job->params.C * state->row_weight * state->largest_square);
    bool cold = state->alpha_sum == 0;
    double penalty = cold ? first_penalty : fmax(first_penalty, 2 / sqrt(sx_gap(state->verified)));
    newton n = {.state = state,
                .hessian = by_cholesky ? &hessian : NULL,
                .downhill = SX_NEW(&job->arena, double, state->dims + 1),
                .direction = SX_NEW(&job->arena, double, state->dims + 1),
                .penalty = fmin(penalty, highest),
                .moved = SX_ZEROS(&job->arena, double, state->dims + 1),
                .margin = HUGE_VAL,
                .share = 1,
                .goal = 0.4 * job->params.tolerance};
    if (job->arena.failed)
        return false;
    if (cold)
        run_on_sample(&n);
    return run_on_all(&n);
}
