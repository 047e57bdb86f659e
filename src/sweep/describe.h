/* The columns of a row that need no fit. Text is borrowed from the arguments, or put in `arena`,
 * whose `failed` flag tells of a lack of memory. */
#ifndef SX_SWEEP_DESCRIBE_H
#define SX_SWEEP_DESCRIBE_H

#include <time.h>

#include "data/problem.h"
#include "machine/fingerprint.h"
#include "results/row.h"
#include "settings/cell.h"

/* `experiment`, `cell`, `file_hash` and the settings that apply. */
void sx_describe_cell(sx_row *row, const sx_cell *cell, sx_arena *arena);

/* `train_rows`, `test_rows`, `classes`, `nonzeros`, `data_hash`, `dims` and `bayes_accuracy`. Call
 * it after sx_describe_cell, which leaves a file's `dims` empty. */
void sx_describe_problem(sx_row *row, const sx_problem *problem, sx_arena *arena);

/* `machine`, `cpu`, `cores`, `efficiency_cores`, `compiler`, `os` and `version`. */
void sx_describe_machine(sx_row *row, const sx_fingerprint *fingerprint,
                         const sx_topology *topology);

/* `started`. */
void sx_describe_start(sx_row *row, time_t when, sx_arena *arena);

/* A hash as a row holds it. */
const char *sx_describe_hash(uint64_t hash, sx_arena *arena);

#endif
