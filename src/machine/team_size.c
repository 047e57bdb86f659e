/* Choosing a team's size. It asks the kernel and not hwloc, which takes longer to load than many
 * of the jobs that come here take to run. */
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "machine/affinity.h"
#include "machine/cgroup.h"
#include "machine/memory.h"
#include "machine/sysfs.h"
#include "machine/team.h"

/* Waking a sleeping team takes up to this long, so no member gets less work. */
static const double least_share_s = 100e-6;
/* What each further member adds, which the best size balances against the work it takes over. */
static const double member_cost_s = 10e-6;
static const double start_cost_s = 4e-3;
/* A thread's stack and malloc arena reserve 72 MiB; together they may take about a quarter of a
 * limited address space. OpenMP ends the process if it cannot start a thread. */
static const size_t address_space_per_thread = (size_t)256 << 20;

static int least(int a, int b) {
    return a < b ? a : b;
}

static int threads_that_pay(double seconds) {
    if (!(seconds >= 2 * least_share_s))
        return 1;
    return (int)fmin(fmin(seconds / least_share_s, sqrt(seconds / member_cost_s)), SX_MAX_CPUS);
}

/* The lowest-numbered CPU on the same core. */
static int core_of(int cpu) {
    static atomic_int known[SX_MAX_CPUS]; /* the answer plus one */
    if (known[cpu] == 0) {
        double first =
            sx_sysfs_number("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu);
        known[cpu] = 1 + (first >= 0 && first < cpu ? (int)first : cpu);
    }
    return known[cpu] - 1;
}

/* Counts the distinct cores under the affinity mask, up to `wanted`. */
static int cores_up_to(int wanted) {
    sx_cpus cpus;
    sx_process_cpus(&cpus);
    if (cpus.count == 0)
        return least(wanted, (int)sysconf(_SC_NPROCESSORS_ONLN));
    bool seen[SX_MAX_CPUS] = {false};
    int cores = 0;
    for (int i = 0; i < cpus.count && cores < wanted; i++) {
        int core = core_of(cpus.ids[i]);
        cores += !seen[core];
        seen[core] = true;
    }
    return cores;
}

/* Starting threads can take a whole time slice, which a short program never wins back. So the first
 * jobs run alone, until they add up to as much. */
static bool threads_are_worth_starting(double seconds) {
    static _Thread_local double work_so_far;
    work_so_far += seconds;
    return work_so_far >= start_cost_s;
}

static double quota;

static void read_quota(void) {
    quota = sx_cgroup_quota("");
}

static int within_process_limits(int size) {
    size_t room = sx_address_space_limit() / address_space_per_thread;
    if (room < (size_t)size)
        size = (int)room;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_quota);
    return sx_quota_threads(quota, size);
}

int sx_team_size(const sx_context *context, double seconds) {
    if (context && context->threads > 0)
        return context->threads;
    int size = threads_that_pay(seconds);
    if (context && context->max_threads > 0)
        size = least(size, context->max_threads);
    if (size == 1)
        return 1;
    bool pinned = context && context->cpus && context->cpu_count > 0;
    if (pinned)
        return within_process_limits(least(size, context->cpu_count));
    return threads_are_worth_starting(seconds) ? within_process_limits(cores_up_to(size)) : 1;
}
