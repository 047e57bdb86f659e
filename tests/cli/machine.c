#include <jansson.h>

#include "machine/affinity.h"
#include "support/support.h"

TestSuite(cli_machine, .timeout = 120);

/* A field of `bench machine --json`, run after `prefix`, as compact JSON. */
static const char *field(const char *prefix, const char *name) {
    command_result result = run("%s bench machine --json", prefix);
    cr_assert_eq(result.status, 0, "%s", result.err);
    json_t *object = json_loads(result.out, 0, NULL);
    char *value = json_dumps(json_object_get(object, name), JSON_ENCODE_ANY | JSON_COMPACT);
    cr_assert_not_null(value, "no %s in %s", name, result.out);
    const char *text = text_of("%s", value);
    free(value);
    json_decref(object);
    return text;
}

Test(cli_machine, describes_a_hybrid_laptop) {
    command_result result = run("HWLOC_XMLFILE='%s' bench machine",
                                source_path("tests/fixtures/machines/laptop/topology.xml"));
    cr_assert_eq(result.status, 0, "%s", result.err);
    assert_contains(result.out, "core-i7-1255u");
    assert_contains(result.out, "10 (2 performance, 8 efficiency), 12 CPUs with SMT");
    assert_contains(result.out, "OpenBLAS 0.");
    assert_contains(result.out, "GFLOP/s");
}

Test(cli_machine, keeps_within_taskset) {
    sx_cpus all;
    sx_thread_cpus(&all);
    int last = all.ids[all.count - 1];
    cr_assert_str_eq(field(text_of("OMP_PROC_BIND=true taskset -c %d", last), "cpus"),
                     text_of("[%d]", last));
}

Test(cli_machine, sees_every_cpu_though_openmp_pins_the_main_thread) {
    cr_assert_str_eq(field("OMP_PROC_BIND=true", "cpus"), field("", "cpus"));
}

#ifndef __SANITIZE_ADDRESS__ /* which cannot start under such a limit */
Test(cli_machine, runs_where_openblas_would_wait_for_memory_for_ever) {
    command_result result = run("ulimit -v 204800; bench machine");
    cr_assert_eq(result.status, 0, "%s", result.err);
    assert_contains(result.out, "200 MiB usable");
    assert_contains(result.err, "OpenBLAS needs");
}
#endif
