#include "machine/cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "machine/sysfs.h"

/* Reads a limit from one group's folder. NaN if the group sets none, which fmin passes over. */
typedef double limit_reader(const char *folder);

static double quota_v1(const char *folder) {
    double quota = sx_sysfs_number("%s/cpu.cfs_quota_us", folder);
    return quota > 0 ? quota / sx_sysfs_number("%s/cpu.cfs_period_us", folder) : (double)NAN;
}

static double quota_v2(const char *folder) {
    char quota_and_period[64];
    sx_sysfs_text(quota_and_period, sizeof quota_and_period, "%s/cpu.max", folder);
    return sx_word_number(quota_and_period, 0) / sx_word_number(quota_and_period, 1);
}

static double memory_v1(const char *folder) {
    return sx_sysfs_number("%s/memory.limit_in_bytes", folder);
}

static double memory_v2(const char *folder) {
    return sx_sysfs_number("%s/memory.max", folder);
}

/* Walking up also finds a container's own group, which is mounted at the top even when `group`
 * still names it as the host does. */
static double tightest_from(const char *root, const char *hierarchy, char *group,
                            limit_reader *read_limit) {
    double limit = NAN;
    for (;;) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, hierarchy, group);
        limit = fmin(limit, read_limit(folder));
        char *slash = strrchr(group, '/');
        if (!slash)
            return limit;
        *slash = '\0';
    }
}

static bool lists_controller(char *controllers, const char *wanted) {
    char *rest;
    for (char *name = strtok_r(controllers, ",", &rest); name; name = strtok_r(NULL, ",", &rest))
        if (strcmp(name, wanted) == 0)
            return true;
    return false;
}

/* A line of /proc/self/cgroup is "id:controllers:group", with no controllers in version 2. */
static double tightest(const char *root, const char *controller, limit_reader *v1,
                       limit_reader *v2) {
    char lines[4096];
    sx_sysfs_text(lines, sizeof lines, "%s/proc/self/cgroup", root);
    double limit = NAN;
    char *rest;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (!line)
            continue;
        if (controllers[0] == '\0')
            limit = fmin(limit, tightest_from(root, "", line, v2));
        else if (lists_controller(controllers, controller))
            limit = fmin(limit, tightest_from(root, controller, line, v1));
    }
    return limit;
}

double sx_cgroup_quota(const char *root) {
    double quota = tightest(root, "cpu", quota_v1, quota_v2);
    return quota > 0 ? quota : 0;
}

/* Rounds down: a team that outruns its quota is frozen for the rest of each period. */
int sx_quota_threads(double quota, int threads) {
    if (quota > 0 && quota < threads)
        threads = (int)quota;
    return threads > 1 ? threads : 1;
}

size_t sx_cgroup_memory(const char *root) {
    const double none = 0x1p62; /* version 1 writes "none" as a number just under 2^63 */
    double bytes = tightest(root, "memory", memory_v1, memory_v2);
    return bytes > 0 && bytes < none ? (size_t)bytes : SIZE_MAX;
}
