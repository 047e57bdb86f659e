/* When a cell has been sampled enough. */
#ifndef SX_SWEEP_DEMAND_H
#define SX_SWEEP_DEMAND_H

#include "sweep/cell_record.h"

typedef struct {
    int rounds;    /* that the cell still wants, as far as is known */
    bool extra;    /* it has had its `repeats`, but was disturbed or is not yet precise */
    bool optional; /* an extra round under `budget = auto`: given while the sweep has time */
} sx_demand;

/* Of a cell that has no sample yet. */
sx_demand sx_first_demand(const sx_cell *cell);

/* Of one that has. It uses `scratch`, and leaves it as it was. */
sx_demand sx_demand_of(const sx_cell_record *record, const sx_cell *cell,
                       const sx_baseline *baseline, sx_arena *scratch);

/* Predictions have a budget of their own, as a large test file may take far longer than the fit. */
bool sx_wants_predictions(const sx_cell_record *record, const sx_cell *cell);

/* How long each sample of a sustained load lasts. */
double sx_sustained_sample_seconds(const sx_cell *cell);

/* The time for optional rounds, in a sweep whose other rounds took `seconds`. */
double sx_optional_seconds(double seconds);

#endif
