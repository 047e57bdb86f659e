/* A sweep's bookkeeping, with each of its allocations failing in turn. */
#include "allocation/failing.h"
#include "support/support.h"
#include "sweep/checkpoint.h"
#include "sweep/inputs.h"
#include "sweep/resume.h"

typedef struct {
    const sx_plan *plan;
    const char *earlier, *out;
} request;

typedef struct {
    sx_sweep_state state;
    sx_results earlier;
    sx_checkpoint checkpoint;
    sx_arena arena;
} bookkeeping;

/* Gives every cell one more sample, and counts those that the file then holds. */
static sx_status add_samples(bookkeeping *kept, const request *asked, uint64_t *count,
                             sx_error *error) {
    sx_sweep_state *state = &kept->state;
    SX_TRY(sx_state_start(state, asked->plan, (sx_shard){0, 1}, error));
    SX_TRY(sx_inputs_check(state, asked->out, &(sx_notes){0}, &kept->arena, error));
    SX_TRY(sx_checkpoint_claim(&kept->checkpoint, asked->out, true, error));
    if (asked->earlier)
        SX_TRY(sx_resume(state, asked->earlier, false, &kept->earlier, error));
    sx_task_report report = {
        sx_row_empty(),
        {.fit = {0.5, 0.5, 0.5, 0.5, 1e-5, .threads = 1, .runs = 1, .runs_kept = 1},
         .narrow_blas = true}};
    report.row.status = SX_ROW_CONVERGED;
    report.row.data_hash = report.row.model_hash = "h0000000000000001";
    for (size_t i = 0; i < state->count; i++)
        SX_TRY(sx_state_record(state, &state->entries[i], &report, &(sx_monitor){0}, error));
    sx_rows rows;
    SX_TRY(sx_state_rows(state, &kept->arena, &rows, error));
    *count = 0;
    for (size_t i = 0; i < rows.count; i++)
        *count += rows.at[i]->fit_samples_s.count;
    return sx_checkpoint_write(&kept->checkpoint, rows, error);
}

static sx_status keep_state(const void *input, uint64_t *digest, sx_error *error) {
    bookkeeping kept = {.checkpoint.lock = -1};
    sx_status status = add_samples(&kept, input, digest, error);
    sx_checkpoint_release(&kept.checkpoint);
    sx_state_free(&kept.state);
    sx_results_free(&kept.earlier);
    sx_arena_free(&kept.arena);
    return status;
}

Test(allocation, a_resumed_sweep) {
    sx_error error;
    sx_plan *plan = NULL;
    uint64_t samples = 0;
    assert_ok(sx_plan_read(NULL, NULL, &plan, &error));
    const char *earlier = scratch_path("earlier.csv");
    assert_ok(keep_state(&(request){plan, NULL, earlier}, &samples, &error));
    request resumed = {plan, earlier, scratch_path("out.csv")};
    assert_ok(keep_state(&resumed, &samples, &error));
    cr_assert_eq(samples, 6);
    fail_each_allocation("a resumed sweep", keep_state, &resumed);
    sx_plan_free(plan);
}
