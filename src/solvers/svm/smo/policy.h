/* The constants that steer the fast SMO. They change its path and so the last digits of its result,
 * and therefore have no units and are the same on every CPU. */
#ifndef SX_SOLVERS_SVM_SMO_POLICY_H
#define SX_SOLVERS_SVM_SMO_POLICY_H

#include "base/arena.h"

enum {
    /* With so few features, steps are cheap and few rows free, but a model that is a little off at
     * the margin may be far off elsewhere. */
    SX_FEW_FEATURES = 4,

    /* A subproblem has this many times fewer rows than its parent. The outermost is smaller still,
     * since not all rows are updated after it. */
    SX_SUBPROBLEM_RATIO = 6,
    SX_OUTER_SUBPROBLEM_RATIO = 9,

    SX_ILL_CONDITIONED_STEPS = 20, /* so many for each free row mark a problem as ill-conditioned */
    SX_SCRATCH_BYTES = 22 << 20,   /* for a Gram matrix, beside half of the data's size */
    SX_LONGEST_BURST = 20000,      /* pair steps between updates of the gradient in doubles */
    SX_IDLE_ROUNDS = 12,           /* without progress, after which the solver gives up */

    SX_LEVEL_RATIO = 4, /* between the samples of the multilevel start */
    SX_SMALLEST_LEVEL = 200,

    SX_DEFERRED_ROUNDS = 24, /* after which all rows are updated */

    SX_DEVIATIONS = 4, /* an error is taken to be at most this many standard deviations */
    SX_PROBES = 12,    /* rows on which the error is measured */
    SX_MOST_REFINEMENTS = 6
};

/* A subproblem is solved to this share of its parent's gap. */
#define SX_SUBPROBLEM_GAP 0.2
/* The same for one that holds every violator. */
#define SX_COMPLETE_SUBPROBLEM_GAP 0.05
/* One that does not may go as far as this share of its parent's target, which saves rounds. */
#define SX_LEAST_TARGET_SHARE 0.5
/* A working set for all free rows has room for this many times as many. */
#define SX_FREE_ROW_ROOM 1.15
/* A subproblem of up to this many times a working set's size is not divided further. */
#define SX_UNDIVIDED_FACTOR 1.7

/* The gaps to which the multilevel start solves its parts. */
#define SX_SAMPLE_GAP 1.0
#define SX_FEW_FEATURES_SAMPLE_GAP 0.15
#define SX_MARGIN_GAP 0.5 /* for the rows near the margin */
/* Of the rows that a sample expects at their bound, this share is put there at once. */
#define SX_BOUND_GUESS_SHARE 0.8
/* With this share of a sample free, the fit will use most of the kernel matrix many times. */
#define SX_MOSTLY_FREE_SHARE 0.4

/* When this share of the rows that are behind must be updated, all are. */
#define SX_UPDATE_ALL_SHARE 0.8

/* Features make kernel values costly beside steps, which favours a larger working set. */
static inline size_t sx_least_working_set(size_t row_values) {
    return sx_min(220 + 2 * row_values, 512);
}

/* Pair steps before Newton's method has a turn: one for each row, and then a third of the work that
 * the Newton steps will be. Work is counted in the time that a pair step takes for a byte of a Gram
 * row; the factors are rough. */
static inline size_t sx_pair_allowance(size_t rows, size_t real_bytes, size_t free) {
    const double newton_overhead = 28600, pair_overhead = 570;
    double size = (double)free, filling = 71 * size * size, factoring = 0.43 * size * size * size;
    double pair_work = pair_overhead + (double)(rows * real_bytes);
    return rows + (size_t)((newton_overhead + filling + factoring) / 3 / pair_work);
}

/* The worst violators lie close together, and would all do the same job or take turns undoing it.
 * So selection sets each back by up to this many ranks at random. */
static inline uint32_t sx_selection_jitter(bool few_features) {
    return few_features ? 32 : 24;
}

/* A subproblem grows to this many times the free rows and violators, up to half of its parent. */
static inline double sx_selection_room(bool few_features) {
    return few_features ? 2 : 0.8;
}

/* A row's update waits while it is further from violating than this many times the usual drift. */
static inline double sx_likely_drifts(bool few_features) {
    return few_features ? 12 : 3;
}

#endif
