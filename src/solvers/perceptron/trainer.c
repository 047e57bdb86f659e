#include "solvers/perceptron/trainer.h"

#include <string.h>

#include "solvers/perceptron/blas.h"
#include "solvers/perceptron/perceptron.h"

sx_fast_path sx_path_pla_columns = {.name = "pla.columns"};
sx_fast_path sx_path_pla_blocks = {.name = "pla.blocks"};
sx_fast_path sx_path_pla_bits = {.name = "pla.bits"};
sx_fast_path sx_path_pla_compact = {.name = "pla.compact"};
sx_fast_path sx_path_pla_cycles = {.name = "pla.cycles"};

static void stop(sx_training_progress *at, sx_stop why) {
    at->stop = why;
    at->over = true;
}

sx_status sx_trainer_start(sx_trainer *trainer, sx_perceptron *fit, size_t reserved_bytes) {
    sx_job *job = fit->job;
    *trainer = (sx_trainer){.fit = fit,
                            .at = {.state = {.rows = fit->rows,
                                             .rate = job->params.rate,
                                             .weights = sx_perceptron_start(job),
                                             .next = fit->rows.count},
                                   .tries = sx_random_start(job->params.seed, SX_STREAM_SOLVER),
                                   .picks = sx_random_start(job->params.seed, SX_STREAM_PICK),
                                   .tried = SX_TRIES_AHEAD},
                            .spare_bytes =
                                (double)PERCEPTRON_SCRATCH_BYTES(fit->data_bytes, fit->rows.count) -
                                (double)reserved_bytes,
                            .wrong_rows = sx_perceptron_row_list(job)};
    if (job->params.max_updates == 0)
        stop(&trainer->at, SX_STOP_MAX_UPDATES);
    return sx_perceptron_status(fit);
}

static bool pack_columns(void *state, size_t begin, size_t end) {
    const sx_trainer *trainer = state;
    const sx_perceptron *fit = trainer->fit;
    return sx_pla_columns_for(fit->isa)->pack(&fit->rows, begin, end, trainer->columns);
}

static sx_status use_columns(sx_trainer *trainer) {
    sx_perceptron *fit = trainer->fit;
    size_t rows = fit->rows.count, stride = sx_column_stride(rows);
    trainer->columns = SX_NEW(&fit->job->arena, double, (fit->rows.dims + 1) * stride);
    for (size_t j = 0; trainer->columns && j <= fit->rows.dims; j++)
        memset(trainer->columns + j * stride + rows, 0, SX_COLUMN_PADDING * sizeof(double));
    return sx_perceptron_pack(fit, pack_columns, trainer);
}

static bool pack_blocks(void *state, size_t begin, size_t end) {
    const sx_trainer *trainer = state;
    const sx_perceptron *fit = trainer->fit;
    return sx_pla_blocks_for(fit->isa)->pack(&fit->rows, begin, end, &trainer->blocks);
}

static sx_status use_blocks(sx_trainer *trainer) {
    sx_perceptron *fit = trainer->fit;
    sx_arena *arena = &fit->job->arena;
    size_t rows = sx_round_up(fit->rows.count, SX_PLA_BLOCK_ROWS);
    trainer->blocks = (sx_pla_blocks){
        .weights = SX_NEW(arena, sx_word32, fit->words + SX_WORD_PADDING),
        .known = SX_NEW(arena, uint16_t, rows / SX_PLA_BLOCK_ROWS),
        .lengths = SX_NEW(arena, float, rows),
        .words = SX_NEW(arena, sx_word32, rows * fit->words),
        .increments = sx_arena_alloc(arena, rows, sizeof *trainer->blocks.increments)};
    return sx_perceptron_pack(fit, pack_blocks, trainer);
}

/* Lists the features with a stored value other than 1. False if there are too many for bits. */
static bool find_real_features(const sx_view *view, sx_pla_bits *bits) {
    enum { ROWS_A_CHECK = 256 };
    bool real[PLA_BITS_DIMS] = {0};
    const sx_features x = view->storage;
    for (size_t first = 0; first < view->rows; first += ROWS_A_CHECK) {
        for (size_t i = first; i < sx_min(first + ROWS_A_CHECK, view->rows); i++) {
            const size_t *start = x.starts + sx_view_storage_row(view, i);
            bits->most_values = sx_max(bits->most_values, start[1] - start[0]);
            for (size_t k = start[0], end = start[1]; k < end; k++)
                real[x.columns[k]] |= x.values[k] != 1;
        }
        bits->reals = 0;
        for (uint32_t j = 0; j < view->dims; j++) {
            if (real[j] && bits->reals == PLA_BITS_REALS)
                return false;
            if (real[j])
                bits->real_features[bits->reals++] = j;
        }
    }
    return true;
}

static bool pack_bits(void *state, size_t begin, size_t end) {
    const sx_trainer *trainer = state;
    const sx_perceptron *fit = trainer->fit;
    return sx_pla_bits_for(fit->isa)->pack(&fit->rows, begin, end, &trainer->bits);
}

static sx_status use_bits(sx_trainer *trainer) {
    sx_perceptron *fit = trainer->fit;
    sx_arena *arena = &fit->job->arena;
    sx_pla_bits *bits = &trainer->bits;
    size_t rows = sx_round_up(fit->rows.count, SX_PLA_BLOCK_ROWS);
    uint8_t *places = SX_NEW(arena, uint8_t, fit->rows.dims);
    SX_TRY(sx_perceptron_status(fit));
    bits->places = memset(places, PLA_BITS_REALS, fit->rows.dims);
    for (size_t r = 0; r < bits->reals; r++)
        places[bits->real_features[r]] = (uint8_t)r;
    bits->words = fit->rows.dims / 32 + 1;
    double rate = fit->job->params.rate; /* no whole score is near a half, whereas many are 0 */
    bits->threshold = bits->reals == 0 && rate == floor(rate) ? (float)(0.5 / rate) : 0;
    bits->increments = sx_arena_alloc(arena, rows, sizeof *bits->increments);
    bits->known = SX_ZEROS(arena, uint16_t, rows / SX_PLA_BLOCK_ROWS);
    bits->bits = SX_ZEROS(arena, uint32_t, rows * bits->words);
    bits->scaled = SX_ZEROS(arena, float, rows * bits->reals);
    bits->exact = SX_ZEROS(arena, double, rows * bits->reals + 8);
    bits->lengths = SX_NEW(arena, float, rows);
    bits->factors = SX_ZEROS(arena, float, rows);
    return sx_perceptron_pack(fit, pack_bits, trainer);
}

/* Whether bits can hold the rows, in the space that is spare. */
static bool fits_bits(sx_trainer *trainer) {
    const sx_examples *rows = &trainer->fit->rows;
    if (rows->dims > PLA_BITS_DIMS || !find_real_features(&trainer->fit->job->view, &trainer->bits))
        return false;
    size_t row_bytes = rows->dims / 8 + trainer->bits.reals * (sizeof(double) + sizeof(float)) +
                       (SX_PLA_BLOCK_ROWS + 4) * sizeof(float);
    return (double)(rows->count * row_bytes) <= trainer->spare_bytes;
}

static bool pack_compact(void *state, size_t begin, size_t end) {
    const sx_trainer *trainer = state;
    const sx_perceptron *fit = trainer->fit;
    return sx_pla_compact_for(fit->isa)->pack(&fit->rows, begin, end, &trainer->compact);
}

static sx_status use_compact(sx_trainer *trainer) {
    sx_perceptron *fit = trainer->fit;
    sx_arena *arena = &fit->job->arena;
    size_t total = 0;
    sx_compact_row *rows = SX_NEW(arena, sx_compact_row, fit->rows.count);
    for (size_t row = 0, count = 0; rows && row < fit->rows.count; row++) {
        sx_example_values(&fit->rows, row, &count);
        rows[row].start = total;
        total += sx_compact_values(count);
    }
    const double *weights = trainer->at.state.weights;
    trainer->compact = (sx_pla_compact){
        .rows = rows,
        .weights = SX_NEW(arena, float, fit->rows.dims + 1),
        .weights_square = sx_compact_square(sx_square_of(weights, fit->rows.dims + 1)),
        .words = SX_NEW(arena, int32_t, total),
        .column_mask = UINT32_MAX >> __builtin_clz((unsigned)fit->rows.dims)};
    for (size_t j = 0; trainer->compact.weights && j <= fit->rows.dims; j++)
        trainer->compact.weights[j] = (float)weights[j];
    return sx_perceptron_pack(fit, pack_compact, trainer);
}

static double compact_bytes(const sx_perceptron *fit) {
    double row = (fit->row_values + SX_COMPACT_STEP) * sizeof(int32_t);
    return (double)fit->rows.count * (row + sizeof(sx_compact_row)) +
           (double)(fit->rows.dims * sizeof(float));
}

/* The epochs that the limits leave, at the rate of updates so far. */
static double epochs_left(const sx_trainer *trainer) {
    const sx_params *params = &trainer->fit->job->params;
    double updates = (double)trainer->at.state.updates + 1;
    double epochs = (double)(trainer->at.visits + 1) / (double)trainer->fit->rows.count;
    return fmin((double)params->max_epochs - epochs,
                ((double)params->max_updates - updates) * epochs / updates);
}

/* Packs the rows once training looks like lasting long enough to repay the copy. */
static sx_status choose_layout(sx_trainer *trainer) {
    sx_perceptron *fit = trainer->fit;
    const sx_params *params = &fit->job->params;
    const sx_examples *rows = &fit->rows;
    const sx_training_progress *at = &trainer->at;
    trainer->next_choice = at->visits + at->visits / 4;
    if (trainer->columns || trainer->blocks.words || trainer->bits.bits || trainer->compact.rows ||
        trainer->blas_weights || params->order == SX_ORDER_RANDOM_MISTAKE) {
        trainer->next_choice = UINT64_MAX;
        return SX_OK;
    }
    bool quantisable = sx_perceptron_can_quantise(fit);
    if (params->backend == SX_BACKEND_BLAS) {
        trainer->blas_weights =
            quantisable ? SX_NEW(&fit->job->arena, sx_word32, fit->words) : NULL;
        return quantisable ? sx_perceptron_quantise(fit) : SX_OK;
    }
    bool lasting =
        at->state.updates >= PLA_PACK_AFTER_UPDATES || at->epochs >= PLA_PACK_AFTER_EPOCHS;
    if (!rows->starts && rows->dims <= PLA_COLUMN_DIMS) {
        bool pays = (lasting || rows->count * rows->dims <= PLA_SMALL_VALUES) &&
                    epochs_left(trainer) >= PLA_COLUMN_EPOCHS;
        return sx_take_path(&sx_path_pla_columns, pays) ? use_columns(trainer) : SX_OK;
    }
    bool pays = lasting && epochs_left(trainer) >= PLA_PACKED_EPOCHS;
    if (!rows->starts)
        return quantisable && sx_take_path(&sx_path_pla_blocks, pays) ? use_blocks(trainer) : SX_OK;
    bool few = (double)rows->dims <=
               PLA_BITS_A_VALUE((double)sx_pla_bits_for(fit->isa)->lanes) * fit->row_values;
    if (sx_take_path(&sx_path_pla_bits, pays && few) && fits_bits(trainer))
        return use_bits(trainer);
    pays &= rows->dims <= PLA_COMPACT_DIMS && compact_bytes(fit) <= trainer->spare_bytes &&
            fit->data_bytes >= PLA_COMPACT_BYTES + rows->dims * sizeof(float);
    return !params->extra_step && sx_take_path(&sx_path_pla_compact, pays) ? use_compact(trainer)
                                                                           : SX_OK;
}

/* An epoch depends only on the weights that it starts with, so once those repeat, all that follows
 * does. Whole cycles are then counted and not run. Pocket loses nothing, for a repeated candidate
 * cannot win. The last update is left to the loop, which knows how a fit stops. */
static void skip_cycles(sx_trainer *trainer) {
    const sx_params *params = &trainer->fit->job->params;
    sx_training_progress *at = &trainer->at;
    uint64_t epochs = at->epochs - trainer->earlier.epochs;
    uint64_t updates = at->state.updates - trainer->earlier.updates;
    uint64_t cycles = sx_min((params->max_epochs - at->epochs) / epochs,
                             (params->max_updates - sx_trainer_updates(trainer) - 1) / updates);
    if (cycles > 0 && sx_take_path(&sx_path_pla_cycles, true)) {
        at->epochs += cycles * epochs;
        trainer->skipped_updates += cycles * updates;
    }
}

/* After an epoch with mistakes, compares the weights with those after the last epoch that was a
 * power of two. A fit without limits has no end to skip to. */
static void watch_for_cycles(sx_trainer *trainer) {
    sx_job *job = trainer->fit->job;
    const sx_training_progress *at = &trainer->at;
    size_t bytes = (at->state.rows.dims + 1) * sizeof(double);
    if (at->epochs < PLA_CYCLE_EPOCHS || trainer->skipped_updates || job->params.extra_step ||
        sx_min(job->params.max_epochs, job->params.max_updates) == SX_NO_LIMIT)
        return;
    if (!trainer->earlier.weights) {
        if ((double)bytes > fmin(trainer->spare_bytes, PLA_CYCLE_BYTES))
            return;
        trainer->earlier.weights = sx_arena_alloc(&job->arena, bytes, 1);
        trainer->spare_bytes -= (double)bytes;
    } else if (memcmp(trainer->earlier.weights, at->state.weights, bytes) == 0) {
        skip_cycles(trainer);
    }
    if (trainer->earlier.weights && at->epochs / 2 >= trainer->earlier.epochs) {
        memcpy(trainer->earlier.weights, at->state.weights, bytes);
        trainer->earlier.epochs = at->epochs;
        trainer->earlier.updates = at->state.updates;
    }
}

/* This and the other two ways of finding mistakes return false if a score is not finite. */
static bool visit_in_order(sx_trainer *trainer, uint64_t until) {
    const sx_perceptron *fit = trainer->fit;
    sx_training_progress *at = &trainer->at;
    sx_pla_state *state = &at->state;
    if (state->next == fit->rows.count) {
        if (at->epochs > 0 && state->clean_since == 0)
            stop(at, SX_STOP_CONVERGED);
        else
            watch_for_cycles(trainer);
        if (!at->over && at->epochs == fit->job->params.max_epochs)
            stop(at, SX_STOP_MAX_EPOCHS);
        if (at->over)
            return true;
        until = sx_min(until, fit->job->params.max_updates - trainer->skipped_updates);
        at->epochs++;
        state->next = state->clean_since = 0;
    }
    size_t begin = state->next, most = (size_t)(PLA_VALUES_PER_CALL / (fit->row_values + 16)) + 16;
    size_t end = sx_min(begin + most, fit->rows.count);
    if (trainer->columns)
        sx_pla_columns_for(fit->isa)->train(state, end, until, trainer->columns);
    else if (trainer->blocks.words)
        sx_pla_blocks_for(fit->isa)->train(state, end, until, &trainer->blocks);
    else if (trainer->bits.bits)
        sx_pla_bits_for(fit->isa)->train(state, end, until, &trainer->bits);
    else if (trainer->compact.rows)
        sx_pla_compact_for(fit->isa)->train(state, end, until, &trainer->compact);
    else if (trainer->blas_weights)
        sx_perceptron_train_on_blas(fit, state, end, until, trainer->blas_weights);
    else if (!fit->kernels->train(state, NULL, end, until))
        return false;
    at->visits += state->next - begin;
    return true;
}

/* Trains on some listed rows, and leaves the position in the epoch as it was. */
static bool train_on_list(sx_trainer *trainer, const uint32_t *list, size_t *next, size_t end,
                          uint64_t until) {
    sx_training_progress *at = &trainer->at;
    sx_pla_state side = at->state;
    side.next = side.clean_since = *next;
    if (!trainer->fit->kernels->train(&side, list, end, until))
        return false;
    at->misses = (side.updates > at->state.updates ? 0 : at->misses) + side.next - side.clean_since;
    at->visits += side.next - *next;
    at->state.log = side.log;
    at->state.updates = side.updates;
    *next = side.next;
    return true;
}

/* The rows to try do not depend on the weights, so they are drawn ahead. */
static bool try_random_rows(sx_trainer *trainer, uint64_t until) {
    const sx_perceptron *fit = trainer->fit;
    sx_training_progress *at = &trainer->at;
    if (at->tried == SX_TRIES_AHEAD) {
        for (size_t i = 0; i < SX_TRIES_AHEAD; i++)
            at->to_try[i] = (uint32_t)sx_list_item(
                fit->position_of, sx_random_below(&at->tries, (uint32_t)fit->rows.count));
        at->tried = 0;
    }
    size_t end = at->tried + sx_perceptron_tries(fit->rows.count) - at->misses;
    return train_on_list(trainer, at->to_try, &at->tried, sx_min(end, SX_TRIES_AHEAD), until);
}

static bool pick_from_all_mistakes(sx_trainer *trainer) {
    const sx_perceptron *fit = trainer->fit;
    sx_training_progress *at = &trainer->at;
    size_t count = fit->kernels->mistakes(&fit->rows, fit->position_of, 0, fit->rows.count,
                                          at->state.weights, trainer->wrong_rows);
    at->visits += fit->rows.count;
    if (count == 0)
        stop(at, SX_STOP_CONVERGED);
    if (count == 0 || count == SIZE_MAX)
        return count == 0;
    size_t pick = sx_random_below(&at->picks, (uint32_t)count);
    return train_on_list(trainer, trainer->wrong_rows, &pick, pick + 1, at->state.updates + 1);
}

static bool train_a_while(sx_trainer *trainer, uint64_t until) {
    const sx_training_progress *at = &trainer->at;
    if (!at->extra_step && trainer->fit->job->params.order != SX_ORDER_RANDOM_MISTAKE)
        return visit_in_order(trainer, until);
    if (at->misses == sx_perceptron_tries(trainer->fit->rows.count))
        return pick_from_all_mistakes(trainer);
    return try_random_rows(trainer, at->extra_step ? at->state.updates + 1 : until);
}

sx_status sx_trainer_run(sx_trainer *trainer, uint64_t until) {
    sx_job *job = trainer->fit->job;
    sx_training_progress *at = &trainer->at;
    double visit_seconds = sx_seconds_of(PLA_VISIT_WORK(trainer->fit->row_values));
    while (!at->over && at->state.updates < until) {
        uint64_t updates = at->state.updates, visits = at->visits;
        if (visits >= trainer->next_choice)
            SX_TRY(choose_layout(trainer));
        if (!train_a_while(trainer,
                           sx_min(until, job->params.max_updates - trainer->skipped_updates)))
            return SX_ERR_NUMERIC;
        if (at->state.updates > updates) {
            at->extra_step = false;
            at->last_updated_epoch = at->epochs;
        }
        if (sx_trainer_updates(trainer) == job->params.max_updates)
            stop(at, SX_STOP_MAX_UPDATES);
        if (!at->state.log) { /* with a log, training runs ahead of the fit */
            job->outcome.epochs = at->epochs;
            job->outcome.updates = sx_trainer_updates(trainer);
        }
        if (!sx_parallel_continues(&job->parallel, 0,
                                   (double)(at->visits - visits) * visit_seconds))
            return job->parallel.status;
    }
    return sx_perceptron_status(trainer->fit);
}
