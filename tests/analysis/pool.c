#include "analysis/cells.h"

#include "support/made_up_rows.h"

static sx_rows cells_of(sx_rows runs, const sx_column *apart) {
    return sx_pooled(test_arena(), runs, apart ? SX_COLUMNS(*apart) : (sx_columns){0});
}

Test(pool, another_run_adds_its_samples_and_a_copy_does_not) {
    sx_rows cells =
        cells_of(ROWS(made_up_row("", 1), made_up_row("", 3), made_up_row("", 1)), NULL);
    cr_assert_eq(cells.count, 1);
    cr_assert_eq(cells.at[0]->fit_samples_s.count, 18);
    cr_assert_float_eq(cells.at[0]->fit_s, 2, 0.02);
}

Test(pool, other_machines_and_named_columns_keep_runs_apart) {
    sx_row *saving = made_up_row("", 2);
    saving->governor = "powersave";
    sx_rows runs = ROWS(made_up_row("", 1), saving, on_machine(made_up_row("", 1), "server"));
    cr_assert_eq(cells_of(runs, NULL).count, 2);
    cr_assert_eq(cells_of(runs, (sx_column[]){SX_COLUMN(governor)}).count, 3);
}
