#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/clock.h"

#ifdef __APPLE__
extern char **environ;
#endif

enum { OURS, THEIRS, READ_SIZE = 64 << 10, ERRORS_KEPT = 16 << 10, POLL_MS = 20 };

/* Sockets, not pipes: writing to a dead child's socket need not raise SIGPIPE. */
static int open_pair(int ends[2]) {
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return errno;
    fcntl(ends[OURS], F_SETFD, FD_CLOEXEC);
    fcntl(ends[THEIRS], F_SETFD, FD_CLOEXEC);
    return 0;
}

static void close_end(int *end) {
    if (*end >= 0)
        close(*end);
    *end = -1;
}

/* Returns 0 or an errno value. */
static int spawn(pid_t *pid, const sx_launch *launch, int channel, int errors) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    bool ready =
        posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO) == 0 &&
        (errors < 0 || posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO) == 0) &&
        (!launch->folder || posix_spawn_file_actions_addchdir_np(&actions, launch->folder) == 0);
    char *const *environment = launch->environment ? (char *const *)launch->environment : environ;
    int failure = ready ? posix_spawnp(pid, launch->argv[0], &actions, &attributes,
                                       (char *const *)launch->argv, environment)
                        : ENOMEM;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

sx_status sx_process_start(sx_process *process, const sx_launch *launch, sx_error *error) {
    *process = (sx_process){0};
    int channel[2] = {-1, -1}, errors[2] = {-1, -1};
    pid_t pid = 0;
    int failure = open_pair(channel);
    if (!failure && launch->capture_errors)
        failure = open_pair(errors);
    if (!failure)
        failure = spawn(&pid, launch, channel[THEIRS], errors[THEIRS]);
    close_end(&channel[THEIRS]);
    close_end(&errors[THEIRS]);
    if (failure) {
        close_end(&channel[OURS]);
        close_end(&errors[OURS]);
        sx_status status = failure == ENOENT ? SX_ERR_UNSUPPORTED : SX_ERR_SYSTEM;
        return SX_FAIL(error, status, "cannot run %s: %s", launch->argv[0], strerror(failure));
    }
    *process = (sx_process){.pid = pid, .channel = channel[OURS], .errors = errors[OURS]};
    return SX_OK;
}

/* Appends what is waiting, and closes `end` once the child has. False without memory. */
static bool receive(int *end, sx_received *into) {
    if (!sx_reserve(&into->bytes, &into->capacity, into->size + READ_SIZE + 1, 1))
        return false;
    ssize_t got = recv(*end, into->bytes + into->size, READ_SIZE, MSG_DONTWAIT);
    if (got > 0)
        into->size += (size_t)got;
    else if (got == 0 || (errno != EAGAIN && errno != EINTR))
        close_end(end);
    into->bytes[into->size] = '\0';
    return true;
}

static bool receive_errors(sx_process *process) {
    sx_received *err = &process->err;
    if (err->size > ERRORS_KEPT) {
        memmove(err->bytes, err->bytes + err->size - ERRORS_KEPT, ERRORS_KEPT + 1);
        err->size = ERRORS_KEPT;
    }
    return receive(&process->errors, err);
}

/* Returns how much of the input is dealt with: all of it once the child no longer listens. */
static size_t send_more(int channel, const sx_exchange *exchange, size_t sent) {
    ssize_t more = 0;
    if (sent < exchange->input_size)
        more = send(channel, (const char *)exchange->input + sent, exchange->input_size - sent,
                    MSG_DONTWAIT | MSG_NOSIGNAL);
    if (more < 0)
        return errno == EAGAIN || errno == EINTR ? sent : exchange->input_size;
    sent += (size_t)more;
    if (sent == exchange->input_size && !exchange->until_newline)
        shutdown(channel, SHUT_WR);
    return sent;
}

static sx_status check_limits(const sx_process *process, const sx_exchange *exchange,
                              sx_error *error) {
    if (exchange->cancel && *exchange->cancel)
        return SX_FAIL(error, SX_ERR_CANCELLED, "interrupted");
    if (exchange->deadline > 0 && sx_now() > exchange->deadline)
        return SX_FAIL(error, SX_ERR_TIMEOUT, "no answer in time");
    if (exchange->max_output && process->out.size > exchange->max_output)
        return SX_FAIL(error, SX_ERR_SYSTEM, "the answer is longer than %zu bytes",
                       exchange->max_output);
    return SX_OK;
}

sx_status sx_process_exchange(sx_process *process, const sx_exchange *exchange, sx_error *error) {
    sx_received *out = &process->out;
    out->size = 0;
    size_t sent = send_more(process->channel, exchange, 0);
    for (;;) {
        SX_TRY(check_limits(process, exchange, error));
        struct pollfd ends[] = {{process->channel, POLLIN, 0}, {process->errors, POLLIN, 0}};
        if (sent < exchange->input_size)
            ends[0].events |= POLLOUT;
        /* Once the output has ended, only errors that are already waiting are still read. */
        bool ended = process->channel < 0;
        if (poll(ends, SX_COUNT(ends), ended ? 0 : POLL_MS) == 0 && ended)
            return SX_OK;
        if (ends[0].revents & POLLOUT)
            sent = send_more(process->channel, exchange, sent);
        size_t before = out->size;
        if ((ends[1].revents && !receive_errors(process)) ||
            ((ends[0].revents & ~POLLOUT) && !receive(&process->channel, out)))
            return SX_OUT_OF_MEMORY(error);
        if (exchange->until_newline && out->size > before &&
            memchr(out->bytes + before, '\n', out->size - before)) {
            if (sent < exchange->input_size)
                close_end(&process->channel);
            return SX_OK;
        }
    }
}

/* Leaves the child unreaped, so that its group's number cannot be reused before the kill. */
static bool has_ended(pid_t pid) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

int sx_process_wait(sx_process *process, double grace) {
    if (!process->pid)
        return 0;
    close_end(&process->channel);
    for (double until = sx_now() + grace; !has_ended(process->pid) && sx_now() < until;)
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    kill(-process->pid, SIGKILL);
    int status = 0;
    while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR) {
    }
    if (process->errors >= 0)
        receive_errors(process);
    close_end(&process->errors);
    process->pid = 0;
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

void sx_process_free(sx_process *process) {
    sx_process_wait(process, 0);
    free(process->out.bytes);
    free(process->err.bytes);
    *process = (sx_process){0};
}
