#include "sweep/checkpoint.h"

#include <math.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/output.h"
#include "results/write.h"

/* Between these bounds, the pause grows with the file, so that writing takes a small share of the
 * time. The upper one is the most work that a kill may cost. */
static const double least_pause_s = 2, most_pause_s = 9, pause_over_write = 30;

static sx_status write_file(sx_checkpoint *checkpoint, sx_rows rows, bool replace,
                            sx_error *error) {
    sx_output output;
    SX_TRY(sx_output_open(&output, checkpoint->path, replace, error));
    sx_results_write(output.stream, rows);
    return sx_output_commit_locked(&output, &checkpoint->lock, error);
}

sx_status sx_checkpoint_claim(sx_checkpoint *checkpoint, const char *path, bool may_exist,
                              sx_error *error) {
    *checkpoint = (sx_checkpoint){.path = path, .lock = -1, .due_at = sx_now() + least_pause_s};
    if (sx_output_is_stream(path))
        return SX_OK;
    if (may_exist && access(path, F_OK) == 0) {
        SX_TRY(sx_output_lock(path, &checkpoint->lock, error));
        sx_output_remove_leftovers(path);
        return SX_OK;
    }
    SX_TRY(write_file(checkpoint, (sx_rows){0}, false, error));
    checkpoint->made = true;
    return SX_OK;
}

bool sx_checkpoint_due(const sx_checkpoint *checkpoint, bool urgent) {
    return checkpoint->lock >= 0 && (urgent || sx_now() >= checkpoint->due_at);
}

sx_status sx_checkpoint_write(sx_checkpoint *checkpoint, sx_rows rows, sx_error *error) {
    double start = sx_now();
    SX_TRY(write_file(checkpoint, rows, true, error));
    double end = sx_now();
    checkpoint->written = true;
    checkpoint->due_at =
        end + fmin(fmax(pause_over_write * (end - start), least_pause_s), most_pause_s);
    return SX_OK;
}

void sx_checkpoint_release(sx_checkpoint *checkpoint) {
    if (checkpoint->made && !checkpoint->written)
        unlink(checkpoint->path);
    if (checkpoint->lock >= 0)
        close(checkpoint->lock);
    *checkpoint = (sx_checkpoint){.lock = -1};
}
