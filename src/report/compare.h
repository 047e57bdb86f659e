/* A comparison as people and programs read it. */
#ifndef SX_REPORT_COMPARE_H
#define SX_REPORT_COMPARE_H

#include "analysis/comparison.h"
#include "report/document.h"

typedef struct {
    sx_report_format format;
    bool details;    /* every table, not only what fits one screen */
    bool every_cell; /* a line for each pair, however many there are */
} sx_comparison_layout;

/* The answers first, then the tables. CSV has a line for each pair, and JSON the answers too. */
sx_status sx_print_comparisons(FILE *stream, const sx_comparisons *comparisons,
                               const sx_comparison_layout *layout, sx_error *error);

#endif
