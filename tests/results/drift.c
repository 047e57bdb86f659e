#include "results/drift.h"

#include <math.h>

#include "support/made_up_rows.h"

static sx_row *probed(const char *settings, double probe_s, double barrier_s) {
    sx_row *row = made_up_row(settings, 1);
    row->probe_s = probe_s;
    row->barrier_s = barrier_s;
    return row;
}

Test(results_drift, a_small_change_of_one_machines_clock_is_drift) {
    const sx_row *base = probed("", 2.2, NAN);
    cr_assert_float_eq(sx_clock_drift(base, probed("", 2, NAN)), 1.1, 1e-12);
    cr_assert_eq(sx_clock_drift(base, probed("", 3, NAN)), 1, "throttling is no drift");
    cr_assert_eq(sx_clock_drift(base, probed("", NAN, NAN)), 1);
    cr_assert_eq(sx_clock_drift(base, probed("isa=generic", 2, NAN)), 1);
    cr_assert_eq(sx_clock_drift(base, on_machine(probed("", 2, NAN), "server")), 1);
}

Test(results_drift, only_one_machines_cores_can_have_moved_apart) {
    sx_row *near = probed("", 2, 75e-9), *far = probed("", 2, 300e-9);
    cr_assert(sx_cores_moved(far, near));
    cr_assert(sx_cores_moved(near, far));
    cr_assert_not(sx_cores_moved(near, probed("", 2, 100e-9)));
    cr_assert_not(sx_cores_moved(far, probed("", 2, NAN)));
    cr_assert_not(sx_cores_moved(on_machine(far, "server"), near));
}
