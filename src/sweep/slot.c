#include "sweep/slot.h"

#include <string.h>

#include "machine/process.h"

/* A worker ends by itself, within a second of its socket closing. */
static const double grace_s = 2;

sx_status sx_worker_program_find(sx_worker_program *program, const char *path, sx_arena *arena,
                                 sx_error *error) {
    *program = (sx_worker_program){.path = path};
    if (!path || stat(path, &program->file) != 0)
        return SX_FAIL(error, SX_ERR_SYSTEM, "cannot find this program's file to start workers");
    program->environment = sx_worker_environment(arena, path);
    return program->environment ? SX_OK : SX_OUT_OF_MEMORY(error);
}

/* A rebuild during a sweep would put another version's times into the same rows. */
static bool is_unchanged(const sx_worker_program *program) {
    struct stat now;
    return stat(program->path, &now) == 0 && now.st_ino == program->file.st_ino &&
           now.st_mtime == program->file.st_mtime;
}

static sx_status start_worker(sx_slot *slot, const sx_worker_program *program, sx_error *error) {
    if (!is_unchanged(program))
        return SX_FAIL(error, SX_ERR_SYSTEM, "%s was replaced or removed while the sweep ran",
                       program->path);
    sx_launch launch = {.argv = (const char *const[]){program->path, "worker", NULL},
                        .environment = program->environment};
    /* The worker inherits this thread's CPUs, and OpenMP counts them before its main begins. */
    sx_cpus ours;
    sx_thread_cpus(&ours);
    sx_pin_thread(slot->resources.topology.cpus, slot->resources.topology.cpu_count);
    sx_status status = sx_process_start(&slot->process, &launch, error);
    sx_pin_thread(ours.ids, ours.count);
    if (status == SX_OK)
        sx_send_resources(slot->process.channel, &slot->resources);
    return status;
}

sx_status sx_slot_send(sx_slot *slot, const sx_worker_program *program, const sx_task *task,
                       sx_arena *arena, sx_error *error) {
    if (!slot->process.pid)
        SX_TRY(start_worker(slot, program, error));
    sx_send_task(slot->process.channel, task, arena);
    return arena->failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

static bool is_sent_from_outside(int signal_number) {
    return signal_number == SIGKILL || signal_number == SIGTERM || signal_number == SIGINT ||
           signal_number == SIGHUP;
}

static const char *death_note(int ending, sx_arena *arena) {
    if (ending == -SIGALRM)
        return "the fit ignored its time limit and was killed";
    if (ending == -SIGKILL)
        return "the worker was killed, as it is when memory runs out";
    if (ending < 0)
        return sx_arena_printf(arena, "the worker died of signal %d (%s)", -ending,
                               strsignal(-ending));
    return sx_arena_printf(arena, "the worker ended with status %d and no answer", ending);
}

bool sx_slot_receive(sx_slot *slot, sx_task_report *report, sx_arena *arena) {
    *report = (sx_task_report){.row = sx_row_empty()};
    if (sx_receive_report(slot->process.channel, report, arena))
        return false;
    int ending = sx_process_wait(&slot->process, grace_s);
    report->row.status = ending == -SIGALRM ? SX_ROW_TIMEOUT : SX_ROW_FAILED;
    report->row.note = death_note(ending, arena);
    return is_sent_from_outside(-ending);
}

void sx_slot_stop(sx_slot *slot) {
    sx_process_wait(&slot->process, grace_s);
}
