/* Carrying on from a results file. */
#ifndef SX_SWEEP_RESUME_H
#define SX_SWEEP_RESUME_H

#include "sweep/ledger.h"

/* Reads the file at `path` into `earlier`, which the caller frees after the ledger, also on
 * failure, and hands its rows to their entries. It refuses a file whose times could not be pooled
 * with those of `ledger->machine`, and one whose data files have changed. That row then takes over
 * the file's measurements of the machine and, unless `named`, its name. */
sx_status sx_resume(sx_ledger *ledger, const char *path, bool named, sx_results *earlier,
                    sx_error *error);

#endif
