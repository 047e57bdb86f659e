#include "machine/placement.h"

#include <hwloc.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "machine/topology.h"
#include "support/support.h"

TestSuite(placement, .timeout = 120);

static sx_topology load(void) {
    sx_topology topology;
    sx_error error;
    assert_ok(sx_topology_load(&topology, source_path("tests/fixtures/machines/server"), &error));
    return topology;
}

Test(placement, a_team_gets_the_nodes_of_its_own_cores) {
    /* Even CPUs are on the first socket, and odd ones on the second. */
    setenv("HWLOC_SYNTHETIC", "pack:2 [numa] core:4 pu:1(indexes=0,2,4,6,1,3,5,7)", 1);
    sx_topology whole = load(), share;
    cr_assert_eq(sx_nodes_of_cpus(whole.cpus, 4), 1);
    cr_assert_eq(sx_nodes_of_cpus(whole.cpus, 5), 3);
    sx_topology_share(&whole, 1, 2, &share);
    cr_assert_eq(sx_nodes_of_cpus(share.cpus, share.cores), 2);
}

Test(placement, distant_memory_is_not_taken_for_local) {
    setenv("HWLOC_SYNTHETIC", "[numa] pack:2 [numa] core:2 pu:1", 1);
    sx_topology whole = load();
    cr_assert_eq(__builtin_popcountll(sx_nodes_of_cpus(whole.cpus, 2)), 1);
    cr_assert_eq(__builtin_popcountll(sx_nodes_of_cpus(whole.cpus, 4)), 2);
}

Test(placement, pages_end_on_the_nodes_asked_for_with_their_content) {
    enum { BYTES = 4 << 20 };
    sx_topology topology = load();
    char *array = sx_alloc_large(BYTES, 1);
    memset(array, 7, BYTES);
    bool placed = sx_place_near_cpus(array, BYTES, topology.cpus, 1);
    hwloc_topology_t machine;
    hwloc_topology_init(&machine);
    hwloc_topology_load(machine);
    hwloc_nodeset_t found = hwloc_bitmap_alloc();
    bool located =
        hwloc_get_area_memlocation(machine, array, BYTES, found, HWLOC_MEMBIND_BYNODESET) == 0;
    cr_expect(placed || !located, "a system that can locate pages can also move them");
    if (located)
        cr_expect_eq(hwloc_bitmap_to_ulong(found), sx_nodes_of_cpus(topology.cpus, 1));
    cr_expect(array[0] == 7 && array[BYTES - 1] == 7);
    hwloc_bitmap_free(found);
    hwloc_topology_destroy(machine);
    free(array);
}
