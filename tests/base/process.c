#include "base/process.h"

#include <stdlib.h>

#include "base/clock.h"
#include "support/support.h"

TestSuite(process, .timeout = 120);

static sx_error error;

static sx_process shell(const char *script) {
    sx_process process;
    sx_launch launch = {.argv = (const char *[]){"sh", "-c", script, NULL}, .capture_errors = true};
    assert_ok(sx_process_start(&process, &launch, &error));
    return process;
}

Test(process, passes_more_than_a_socket_holds_both_ways) {
    sx_exchange exchange = {.input = calloc(4 << 20, 1), .input_size = 4 << 20};
    sx_process process = shell("cat; echo done >&2; exit 3");
    assert_ok(sx_process_exchange(&process, &exchange, &error));
    cr_assert_eq(sx_process_wait(&process, 60), 3);
    cr_assert_eq(process.out.size, exchange.input_size);
    cr_assert_str_eq(process.err.bytes, "done\n");
    sx_process_free(&process);

    process = shell("exit 0"); /* never reads: no SIGPIPE */
    assert_ok(sx_process_exchange(&process, &exchange, &error));
    sx_process_free(&process);
    free((void *)exchange.input);
}

Test(process, a_hung_child_times_out_and_is_killed) {
    sx_process process = shell("sleep 100");
    cr_assert_eq(sx_process_exchange(&process, &(sx_exchange){.deadline = sx_now() + 0.05}, &error),
                 SX_ERR_TIMEOUT);
    cr_assert_eq(sx_process_wait(&process, 0), -SIGKILL);
    sx_process_free(&process);
}

Test(process, a_missing_program_is_named) {
    sx_process process;
    sx_launch launch = {.argv = (const char *[]){"no-such-program", NULL}};
    cr_assert_eq(sx_process_start(&process, &launch, &error), SX_ERR_UNSUPPORTED);
    assert_contains(error.message, "no-such-program");
}
