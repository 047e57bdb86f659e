/* The dual problem while it is being solved.
 *
 * With beta = y * alpha, the task is to minimise beta'K beta / 2 - y'beta, where the betas sum to 0
 * and each lies between high - C and high (C for a positive row, 0 for a negative one). `gradient`
 * is y - K beta, the downhill direction. At the optimum it equals the bias on the free rows, is no
 * larger on rows that can only rise, and no smaller on those that can only fall.
 *
 * The arrays are reordered together, so that every subproblem is a prefix of them. */
#ifndef SX_SOLVERS_SVM_SMO_DUAL_H
#define SX_SOLVERS_SVM_SMO_DUAL_H

#include "solvers/svm/smo/engine.h"

/* A descent on trial is broken off at so many steps, or at more than so many free rows. */
typedef struct {
    uint64_t steps;
    size_t free;
} sx_trial;

#define SX_NO_TRIAL ((sx_trial){UINT64_MAX, SIZE_MAX})

typedef struct {
    sx_engine engine;
    sx_job *job;
    size_t count;
    uint32_t *rows; /* of the data */
    double *beta, *gradient, *high;
    double *by_row;   /* scratch, indexed by the data's rows */
    uint32_t *places; /* scratch, for sx_dual_bring_forward */
    double C;
    double variance; /* of the error that rounding has left in a value of the gradient */
    double blur;     /* the error that even a fresh gradient has, once that is known */
    double gained;   /* the fall of the objective so far */
    size_t free;     /* rows, when all were last surveyed */
    sx_trial trial;
    uint32_t draws; /* random choices made */
} sx_dual;

static inline double sx_label(const sx_dual *dual, size_t i) {
    return 2 * (dual->high[i] > 0) - 1;
}

static inline bool sx_can_rise(const sx_dual *dual, size_t i) {
    return dual->beta[i] < dual->high[i];
}

static inline bool sx_can_fall(const sx_dual *dual, size_t i) {
    return dual->beta[i] > dual->high[i] - dual->C;
}

static inline bool sx_is_free(const sx_dual *dual, size_t i) {
    bool rises = sx_can_rise(dual, i), falls = sx_can_fall(dual, i);
    return rises & falls; /* here and below, a branch would be unpredictable */
}

/* A range of the bias. */
typedef struct {
    double low, high;
} sx_band;

/* Whether the row would be a violator under some bias in the band. */
static inline bool sx_may_violate(const sx_dual *dual, size_t i, sx_band band) {
    bool rises = sx_can_rise(dual, i), falls = sx_can_fall(dual, i);
    return (rises & (dual->gradient[i] >= band.low)) | (falls & (dual->gradient[i] <= band.high));
}

/* A cheap hash, for choices that need only look random. */
static inline uint32_t sx_mix(uint32_t value) {
    value *= 0x9E3779B1U;
    return (value ^ value >> 15) * 0x85EBCA6BU;
}

static inline uint32_t sx_dual_draw(sx_dual *dual) {
    return sx_mix(++dual->draws + (uint32_t)dual->job->params.seed);
}

static inline double sx_gap(sx_survey survey) {
    return survey.top - survey.bottom;
}

/* As LIBSVM: the free rows' mean, or without any, the middle of what the others allow. */
static inline double sx_bias(sx_survey survey) {
    return survey.free ? survey.free_sum / (double)survey.free : (survey.top + survey.bottom) / 2;
}

static inline sx_survey sx_dual_survey(const sx_dual *dual, size_t count) {
    return dual->engine.rows->survey(dual->beta, dual->gradient, dual->high, dual->C, count);
}

/* Sets every beta to 0. */
void sx_dual_reset(sx_dual *dual);

uint64_t sx_dual_steps_left(const sx_dual *dual);

/* False once the job has failed or used up its steps. `seconds` is as for sx_crew_continues. */
bool sx_dual_continues(sx_dual *dual, double seconds);

/* These four allocate in the arena, and give no terms without memory. */

sx_terms sx_dual_new_terms(sx_dual *dual, size_t count);
/* The rows whose beta is not 0. */
sx_terms sx_dual_support(sx_dual *dual);
/* The first `count` rows, each with its entry in one of the dual's arrays. */
sx_terms sx_dual_snapshot(sx_dual *dual, const double *values, size_t count);
/* What has changed since a snapshot of beta, which this uses up. Its rows may have been reordered.
 */
sx_terms sx_dual_changes(sx_dual *dual, sx_terms snapshot);

/* Tells the gradient of rows `begin` to `end` about changes of beta. */
void sx_dual_apply(sx_dual *dual, sx_terms changes, size_t begin, size_t end);

/* For the linear kernel: sets the gradient to y - weights.x - bias, from row `first` on. */
void sx_dual_rescore(sx_dual *dual, const double *weights, double bias, size_t first);

/* Moves the rows at these places, which ascend, to the front. */
void sx_dual_bring_forward(sx_dual *dual, const uint32_t *places, size_t count);

/* Moves `size` rows, drawn evenly from the first `count`, to the front. */
void sx_dual_sample(sx_dual *dual, size_t count, size_t size);

/* The gap to aim for: the tolerance, unless rounding has blurred the gradient by more. */
double sx_dual_attainable(const sx_dual *dual);

/* The bytes that a Gram matrix may take. Together with its factor, a quarter more. */
size_t sx_dual_gram_budget(const sx_dual *dual);

/* The most rows that a working set may have. */
size_t sx_dual_largest_set(const sx_dual *dual);

/* Tells slow progress from none. */
typedef struct {
    double best_gap, gained;
    int idle_rounds;
} sx_patience;

sx_patience sx_patience_start(const sx_dual *dual);

/* Call once a round. True when neither the gap nor the objective has improved for several. */
bool sx_patience_ended(sx_patience *patience, const sx_dual *dual, double gap);

#endif
