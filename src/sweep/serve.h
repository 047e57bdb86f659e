/* The solver's side of the outside-solver protocol, answered by our own solvers. */
#ifndef SX_SWEEP_SERVE_H
#define SX_SWEEP_SERVE_H

#include <stdio.h>

#include "base/error.h"
#include "settings/table.h"

/* Answers requests until `in` ends. A fit that fails is an answer; a request that cannot be read is
 * an error, since the next one could not be found. `options` may give `backend`, `isa`, `steps` and
 * `cache`, which a request leaves to the solver. */
sx_status sx_serve_fits(FILE *in, FILE *out, const char *const options[SX_SETTING_COUNT],
                        sx_error *error);

#endif
