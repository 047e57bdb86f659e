/* Independent tasks that could each use a team of their own, such as the binary fits of a model of
 * many classes. Where there are enough of them, each gets one thread and they run side by side. */
#ifndef SX_MACHINE_TASKS_H
#define SX_MACHINE_TASKS_H

#include <stdbool.h>

#include "base/arena.h"
#include "separatrix/context.h"

/* What one task may use. */
typedef struct {
    sx_context context; /* without callbacks, unless the task is on the calling thread */
    int rank, size;     /* among the tasks that run at once; rank 0 is the calling thread */
    sx_arena *arena;    /* empty; it is rewound for the next task, which finds its pages mapped */
    sx_error *error;
} sx_task_slot;

typedef struct {
    sx_status (*run)(void *work, size_t index, const sx_task_slot *task);
    void *work;
    size_t count;
    double seconds;     /* roughly, for all of them on one thread */
    bool one_at_a_time; /* each has the whole context */
} sx_task_list;

/* Starts tasks in order until all are done or one fails. `context` must not be NULL. */
sx_status sx_tasks_run(sx_task_list tasks, const sx_context *context, sx_error *error);

#endif
