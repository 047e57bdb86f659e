#include "machine/cgroup.h"

#include <stdint.h>

#include "support/support.h"

TestSuite(cgroup, .timeout = 60);

Test(cgroup, container_has_its_limits_and_server_none) {
    const char *container = source_path("tests/fixtures/machines/container");
    const char *server = source_path("tests/fixtures/machines/server");
    cr_assert(sx_cgroup_quota(container) == 1 && sx_cgroup_memory(container) == 536870912);
    cr_assert(sx_cgroup_quota(server) == 0 && sx_cgroup_memory(server) == SIZE_MAX);
}

Test(cgroup, an_ancestor_limits_its_descendants) {
    scratch_file("proc/self/cgroup", "0::/slurm/job_7/step_0\n");
    scratch_file("sys/fs/cgroup/slurm/job_7/step_0/cpu.max", "max 100000\n");
    scratch_file("sys/fs/cgroup/slurm/job_7/cpu.max", "125000 50000\n");
    scratch_file("sys/fs/cgroup/slurm/cpu.max", "800000 100000\n");
    scratch_file("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "9000\n");
    scratch_file("sys/fs/cgroup/slurm/memory.max", "4096\n");
    cr_assert_eq(sx_cgroup_quota(scratch_path(".")), 2.5);
    cr_assert_eq(sx_cgroup_memory(scratch_path(".")), 4096);
}

Test(cgroup, version_1_container_finds_its_group_mounted_at_the_top) {
    scratch_file("proc/self/cgroup",
                 "5:cpuset:/other\n4:memory:/docker/ab12\n3:cpuacct,cpu:/docker/ab12\n0::/\n");
    scratch_file("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
    scratch_file("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    scratch_file("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1000\n");
    scratch_file("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
    scratch_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "1073741824\n");
    cr_assert_eq(sx_cgroup_quota(scratch_path(".")), 0.5);
    cr_assert_eq(sx_cgroup_memory(scratch_path(".")), 1073741824);
}

Test(cgroup, version_1_spells_no_limit_as_a_number) {
    scratch_file("proc/self/cgroup", "4:memory:/\n3:cpu:/\n");
    scratch_file("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    scratch_file("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    scratch_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    cr_assert_eq(sx_cgroup_quota(scratch_path(".")), 0);
    cr_assert_eq(sx_cgroup_memory(scratch_path(".")), SIZE_MAX);
}

Test(cgroup, quota_rounds_down_but_leaves_one_thread) {
    cr_assert_eq(sx_quota_threads(2.5, 8), 2);
    cr_assert_eq(sx_quota_threads(0.5, 8), 1);
    cr_assert_eq(sx_quota_threads(16, 8), 8);
    cr_assert_eq(sx_quota_threads(0, 8), 8);
}
