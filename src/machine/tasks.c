#include "machine/tasks.h"

#include <stdatomic.h>

#include "machine/team.h"

typedef struct {
    sx_task_list tasks;
    const sx_context *context;
    sx_error *error;
    atomic_size_t next;
    _Atomic sx_status status;
} task_queue;

static sx_status run_task(const task_queue *queue, size_t index, const sx_task_slot *task) {
    if (task->context.cancel && *task->context.cancel)
        return SX_FAIL(task->error, SX_ERR_CANCELLED, "interrupted");
    sx_status status = queue->tasks.run(queue->tasks.work, index, task);
    sx_arena_rewind(task->arena, (sx_arena_mark){0});
    task->arena->peak = 0;
    return status;
}

/* Tasks are claimed one by one, since their lengths differ widely. */
static void serve(void *work, sx_member me) {
    task_queue *queue = work;
    sx_error error;
    sx_arena arena = {0};
    sx_task_slot task = {*queue->context, me.rank, me.size, &arena, &error};
    if (me.size > 1)
        task.context = (sx_context){
            .isa = task.context.isa,
            .threads = 1,
            .time_limit = task.context.time_limit,
            .cancel = task.context.cancel,
            .progress = me.rank == 0 ? task.context.progress : NULL,
            .user = task.context.user,
        };
    for (size_t i; queue->status == SX_OK && (i = queue->next++) < queue->tasks.count;) {
        sx_status status = run_task(queue, i, &task), none = SX_OK;
        if (status != SX_OK && atomic_compare_exchange_strong(&queue->status, &none, status))
            sx_error_set(queue->error, status, "%s", error.message);
    }
    sx_arena_free(&arena);
}

sx_status sx_tasks_run(sx_task_list tasks, const sx_context *context, sx_error *error) {
    task_queue queue = {.tasks = tasks, .context = context, .error = error};
    bool alone = tasks.one_at_a_time || tasks.count < 2;
    size_t size = alone ? 1 : (size_t)sx_team_size(context, tasks.seconds);
    /* A task's own team is less efficient than this one, so some threads may be left idle. */
    if (size > 1 && 3 * tasks.count >= size)
        sx_team_run(context, (int)sx_min(size, tasks.count), serve, &queue);
    else
        serve(&queue, (sx_member){0, 1});
    return queue.status;
}
