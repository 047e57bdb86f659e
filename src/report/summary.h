/* Time, accuracy and work, as means over the cells that differ only in seed or fold. */
#ifndef SX_REPORT_SUMMARY_H
#define SX_REPORT_SUMMARY_H

#include "report/document.h"
#include "results/results.h"

typedef struct {
    sx_report_format format;
    bool brief;         /* at most a screenful or two, however many rows: what a sweep ends with */
    const char *best;   /* a column whose winner to name, or NULL */
    const char *show;   /* the columns to show, separated by commas; NULL for the usual ones */
    const char *across; /* a setting, or `machine`, whose values stand side by side; or NULL */
} sx_summary_options;

/* Prints the tables, then the winners, what failed and the runs' warnings. CSV and JSON have a
 * record for each group, with the mean and standard error of every measured column. */
sx_status sx_summary_print(FILE *stream, sx_rows rows, const sx_summary_options *options,
                           sx_error *error);

#endif
