/* A sweep in parts, merged, is the whole sweep. */
#include "cli/sweeping.h"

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

Test(sweep_shards, under_mpirun) {
    if (run("mpirun --version | grep -q 'Open MPI\\|OpenRTE'").status != 0)
        cr_skip_test("Open MPI's mpirun is not installed");
    run_to(0, "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
              "OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_plm_rsh_agent=false "
              "mpirun -np 2 --oversubscribe --bind-to none " SWEEP " --out part.csv </dev/null");
    cr_assert_str_eq(run("echo *").out, "part-shard0of2.csv part-shard1of2.csv\n");
    assert_parts_make_the_whole("part-*.csv");
}
