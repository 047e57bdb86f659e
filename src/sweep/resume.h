/* Carrying on from a results file. */
#ifndef SX_SWEEP_RESUME_H
#define SX_SWEEP_RESUME_H

#include "sweep/state.h"

/* Reads the file at `path` into `earlier`, which the caller frees after the state, also on
 * failure, and hands its rows to their entries. It refuses a file whose times could not be pooled
 * with those of `state->machine`, and one whose data files have changed. That row then takes over
 * the file's measurements of the machine and, unless `named`, its name. */
sx_status sx_resume(sx_sweep_state *state, const char *path, bool named, sx_results *earlier,
                    sx_error *error);

#endif
