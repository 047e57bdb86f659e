/* What the probes say of how one machine changed between two runs of a cell. Rows of different
 * cells, machines or compilers show no drift, since their probes cannot be compared. */
#ifndef SX_RESULTS_DRIFT_H
#define SX_RESULTS_DRIFT_H

#include "results/row.h"

/* How much faster the CPU's clock ran for `other`; a speedup divided by this is at equal clocks.
 * It is 1 if that is unknown, or too far from 1 to be turbo's ordinary drift: a throttled machine
 * is slower. */
double sx_clock_drift(const sx_row *base, const sx_row *other);

/* Whether the threads' cores were much further apart in one run than in the other. That slows a
 * team by any factor, speeds up copies that no longer share a cache, and cannot be corrected for.
 */
bool sx_cores_moved(const sx_row *a, const sx_row *b);

/* A barrier takes about four times as long between cores that share no cache. */
#define SX_BARRIER_TOLERANCE 2.0

#endif
