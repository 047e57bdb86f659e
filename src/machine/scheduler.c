#include "machine/scheduler.h"

#include <dirent.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "machine/sysfs.h"

double sx_thread_cpu_seconds(void) {
    struct timespec now;
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) != 0)
        return NAN;
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double sx_thread_sleeps(void) {
#ifdef RUSAGE_THREAD
    struct rusage usage;
    if (getrusage(RUSAGE_THREAD, &usage) == 0)
        return (double)usage.ru_nvcsw;
#endif
    return NAN;
}

/* A thread's schedstat holds nanoseconds on a CPU, then nanoseconds in the queue for one. */
static sx_process_times read_schedstat(const char *folder) {
    char text[96];
    sx_sysfs_text(text, sizeof text, "%s/schedstat", folder);
    return (sx_process_times){sx_word_number(text, 0) / 1e9, sx_word_number(text, 1) / 1e9};
}

double sx_thread_queued_seconds(void) {
    return read_schedstat("/proc/thread-self").queued_s;
}

enum { MOST_PROCESSES = 64 };

typedef struct {
    long pids[MOST_PROCESSES];
    size_t count;
    sx_process_times times;
} process_tree;

static void add_thread(process_tree *tree, const char *folder) {
    sx_process_times own = read_schedstat(folder);
    tree->times.cpu_s += fmax(own.cpu_s, 0);
    tree->times.queued_s += fmax(own.queued_s, 0);
    char children[512];
    sx_sysfs_text(children, sizeof children, "%s/children", folder);
    for (int word = 0; tree->count < MOST_PROCESSES && sx_word_number(children, word) > 0; word++)
        tree->pids[tree->count++] = (long)sx_word_number(children, word);
}

static void add_process(process_tree *tree, long pid) {
    char folder[96];
    snprintf(folder, sizeof folder, "/proc/%ld/task", pid);
    DIR *threads = opendir(folder);
    if (!threads)
        return;
    for (const struct dirent *entry; (entry = readdir(threads));) {
        snprintf(folder, sizeof folder, "/proc/%ld/task/%.20s", pid, entry->d_name);
        if (entry->d_name[0] != '.')
            add_thread(tree, folder);
    }
    closedir(threads);
}

sx_process_times sx_process_tree_times(long pid) {
    process_tree tree = {.pids = {pid}, .count = pid > 0};
    for (size_t i = 0; i < tree.count; i++)
        add_process(&tree, tree.pids[i]);
    return tree.times;
}

#ifdef SIGEV_THREAD_ID

#ifndef sigev_notify_thread_id /* glibc has the member but not its documented name */
#define sigev_notify_thread_id _sigev_un._tid
#endif

static _Thread_local timer_t timer;
static _Thread_local bool has_timer;

void sx_thread_ticks_start(double seconds, void (*tick)(int signal_number)) {
    sx_thread_ticks_stop();
    struct sigaction action = {.sa_handler = tick, .sa_flags = SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM};
    event.sigev_notify_thread_id = (pid_t)syscall(SYS_gettid);
    has_timer = sigaction(SIGVTALRM, &action, NULL) == 0 &&
                timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0;
    struct timespec period = {(time_t)seconds, (long)(1e9 * fmod(seconds, 1))};
    if (has_timer)
        timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL);
}

void sx_thread_ticks_stop(void) {
    if (has_timer)
        timer_delete(timer);
    has_timer = false;
}

#else

void sx_thread_ticks_start(double seconds, void (*tick)(int signal_number)) {
    (void)seconds, (void)tick;
}

void sx_thread_ticks_stop(void) {}

#endif

bool sx_parent_is(const char *name) {
    char parent[32];
    sx_sysfs_text(parent, sizeof parent, "/proc/%ld/comm", (long)getppid());
    return strcmp(parent, name) == 0;
}
