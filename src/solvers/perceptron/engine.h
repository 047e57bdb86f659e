/* What the fast PLA and Pocket need from a backend: a packed layout, and block operations on it.
 *
 * An engine that meets numbers too large for its bounds gives SX_ERR_NUMERIC, without a message.
 * The reference then does the fit, and finds out whether a score really overflows. */
#ifndef SX_SOLVERS_PERCEPTRON_ENGINE_H
#define SX_SOLVERS_PERCEPTRON_ENGINE_H

#include "kernels/perceptron/boxes.h"
#include "kernels/perceptron/bytes.h"
#include "kernels/perceptron/ledger.h"
#include "kernels/perceptron/tracks.h"
#include "kernels/perceptron/walk.h"
#include "machine/team.h"
#include "solvers/perceptron/watch.h"

typedef struct sx_engine sx_engine;

/* Packs the rows of some places. False unless all are tame. */
typedef bool sx_packer(sx_engine *engine, sx_span places);

/* kernels/perceptron/code.h and walk.h give the operations' contracts, but the engine decides what
 * the words of a code hold. */
struct sx_engine {
    sx_watch watch;
    sx_course course;
    const sx_row_kernels *plain; /* for updates, and for rows taken one by one */
    const sx_box_kernels *boxes;
    const sx_track_kernels *tracks;
    const sx_ledger_kernels *ledgers;
    const sx_byte_kernels *bytes; /* NULL unless codes are those of code.h */
    const void *library;          /* what the operations below call */
    int most_threads;
    size_t words;   /* in a code */
    size_t group;   /* weights in a panel */
    size_t scratch; /* floats that tally and cosines need */

    float doubt; /* any cosine further from zero has the sign of y * score */

    /* Packed rows, NULL until they are needed */
    double bias_unit;   /* of the codes */
    sx_word *codes;     /* by place */
    _Atomic float blur; /* the largest of their codes */
    float *lengths;     /* by place, of the rows before they were scaled */
    sx_word *code;      /* scratch for the weights' code */
    double *columns;
    sx_blocks blocks;
    bool tame; /* known of every row */

    /* Called before walking and now and then after, with the epochs that the limits leave at this
     * rate, and whether the walk looks like going on. Packs the rows if that will pay. */
    sx_status (*prepare_walk)(sx_engine *engine, double epochs_left, bool lasting);
    bool (*walk)(const sx_engine *engine, sx_walk *walk, size_t end, uint64_t until);

    float (*encode_rows)(const sx_engine *engine, sx_span places);
    float (*encode_weights)(const sx_engine *engine, const double *weights, size_t count,
                            sx_word *codes);
    void (*tally)(const sx_engine *engine, const sx_selection *rows, const sx_panels *panels,
                  float *scratch);
    void (*seat)(const sx_selection *codes, sx_word *panels);
    void (*products)(const sx_engine *engine, const sx_selection *codes, const sx_word *panels,
                     size_t lanes, float *cosines, float *scratch);
    void (*cosines)(const sx_engine *engine, const sx_selection *rows, const sx_word *code,
                    float *cosines, float *scratch);
};

static inline sx_selection sx_engine_select(const sx_engine *engine, const uint32_t *places,
                                            size_t count) {
    return (sx_selection){engine->codes, engine->course.data.dims, places, count};
}

static inline void sx_engine_seat(const sx_engine *engine, const sx_word *codes,
                                  const uint32_t *which, size_t count, sx_word *panels) {
    engine->seat(&(sx_selection){codes, engine->course.data.dims, which, count}, panels);
}

static inline double sx_square_of(const double *values, size_t count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t j = 0; j < count; j++)
        sum += values[j] * values[j];
    return sum;
}

typedef sx_status sx_engine_user(sx_engine *engine);

/* Each completes an engine whose watch and course are set, and hands it to `user`. */
sx_status sx_with_simd_engine(sx_engine *engine, sx_engine_user *user);
sx_status sx_with_blas_engine(sx_engine *engine, sx_engine_user *user);

sx_status sx_pla_on(sx_engine *engine);
sx_status sx_pocket_on(sx_engine *engine);

/* The team for work that would take one thread about `seconds`. */
int sx_engine_team_size(const sx_engine *engine, double seconds);

/* Runs a team, records its size, and gives the watch's status. */
sx_status sx_engine_run(sx_engine *engine, int size, void (*job)(void *work, sx_member me),
                        void *work);

/* Packs every row, on as many threads as pay. */
sx_status sx_engine_pack(sx_engine *engine, sx_packer *packer);

/* SX_ERR_NUMERIC unless every row is tame. */
sx_status sx_engine_check_tame(sx_engine *engine);

/* The code of the mean of `count` sets of weights. `mean` is scratch for one set. */
void sx_engine_encode_mean(const sx_engine *engine, const double *weights, size_t count,
                           double *mean, sx_word *code);

/* Packs `codes`, unless that has been done. */
sx_status sx_engine_need_codes(sx_engine *engine);

#endif
