/* bench worker: the hidden command that a sweep starts, with a socket as standard input. */
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command.h"
#include "parts/allocator.h"
#include "sweep/worker.h"

enum { GRACE_SECONDS = 1 };

static volatile sig_atomic_t abandoned;

/* However the supervisor ends, its socket closes. The fit under way is then asked to stop, so that
 * outside solvers are ended too; work that does not listen is cut short. */
static void *watch_supervisor(void *unused) {
    (void)unused;
    struct pollfd channel = {.fd = STDIN_FILENO, .events = POLLHUP};
    while (poll(&channel, 1, -1) < 0 && errno == EINTR) {
    }
    abandoned = true;
    sleep(GRACE_SECONDS);
    _exit(EXIT_INTERRUPTED);
}

/* Both the disposition and the mask are inherited from whatever started the sweep. */
static void let_alarm_kill(void) {
    sigset_t alarm_only;
    sigemptyset(&alarm_only);
    sigaddset(&alarm_only, SIGALRM);
    pthread_sigmask(SIG_UNBLOCK, &alarm_only, NULL);
    signal(SIGALRM, SIG_DFL);
}

int command_worker(int argc, char **argv) {
    (void)argv;
    struct stat input;
    if (argc != 1 || fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode)) {
        note("a sweep starts its own workers (see bench sweep --help)");
        return EXIT_USAGE;
    }
    /* Standard output is the socket too, and whatever a library printed would garble a report. */
    if (dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        close(STDOUT_FILENO);
    let_alarm_kill();
    fix_allocator_thresholds();
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, watch_supervisor, NULL) != 0) {
        note("a worker cannot start a thread");
        return EXIT_FAILED;
    }
    sx_worker_serve(STDIN_FILENO, &abandoned, alarm);
    return EXIT_DONE;
}
