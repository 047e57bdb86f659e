/* The same cells, run in two ways: on two machines, or with two backends or thread counts. */
#ifndef SX_ANALYSIS_PAIR_H
#define SX_ANALYSIS_PAIR_H

#include "results/results.h"
#include "results/statistics.h"

/* The settings that say how a cell's problem is solved, not what it is. */
#define SX_METHOD_SETTINGS \
    (SX_ONLY(BACKEND) | SX_ONLY(ISA) | SX_ONLY(THREADS) | SX_ONLY(STEPS) | SX_ONLY(CACHE))

typedef enum { SX_WORK_UNKNOWN, SX_WORK_SAME, SX_WORK_TOLERANCE, SX_WORK_DIFFERENT } sx_same_work;
typedef enum { SX_UNSURE, SX_SAME, SX_FASTER, SX_SLOWER, SX_VERDICT_COUNT } sx_verdict;

/* When one side timed out, its time limit stands in for its time. */
typedef enum { SX_MEASURED, SX_AT_LEAST, SX_AT_MOST } sx_bound;

typedef struct {
    const sx_row *base, *other;
    sx_estimate speedup;     /* base time over other time, divided by `clock_drift` */
    sx_estimate speedup_all; /* the same as it was delivered: no fit set aside, and not divided */
    double clock_drift;      /* how much faster one machine's clock ran for `other`; else 1 */
    bool methods_differ;     /* one side set no fits aside; the interval covers both speedups */
    bool cores_moved;        /* apart or together, between the runs; the interval reaches to 1 */
    sx_bound bound;
    sx_same_work same_work; /* unknown after a time-out */
    bool fastest_rival;     /* of several backends, `base` is the fastest in this cell */
} sx_pair;

/* A cell that gives no ratio: one row is NULL (missing), skipped or failed, or both timed out. */
typedef struct {
    const sx_row *base, *other;
} sx_unpaired;

typedef struct {
    sx_pair *pairs; /* in the order of the base's rows */
    size_t pair_count;
    sx_unpaired *left_out;
    size_t left_out_count;
    sx_setting_set ignored; /* the method settings that the sides differ in */
} sx_pairing;

/* Pairs rows by cell. Where each side holds at most one value of a method setting, that one is
 * ignored. So the sides may be two files, or two of the groups that sx_grouped makes of one
 * machine's rows by one of those settings. The result lives in the arena, whose `failed` is set
 * without memory. */
sx_pairing sx_pair_rows(sx_arena *arena, sx_rows base, sx_rows other);

/* Fills in the members from `speedup` to `bound` for the pair's rows. False if they give no ratio.
 */
bool sx_measure_speedup(sx_pair *pair, sx_arena *scratch);

/* True if both rows have a `data_hash`, and not the same. */
bool sx_data_differs(const sx_row *a, const sx_row *b);

#define SX_DEFAULT_THRESHOLD 0.10

/* Of the other side: faster or slower if the whole interval lies beyond a factor of 1 + threshold,
 * the same if it lies inside. */
sx_verdict sx_verdict_of(sx_estimate speedup, double threshold);

/* The other's accuracy less the base's, on the test rows if there are any. */
double sx_accuracy_gain(const sx_pair *pair);

/* How far SMO's objective lies above the base's, as a share of that. NaN unless both have one. */
double sx_objective_excess(const sx_pair *pair);

const char *sx_verdict_name(sx_verdict verdict);
const char *sx_same_work_name(sx_same_work same_work); /* NULL if unknown */

#endif
