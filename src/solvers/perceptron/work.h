/* What Pocket's methods cost, to choose among them and to size their teams. The figures are rough,
 * and steer only the speed. */
#ifndef SX_SOLVERS_PERCEPTRON_WORK_H
#define SX_SOLVERS_PERCEPTRON_WORK_H

#include "solvers/perceptron/engine.h"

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

/* Short codes race in bytes first, in a batch with enough candidates to repay cutting the rows. */
enum { SX_FEWEST_ROUGH = 256 };

static inline bool sx_races_roughly(const sx_engine *engine) {
    return engine->bytes && engine->words <= SX_ROUGH_WORDS;
}

/* To walk to the next update and make it, if so many rows are wrong. */
static inline double sx_walk_work(const sx_engine *engine, size_t mistakes) {
    double visits = (double)engine->course.data.rows / ((double)mistakes + 1);
    return 350 + 15 * (double)engine->words + visits * (2 * (double)engine->words + 4);
}

static inline double sx_packing_work(const sx_engine *engine) {
    return (double)engine->course.data.rows * (30 * (double)engine->words + 60);
}

/* The scratch that a team's members may take together. */
static inline size_t sx_team_bytes(const sx_engine *engine) {
    return (16 << 20) + engine->course.data.rows * engine->course.data.dims * sizeof(double) / 4;
}

/* As many members as pay and fit, which may be none. */
static inline size_t sx_team_for(const sx_engine *engine, double work, size_t member_bytes) {
    const double work_a_second = 32e9;
    return sx_min((size_t)sx_engine_team_size(engine, work / work_a_second),
                  sx_team_bytes(engine) / member_bytes);
}

#endif
