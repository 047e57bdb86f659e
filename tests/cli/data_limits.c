/* Input past a limit is refused, and does not take the machine with it. */
#include "support/support.h"

TestSuite(cli_data_limits, .timeout = 300);

static void assert_refused(command_result ran, const char *cause) {
    cr_assert_eq(ran.status, 2, "%s", ran.err);
    assert_contains(ran.err, cause);
}

Test(cli_data_limits, a_line_without_end) {
    assert_refused(run("head -c 4M /dev/zero | tr '\\0' 7 | gzip -1 > piece.gz\n"
                       "while cat piece.gz; do :; done 2>/dev/null | bench train -"),
                   "longer than the limit of 64 MiB");
}

Test(cli_data_limits, too_many_features) {
    assert_refused(
        run("for y in 0 1; do yes 5 | head -n 1000001 | tr '\\n' ,; echo $y; done | bench train -"),
        "1000001 features, and the limit is 1000000");
}

#ifndef __SANITIZE_ADDRESS__ /* which needs terabytes of address space */
Test(cli_data_limits, more_than_memory_holds) {
    assert_refused(run("yes 1,2,0 | head -c 6M | gzip -1 > piece.gz; ulimit -v 200000\n"
                       "while cat piece.gz; do :; done 2>/dev/null | bench train -"),
                   "memory");
    assert_refused(run("yes '1 999999:1\n0 1:1' | head -n 200 > wide; ulimit -v 1048576; bench "
                       "train wide --scale standard"),
                   "200 rows of 999999 features need");
    assert_refused(run("ulimit -v 1048576; bench generate --rows 100M --out a.csv"), "memory");
}
#endif
