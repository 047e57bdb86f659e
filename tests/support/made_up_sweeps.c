#include "support/made_up_sweeps.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "settings/plan.h"
#include "support/support.h"

static const char *kept(const char *text) {
    return text ? sx_arena_text(test_arena(), text, strlen(text)) : NULL;
}

static double seconds_of(const sx_cell *cell) {
    double n = (double)cell->data.rows, d = (double)cell->data.dims;
    const double nanoseconds[] = {n * d, 3 * n * d, n * n / 100};
    return 1e-9 * nanoseconds[cell->params.algorithm] *
           (cell->params.backend == SX_BACKEND_REFERENCE ? 10 : 1) / sqrt(fmax(cell->threads, 1));
}

static sx_row row_of(const sx_cell *cell, const char *machine) {
    sx_row row = sx_row_empty();
    char hash[SX_HASH_TEXT];
    row.experiment = kept(cell->experiment);
    row.cell = kept(sx_hash_text(sx_cell_id(cell), hash));
    for (size_t i = 0; i < SX_SETTING_COUNT; i++)
        row.settings[i] = kept(cell->text[i]);
    row.data_hash = "h0000000000000001";
    row.model_hash = "h0000000000000002";
    row.machine = machine;
    row.status = SX_ROW_CONVERGED;
    row.train_rows = (double)cell->data.rows;
    row.fit_s = seconds_of(cell);
    row.test_accuracy = (80 + 5 * (int)cell->params.algorithm + (cell->data.seed % 2 == 0)) / 100.0;
    row.updates = (double)cell->data.seed;
    return row;
}

sx_rows made_up_rows(const char *machine, const char *sweep, void (*adjust)(sx_row *row)) {
    const char *const no_options[SX_SETTING_COUNT] = {0};
    sx_error error;
    sx_plan *plan;
    assert_ok(sx_plan_read(scratch_file("made-up.cfg", sweep), no_options, &plan, &error));
    size_t count = sx_plan_count(plan);
    sx_row *rows = SX_NEW(test_arena(), sx_row, count);
    const sx_row **at = SX_NEW(test_arena(), const sx_row *, count);
    for (size_t i = 0; i < count; i++) {
        sx_cell cell;
        sx_plan_cell(plan, i, &cell);
        rows[i] = row_of(&cell, machine);
        if (adjust)
            adjust(&rows[i]);
        if (sx_row_finished(&rows[i])) {
            double *sample = SX_NEW(test_arena(), double, 1);
            *sample = rows[i].fit_s;
            rows[i].fit_samples_s = (sx_samples){sample, 1};
        }
        at[i] = &rows[i];
    }
    sx_plan_free(plan);
    return (sx_rows){at, count};
}

sx_rows both(sx_rows first, sx_rows second) {
    return sx_rows_join(test_arena(), (sx_rows[]){first, second}, 2);
}

void time_out(sx_row *row) {
    row->status = SX_ROW_TIMEOUT;
    row->fit_s = row->test_accuracy = row->updates = NAN;
    row->model_hash = NULL;
}
