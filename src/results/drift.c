#include "results/drift.h"

#include "results/columns.h"

static bool probes_are_comparable(const sx_row *a, const sx_row *b) {
    const sx_column alike[] = {SX_COLUMN(cell),         SX_COLUMN(machine),  SX_COLUMN(cpu),
                               SX_COLUMN(cores),        SX_COLUMN(compiler), SX_COLUMN(isa_used),
                               SX_COLUMN(threads_used), SX_COLUMN(power),    SX_COLUMN(governor)};
    for (size_t i = 0; i < SX_COUNT(alike); i++)
        if (!sx_rows_agree(a, b, alike[i]))
            return false;
    return true;
}

double sx_clock_drift(const sx_row *base, const sx_row *other) {
    const double most = 1.15;
    double drift = base->probe_s / other->probe_s;
    return drift < most && drift > 1 / most && probes_are_comparable(base, other) ? drift : 1;
}

bool sx_cores_moved(const sx_row *a, const sx_row *b) {
    double ratio = a->barrier_s / b->barrier_s;
    return (ratio > SX_BARRIER_TOLERANCE || ratio < 1 / SX_BARRIER_TOLERANCE) &&
           probes_are_comparable(a, b);
}
