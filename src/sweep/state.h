/* The cells that this run is to time, and all that is known of each. */
#ifndef SX_SWEEP_STATE_H
#define SX_SWEEP_STATE_H

#include "results/results.h"
#include "sweep/demand.h"
#include "sweep/message.h"
#include "sweep/shard.h"

typedef struct {
    size_t index; /* in the plan */
    uint64_t id, data_key;
    sx_demand demand;
    bool sustained;         /* its samples follow one another, after the other cells' rounds */
    bool stopped;           /* by a failure, a time-out or a lack of resources */
    int kills;              /* in a row, from outside, of workers that ran this cell */
    const sx_row *earlier;  /* its row in the file being resumed */
    sx_cell_record *record; /* NULL until it has a sample, or a worker has reported on it */
} sx_sweep_cell;

typedef struct {
    const sx_plan *plan;
    sx_sweep_cell *entries; /* in the plan's order */
    size_t count;
    sx_rows unmatched; /* rows of the file being resumed that are no cell of this run */
    sx_row machine;    /* the columns that all new rows share */
    sx_baseline baseline;
    size_t late_failures;    /* cells that failed after giving samples, which they keep */
    const char *late_reason; /* of the first */
    sx_arena arena;
} sx_sweep_state;

/* Borrows the plan. Call sx_state_free afterwards, also on failure. */
sx_status sx_state_start(sx_sweep_state *state, const sx_plan *plan, sx_shard shard,
                         sx_error *error);
void sx_state_free(sx_sweep_state *state);

/* Carries on from an earlier row, which is borrowed: one that failed or was skipped is tried again,
 * and so is one that timed out under a lower limit. Sets `state->arena.failed` without memory. */
void sx_state_adopt(sx_sweep_state *state, sx_sweep_cell *entry, const sx_row *row);

/* The task that takes the entry's next sample. It borrows from the plan. A cell that asks for one
 * sample is after accuracy, not time, and gets none of the `effort`. */
sx_task sx_state_task(const sx_sweep_state *state, const sx_sweep_cell *entry, double effort);

/* Takes in the answer to that task, and copies what it keeps. */
sx_status sx_state_record(sx_sweep_state *state, sx_sweep_cell *entry, const sx_task_report *report,
                          const sx_monitor *monitor, sx_error *error);

/* Works out each cell's demand anew, since a sample that looked undisturbed may no longer do so. */
void sx_state_review(sx_sweep_state *state);

/* The rows of the results file as it now stands. They last until `arena` or the state changes. */
sx_status sx_state_rows(sx_sweep_state *state, sx_arena *arena, sx_rows *rows, sx_error *error);

#endif
