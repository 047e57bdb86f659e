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
    sx_ledger ledger;
    sx_results earlier;
    sx_checkpoint checkpoint;
    sx_arena arena;
} bookkeeping;

/* Gives every cell one more sample, and counts those that the file then holds. */
static sx_status add_samples(bookkeeping *books, const request *asked, uint64_t *count,
                             sx_error *error) {
    sx_ledger *ledger = &books->ledger;
    SX_TRY(sx_ledger_start(ledger, asked->plan, (sx_shard){0, 1}, error));
    SX_TRY(sx_inputs_check(ledger, asked->out, &(sx_notes){0}, &books->arena, error));
    SX_TRY(sx_checkpoint_claim(&books->checkpoint, asked->out, true, error));
    if (asked->earlier)
        SX_TRY(sx_resume(ledger, asked->earlier, false, &books->earlier, error));
    sx_task_report report = {
        sx_row_empty(),
        {.fit = {0.5, 0.5, 0.5, 0.5, 1e-5, .threads = 1, .runs = 1, .runs_kept = 1},
         .narrow_blas = true}};
    report.row.status = SX_ROW_CONVERGED;
    report.row.data_hash = report.row.model_hash = "h0000000000000001";
    for (size_t i = 0; i < ledger->count; i++)
        SX_TRY(sx_ledger_record(ledger, &ledger->entries[i], &report, &(sx_monitor){0}, error));
    sx_rows rows;
    SX_TRY(sx_ledger_rows(ledger, &books->arena, &rows, error));
    *count = 0;
    for (size_t i = 0; i < rows.count; i++)
        *count += rows.at[i]->fit_samples_s.count;
    return sx_checkpoint_write(&books->checkpoint, rows, error);
}

static sx_status keep_books(const void *input, uint64_t *digest, sx_error *error) {
    bookkeeping books = {.checkpoint.lock = -1};
    sx_status status = add_samples(&books, input, digest, error);
    sx_checkpoint_release(&books.checkpoint);
    sx_ledger_free(&books.ledger);
    sx_results_free(&books.earlier);
    sx_arena_free(&books.arena);
    return status;
}

Test(allocation, a_resumed_sweep) {
    sx_error error;
    sx_plan *plan = NULL;
    uint64_t samples = 0;
    assert_ok(sx_plan_read(NULL, NULL, &plan, &error));
    const char *earlier = scratch_path("earlier.csv");
    assert_ok(keep_books(&(request){plan, NULL, earlier}, &samples, &error));
    request resumed = {plan, earlier, scratch_path("out.csv")};
    assert_ok(keep_books(&resumed, &samples, &error));
    cr_assert_eq(samples, 6);
    fail_each_allocation("a resumed sweep", keep_books, &resumed);
    sx_plan_free(plan);
}
