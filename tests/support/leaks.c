/* Criterion's runner leaks when tests have unequal timeouts. A suppression by library would hide
 * every leak, since each test is called from that library. So the leak check is turned off in the
 * runner's process alone, which is the only one to run report hooks. */
#include <criterion/criterion.h>
#include <criterion/hooks.h>

static bool is_runner;

ReportHook(PRE_ALL)(struct criterion_test_set *tests) {
    is_runner = true;
}

int __lsan_is_turned_off(void) {
    return is_runner;
}
