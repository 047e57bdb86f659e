#include "machine/topology.h"

#include <hwloc.h>
#include <stdlib.h>

#include "machine/fingerprint.h"
#include "support/support.h"

TestSuite(topology, .timeout = 120);

/* Linux numbers a server's first siblings 0 to 127, and their second ones from 128. */
static const char server_layout[] =
    "pack:2 [numa] l3:8(size=32MiB) l2:8(size=512KiB) l1d:1(size=32KiB) core:1 "
    "pu:2(indexes=2*128:1*2)";

static sx_topology load(const char *variable, const char *value, const char *machine) {
    setenv(variable, value, 1);
    sx_topology topology;
    sx_error error;
    const char *root = source_path(text_of("tests/fixtures/machines/%s", machine));
    assert_ok(sx_topology_load(&topology, root, &error));
    return topology;
}

static sx_topology laptop(void) {
    return load("HWLOC_XMLFILE", source_path("tests/fixtures/machines/laptop/topology.xml"),
                "laptop");
}

typedef struct {
    unsigned long cpus; /* one bit each; 0 ends a list */
    char *value;
} kind;

/* A machine whose kinds of core differ in one of hwloc's properties. */
static sx_topology with_kinds(const char *layout, char *property, const kind *kinds) {
    hwloc_topology_t machine;
    hwloc_topology_init(&machine);
    hwloc_topology_set_synthetic(machine, layout);
    hwloc_topology_load(machine);
    hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
    for (int i = 0; kinds[i].cpus; i++) {
        hwloc_bitmap_from_ulong(cpus, kinds[i].cpus);
        struct hwloc_info_s info = {property, kinds[i].value};
        cr_assert_eq(hwloc_cpukinds_register(machine, cpus, i, 1, &info, 0), 0);
    }
    cr_assert_eq(hwloc_topology_export_xml(machine, scratch_path("kinds.xml"), 0), 0);
    hwloc_bitmap_free(cpus);
    hwloc_topology_destroy(machine);
    return load("HWLOC_XMLFILE", scratch_path("kinds.xml"), "server");
}

static sx_topology two_kinds(char *property, char *low, char *high) {
    return with_kinds("core:4 pu:1", property, (kind[]){{0x3, low}, {0xc, high}, {0}});
}

static const char *order(const sx_topology *topology) {
    const char *text = "";
    for (int i = 0; i < topology->cpu_count; i++)
        text = text_of("%s%s%d", text, i ? " " : "", topology->cpus[i]);
    return text;
}

Test(topology, hybrid_laptop_fills_performance_then_efficiency_cores_then_siblings) {
    sx_topology t = laptop();
    cr_assert_str_eq(order(&t), "0 2 4 5 6 7 8 9 10 11 1 3");
    cr_assert(t.cores == 10 && t.efficiency_cores == 8);
    cr_assert_eq(sx_topology_performance_threads(&t), 2);
    cr_assert_eq(sx_topology_all_threads(&t), 10);
    cr_assert_eq(sx_topology_max_threads(&t), 12);
    cr_assert_str_eq(t.model, "12th Gen Intel(R) Core(TM) i7-1255U");
}

Test(topology, little_arm_cores_come_last_though_numbered_first) {
    sx_topology t = two_kinds("LinuxCapacity", "414", "1024");
    cr_assert_str_eq(order(&t), "2 3 0 1");
    cr_assert_eq(t.efficiency_cores, 2);
}

Test(topology, low_power_cores_are_efficiency_cores_as_on_a_core_ultra_5_225u) {
    const kind kinds[] = {{0xc00, "IntelLowPower"}, {0x3fc, "IntelAtom"}, {0x3, "IntelCore"}, {0}};
    sx_topology t = with_kinds("core:12 pu:1", "CoreType", kinds);
    cr_assert_eq(sx_topology_performance_threads(&t), 2);
    cr_assert_eq(t.efficiency_cores, 10);
}

/* An older hwloc knows these cores only by their top frequency. */
Test(topology, compact_cores_are_efficiency_cores_as_on_a_ryzen_ai_9_hx_370) {
    const kind types[] = {{0xffff00, "AMDEfficiency"}, {0xff, "AMDPerformance"}, {0}};
    const kind speeds[] = {{0xffff00, "3300"}, {0xff, "5100"}, {0}};
    sx_topology named = with_kinds("core:12 pu:2", "CoreType", types);
    sx_topology timed = with_kinds("core:12 pu:2", "FrequencyMaxMHz", speeds);
    cr_assert(named.efficiency_cores == 8 && sx_topology_performance_threads(&named) == 4);
    cr_assert_str_eq(order(&timed), order(&named));
    cr_assert_eq(timed.efficiency_cores, 8);
}

Test(topology, five_capacities_are_two_kinds_of_core_as_on_a_gb10) {
    const kind kinds[] = {{0x1f, "718"},     {0x7c00, "731"},   {0x3e0, "997"},
                          {0x78000, "1017"}, {0x80000, "1024"}, {0}};
    sx_topology t = with_kinds("l3:2 core:10 pu:1", "LinuxCapacity", kinds);
    cr_assert_str_eq(order(&t), "5 6 7 8 9 15 16 17 18 19 0 1 2 3 4 10 11 12 13 14");
    cr_assert_eq(t.efficiency_cores, 10);
}

Test(topology, favoured_cores_do_not_make_a_machine_hybrid) {
    cr_assert_eq(two_kinds("FrequencyMaxMHz", "4700", "5100").efficiency_cores, 0);
    cr_assert_eq(two_kinds("LinuxCapacity", "980", "1024").efficiency_cores, 0);
}

Test(topology, server_fills_its_cores_before_any_sibling) {
    sx_topology t = load("HWLOC_SYNTHETIC", server_layout, "server");
    cr_assert(t.cores == 128 && t.cpu_count == 256 && t.machine_cpus == 256);
    cr_assert(t.packages == 2 && t.numa_nodes == 2 && t.efficiency_cores == 0 && t.quota == 0);
    cr_assert(t.cache_bytes[0] == 32768 && t.cache_bytes[1] == 524288);
    cr_assert_eq(t.cache_bytes[2], 33554432);
    for (int i = 0; i < 256; i++)
        cr_assert(t.cpus[i] == i && t.core_of[i] == i % 128, "entry %d", i);
    cr_assert_eq(sx_topology_all_threads(&t), 128);
}

Test(topology, one_cache_is_filled_before_the_next_however_cpus_are_numbered) {
    sx_topology t = load("HWLOC_SYNTHETIC", "l3:2 core:3 pu:1(indexes=0,2,4,1,3,5)", "server");
    cr_assert_str_eq(order(&t), "0 2 4 1 3 5");
}

Test(topology, container_gets_one_thread_of_a_large_machine) {
    sx_topology t = load("HWLOC_SYNTHETIC", server_layout, "container");
    cr_assert(t.cores == 128 && t.quota == 1);
    cr_assert_eq(sx_topology_max_threads(&t), 1);
    cr_assert_eq(sx_topology_all_threads(&t), 1);
    cr_assert_eq(sx_topology_performance_threads(&t), 1);
}

Test(topology, jobs_get_equal_shares_of_whole_cores) {
    sx_topology whole = laptop(), share;
    const char *expected[] = {"0 2 4 1 3", "5 6 7", "8 9 10"};
    for (int job = 0; job < 3; job++) {
        sx_topology_share(&whole, job, 3, &share);
        cr_assert_str_eq(order(&share), expected[job]);
        cr_assert_eq(sx_topology_all_threads(&share), 3);
        cr_assert_eq(share.efficiency_cores, job == 0 ? 1 : 3);
    }
}

Test(topology, jobs_beyond_the_cores_get_a_cpu_each_and_then_share) {
    sx_topology whole = laptop(), share;
    for (int job = 0; job < 14; job++) {
        sx_topology_share(&whole, job, 14, &share);
        cr_assert(share.cpu_count == 1 && share.cores == 1 && share.core_of[0] == 0);
        cr_assert_eq(share.cpus[0], whole.cpus[job % 12]);
    }
}

Test(topology, jobs_divide_the_quota) {
    sx_topology whole = load("HWLOC_SYNTHETIC", server_layout, "server"), share;
    whole.quota = 9;
    sx_topology_share(&whole, 1, 2, &share);
    cr_assert(share.cpus[0] == 64 && share.cores == 64 && share.cpu_count == 128);
    cr_assert_eq(sx_topology_max_threads(&share), 4);
}

Test(topology, unreadable_description_is_an_error) {
    setenv("HWLOC_SYNTHETIC", "sixteen cores", 1);
    sx_topology topology;
    sx_error error;
    cr_assert_eq(sx_topology_load(&topology, "", &error), SX_ERR_INPUT);
    assert_contains(error.message, "HWLOC_SYNTHETIC");
}

Test(topology, machine_names_come_from_the_model_and_suit_a_file_name) {
    static const char *const cases[][2] = {
        {"12th Gen Intel(R) Core(TM) i7-1255U", "core-i7-1255u"},
        {"Intel(R) Xeon(R) Platinum 8375C CPU @ 2.90GHz", "xeon-platinum-8375c"},
        {"AMD EPYC 7763 64-Core Processor", "epyc-7763"},
        {"AMD Ryzen 7 5800H with Radeon Graphics", "ryzen-7-5800h"},
        {"AMD Ryzen 7 7840U w/ Radeon  780M Graphics", "ryzen-7-7840u"},
        {"Apple M2 Pro", "apple-m2-pro"},
        {"../odd/\xff name", "odd-name"},
        {"Intel(R) Processor", "machine"},
    };
    for (size_t i = 0; i < SX_COUNT(cases); i++) {
        sx_topology topology = {0};
        snprintf(topology.model, sizeof topology.model, "%s", cases[i][0]);
        sx_fingerprint fingerprint;
        sx_fingerprint_take(&fingerprint, &topology);
        cr_assert_str_eq(fingerprint.machine, cases[i][1]);
    }
}
