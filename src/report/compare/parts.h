/* The parts of a printed comparison. */
#ifndef SX_REPORT_COMPARE_PARTS_H
#define SX_REPORT_COMPARE_PARTS_H

#include "report/compare.h"

/* A line for each comparison. */
void sx_print_comparison_table(sx_document *document, const sx_comparisons *comparisons);

void sx_print_by_algorithm(sx_document *document, const sx_comparison *comparison, bool by_rival);
void sx_print_by_workload(sx_document *document, const sx_comparison *comparison);
void sx_print_by_settings(sx_document *document,
                          const sx_comparison *comparison); /* one for each */
void sx_print_cells(sx_document *document, const sx_comparison *comparison);

void sx_print_differences(sx_document *document, const sx_comparison *comparison);

/* Each lists up to `most` cells: those that did other work, or give no ratio. */
void sx_print_other_work(sx_document *document, const sx_comparison *comparison, size_t most);
void sx_print_left_out(sx_document *document, const sx_comparison *comparison, size_t most);

/* As JSON or CSV. */
void sx_export_comparisons(sx_document *document, const sx_comparisons *comparisons);

#endif
