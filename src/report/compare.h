/* Speed ratios between runs, machines or backends. */
#ifndef SX_REPORT_COMPARE_H
#define SX_REPORT_COMPARE_H

#include <stdio.h>

#include "results/pair.h"

typedef struct {
    const char *by;   /* the column whose values are compared; NULL compares the files */
    const char *base; /* with `by`, the value to compare the others with; may be NULL */
    const char *time; /* a column of seconds; NULL is fit_s */
    double threshold;
    bool every_cell; /* list each pair, however many there are */
} sx_compare_options;

/* Two sides, each on one machine. */
typedef struct {
    const char *base, *other; /* their names */
    sx_pairing pairing;
} sx_matchup;

typedef struct {
    sx_compare_options options;
    sx_matchup *matchups;
    size_t count;
    /* With `--by backend` and no base, each other backend is a base for `simd`. Then there is one
     * of these for each machine, with each cell's pair against its fastest rival. */
    struct sx_contest {
        sx_matchup fastest;
        size_t first_rival, rival_count; /* among the matchups */
    } * contests;
    size_t contest_count;
} sx_comparison;

/* The comparison lives in the results' arena. Sides with no cell in common are an error. */
sx_status sx_compare(sx_results *results, const sx_compare_options *options,
                     sx_comparison *comparison, sx_error *error);

/* The answer first, then the detail. */
sx_status sx_comparison_print(FILE *stream, const sx_comparison *comparison, sx_error *error);

/* CSV, a line for each pair. */
void sx_comparison_write(FILE *stream, const sx_comparison *comparison);

/* Counts of cells, for a check that nothing has got worse. */
typedef struct {
    size_t slower, different_work;
    size_t lost;   /* in the base, and now missing, skipped, failed or timed out */
    size_t judged; /* with an interval */
} sx_regressions;

sx_regressions sx_comparison_regressions(const sx_comparison *comparison);

#endif
