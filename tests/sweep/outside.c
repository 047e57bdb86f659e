#include "sweep/outside.h"

#include <math.h>
#include <string.h>

#include "machine/affinity.h"
#include "machine/scheduler.h"
#include "model/model.h"
#include "support/support.h"

TestSuite(outside, .timeout = 300);

static sx_error error;
static sx_outside_answer answer;
static double time_limit = 100;
static int threads = 3;

/* Asks a shell script twice about x = -1, 1; the outcome must be the same both times. */
static sx_status ask_command(sx_algorithm algorithm, const char *command) {
    sx_outside_solver solver = {"mine", command, scratch_path("."), .protocol = 1};
    sx_cell cell = {.params = sx_params_default(algorithm)};
    cell.params.C = 0.3;
    sx_problem problem = {
        .training = {{(double[]){-1, 1}, .rows = 2, .dims = 1}, (int32_t[]){0, 1}, 2}};
    sx_outside_pool pool = {0};
    sx_context context = {.threads = threads, .time_limit = time_limit};
    sx_status status = sx_outside_fit(&pool, &solver, &cell, &problem, &context, &answer, &error);
    if (status != SX_ERR_TIMEOUT) {
        sx_model_free(answer.model);
        cr_assert_eq(sx_outside_fit(&pool, &solver, &cell, &problem, &context, &answer, &error),
                     status, "%s", error.message);
    }
    sx_outside_pool_free(&pool);
    return status;
}

static sx_status ask(sx_algorithm algorithm, const char *script) {
    scratch_file("my solver.sh", text_of("read -r request\n%s\n", script));
    return ask_command(algorithm, "sh 'my solver.sh'");
}

static const char *answering(const char *json) {
    return text_of("echo '%s'", json);
}

Test(outside, a_solver_may_end_after_each_answer) {
    assert_ok(ask(SX_PLA,
                  "echo \"$request $OMP_NUM_THREADS\" > seen\n"
                  "echo '{\"fit_s\": 1e-6, \"weights\": [2], \"bias\": 0.5, \"updates\": 7}'"));
    cr_assert(answer.fit_seconds == 1e-6 && isnan(answer.predict_seconds) &&
              answer.outcome.updates == 7);
    cr_assert(answer.model->weights[0] == 2 && answer.model->biases[0] == 0.5);
    cr_assert_neq(answer.outcome.stop, SX_STOP_CONVERGED);
    assert_contains(file_text(scratch_path("seen")), "\"max_epochs\":100,\"max_updates\":null");
    assert_contains(file_text(scratch_path("seen")), "} 3\n");
    sx_model_free(answer.model);
}

Test(outside, single_precision_alphas_reach_their_bound) {
    assert_ok(ask(
        SX_SMO,
        answering("{\"fit_s\": 1e-6, \"alphas\": [0.30000001192, 0.30000001192], \"bias\": 0}")));
    cr_assert(answer.model->coefficients[0] == -0.3 && answer.model->weights[0] == 0.6);
    sx_model_free(answer.model);
}

Test(outside, a_missing_or_unwilling_solver_is_skipped) {
    cr_assert_eq(ask_command(SX_PLA, "no-such-solver --fast"), SX_ERR_UNSUPPORTED);
    assert_contains(error.message, "cannot run no-such-solver");
    cr_assert_eq(ask(SX_PLA, answering("{\"skip\": \"only SMO\"}")), SX_ERR_UNSUPPORTED);
    assert_contains(error.message, "only SMO");
}

/* It declines after the first line and only then reads the rows, more than a socket holds. */
Test(outside, an_answer_before_the_rows_are_read_does_not_spoil_the_next_request) {
    enum { ROWS = 1 << 19 };
    static double x[ROWS];
    static int32_t y[ROWS] = {1};
    scratch_file("early.sh", text_of("while read -r request; do\n"
                                     "  case $request in\n"
                                     "    '{\"protocol\"'*) echo '{\"skip\": \"not mine\"}' ;;\n"
                                     "    *) echo '{\"error\": \"out of step\"}' ;;\n"
                                     "  esac\n"
                                     "  head -c %d > /dev/null\n"
                                     "done\n",
                                     9 * ROWS));
    sx_outside_solver solver = {"mine", "sh early.sh", scratch_path("."), .protocol = 1};
    sx_cell cell = {.params = sx_params_default(SX_PLA)};
    sx_problem problem = {.training = {{x, .rows = ROWS, .dims = 1}, y, 2}};
    sx_outside_pool pool = {0};
    sx_context context = {.time_limit = time_limit};
    memset(x, '1', sizeof x);
    for (int fit = 0; fit < 3; fit++)
        cr_expect_eq(sx_outside_fit(&pool, &solver, &cell, &problem, &context, &answer, &error),
                     SX_ERR_UNSUPPORTED, "%s", error.message);
    sx_outside_pool_free(&pool);
}

Test(outside, every_failure_says_why) {
    const struct {
        sx_algorithm algorithm;
        const char *script, *why;
    } cases[] = {
        {SX_PLA, "echo first >&2; echo 'last words' >&2; exit 3",
         "status 3 and no answer: last words"},
        {SX_PLA, "kill -KILL $$", "crashed"},
        {SX_PLA, "echo hello", "not one line of JSON"},
        {SX_PLA, "yes | tr -d '\\n'", "longer than"},
        {SX_PLA, answering("[1]"), "not as the protocol says"},
        {SX_PLA, answering("{\"error\": \"no licence\"}"), "no licence"},
        {SX_PLA, answering("{\"weights\": [1], \"bias\": 0}"), "fit_s"},
        {SX_PLA, answering("{\"fit_s\": 0, \"weights\": [1], \"bias\": 0}"), "above 0"},
        {SX_PLA, answering("{\"fit_s\": 99, \"weights\": [1], \"bias\": 0}"),
         "claims a fit of 99 s"},
        {SX_PLA, answering("{\"fit_s\": 1e-6, \"weights\": [1, 2], \"bias\": 0}"),
         "a list of 1 numbers"},
        {SX_PLA, answering("{\"fit_s\": 1e-6, \"weights\": [\"1\"], \"bias\": 0}"), "not a number"},
        {SX_SMO, answering("{\"fit_s\": 1e-6, \"alphas\": [1, 1], \"bias\": 0}"), "outside 0 to C"},
    };
    for (size_t i = 0; i < SX_COUNT(cases); i++) {
        cr_assert_eq(ask(cases[i].algorithm, cases[i].script), SX_ERR_SYSTEM, "%s",
                     cases[i].script);
        assert_contains(error.message, cases[i].why);
        cr_assert_null(answer.model);
    }
}

Test(outside, a_hung_solver_times_out_and_leaves_no_process) {
    time_limit = 0.01;
    cr_assert_eq(ask(SX_PLA, "flock held sleep 200"), SX_ERR_TIMEOUT);
    cr_assert_eq(run("flock --wait 60 held true").status, 0);
}

Test(outside, the_command_meets_no_shell) {
    cr_assert_eq(ask_command(SX_PLA, "echo $(touch ran) `touch ran` ; touch ran"), SX_ERR_SYSTEM);
    assert_contains(error.message, "$(touch ran) `touch ran` ; touch ran");
    cr_assert_eq(run("test -e ran").status, 1);
}

/* The rival shares the solver's one CPU and ends with it, but is not its descendant. */
Test(outside, time_that_a_solver_waits_for_its_cpu_is_seen) {
    sx_cpus cpus;
    sx_thread_cpus(&cpus);
    if (cpus.count == 0 || isnan(sx_thread_queued_seconds()))
        cr_skip_test("the system does not count waiting for a CPU");
    sx_pin_thread(cpus.ids, 1);
    threads = 1;
    assert_ok(ask(SX_PLA,
                  "(timeout --foreground 20 sh -c 'while :; do :; done' >/dev/null 2>&1 &)\n"
                  "i=0; while [ $i -lt 40000 ]; do i=$((i + 1)); done\n"
                  "echo '{\"fit_s\": 1e-6, \"weights\": [2], \"bias\": 0}'"));
    cr_assert_gt(answer.lost_seconds, 0.005);
    sx_model_free(answer.model);
}
