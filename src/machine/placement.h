/* Keeping data on the NUMA nodes of the threads that read it. */
#ifndef SX_MACHINE_PLACEMENT_H
#define SX_MACHINE_PLACEMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The NUMA nodes that are local to some CPUs, one bit each by the operating system's numbers. Nodes
 * past the 64th are left out, and 0 means that they are unknown. */
uint64_t sx_nodes_of_cpus(const int *cpus, int count);

/* Moves the pages of an array that lie on other nodes to those of the CPUs, in turn, since any
 * member of a team may take any row. False if the system refuses, which costs only speed. */
bool sx_place_near_cpus(const void *array, size_t bytes, const int *cpus, int count);

#endif
