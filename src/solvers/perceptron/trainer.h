/* The training loop that PLA and Pocket share: epochs, limits, random draws, and the choice of a
 * layout for the rows. Each update depends on the last, so only packing uses more than one thread.
 */
#ifndef SX_SOLVERS_PERCEPTRON_TRAINER_H
#define SX_SOLVERS_PERCEPTRON_TRAINER_H

#include "base/random.h"
#include "solvers/perceptron/fast.h"

extern sx_fast_path sx_path_pla_columns, sx_path_pla_blocks, sx_path_pla_bits, sx_path_pla_compact,
    sx_path_pla_cycles;

enum { SX_TRIES_AHEAD = 64 };

/* A copy of this, and of the weights, can take up training from the same point. */
typedef struct {
    sx_pla_state state;
    uint64_t epochs, last_updated_epoch;
    uint64_t visits; /* rows scored */
    bool over;
    sx_stop stop;

    bool extra_step; /* the next update is with a drawn row, whatever the order */
    sx_random tries, picks;
    uint32_t to_try[SX_TRIES_AHEAD];
    size_t tried;  /* of to_try */
    size_t misses; /* right rows tried for the next update */
} sx_training_progress;

typedef struct {
    sx_perceptron *fit;
    sx_training_progress at;
    uint32_t *wrong_rows; /* scratch for draws */

    /* At most one of these layouts is set. Until then the rows are read as they are stored. */
    double *columns;
    sx_pla_blocks blocks;
    sx_pla_bits bits;
    sx_pla_compact compact;
    sx_word32 *blas_weights;
    double spare_bytes;   /* that a layout may take */
    uint64_t next_choice; /* the visits at which to consider a layout again */

    struct {
        double *weights;
        uint64_t epochs, updates;
    } earlier;                /* the end of an epoch, to which training may return */
    uint64_t skipped_updates; /* of cycles that were not run; `at` does not count them */
} sx_trainer;

static inline uint64_t sx_trainer_updates(const sx_trainer *trainer) {
    return trainer->at.state.updates + trainer->skipped_updates;
}

/* `reserved_bytes` of the fit's scratch are the caller's. */
sx_status sx_trainer_start(sx_trainer *trainer, sx_perceptron *fit, size_t reserved_bytes);

/* Trains until there have been `until` updates, or training is over. */
sx_status sx_trainer_run(sx_trainer *trainer, uint64_t until);

#endif
