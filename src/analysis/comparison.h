/* Speed ratios between runs, machines or backends. Everything lives in the arena. */
#ifndef SX_ANALYSIS_COMPARISON_H
#define SX_ANALYSIS_COMPARISON_H

#include "analysis/pair.h"
#include "analysis/sentences.h"

/* Some pairs, summed up. All zeros is none. */
typedef struct {
    size_t count;
    sx_estimate speedup; /* the geometric mean; a time-out opens an end, to 0 or to infinity */
    sx_verdict verdict;  /* of that mean; SX_UNSURE is "inconclusive" */
    const sx_pair *worst, *best;
    size_t verdicts[SX_VERDICT_COUNT], works[SX_WORK_DIFFERENT + 1], bounds[SX_AT_MOST + 1];
    double least_accuracy_gain, most_objective_excess; /* see pair.h; NaN if no pair has one */
    size_t judged;                                     /* pairs with an interval */
    double log_sum, log_below, log_above; /* of the speedups, and of their intervals' two sides */
} sx_speedups;

void sx_speedups_add(sx_speedups *sum, const sx_pair *pair, double threshold);

/* True if over a fifth of the pairs are unsure. */
bool sx_speedups_lacks_verdicts(const sx_speedups *sum);

/* The ways in which a sweep such as machines.cfg times a workload. */
typedef enum { SX_ONE_CORE, SX_ALL_CORES, SX_COPIES, SX_SUSTAINED, SX_MODE_COUNT } sx_mode;

/* Two sides, each on one machine. A speedup above 1 means that the other side is faster. */
typedef struct sx_comparison {
    const char *base, *other; /* their names */
    sx_pairing pairing;       /* pairs whose data differs come last, and count in nothing below */
    double threshold;
    sx_rows run; /* if the sides were interleaved, all of that machine's rows; else none */
    sx_rows base_rows, other_rows; /* of the pairs, in their order */
    sx_setting_set keys;           /* the settings that tell the pairs apart */
    sx_speedups total;
    const sx_speedups *modes; /* one for each sx_mode; NULL unless the sweep is of that kind */
    /* The headline, then whatever a reader must know to trust it: the verdicts, whether the work
     * was the same, a disturbed run, and with `modes` what limits each workload. */
    sx_texts answer;
    sx_texts notes; /* those of them that a line in a table of comparisons does not replace */
    /* Where the base is each cell's fastest other backend: the comparison with each of those. */
    const struct sx_comparison *rivals;
    size_t rival_count;
} sx_comparison;

typedef struct {
    sx_comparison *at;
    size_t count;
} sx_comparisons;

/* The same, with each that has rivals replaced by those. */
sx_comparisons sx_parts_of(sx_arena *arena, sx_comparisons all);

typedef struct {
    const char *by;   /* the column whose values are compared; NULL compares the files */
    const char *base; /* with `by`, the value to compare the others with; may be NULL */
    const char *time; /* a column of seconds; NULL is fit_s */
    double threshold;
    bool against_references; /* each later file is a base for the first, if they share a cell */
} sx_compare_options;

/* Compares each later file with the first, or with `by` the values of a column in all of them.
 * Sides with no cell in common are an error. */
sx_status sx_compare_files(sx_arena *arena, const sx_results_file *files, size_t file_count,
                           const sx_compare_options *options, sx_comparisons *comparisons,
                           sx_error *error);

/* Pairs each cell of the rivals' common other side with its fastest base, and marks that pair. */
sx_pairing sx_pair_with_fastest(sx_arena *arena, const sx_comparison *rivals, size_t count);

/* Fills in all that follows from a comparison's members up to `run`. `time` is the name of
 * the column that was compared, or NULL for fit_s. */
void sx_comparison_conclude(sx_arena *arena, sx_comparison *comparison, const char *time);

/* A comparison's pairs, grouped by the other side's values in some settings, in order of first
 * appearance. A group's values are those of its `worst->other`. */
typedef struct {
    sx_speedups *at;
    size_t count;
    const uint32_t *numbers; /* each pair's group */
} sx_breakdown;

sx_breakdown sx_breakdown_by(sx_arena *arena, const sx_comparison *comparison,
                             sx_setting_set settings);

/* A sentence that names the cells in which the other side is slowest; "" if it loses in none. */
const char *sx_phrase_losses(sx_arena *arena, const sx_comparison *comparison);

/* "2.31x"; after a time-out, ">2.31x" or "<0.12x". NULL without a pair. */
const char *sx_phrase_speedup(sx_arena *arena, const sx_pair *pair);
const char *sx_phrase_mean_speedup(sx_arena *arena, const sx_speedups *sum);

/* What tells a pair from the comparison's others: "rows = 1000, algorithm = smo in scaling". */
const char *sx_phrase_pair(sx_arena *arena, const sx_comparison *comparison, const sx_pair *pair);

#endif
