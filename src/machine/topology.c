#include "machine/topology.h"

#include <errno.h>
#include <hwloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "machine/cgroup.h"

static const char *kind_info(hwloc_topology_t machine, int kind, const char *name) {
    unsigned count;
    struct hwloc_info_s *infos;
    if (kind < 0 ||
        hwloc_cpukinds_get_info(machine, (unsigned)kind, NULL, NULL, &count, &infos, 0) != 0)
        return NULL;
    for (unsigned i = 0; i < count; i++)
        if (strcmp(infos[i].name, name) == 0)
            return infos[i].value;
    return NULL;
}

/* 0 if hwloc does not know it. */
static double kind_number(hwloc_topology_t machine, int kind, const char *name) {
    const char *text = kind_info(machine, kind, name);
    return text ? (double)strtol(text, NULL, 10) : 0;
}

/* Favoured cores are a few percent faster than the others, which does not make a machine hybrid.
 * Efficiency cores are slower by a quarter or more. */
static bool is_much_slower(hwloc_topology_t machine, int kind, const char *speed) {
    double own = kind_number(machine, kind, speed);
    for (int other = 0; own > 0 && other < hwloc_cpukinds_get_nr(machine, 0); other++)
        if (own < 0.8 * kind_number(machine, other, speed))
            return true;
    return false;
}

/* Only x86 CPUs name their types of core, and only on macOS is the weakest kind sure to be first.
 */
static bool is_efficiency_core(hwloc_topology_t machine, hwloc_obj_t cpu) {
    int kind = hwloc_cpukinds_get_by_cpuset(machine, cpu->cpuset, 0);
    const char *type = kind_info(machine, kind, "CoreType");
    if (type)
        return strstr(type, "Atom") || strstr(type, "Efficiency") || strstr(type, "LowPower");
    if (kind_info(machine, kind, "DarwinCompatible"))
        return kind < hwloc_cpukinds_get_nr(machine, 0) - 1;
    return is_much_slower(machine, kind, "LinuxCapacity") ||
           is_much_slower(machine, kind, "FrequencyMaxMHz");
}

/* Appends the first usable CPU of each core of one kind. hwloc's order keeps together the cores
 * that share a cache or a package. */
static void add_cores(sx_topology *topology, hwloc_topology_t machine, hwloc_const_cpuset_t usable,
                      bool efficiency) {
    int depth = hwloc_get_type_or_below_depth(machine, HWLOC_OBJ_CORE);
    for (hwloc_obj_t core = NULL; (core = hwloc_get_next_obj_by_depth(machine, depth, core));) {
        int cpu = hwloc_bitmap_first(core->cpuset);
        while (cpu >= 0 && !hwloc_bitmap_isset(usable, (unsigned)cpu))
            cpu = hwloc_bitmap_next(core->cpuset, cpu);
        if (cpu < 0 || is_efficiency_core(machine, core) != efficiency)
            continue;
        topology->cpus[topology->cores] = cpu;
        topology->core_of[topology->cores] = topology->cores;
        topology->cpu_count = ++topology->cores;
        topology->efficiency_cores += efficiency;
    }
}

static hwloc_obj_t cpu_object(hwloc_topology_t machine, int cpu) {
    return hwloc_get_pu_obj_by_os_index(machine, (unsigned)cpu);
}

static void add_siblings(sx_topology *topology, hwloc_topology_t machine,
                         hwloc_const_cpuset_t usable) {
    for (int entry = 0; entry < topology->cores; entry++) {
        int cpu = topology->cpus[entry];
        hwloc_obj_t core =
            hwloc_get_ancestor_obj_by_type(machine, HWLOC_OBJ_CORE, cpu_object(machine, cpu));
        while (core && (cpu = hwloc_bitmap_next(core->cpuset, cpu)) >= 0)
            if (hwloc_bitmap_isset(usable, (unsigned)cpu)) {
                topology->cpus[topology->cpu_count] = cpu;
                topology->core_of[topology->cpu_count++] = entry;
            }
    }
}

static int count_touched(hwloc_topology_t machine, hwloc_const_cpuset_t usable,
                         hwloc_obj_type_t type) {
    int count = 0;
    for (hwloc_obj_t part = NULL; (part = hwloc_get_next_obj_by_type(machine, type, part));)
        count += hwloc_bitmap_intersects(part->cpuset, usable);
    return count > 0 ? count : 1;
}

static const char *inherited_info(hwloc_obj_t object, const char *name) {
    const char *value = NULL;
    for (; object && !value; object = object->parent)
        value = hwloc_obj_get_info_by_name(object, name);
    return value;
}

/* Arm servers report no model name, only their designer's and their core's numbers. */
static void name_model(sx_topology *topology, hwloc_obj_t cpu) {
    const char *model = inherited_info(cpu, "CPUModel");
    const char *designer = inherited_info(cpu, "CPUImplementer");
    const char *part = inherited_info(cpu, "CPUPart");
    struct utsname system;
    if (designer && part && !model)
        snprintf(topology->model, sizeof topology->model, "Arm %s %s", designer, part);
    else if (model || uname(&system) == 0)
        snprintf(topology->model, sizeof topology->model, "%s", model ? model : system.machine);
    for (size_t end = strlen(topology->model); end > 0 && topology->model[end - 1] == ' '; end--)
        topology->model[end - 1] = '\0';
}

/* A described machine, unlike the real one, has nothing to do with our affinity mask. */
static hwloc_cpuset_t usable_cpus(hwloc_topology_t machine) {
    hwloc_cpuset_t usable = hwloc_bitmap_dup(hwloc_topology_get_allowed_cpuset(machine));
    if (!usable)
        return NULL;
    sx_cpus mask;
    sx_process_cpus(&mask);
    if (mask.count > 0 && hwloc_topology_is_thissystem(machine))
        for (int cpu = 0, next = 0; cpu <= hwloc_bitmap_last(usable); cpu++) {
            if (next < mask.count && mask.ids[next] == cpu)
                next++;
            else
                hwloc_bitmap_clr(usable, (unsigned)cpu);
        }
    for (int cpu; (cpu = hwloc_bitmap_last(usable)) >= SX_MAX_CPUS;)
        hwloc_bitmap_clr(usable, (unsigned)cpu);
    return usable;
}

static sx_status describe(sx_topology *topology, hwloc_topology_t machine, sx_error *error) {
    hwloc_cpuset_t usable = usable_cpus(machine);
    if (!usable)
        return SX_OUT_OF_MEMORY(error);
    add_cores(topology, machine, usable, false);
    add_cores(topology, machine, usable, true);
    add_siblings(topology, machine, usable);
    topology->packages = count_touched(machine, usable, HWLOC_OBJ_PACKAGE);
    topology->numa_nodes = count_touched(machine, usable, HWLOC_OBJ_NUMANODE);
    hwloc_bitmap_free(usable);
    if (topology->cores == 0)
        return SX_FAIL(error, SX_ERR_SYSTEM, "hwloc finds no CPU that this process may use");

    topology->machine_cpus = hwloc_get_nbobjs_by_type(machine, HWLOC_OBJ_PU);
    hwloc_obj_t first = cpu_object(machine, topology->cpus[0]);
    for (hwloc_obj_t above = first; above; above = above->parent)
        if (hwloc_obj_type_is_dcache(above->type) && above->attr->cache.depth <= SX_CACHE_LEVELS)
            topology->cache_bytes[above->attr->cache.depth - 1] = (size_t)above->attr->cache.size;
    name_model(topology, first);
    return SX_OK;
}

/* Given a description that it cannot read, hwloc would quietly look at the real machine. */
static sx_status refuse_ignored_description(hwloc_topology_t machine, sx_error *error) {
    static const char *const variables[] = {"HWLOC_XMLFILE", "HWLOC_SYNTHETIC"};
    if (!hwloc_topology_is_thissystem(machine) || getenv("HWLOC_THISSYSTEM"))
        return SX_OK;
    for (size_t i = 0; i < SX_COUNT(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value && value[0])
            return SX_FAIL(error, SX_ERR_INPUT, "hwloc cannot read %s=%s: correct or unset it",
                           variables[i], value);
    }
    return SX_OK;
}

static sx_status load(sx_topology *topology, hwloc_topology_t machine, sx_error *error) {
    if (hwloc_topology_set_flags(machine, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) != 0 ||
        hwloc_topology_load(machine) != 0)
        return SX_FAIL(error, SX_ERR_SYSTEM, "hwloc cannot load the topology: %s", strerror(errno));
    SX_TRY(refuse_ignored_description(machine, error));
    return describe(topology, machine, error);
}

sx_status sx_topology_load(sx_topology *topology, const char *root, sx_error *error) {
    *topology = (sx_topology){.quota = sx_cgroup_quota(root)};
    hwloc_topology_t machine;
    if (hwloc_topology_init(&machine) != 0)
        return SX_OUT_OF_MEMORY(error);
    sx_status status = load(topology, machine, error);
    hwloc_topology_destroy(machine);
    return status;
}

int sx_topology_max_threads(const sx_topology *topology) {
    return sx_quota_threads(topology->quota, topology->cpu_count);
}

int sx_topology_all_threads(const sx_topology *topology) {
    return sx_quota_threads(topology->quota, topology->cores);
}

int sx_topology_performance_threads(const sx_topology *topology) {
    int performance = topology->cores - topology->efficiency_cores;
    return sx_quota_threads(topology->quota, performance > 0 ? performance : topology->cores);
}

/* Shares are equal, and cores left over stay idle, so that a cell gets the same team whichever job
 * it falls to. */
void sx_topology_share(const sx_topology *whole, int job, int jobs, sx_topology *share) {
    bool whole_cores = jobs <= whole->cores;
    int cores = whole_cores ? whole->cores / jobs : 1;
    int first = whole_cores ? job * cores : job % whole->cpu_count;
    *share = *whole;
    share->quota = whole->quota / jobs;
    share->cores = cores;
    share->cpu_count = share->efficiency_cores = 0;
    for (int entry = 0; entry < whole->cpu_count; entry++) {
        int core = whole_cores ? whole->core_of[entry] : entry;
        if (core < first || core >= first + cores)
            continue;
        share->cpus[share->cpu_count] = whole->cpus[entry];
        share->core_of[share->cpu_count++] = core - first;
        bool efficiency = whole->core_of[entry] >= whole->cores - whole->efficiency_cores;
        share->efficiency_cores += efficiency && share->cpu_count <= cores;
    }
}
