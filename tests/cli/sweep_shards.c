/* A sweep in parts, merged, is the whole sweep. */
#include <math.h>

#include "base/text.h"
#include "cli/sweeping.h"
#include "machine/memory.h"

TestSuite(sweep_shards, .timeout = 120);

#define SWEEP "bench sweep --rows 60 --seed 1..3 --repeats 1"

static void assert_parts_make_the_whole(const char *parts) {
    run_to(0, text_of(SWEEP " --out whole.csv && bench merge %s --out merged.csv", parts));
    assert_same_work(rows_in("whole.csv"), rows_in("merged.csv"));
}

/* Half of the cells by option, and the other half as a job array's second task. */
Test(sweep_shards, by_option_and_by_job_array) {
    const char *task = "SLURM_ARRAY_TASK_ID=4 SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_MAX=4 "
                       "SLURM_ARRAY_TASK_STEP=3 SLURM_ARRAY_TASK_COUNT=2";
    run_to(0, text_of("%s " SWEEP " --out part.csv --shard 0/2", task));
    assert_contains(run_to(0, text_of("%s " SWEEP " --out part.csv", task)).err, "shard 1/2");
    run_to(0, SWEEP " --out empty.csv --shard 99/100");
    cr_assert_eq(rows_in("empty.csv").count, 0);
    assert_parts_make_the_whole("part.csv part-shard1of2.csv empty.csv");
}

Test(sweep_shards, a_merge_that_lacks_shards_is_refused_unless_asked_for) {
    run_to(0, SWEEP " --out 0.csv --shard 0/4 && " SWEEP " --out 2.csv --shard 2/4");
    assert_contains(run_to(2, "bench merge 0.csv 2.csv --out all.csv").err,
                    "5 of the sweep's 9 cells: shards 1, 3 of 4 are missing");
    run_to(1, "test -e all.csv");
    assert_contains(run_to(0, "bench merge 0.csv 2.csv --out all.csv --partial").err, "missing");
    run_to(0, SWEEP " --out all.csv --resume");
    assert_parts_make_the_whole("all.csv");
}

Test(sweep_shards, srun_tasks_on_one_node_divide_its_cores_and_memory) {
    const char *sweep = "bench sweep --algorithm pla --threads all --repeats 1 --shard 0/1";
    const char *task = "SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2 SLURM_STEP_TASKS_PER_NODE=2 "
                       "SLURM_LOCALID=1 SLURM_CPUS_ON_NODE=$(nproc)";
    run_to(0, text_of("%s --out whole.csv && %s %s --out half.csv", sweep, task, sweep));
    const sx_row *whole = rows_in("whole.csv").at[0], *half = rows_in("half.csv").at[0];
    cr_assert_eq(half->jobs, 2);
    cr_assert_leq(half->cores, ceil(whole->cores / 2));

    char allowed[SX_HUMAN_TEXT];
    run_to(0, text_of("%s %s --rows %zu --dims 1000 --out large.csv", task, sweep,
                      sx_memory_limit() / 16000));
    assert_contains(rows_in("large.csv").at[0]->note,
                    text_of("may use %s", sx_human_bytes((double)sx_memory_limit() / 2, allowed)));
}

Test(sweep_shards, under_mpirun) {
    if (run("mpirun --version | grep -q 'Open MPI\\|OpenRTE'").status != 0)
        cr_skip_test("Open MPI's mpirun is not installed");
    run_to(0, "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
              "OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_plm_rsh_agent=false "
              "mpirun -np 2 --oversubscribe --bind-to none " SWEEP " --out part.csv </dev/null");
    cr_assert_str_eq(run("echo *").out, "part-shard0of2.csv part-shard1of2.csv\n");
    assert_parts_make_the_whole("part-*.csv");
}
