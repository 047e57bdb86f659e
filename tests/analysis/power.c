#include "analysis/power.h"

#include <math.h>

#include "support/made_up_rows.h"

TestSuite(power, .timeout = 120);

/* Its time is the square of its rows. `limit` is NULL for a fit that converged. */
static sx_row *fit(int rows, const char *limit, double epochs) {
    sx_row *row = made_up_row(text_of("rows=%d", rows), 1e-6 * rows * rows);
    row->status = limit ? SX_ROW_LIMIT : SX_ROW_CONVERGED;
    row->note = limit;
    row->epochs = epochs;
    return row;
}

static sx_power power_of(sx_rows rows) {
    return sx_power_of(test_arena(), rows, SX_SETTING(ROWS), SX_COLUMN(fit_s));
}

Test(power, fits_that_converged_or_ran_equal_epochs_give_the_slope) {
    sx_power power = power_of(ROWS(fit(10, NULL, 3), fit(30, NULL, 9), fit(500, NULL, 4),
                                   unfinished_row("rows=9000", SX_ROW_TIMEOUT, NULL)));
    cr_assert_float_eq(power.exponent, 2, 1e-9);
    cr_assert_null(power.terms);
    power = power_of(ROWS(fit(10, "max_epochs", 5), fit(100, "max_epochs", 5)));
    cr_assert_float_eq(power.exponent, 2, 1e-9);
    cr_assert_str_eq(power.terms, "at equal epochs");
}

Test(power, none_is_fitted_through_a_limit_that_changes_the_work) {
    sx_power power = power_of(ROWS(fit(10, "max_updates", 1), fit(100, "max_updates", 1)));
    cr_assert(isnan(power.exponent));
    assert_contains(power.refusal, "max_updates");
    power = power_of(ROWS(fit(10, NULL, 2), fit(100, "max_epochs", 5)));
    cr_assert(isnan(power.exponent));
    assert_contains(power.refusal, "max_epochs");
}

static sx_power power_through(double first, double second, double third) {
    return power_of(ROWS(made_up_row("rows=10", first), made_up_row("rows=100", second),
                         made_up_row("rows=1000", third)));
}

Test(power, none_is_fitted_through_a_line_that_changes_direction) {
    cr_assert(isnan(power_through(2, 1, 8).exponent));
    assert_contains(power_through(1, 8, 2).refusal, "falls and rises");
    cr_assert_float_eq(power_through(1, 0.8, 100).exponent, 1, 1e-9);
    cr_assert_float_eq(power_through(1, 0.95, 1).exponent, 0, 1e-9);
}
