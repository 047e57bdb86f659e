/* The results file of a running sweep: locked against other writers, and only ever replaced whole.
 */
#ifndef SX_SWEEP_CHECKPOINT_H
#define SX_SWEEP_CHECKPOINT_H

#include "results/results.h"

typedef struct {
    const char *path;
    int lock;  /* the file now under `path`; -1 for a stream, which is written once, at the end */
    bool made; /* by the claim */
    bool written;  /* since the claim */
    double due_at; /* by sx_now */
} sx_checkpoint;

/* Locks the file at `path`, which is borrowed, or makes it with only a header. A file that is there
 * stays as it is until the first write, and is refused unless `may_exist`. */
sx_status sx_checkpoint_claim(sx_checkpoint *checkpoint, const char *path, bool may_exist,
                              sx_error *error);

/* True every few seconds, or at once if `urgent`; never for a stream. */
bool sx_checkpoint_due(const sx_checkpoint *checkpoint, bool urgent);

/* After a failure the file is as it was. */
sx_status sx_checkpoint_write(sx_checkpoint *checkpoint, sx_rows rows, sx_error *error);

/* Unlocks the file, and removes it if it was made and never written. */
void sx_checkpoint_release(sx_checkpoint *checkpoint);

#endif
