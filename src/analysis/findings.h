/* Everything that a report says about some results, worked out once. */
#ifndef SX_ANALYSIS_FINDINGS_H
#define SX_ANALYSIS_FINDINGS_H

#include "analysis/comparison.h"

/* SX_BY_MACHINE compares files instead where they hold the same cells from one machine. */
typedef enum { SX_BY_MACHINE, SX_BY_BACKEND, SX_BY_ISA, SX_BY_THREADS, SX_BY_COUNT } sx_by;

typedef struct {
    sx_rows runs;  /* the rows as they came, but named apart: see cells.h */
    sx_rows cells; /* of those, each cell of an experiment and machine once */
    /* What `bench compare` finds, with no comparisons where there is nothing to compare. */
    sx_comparisons comparisons[SX_BY_COUNT];
    /* In order of importance: the comparisons' answers and slowest cells, so that the first is
     * `bench compare`'s headline; which algorithm is fastest and most accurate; how fits ended. */
    sx_texts findings;
    size_t leading; /* how many of them a reader must see before anything else */
} sx_analysis;

/* Rows that came from no file are one: &(sx_results_file){.path = "", .rows = rows}. Without memory
 * it is incomplete, and arena->failed is set. */
sx_analysis sx_analyse(sx_arena *arena, const sx_results_file *files, size_t file_count);

#endif
