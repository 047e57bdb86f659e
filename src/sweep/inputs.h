/* A look at a sweep's data before anything runs. */
#ifndef SX_SWEEP_INPUTS_H
#define SX_SWEEP_INPUTS_H

#include "data/notes.h"
#include "sweep/state.h"

/* Gives the error of the first data set that cannot be made, unless it is only too large for this
 * machine, and refuses an `out` (which may be NULL) that is one of the data files. `notes` gets
 * sentences, in `arena`, on how the files were read. */
sx_status sx_inputs_check(const sx_sweep_state *state, const char *out, sx_notes *notes,
                          sx_arena *arena, sx_error *error);

#endif
