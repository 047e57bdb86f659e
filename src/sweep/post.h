/* The supervisor's end of a worker: a seat, and the process that now sits in it. */
#ifndef SX_SWEEP_POST_H
#define SX_SWEEP_POST_H

#include <sys/stat.h>

#include "base/process.h"
#include "sweep/message.h"

/* How workers are started. */
typedef struct {
    const char *path;
    const char *const *environment;
    struct stat file; /* as it was when the sweep began */
} sx_worker_program;

/* `path` is borrowed, and the environment lies in `arena`. */
sx_status sx_worker_program_find(sx_worker_program *program, const char *path, sx_arena *arena,
                                 sx_error *error);

typedef struct {
    sx_seat seat;
    sx_process process;
} sx_post;

/* Starts a worker if the post has none. One that has died shows when its report is received. */
sx_status sx_post_send(sx_post *post, const sx_worker_program *program, const sx_task *task,
                       sx_arena *arena, sx_error *error);

/* Waits for the report, whose text lies in `arena`. If the worker dies first, the report's status
 * and note say how, and the result is true if something outside the sweep killed it. */
bool sx_post_receive(sx_post *post, sx_task_report *report, sx_arena *arena);

/* Ends the worker, if there is one, and whatever it has started. */
void sx_post_dismiss(sx_post *post);

#endif
