/* The linear kernel's warm start: a sequence of smoothed problems (primal.h), each anchored at the
 * last one's answer and stiffer than it. This is the augmented Lagrangian method. Its cost hardly
 * depends on C or on the number of support vectors. The first stages need only a sample of the
 * rows, and the later ones only those near the margin. */
#include <math.h>
#include <string.h>

#include "kernels/score.h"
#include "solvers/svm/smo/primal.h"
#include "solvers/svm/smo/steps.h"

enum { MOST_STAGES = 40, MOST_STEPS = 50 };
static const double growth = 4;  /* of the stiffness, from stage to stage */
static const double loose = 0.3; /* a stage ends with this share of its work left to do */

typedef struct {
    sx_primal primal;
    double goal;      /* for the residuals of the free rows */
    double violation; /* their largest, after the last stage */
    size_t work;      /* since the last thaw, in rows visited */
} schedule;

typedef enum {
    STAGE_DONE,
    STAGE_STARVED, /* too few rows were free to guide it */
    STAGE_FAILED
} stage_end;

/* The range of residuals over which a beta goes from one bound to the other. */
static double width_of(const sx_primal *primal) {
    return primal->springs.C / primal->springs.stiffness;
}

/* The first stage's width is the whole margin, so at zero weights every row is free. */
static double first_stiffness(const sx_dual *dual) {
    return dual->C / 2;
}

/* A sample must be given up before it is overfitted. All rows get a few steps to recover. */
static bool starves(const sx_primal *primal, int step, size_t free_before) {
    size_t weights = primal->dims + 1;
    if (primal->share < 1)
        return primal->free < 6 * weights;
    return step >= 4 && primal->free < sx_min(free_before, weights) / 2;
}

/* The last stage is not loose: it must leave betas that give its weights. */
static stage_end run_stage(schedule *s) {
    sx_primal *primal = &s->primal;
    const sx_springs *springs = &primal->springs;
    size_t free_before = primal->free;
    sx_primal_anchor(primal);
    for (int step = 0; step < MOST_STEPS; step++) {
        if (!sx_dual_continues(primal->dual, 0))
            return STAGE_FAILED;
        double decrement = sx_primal_step(primal);
        s->work += springs->count + primal->dims * primal->dims / 32;
        sx_stretch stretch = primal->dual->engine.rows->stretch(springs);
        s->violation = stretch.largest / springs->stiffness;
        bool roughly = decrement * springs->stiffness < loose * stretch.squares;
        if ((roughly && s->violation > s->goal) || sx_primal_mismatch(primal) < s->goal / 4)
            break;
        if (!(decrement > 0))
            return STAGE_FAILED;
        if (starves(primal, step, free_before))
            return STAGE_STARVED;
    }
    return STAGE_DONE;
}

/* Lists in `places` the rows whose residual is within `margin` of moving them, or that count in the
 * Hessian. */
static size_t list_near(const sx_primal *primal, double margin) {
    const sx_dual *dual = primal->dual;
    size_t near = 0;
    for (size_t i = 0; i < primal->springs.count; i++) {
        dual->places[near] = (uint32_t)i;
        near +=
            sx_may_violate(dual, i, (sx_band){-margin, margin}) | primal->counted[dual->rows[i]];
    }
    return near;
}

/* Sets aside the rows that are well at their bound. Enough must stay to pin down every weight. */
static void freeze(sx_primal *primal) {
    size_t count = primal->springs.count, least = 4 * (primal->dims + 16), kept = 0;
    double margin = 0.7 * width_of(primal);
    for (int attempt = 0; attempt < 8 && kept < least && least < count; attempt++, margin *= 2)
        kept = list_near(primal, margin);
    if (kept >= least && kept < count - count / 4) {
        sx_dual_bring_forward(primal->dual, primal->dual->places, kept);
        primal->springs.count = kept;
    }
}

/* Takes all rows back, and returns their gap. */
static double thaw(schedule *s) {
    sx_primal *primal = &s->primal;
    sx_dual *dual = primal->dual;
    sx_dual_rescore(dual, primal->weights, primal->weights[primal->dims], primal->springs.count);
    primal->springs.count = dual->count;
    s->work = 0;
    return sx_gap(sx_dual_survey(dual, dual->count));
}

/* About how far a score under the sample's weights is from one under those of all rows. */
static double sample_noise(const sx_primal *primal) {
    size_t support = 1;
    for (size_t i = 0; i < primal->springs.count; i++)
        support += primal->springs.beta[i] != 0;
    return 3 * sqrt((double)(primal->dims + 1) / (double)support);
}

/* Stages that are wider than a sample's own noise lose nothing by running on the sample. */
static void run_on_sample(schedule *s) {
    sx_primal *primal = &s->primal;
    sx_dual *dual = primal->dual;
    size_t size = sx_max(dual->count / 16, 12 * (primal->dims + 16));
    if (size > dual->count / 3)
        return;
    sx_dual_sample(dual, dual->count, size);
    primal->springs.count = size;
    primal->share = (double)size / (double)dual->count;
    while (run_stage(s) == STAGE_DONE && width_of(primal) / growth >= sample_noise(primal))
        primal->springs.stiffness *= growth;
    primal->share = 1;
    thaw(s);
    sx_primal_anchor(primal);
    freeze(primal);
}

/* Makes the betas sum to 0, at the expense of free rows if they can bear it. */
static void balance(sx_dual *dual) {
    double excess = 0;
    for (size_t i = 0; i < dual->count; i++)
        excess += dual->beta[i];
    for (int any_row = 0; any_row < 2; any_row++)
        for (size_t i = 0; i < dual->count && excess != 0; i++) {
            if (!any_row && !sx_is_free(dual, i))
                continue;
            double wanted = dual->beta[i] - excess;
            dual->beta[i] = fmin(fmax(wanted, dual->high[i] - dual->C), dual->high[i]);
            excess = dual->beta[i] - wanted;
        }
}

/* Takes all rows back with the exact gradient of the present betas. These are the residuals at a
 * bias of 0 and the betas' own weights, which so replace the primal's. Returns the gap. */
static double settle(schedule *s) {
    sx_primal *primal = &s->primal;
    sx_dual *dual = primal->dual;
    size_t dims = primal->dims;
    sx_arena_mark mark = sx_arena_here(&dual->job->arena);
    balance(dual);
    sx_terms support = sx_dual_support(dual);
    const double *weights = sx_engine_weights(&dual->engine, support);
    if (weights) {
        memcpy(primal->implied, weights, (dims + 1) * sizeof *weights);
        memcpy(primal->weights, weights, dims * sizeof *weights);
    }
    double gained = -sx_score(primal->weights, 0, primal->weights, dims) / 2;
    for (size_t i = 0; i < support.count; i++)
        gained += fabs(support.coefficients[i]);
    dual->gained = gained;
    dual->variance = sx_engine_variance(&dual->engine, support, SX_DOUBLE);
    sx_arena_rewind(&dual->job->arena, mark);
    primal->weights[dims] = 0;
    primal->springs.count = 0;
    return thaw(s);
}

/* For going on after `settle`. */
static void restore_bias(sx_primal *primal) {
    sx_dual *dual = primal->dual;
    double bias = sx_bias(sx_dual_survey(dual, dual->count));
    for (size_t i = 0; i < dual->count; i++)
        dual->gradient[i] -= bias;
    primal->weights[primal->dims] = bias;
}

/* Growth slows once the free rows are hardly more than the weights that they must fix. */
static double growth_after(const schedule *s, stage_end end) {
    if (end == STAGE_STARVED)
        return 1 / (2 * growth);
    double plenty = (double)s->primal.free / (double)(s->primal.dims + 1);
    return s->violation <= s->goal ? 1 : fmin(fmax(plenty, growth / 2), growth);
}

/* Frozen rows are looked at again whenever the stages since have cost as much as that does. If they
 * turn out to violate by many widths, the stiffness is taken back. */
static void run_on_all(schedule *s) {
    sx_primal *primal = &s->primal;
    sx_dual *dual = primal->dual;
    for (int stage = 0; stage < MOST_STAGES; stage++) {
        stage_end end = run_stage(s);
        if (end == STAGE_FAILED)
            break;
        bool reached = end == STAGE_DONE && s->violation <= s->goal;
        double next = primal->springs.stiffness * growth_after(s, end);
        if (reached || end == STAGE_STARVED || s->work >= dual->count) {
            double gap = reached ? settle(s) : thaw(s);
            if (reached && gap <= dual->job->params.tolerance)
                return;
            if (reached)
                restore_bias(primal);
            if (gap > 0)
                next = fmin(next, fmax(first_stiffness(dual), 16 * dual->C / gap));
        }
        primal->springs.stiffness = fmin(primal->springs.stiffness, next);
        freeze(primal);
        primal->springs.stiffness = next;
    }
    settle(s);
}

/* Whether the line through the two classes' centres has them apart. Every beta must be 0. */
static bool are_far_apart(sx_dual *dual) {
    sx_engine *engine = &dual->engine;
    double *scores = memset(dual->by_row, 0, dual->count * sizeof(double));
    sx_terms labels = {dual->rows, dual->gradient, dual->count};
    sx_engine_subtract(engine, SX_DOUBLE, labels, dual->rows, dual->count, scores);
    double nearest[2] = {-HUGE_VAL, -HUGE_VAL}; /* by class, the highest of -y * score */
    for (size_t i = 0; i < dual->count; i++) {
        double against = dual->gradient[i] * scores[i], *most = &nearest[dual->high[i] > 0];
        *most = against > *most ? against : *most;
    }
    return nearest[0] + nearest[1] < 0;
}

/* With many features, or few rows that are far apart, this start costs more than an easy problem
 * does. So the descent has a try first, until it has done a part of that work, or has more free
 * rows than the features can support, which is when it crawls. Returns whether the try was enough.
 */
static bool descent_suffices(sx_dual *dual) {
    size_t dims = dual->engine.space.dims;
    if (dual->count > 64 * dims && (dual->count > SX_BRIEF_GRAM_ROWS || !are_far_apart(dual)))
        return false;
    dual->trial = (sx_trial){.steps = dims * dims / 4 + 64, .free = dims + dims / 2 + 8};
    double gap = sx_descend(dual, dual->count, 0);
    if (gap < 1 && !sx_dual_steps_left(dual)) { /* well on its way */
        dual->trial.steps *= 3;
        sx_descend(dual, dual->count, 0);
    }
    bool enough = dual->job->outcome.updates < dual->trial.steps;
    dual->trial = SX_NO_TRIAL;
    if (enough || !sx_dual_continues(dual, 0))
        return true;
    sx_dual_reset(dual);
    return false;
}

void sx_primal_warm_start(sx_dual *dual) {
    size_t dims = dual->engine.space.dims, matrices = 2 * dims * dims * sizeof(double);
    if (dims >= dual->count || matrices > sx_dual_gram_budget(dual) || descent_suffices(dual))
        return;
    sx_arena *arena = &dual->job->arena;
    sx_arena_mark mark = sx_arena_here(arena);
    sx_engine_drop_gram(&dual->engine);
    schedule s = {.goal = 0.4 * dual->job->params.tolerance};
    /* Any stiffer, and rounding would hide the weights' own term in the Hessian. */
    double stiffest = 1e9 / dual->engine.largest;
    if (!sx_primal_init(&s.primal, dual, fmin(first_stiffness(dual), stiffest)))
        return;
    run_on_sample(&s);
    run_on_all(&s);
    if (!(dual->gained > 0)) /* worse than no start */
        sx_dual_reset(dual);
    sx_arena_rewind(arena, mark);
    sx_engine_drop_gram(&dual->engine); /* so that the peak so far is not added to a later one */
}
