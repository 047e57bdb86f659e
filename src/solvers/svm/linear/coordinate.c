/* Dual coordinate descent with shrinking, for problems with many features. A step changes one
 * beta, and costs the values of its row.
 *
 * One beta alone cannot keep the sum s of the betas at 0, which is what leaves the bias
 * unregularised. So the steps minimise the dual plus bias * s + penalty * s^2 / 2, and after each
 * pass the bias grows by penalty * s: the augmented Lagrangian method. The rows are centred, which
 * changes no solution and separates the bias from the weights.
 *
 * Passes alone converge slowly at a large C. So between passes, all betas are extrapolated along
 * their last change, by a line search. */
#include <math.h>
#include <string.h>

#include "solvers/svm/linear/linear.h"
#include "solvers/svm/linear/methods.h"

/* Policy. */
enum {
    ROW_COST = 24, /* a visit costs as much as so many values */
    MOST_REVISITS = 256,
    ROUNDS_TO_RELAX = 30 /* by then, half of the over-relaxation is in use */
};
static const double least_penalty = 0.004;  /* as a share of a row's square length */
static const double shrinking_margin = 0.2; /* as a share of the gap */
static const double drift_a_round = 0.1;    /* of a shrunk row's score, as a share of the gap */
static const double over_relaxation = 0.25; /* twice as much makes the extrapolation unstable */
static const double damping = 0.75;         /* of the extrapolation */
static const double longest_extrapolation = 1.5;

sx_fast_path sx_path_linear_momentum = {.name = "linear.momentum"};
sx_fast_path sx_path_linear_revisits = {.name = "linear.revisits"};

typedef struct {
    sx_linear_state *state;
    sx_coordinate *coordinates; /* the active ones first */
    size_t active;
    sx_descent descent;
    double mean_square; /* of the centred rows */
    double C;           /* of a usual row */
    double gap;         /* the largest violating pair that the last round met */
    double least_gap;   /* since the first rounds, whose gaps say little */
    double last_gap, last_imbalance;
    double drift; /* how far scores may have moved since the shrunk rows were looked at */
    uint64_t random, rounds;
    sx_descent previous;           /* before the last extrapolation; only its sums are kept */
    size_t moved;                  /* rows from the first on, whose betas may have changed since */
    double work, work_at_unshrink; /* in values read */
} descent;

static void measure_block(const sx_linear_state *state, sx_linear_block *block, void *work) {
    sx_coordinate *coordinates = work;
    double squares = 0;
    for (size_t i = block->first; i < sx_min(block->first + block->size, state->rows); i++) {
        coordinates[i] =
            state->row_kernels->measure(&state->data, (uint32_t)i, state->mean, state->mean_square);
        coordinates[i].bound = state->all.bound[i];
        squares += coordinates[i].square;
    }
    block->found.sum = squares;
}

static void exchange(sx_coordinate *a, sx_coordinate *b) {
    sx_coordinate first = *a;
    *a = *b;
    *b = first;
}

/* Brings back the shrunk rows that the drift may have made violators. It reads no row's values. */
static void unshrink(descent *d) {
    for (size_t i = d->active; i < d->state->rows; i++) {
        sx_coordinate *row = &d->coordinates[i];
        row->violation += d->drift;
        if (row->violation < 0)
            continue;
        if (i >= d->moved) {
            exchange(row, &d->coordinates[d->moved]);
            row = &d->coordinates[d->moved++];
        }
        exchange(row, &d->coordinates[d->active++]);
    }
    d->drift = 0;
    d->work_at_unshrink = d->work += 3 * (double)d->state->rows;
}

static bool is_free(const sx_coordinate *row) {
    return (row->beta != 0) & (row->beta != row->bound);
}

/* Takes the betas, weights and bias from the state, and picks the active rows by its residuals. */
static void load(descent *d) {
    const sx_linear_state *state = d->state;
    size_t dims = state->dims;
    for (sx_coordinate *row = d->coordinates; row < d->coordinates + state->rows; row++) {
        row->beta = row->previous = state->all.beta[row->row];
        double inward = copysign(1, row->bound / 2 - row->beta);
        row->violation = is_free(row) ? 0 : inward * state->all.residual[row->row];
    }
    d->descent.imbalance = state->implied[dims];
    if (!state->data.centre)
        d->descent.mean_product = state->row_kernels->dot(state->weights, state->mean, dims);
    d->descent.bias = state->weights[dims] + d->descent.mean_product;
    d->previous.imbalance = d->descent.imbalance;
    d->previous.mean_product = d->descent.mean_product;
    memcpy(d->previous.weights, state->weights, dims * sizeof *state->weights);
    d->active = d->moved = 0;
    d->drift = shrinking_margin * sx_gap(state->verified);
    unshrink(d);
}

/* What is left of the imbalance moves the scores least when the free rows share it. */
static bool verify(const descent *d) {
    sx_linear_state *state = d->state;
    size_t free = 0;
    for (size_t i = 0; i < d->active; i++)
        free += is_free(&d->coordinates[i]);
    double share = d->descent.imbalance / (double)sx_max(free, 1);
    for (const sx_coordinate *row = d->coordinates; row < d->coordinates + state->rows; row++) {
        bool has_room =
            is_free(row) && fabs(2 * (row->beta - share) - row->bound) < fabs(row->bound);
        state->all.beta[row->row] = has_room ? row->beta - share : row->beta;
    }
    state->weights[state->dims] = d->descent.bias - d->descent.mean_product;
    return sx_linear_verify(state);
}

/* Visits the first `count` rows in a random order, and returns how many it did not shrink. A linear
 * congruential generator is random enough for that, and much the quickest. */
static size_t run_pass(descent *d, size_t count, double margin) {
    sx_linear_state *state = d->state;
    sx_descent *pass = &d->descent;
    for (size_t i = count; i > 1; i--) {
        d->random = d->random * 6364136223846793005U + 1442695040888963407U;
        exchange(&d->coordinates[i - 1], &d->coordinates[(d->random >> 32) * i >> 32]);
    }
    pass->margin = margin;
    pass->top = pass->bottom = 0;
    pass->values = 0;
    size_t kept = state->row_kernels->descend(&state->data, d->coordinates, count, pass);
    double work = (double)(pass->values + ROW_COST * count);
    d->work += work;
    sx_parallel_continues(&state->job->parallel, 0, 5e-10 * work);
    return kept;
}

/* Nearly equal rows take very many steps to settle. So a few rows that violate far more than the
 * others get passes of their own. */
static void revisit_worst(descent *d) {
    size_t worst = 0;
    for (size_t i = 0; i < d->active; i++)
        if (d->coordinates[i].violation > d->gap / 6)
            exchange(&d->coordinates[i], &d->coordinates[worst++]);
    size_t passes = worst ? sx_min(d->active / (5 * worst), MOST_REVISITS) : 0;
    if (!sx_take_path(&sx_path_linear_revisits, passes > 0))
        return;
    d->descent.relaxation = 1;
    for (; passes && d->descent.top - d->descent.bottom > d->gap / 10; passes--)
        run_pass(d, worst, HUGE_VAL);
}

/* A larger penalty finds the bias sooner and the betas later. It is raised while the imbalance
 * stays, and lowered when that changes sign. */
static void update_bias(descent *d) {
    sx_descent *pass = &d->descent;
    double left = pass->imbalance / d->last_imbalance;
    pass->bias += pass->penalty * pass->imbalance;
    d->drift += fabs(pass->penalty * pass->imbalance);
    if (left > 0.7 && fabs(pass->imbalance) * (d->mean_square + d->gap / d->C) > d->gap / 2)
        pass->penalty *= 2;
    else if (left < 0)
        pass->penalty = fmax(pass->penalty / 2, least_penalty * d->mean_square);
    d->last_imbalance = pass->imbalance;
}

/* The multiple of the change since `previous` that minimises the objective, bounds aside. */
static double extrapolation_length(descent *d) {
    const sx_descent *now = &d->descent;
    const sx_linear_row_kernels *kernels = d->state->row_kernels;
    double *change = d->previous.weights, slope = 0;
    size_t dims = d->state->dims;
    for (size_t k = 0; k < dims; k++)
        change[k] = now->weights[k] - change[k];
    for (const sx_coordinate *row = d->coordinates; row < d->coordinates + d->moved; row++)
        slope += copysign(1, row->bound) * (row->beta - row->previous);
    double sum = now->imbalance - d->previous.imbalance; /* these two are changes too */
    double product = now->mean_product - d->previous.mean_product;
    double sum_curvature = now->mean_square + now->penalty;
    slope += sum * (now->mean_product - now->bias - now->imbalance * sum_curvature) +
             now->imbalance * product - kernels->dot(now->weights, change, dims);
    double curvature =
        kernels->dot(change, change, dims) + sum * (sum * sum_curvature - 2 * product);
    double length = damping * slope / curvature;
    return length > 0 ? fmin(length, longest_extrapolation) : 0;
}

static void add_row(descent *d, sx_descent *sums, const sx_coordinate *row, double factor) {
    d->state->row_kernels->add_rows(&d->state->data, &row->row, 1, &factor, sums->weights);
    sums->imbalance += factor;
    sums->mean_product += factor * row->mean_product;
    d->work += row->count;
}

/* Rows that have reached a bound cannot go on, and would mislead the line search. */
static void stop_at_bounds(descent *d) {
    for (sx_coordinate *row = d->coordinates; row < d->coordinates + d->moved; row++) {
        if (is_free(row) || row->beta == row->previous)
            continue;
        add_row(d, &d->previous, row, row->beta - row->previous);
        row->previous = row->beta;
    }
}

static void extrapolate(descent *d) {
    stop_at_bounds(d);
    sx_linear_state *state = d->state;
    sx_descent *now = &d->descent, before = d->previous;
    double length = extrapolation_length(d), bias = now->weights[state->dims];
    for (size_t k = 0; k < state->dims; k++) {
        double change = before.weights[k];
        before.weights[k] = now->weights[k];
        now->weights[k] += length * change;
    }
    d->previous.imbalance = now->imbalance;
    d->previous.mean_product = now->mean_product;
    now->imbalance += length * (now->imbalance - before.imbalance);
    now->mean_product += length * (now->mean_product - before.mean_product);
    for (sx_coordinate *row = d->coordinates; row < d->coordinates + d->moved; row++) {
        double unclipped = row->beta + length * (row->beta - row->previous);
        row->previous = row->beta;
        row->beta = sx_clip_beta(unclipped, row->bound);
        double clipped_off = row->beta - unclipped;
        if (clipped_off != 0)
            add_row(d, now, row, clipped_off);
    }
    now->weights[state->dims] = bias;
    d->work += (double)state->dims / 2 + 4 * (double)d->moved;
    d->moved = d->active;
}

/* Extrapolating does not pay at the start, while each pass halves the gap, or where the features
 * outnumber the active rows' values. Over-relaxing pays only on problems that take many rounds. */
static void run_round(descent *d) {
    double values = (double)d->active * (d->state->row_values + ROW_COST);
    double rounds = (double)++d->rounds;
    if (sx_take_path(&sx_path_linear_momentum,
                     rounds > 2 && d->gap > 0.5 * d->last_gap && values > (double)d->state->dims))
        extrapolate(d);
    d->descent.relaxation = 1 + over_relaxation * rounds / (rounds + ROUNDS_TO_RELAX);
    d->active = run_pass(d, d->active, shrinking_margin * d->gap);
    d->last_gap = d->gap;
    d->gap = d->state->job->gap = d->descent.top - d->descent.bottom;
    d->least_gap = rounds > 3 ? fmin(d->least_gap, d->gap) : d->gap;
    d->drift += drift_a_round * d->gap;
    update_bias(d);
    revisit_worst(d);
    sx_linear_continues(d->state, 1);
}

/* The smaller the gap, the larger the share of the work that is done already. */
static double passes_allowed(const descent *d, sx_descent_budget budget) {
    if (d->gap < 2)
        return budget.when_near;
    return fmin(budget.when_far * fmax(1, 16 / d->least_gap), budget.when_near);
}

bool sx_coordinate_descent(sx_linear_state *state, sx_descent_budget budget) {
    sx_job *job = state->job;
    sx_arena_mark mark = sx_arena_here(&job->arena);
    double rows = (double)state->rows, full_pass = rows * (state->row_values + ROW_COST);
    descent d = {.state = state,
                 .coordinates = SX_NEW(&job->arena, sx_coordinate, state->rows),
                 .descent = {.weights = state->weights, .mean_square = state->mean_square},
                 .gap = 2,
                 .least_gap = 2,
                 .previous = {.weights = SX_ZEROS(&job->arena, double, state->dims + 1)},
                 .C = job->params.C * state->row_weight,
                 .random = job->params.seed};
    if (job->arena.failed)
        return false;
    d.mean_square = sx_linear_pass(state, measure_block, d.coordinates, full_pass).sum / rows;
    if (!sx_linear_continues(state, 0) || !isfinite(d.mean_square))
        return false;
    load(&d);
    d.descent.penalty = least_penalty * (d.mean_square + 0.5 / d.C);
    double goal = 1.2 * job->params.tolerance;
    bool solved = false;
    while (!solved && sx_linear_continues(state, 0) &&
           d.work < full_pass * passes_allowed(&d, budget)) {
        run_round(&d);
        if (d.gap <= goal &&
            fabs(d.descent.imbalance) * (d.mean_square + d.descent.penalty) <= 2 * goal) {
            solved = verify(&d);
            d.work += full_pass;
            goal *= 0.8;
            load(&d);
        } else if (d.active < 2 || d.work - d.work_at_unshrink > 1.3 * full_pass) {
            d.drift = d.active < 2 ? HUGE_VAL : d.drift;
            unshrink(&d);
        }
    }
    solved = solved || verify(&d);
    sx_arena_rewind(&job->arena, mark);
    return solved;
}
