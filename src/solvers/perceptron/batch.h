/* One thread's candidates for the pocket, and finding the best of them. */
#ifndef SX_SOLVERS_PERCEPTRON_BATCH_H
#define SX_SOLVERS_PERCEPTRON_BATCH_H

#include "solvers/perceptron/engine.h"

typedef struct {
    sx_engine *engine;
    int rank;

    /* The question */
    double *weights; /* `count` sets, sx_weights_stride apart */
    size_t count;
    uint32_t *origins;       /* by set, its index before a sieve took some out */
    uint32_t cutoff;         /* a winner has fewer mistakes than this */
    bool first_wins;         /* otherwise the fewest mistakes win, and the first among equals */
    double whole_row_length; /* see ties.h */
    const uint32_t *ranking; /* every place, in the order to count them */

    /* The answer */
    uint32_t winner;
    uint32_t mistakes; /* the cutoff if there is no winner */
    double work;       /* see sx_pair_work */

    /* Scratch. Candidates still in the running sit in the first `live` lanes of the panels. */
    sx_word *codes, *panels;
    float certain; /* a cosine below this is a mistake */
    size_t live;
    uint32_t early_bar, late_bar; /* for candidates before the winner so far, and after */
    uint32_t *seated;             /* by lane, the candidate */
    uint32_t *wrong;              /* by lane, the certain mistakes so far */
    uint32_t *wrong_before;       /* by lane, the same before the last stage */
    uint32_t *suspects;           /* NULL unless they are worth checking */
    double *exact_panel;
    float *scratch;
} sx_batch;

/* Work is measured in products of two words, as a panel does them: here for one of its candidates
 * on one row, and for a row against a single code. */
static inline double sx_pair_work(const sx_engine *engine) {
    return (double)engine->words + 1;
}
static inline double sx_cosine_work(const sx_engine *engine) {
    return 4 * (double)engine->words + 40;
}

/* To replay, encode and seat one candidate. */
static inline double sx_update_work(const sx_engine *engine) {
    return 400 + 30 * (double)engine->words;
}

/* All that a candidate costs, if about half the rows that it meets are mistakes. */
static inline double sx_race_work(const sx_engine *engine, size_t cutoff) {
    return (double)sx_min(2 * cutoff, engine->course.data.rows) * sx_pair_work(engine) +
           sx_update_work(engine);
}

size_t sx_batch_bytes(const sx_engine *engine, size_t capacity);

/* `capacity` is a multiple of the engine's group. Sets the arena's `failed` without memory. */
sx_batch sx_batch_new(sx_engine *engine, size_t capacity, int rank, sx_arena *arena);

/* The answer is meaningless once the watch has failed. */
void sx_batch_judge(sx_batch *batch);

#endif
