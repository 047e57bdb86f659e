#include "sweep/shard.h"

#include <stdlib.h>
#include <string.h>

#include "support/support.h"

static sx_error error;

/* Finds the launcher in an environment of nothing but these blank-separated assignments. */
static sx_status launched_with(const char *assignments, sx_launcher *launcher) {
    clearenv();
    char *rest = (char *)text_of("%s", assignments);
    for (char *word; (word = strtok_r(rest, " ", &rest));)
        putenv(word);
    return sx_launcher_find(launcher, &error);
}

static const char *array(int id, int first, int last, int step, int count) {
    return text_of("SLURM_ARRAY_TASK_ID=%d SLURM_ARRAY_TASK_MIN=%d SLURM_ARRAY_TASK_MAX=%d "
                   "SLURM_ARRAY_TASK_STEP=%d SLURM_ARRAY_TASK_COUNT=%d SLURM_PROCID=0",
                   id, first, last, step, count);
}

static void assert_shard(const char *assignments, const char *expected) {
    sx_launcher found;
    assert_ok(launched_with(assignments, &found));
    cr_assert_str_eq(text_of("%s %d/%d, here %d/%d", found.name ? found.name : "none",
                             found.shard.index, found.shard.count, found.local.index,
                             found.local.count),
                     expected);
}

Test(shard, is_read_from_text) {
    sx_shard shard;
    assert_ok(sx_shard_parse("3/12", &shard, &error));
    cr_assert(shard.index == 3 && shard.count == 12);
    const char *wrong[] = {"",      "3",  "4/4", "-1/4", "0/0",
                           "1/2/3", "1/", "/2",  "1/2x", "1/99999999999"};
    for (size_t i = 0; i < SX_COUNT(wrong); i++)
        cr_assert_eq(sx_shard_parse(wrong[i], &shard, &error), SX_ERR_INPUT, "%s", wrong[i]);
}

Test(shard, one_process_runs_the_whole_sweep) {
    assert_shard("", "none 0/1, here 0/1");
    assert_shard("OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=1", "none 0/1, here 0/1");
    assert_shard("SLURM_PROCID=0 SLURM_NTASKS=8", "none 0/1, here 0/1"); /* a batch script */
}

/* The variables are those that Slurm 22.05 sets for 0-7, 1-4, 1-8:3 and 1,3,5. */
Test(shard, job_arrays_are_numbered_from_zero) {
    assert_shard(array(5, 0, 7, 1, 8), "a Slurm job array 5/8, here 0/1");
    assert_shard(array(4, 1, 4, 1, 4), "a Slurm job array 3/4, here 0/1");
    assert_shard(array(4, 1, 7, 3, 3), "a Slurm job array 1/3, here 0/1");
    for (int id = 1; id <= 5; id += 2) {
        cr_assert_eq(launched_with(array(id, 1, 5, 1, 3), &(sx_launcher){0}), SX_ERR_INPUT);
        assert_contains(error.message, "--shard");
    }
}

Test(shard, ranks_divide_the_sweep_or_their_array_task) {
    const char *open_mpi = "OMPI_COMM_WORLD_RANK=3 OMPI_COMM_WORLD_SIZE=4 "
                           "OMPI_COMM_WORLD_LOCAL_RANK=1 OMPI_COMM_WORLD_LOCAL_SIZE=2";
    const char *srun = "SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2";
    assert_shard(open_mpi, "mpirun 3/4, here 1/2");
    assert_shard("PMI_RANK=2 PMI_SIZE=3", "mpirun 2/3, here 0/1");
    assert_shard(srun, "srun 1/2, here 0/1");
    assert_shard(text_of("%s %s", srun, open_mpi), "mpirun 3/4, here 1/2");
    assert_shard(text_of("%s %s", array(2, 1, 3, 1, 3), open_mpi),
                 "a Slurm job array 7/12, here 1/2");
}

Test(shard, names_sort_and_keep_their_extension) {
    sx_arena arena = {0};
    sx_shard shard = {3, 16};
    cr_assert_str_eq(sx_shard_path(&arena, "a.b/run.1.csv", shard), "a.b/run.1-shard03of16.csv");
    cr_assert_str_eq(sx_shard_path(&arena, "a.b/run", shard), "a.b/run-shard03of16");
    cr_assert_str_eq(sx_shard_path(&arena, ".run", shard), ".run-shard03of16");
    sx_arena_free(&arena);
}

Test(shard, srun_tasks_know_their_place_on_the_node) {
    const char *step = "SLURM_STEP_NUM_TASKS=7 SLURM_STEP_TASKS_PER_NODE=2(x2),3";
    assert_shard(text_of("%s SLURM_PROCID=3 SLURM_NODEID=1 SLURM_LOCALID=1", step),
                 "srun 3/7, here 1/2");
    assert_shard(text_of("%s SLURM_PROCID=6 SLURM_NODEID=2 SLURM_LOCALID=2", step),
                 "srun 6/7, here 2/3");
}

Test(shard, an_interactive_srun_is_one_process) {
    const char *shell = "SLURM_STEP_NUM_TASKS=16 SLURM_STEP_TASKS_PER_NODE=16 SLURM_PTY_PORT=4000";
    assert_shard(text_of("%s SLURM_PROCID=0 SLURM_LOCALID=0", shell), "none 0/1, here 0/1");
    assert_shard(text_of("%s SLURM_PROCID=5 SLURM_LOCALID=5", shell), "srun 5/16, here 5/16");
}

Test(shard, tasks_divide_the_cpus_unless_each_is_bound_to_its_own) {
    sx_launcher four_tasks = {"srun", {1, 4}, {1, 4}, .local_cpus = 16};
    cr_assert(sx_launcher_shares_cpus(&four_tasks, 16));
    cr_assert_not(sx_launcher_shares_cpus(&four_tasks, 4));
    sx_launcher alone = {"srun", {1, 4}, {0, 1}, .local_cpus = 16};
    cr_assert_not(sx_launcher_shares_cpus(&alone, 16));
}
