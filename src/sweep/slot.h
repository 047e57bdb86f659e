/* The supervisor's end of a worker: its share of the machine, and the process that now has it. */
#ifndef SX_SWEEP_SLOT_H
#define SX_SWEEP_SLOT_H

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
    sx_resources resources;
    sx_process process;
} sx_slot;

/* Starts a worker if the slot has none. One that has died shows when its report is received. */
sx_status sx_slot_send(sx_slot *slot, const sx_worker_program *program, const sx_task *task,
                       sx_arena *arena, sx_error *error);

/* Waits for the report, whose text lies in `arena`. If the worker dies first, the report's status
 * and note say how, and the result is true if something outside the sweep killed it. */
bool sx_slot_receive(sx_slot *slot, sx_task_report *report, sx_arena *arena);

/* Ends the worker, if there is one, and whatever it has started. */
void sx_slot_stop(sx_slot *slot);

#endif
