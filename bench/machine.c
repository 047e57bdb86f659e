/* bench machine: this machine's fingerprint and present conditions. */
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/prose.h"
#include "base/text.h"
#include "command.h"
#include "kernels/isa.h"
#include "machine/blas.h"
#include "machine/conditions.h"
#include "machine/fingerprint.h"
#include "machine/memory.h"
#include "options.h"

typedef struct {
    sx_topology topology;
    sx_fingerprint fingerprint;
    sx_peak peak;
    sx_blas_info blas; /* an empty name if OpenBLAS does not load */
    sx_conditions conditions;
    double slowdown;
    char warnings[SX_WARNINGS_TEXT];
} report;

/* Keeps one core busy for long enough to notice who else wants it, and compares its usual speed in
 * that time with its best. */
static void watch_conditions(report *r) {
    const double watch_s = 0.15;
    sx_conditions before;
    sx_conditions_read(&before, "", r->topology.cpus[0]);
    double best = INFINITY, total = 0;
    int count = 0;
    for (; count == 0 || sx_now() < before.at + watch_s; count++) {
        double seconds = sx_calibration_seconds();
        best = fmin(best, seconds);
        total += seconds;
    }
    r->slowdown = total / count / best;
    sx_conditions_read(&r->conditions, "", r->topology.cpus[0]);
    sx_conditions_warn(&before, &r->conditions, r->slowdown, r->blas.narrow, r->warnings);
}

static sx_status examine(report *r, sx_error *error) {
    SX_TRY(sx_topology_load(&r->topology, "", error));
    sx_fingerprint_take(&r->fingerprint, &r->topology);
    sx_error blas_error;
    if (sx_blas_describe(&r->blas, &blas_error) != SX_OK)
        note("%s", blas_error.message);
    watch_conditions(r);
    r->peak = sx_peak_measure(&r->topology);
    return SX_OK;
}

static void print_processors(const sx_topology *t) {
    printf("cores       %d", t->cores);
    if (t->efficiency_cores > 0)
        printf(" (%d performance, %d efficiency)", t->cores - t->efficiency_cores,
               t->efficiency_cores);
    if (t->cpu_count > t->cores)
        printf(", %d CPUs with SMT", t->cpu_count);
    printf(", in %d socket%s and %d NUMA node%s\n", t->packages, sx_plural((size_t)t->packages),
           t->numa_nodes, sx_plural((size_t)t->numa_nodes));
    printf("affinity    %d of %d CPU%s\n", t->cpu_count, t->machine_cpus,
           sx_plural((size_t)t->machine_cpus));
    if (t->quota > 0)
        printf("quota       the time of %g CPU%s\n", t->quota, t->quota == 1 ? "" : "s");
    printf("threads     all = %d, performance = %d, at most %d\n", sx_topology_all_threads(t),
           sx_topology_performance_threads(t), sx_topology_max_threads(t));
}

static void print_memory(const sx_topology *t) {
    char size[SX_HUMAN_TEXT];
    bool any = false;
    for (int level = 0; level < SX_CACHE_LEVELS; level++)
        if (t->cache_bytes[level] > 0) {
            printf("%sL%d %s", any ? ", " : "caches      ", level + 1,
                   sx_human_bytes((double)t->cache_bytes[level], size));
            any = true;
        }
    printf("%smemory      %s usable\n", any ? "\n" : "",
           sx_human_bytes((double)sx_memory_limit(), size));
}

static const char *or_else(const char *text, const char *instead) {
    return text[0] ? text : instead;
}

static void print_text(const report *r) {
    printf("machine     %s\ncpu         %s\n", r->fingerprint.machine, r->fingerprint.cpu);
    print_processors(&r->topology);
    print_memory(&r->topology);
    printf("isa         %s\n", sx_isa_names[sx_isa_resolve(SX_ISA_AUTO)]);
    printf("peak        %.1f GFLOP/s in single precision, on all cores\n", r->peak.gflops);
    if (!isnan(r->peak.bandwidth_gbs))
        printf("bandwidth   %.1f GB/s read from memory, on all cores\n", r->peak.bandwidth_gbs);
    printf("blas        %s\ncompiler    %s\nos          %s\nversion     %s\n\n",
           or_else(r->blas.name, "unavailable"), r->fingerprint.compiler, r->fingerprint.os,
           r->fingerprint.version);
    printf("power       %s\ngovernor    %s\nslowdown    %.2f\nwarnings    %s\n",
           or_else(r->conditions.power, "not reported"),
           or_else(r->conditions.governor, "not reported"), r->slowdown,
           or_else(r->warnings, "none"));
}

static json_t *text_or_null(const char *text) {
    return text[0] ? json_string(text) : json_null();
}

static json_t *positive_or_null(double number) {
    return number > 0 ? json_real(number) : json_null();
}

/* What is also a column of the results has that column's name. */
static sx_status print_json(const report *r, sx_error *error) {
    const sx_topology *t = &r->topology;
    json_t *cpus = json_array(), *caches = json_array();
    for (int i = 0; i < t->cpu_count; i++)
        json_array_append_new(cpus, json_integer(t->cpus[i]));
    for (int level = 0; level < SX_CACHE_LEVELS; level++)
        json_array_append_new(caches, json_integer((json_int_t)t->cache_bytes[level]));
    const struct {
        const char *name;
        json_t *value;
    } fields[] = {
        {"machine", json_string(r->fingerprint.machine)},
        {"cpu", json_string(r->fingerprint.cpu)},
        {"cores", json_integer(t->cores)},
        {"efficiency_cores", json_integer(t->efficiency_cores)},
        {"sockets", json_integer(t->packages)},
        {"numa_nodes", json_integer(t->numa_nodes)},
        {"machine_cpus", json_integer(t->machine_cpus)},
        {"cpus", cpus},
        {"quota", positive_or_null(t->quota)},
        {"threads_all", json_integer(sx_topology_all_threads(t))},
        {"threads_performance", json_integer(sx_topology_performance_threads(t))},
        {"threads_max", json_integer(sx_topology_max_threads(t))},
        {"cache_bytes", caches},
        {"memory_limit_bytes", json_integer((json_int_t)sx_memory_limit())},
        {"isa", json_string(sx_isa_names[sx_isa_resolve(SX_ISA_AUTO)])},
        {"peak_gflops", positive_or_null(r->peak.gflops)},
        {"bandwidth_gbs", positive_or_null(r->peak.bandwidth_gbs)},
        {"blas", text_or_null(r->blas.name)},
        {"compiler", json_string(r->fingerprint.compiler)},
        {"os", json_string(r->fingerprint.os)},
        {"version", json_string(r->fingerprint.version)},
        {"power", text_or_null(r->conditions.power)},
        {"governor", text_or_null(r->conditions.governor)},
        {"slowdown", positive_or_null(r->slowdown)},
        {"warnings", text_or_null(r->warnings)},
    };
    json_t *object = json_object();
    int failures = 0;
    for (size_t i = 0; i < SX_COUNT(fields); i++)
        failures |= json_object_set_new(object, fields[i].name, fields[i].value);
    char *text = failures ? NULL : json_dumps(object, JSON_INDENT(2) | JSON_REAL_PRECISION(4));
    json_decref(object);
    if (!text)
        return SX_OUT_OF_MEMORY(error);
    puts(text);
    free(text);
    return SX_OK;
}

static sx_status print_machine(bool json, sx_error *error) {
    report r = {0};
    SX_TRY(examine(&r, error));
    if (json)
        return print_json(&r, error);
    print_text(&r);
    return SX_OK;
}

static sx_status check_blas(sx_error *error) {
    sx_blas_info blas;
    SX_TRY(sx_blas_describe(&blas, error));
    SX_TRY(sx_blas_check(error));
    puts(blas.core);
    return SX_OK;
}

int command_machine(int argc, char **argv) {
    bool json = false, only_blas = false;
    const command_option options[] = {
        {"json", NULL, "print one JSON object, with the CPUs in the order threads take them",
         .flag = &json},
        {"check-blas", NULL, "only check OpenBLAS on known answers and print its core's name",
         .flag = &only_blas},
    };
    const command_syntax syntax = {
        .usage = "machine [--json]",
        .about = "Describes the part of this machine that the program may use, measures its peak "
                 "speed, and warns of anything that would spoil timings now, such as running on "
                 "battery or other load. A sweep records the same facts in every row.",
        .examples = "bench machine\ntaskset -c 0 bench machine --json",
        OPTIONS(options)};
    command_line line;
    if (!parse_command_line(&syntax, argc, argv, &line))
        return line.exit_status;
    sx_error error;
    return exit_status(only_blas ? check_blas(&error) : print_machine(json, &error), &error);
}
