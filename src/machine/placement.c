#include "machine/placement.h"

#include <hwloc.h>
#include <pthread.h>

static hwloc_topology_t machine; /* NULL if hwloc fails */

static void load_machine(void) {
    if (hwloc_topology_init(&machine) != 0) {
        machine = NULL;
    } else if (hwloc_topology_load(machine) != 0) {
        hwloc_topology_destroy(machine);
        machine = NULL;
    }
}

/* The caller frees. NULL if it is unknown. */
static hwloc_nodeset_t local_nodes(const int *cpus, int count) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_machine);
    hwloc_nodeset_t nodes = machine ? hwloc_bitmap_alloc() : NULL;
    for (int i = 0; nodes && i < count; i++) {
        hwloc_obj_t near = hwloc_get_pu_obj_by_os_index(machine, (unsigned)cpus[i]);
        /* The closest memory alone: a node further up is slower, such as one on a CXL card. */
        while (near && !near->memory_arity)
            near = near->parent;
        if (near)
            hwloc_bitmap_or(nodes, nodes, near->memory_first_child->nodeset);
    }
    return nodes;
}

uint64_t sx_nodes_of_cpus(const int *cpus, int count) {
    hwloc_nodeset_t nodes = local_nodes(cpus, count);
    uint64_t bits = nodes ? hwloc_bitmap_to_ulong(nodes) : 0;
    hwloc_bitmap_free(nodes);
    return bits;
}

bool sx_place_near_cpus(const void *array, size_t bytes, const int *cpus, int count) {
    hwloc_nodeset_t nodes = local_nodes(cpus, count);
    bool placed =
        nodes && hwloc_set_area_membind(machine, array, bytes, nodes, HWLOC_MEMBIND_INTERLEAVE,
                                        HWLOC_MEMBIND_BYNODESET | HWLOC_MEMBIND_MIGRATE) == 0;
    hwloc_bitmap_free(nodes);
    return placed;
}
