/* One thread's candidates for the pocket, and finding the best of them. */
#ifndef SX_SOLVERS_PERCEPTRON_BATCH_H
#define SX_SOLVERS_PERCEPTRON_BATCH_H

#include "solvers/perceptron/work.h"

/* What holds for every batch. */
typedef struct {
    bool first_wins;         /* otherwise the fewest mistakes win, and the first among equals */
    double whole_row_length; /* see ties.h */
    uint32_t *ranking;       /* every place, in the order to count them */
} sx_rules;

typedef struct {
    sx_engine *engine;
    const sx_rules *rules;
    int rank;

    /* The question */
    size_t count;
    uint32_t *updates; /* in order */
    double *weights;   /* after each, sx_weights_stride apart */
    uint32_t cutoff;   /* a winner has fewer mistakes than this */

    /* The answer */
    uint32_t winner;
    uint32_t mistakes; /* the cutoff if there is no winner */
    double work;       /* see sx_pair_work */

    /* Scratch. Candidates still in the running sit in the first `live` lanes of the panels. */
    sx_word *codes, *panels;
    float doubt;   /* a cosine above this is no mistake */
    float certain; /* a cosine below this is a mistake */
    bool rough;    /* whether a race in bytes is likely to rule out most */
    size_t live;
    uint32_t early_bar, late_bar; /* for candidates before the winner so far, and after */
    uint32_t *seated;             /* by lane, the candidate */
    uint32_t *wrong;              /* by lane, the certain mistakes so far */
    uint32_t *wrong_before;       /* by lane, the same before the last stage */
    uint32_t *suspects;           /* NULL unless they are worth checking */
    double *exact_panel;
    float *scratch;
} sx_batch;

size_t sx_batch_bytes(const sx_engine *engine, size_t capacity);

/* `capacity` is a multiple of the engine's group. Sets the arena's `failed` without memory. */
sx_batch sx_batch_new(sx_engine *engine, const sx_rules *rules, size_t capacity, int rank,
                      sx_arena *arena);

/* Reports work, and returns whether to go on. */
bool sx_batch_spend(sx_batch *batch, double work);

/* Encodes the candidates, and seats them in order with no mistakes. Judging does this itself. */
void sx_batch_seat(sx_batch *batch);

/* The answer is meaningless once the watch has failed. */
void sx_batch_judge(sx_batch *batch);

#endif
