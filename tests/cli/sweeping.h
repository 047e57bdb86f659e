/* What the tests of `bench sweep` share. Names are relative to the scratch folder. */
#ifndef SX_TESTS_SWEEPING_H
#define SX_TESTS_SWEEPING_H

#include "results/results.h"
#include "support/support.h"

/* Runs a shell command that must end with this status. */
command_result run_to(int status, const char *command);

/* Writes a.cfg: PLA, these lines, and a backend `mine`. That runs the shell commands `first`, and
 * then takes 0.25 s, too long for a warm-up, to find the weights (1, 1). */
void sweep_with_solver(const char *lines, const char *first);

/* The rows of a results file, which must parse. They last until the test ends. */
sx_rows rows_in(const char *name);

/* The row of `rows` for the same experiment and cell, which must be there. */
const sx_row *same_cell(sx_rows rows, const sx_row *row);

/* The same cells, each with the same data, model and number of samples. */
void assert_same_work(sx_rows a, sx_rows b);

#endif
