#include "sweep/context.h"

#include "solvers/solver.h"

sx_resources sx_resources_share(const sx_resources *whole, int index, int count) {
    sx_resources resources = {.memory_bytes = whole->memory_bytes / (size_t)count};
    sx_topology_share(&whole->topology, index, count, &resources.topology);
    return resources;
}

sx_status sx_cores_wanted(int wanted, const sx_topology *topology, int *count, sx_error *error) {
    int most = sx_topology_max_threads(topology);
    if (wanted > most)
        return SX_FAIL(error, SX_ERR_UNSUPPORTED, "it needs %d CPUs and may use %d here", wanted,
                       most);
    if (wanted == SX_THREADS_ALL)
        *count = sx_topology_all_threads(topology);
    else if (wanted == SX_THREADS_PERFORMANCE)
        *count = sx_topology_performance_threads(topology);
    else
        *count = wanted;
    return SX_OK;
}

sx_status sx_cell_context(const sx_cell *cell, const sx_topology *topology, sx_context *context,
                          sx_error *error) {
    sx_context wanted = {.isa = cell->isa,
                         .max_threads = sx_topology_all_threads(topology),
                         .cpus = topology->cpus,
                         .cpu_count = topology->cpu_count,
                         .time_limit = cell->time_limit};
    SX_TRY(sx_cores_wanted(cell->threads, topology, &wanted.threads, error));
    return sx_context_resolve(&wanted, context, error);
}
