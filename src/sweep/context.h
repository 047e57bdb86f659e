/* How a cell may use this machine. */
#ifndef SX_SWEEP_CONTEXT_H
#define SX_SWEEP_CONTEXT_H

#include "machine/topology.h"
#include "settings/cell.h"

/* A part of the machine. */
typedef struct {
    sx_topology topology;
    size_t memory_bytes;
} sx_resources;

/* Part number `index` of `count` equal ones. */
sx_resources sx_resources_share(const sx_resources *whole, int index, int count);

/* The cell's instruction set, threads and time limit, with teams pinned to the CPUs of `topology`,
 * which the context borrows. What this machine lacks gives SX_ERR_UNSUPPORTED. */
sx_status sx_cell_context(const sx_cell *cell, const sx_topology *topology, sx_context *context,
                          sx_error *error);

/* What a `threads` or `copies` value comes to here; `auto` stays 0. A number beyond the CPUs there
 * are gives SX_ERR_UNSUPPORTED. */
sx_status sx_cores_wanted(int wanted, const sx_topology *topology, int *count, sx_error *error);

#endif
