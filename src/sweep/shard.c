#include "sweep/shard.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "machine/affinity.h"
#include "machine/scheduler.h"

enum { ABSENT = -1, MOST_SHARDS = 1000000 };

/* The whole number that `text` starts with, which `end` must follow; otherwise ABSENT. */
static int whole_before(const char *text, char end) {
    size_t digits = text ? strspn(text, "0123456789") : 0;
    return digits > 0 && digits < 10 && text[digits] == end ? (int)strtol(text, NULL, 10) : ABSENT;
}

static int variable(const char *name) {
    return whole_before(getenv(name), '\0');
}

static bool is_valid(sx_shard shard) {
    return shard.index >= 0 && shard.index < shard.count && shard.count <= MOST_SHARDS;
}

sx_status sx_shard_parse(const char *text, sx_shard *shard, sx_error *error) {
    const char *slash = strchr(text, '/');
    *shard = (sx_shard){whole_before(text, '/'), slash ? whole_before(slash + 1, '\0') : ABSENT};
    if (is_valid(*shard))
        return SX_OK;
    return SX_FAIL(error, SX_ERR_INPUT,
                   "--shard cannot be '%s': it takes I/N, with I from 0 to N - 1, such as 0/4",
                   text);
}

/* The variables that number the processes of a launcher, in all and on this machine. */
typedef struct {
    const char *name, *rank, *size, *local_rank, *local_size;
} rank_variables;

/* An mpirun inside Slurm starts its helpers with srun, whose variables then count those. A batch
 * script has SLURM_PROCID and SLURM_NTASKS too, but is one process, and no step. */
static const rank_variables launchers[] = {
    {"mpirun", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK",
     "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"mpirun", "PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
};

/* Slurm lists its nodes' tasks as "2(x3),1": two on each of three nodes, then one. */
static int slurm_tasks_here(void) {
    const char *list = getenv("SLURM_STEP_TASKS_PER_NODE");
    long node = getenv("SLURM_NODEID") ? variable("SLURM_NODEID") : 0;
    for (const char *at = list ? list : getenv("SLURM_TASKS_PER_NODE"); at; at = strchr(at, ',')) {
        char *end;
        long tasks = strtol(at + (*at == ','), &end, 10);
        long nodes = strncmp(end, "(x", 2) == 0 ? strtol(end + 2, &end, 10) : 1;
        if (node < nodes)
            return tasks <= MOST_SHARDS ? (int)tasks : ABSENT;
        node -= nodes > 0 ? nodes : 0;
        at = end;
    }
    return ABSENT;
}

/* `srun -n 16 --pty bash` gives task 0 the terminal, and what is typed there runs once. A further
 * srun from that shell passes the variable on, but its tasks are children of Slurm's own daemon. */
static bool is_interactive(sx_shard task) {
    return getenv("SLURM_PTY_PORT") && task.index == 0 && !sx_parent_is("slurmstepd");
}

static void find_step_tasks(sx_launcher *launcher) {
    sx_shard all = {variable("SLURM_PROCID"), variable("SLURM_STEP_NUM_TASKS")};
    sx_shard local = {variable("SLURM_LOCALID"), slurm_tasks_here()};
    if (is_valid(all) && all.count > 1 && !is_interactive(all))
        *launcher = (sx_launcher){"srun", all, is_valid(local) ? local : launcher->local,
                                  variable("SLURM_CPUS_ON_NODE")};
}

static void find_ranks(sx_launcher *launcher) {
    for (const rank_variables *known = launchers; known < launchers + SX_COUNT(launchers);
         known++) {
        sx_shard all = {variable(known->rank), variable(known->size)};
        sx_shard local = {variable(known->local_rank), variable(known->local_size)};
        if (!is_valid(all))
            continue;
        if (all.count > 1)
            *launcher =
                (sx_launcher){known->name, all, .local = is_valid(local) ? local : launcher->local};
        return;
    }
    find_step_tasks(launcher);
}

/* The kernel narrows a mask of every CPU to those of the cpuset. */
static int cpus_in_cpuset(void) {
    sx_cpus ours, widest;
    sx_thread_cpus(&ours);
    for (widest.count = 0; widest.count < SX_MAX_CPUS; widest.count++)
        widest.ids[widest.count] = widest.count;
    sx_pin_thread(widest.ids, widest.count);
    sx_thread_cpus(&widest);
    sx_pin_thread(ours.ids, ours.count);
    return widest.count;
}

bool sx_launcher_shares_cpus(const sx_launcher *launcher, int cpu_count) {
    return launcher->local.count > 1 &&
           cpu_count >= (launcher->local_cpus > 0 ? launcher->local_cpus : cpus_in_cpuset());
}

/* Slurm tells a task the array's ends, step and size, but not the other indices, so only an evenly
 * spaced array can be numbered. */
static sx_status find_array_task(sx_shard *task, sx_error *error) {
    int id = variable("SLURM_ARRAY_TASK_ID"), count = variable("SLURM_ARRAY_TASK_COUNT");
    int first = variable("SLURM_ARRAY_TASK_MIN"), last = variable("SLURM_ARRAY_TASK_MAX");
    int step = variable("SLURM_ARRAY_TASK_STEP");
    step = step > 0 ? step : 1;
    *task = (sx_shard){(id - first) / step, count};
    if (first != ABSENT && is_valid(*task) && id == first + task->index * step &&
        last - first == (long long)(count - 1) * step)
        return SX_OK;
    return SX_FAIL(error, SX_ERR_INPUT,
                   "this Slurm job array is not one range, so its tasks cannot be numbered: submit "
                   "one such as --array=0-7, or give each task its --shard I/N");
}

sx_status sx_launcher_find(sx_launcher *launcher, sx_error *error) {
    *launcher = (sx_launcher){.shard = {0, 1}, .local = {0, 1}};
    find_ranks(launcher);
    if (variable("SLURM_ARRAY_TASK_ID") == ABSENT)
        return SX_OK;
    sx_shard task, rank = launcher->shard;
    SX_TRY(find_array_task(&task, error));
    if (task.count > MOST_SHARDS / rank.count)
        return SX_FAIL(error, SX_ERR_INPUT, "a sweep has at most %d shards", MOST_SHARDS);
    launcher->name = "a Slurm job array";
    launcher->shard = (sx_shard){task.index * rank.count + rank.index, task.count * rank.count};
    return SX_OK;
}

char *sx_shard_path(sx_arena *arena, const char *path, sx_shard shard) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.'), *extension = dot && dot > name ? dot : strchr(name, '\0');
    int width = snprintf(NULL, 0, "%d", shard.count); /* so that the names sort */
    return sx_arena_printf(arena, "%.*s-shard%0*dof%d%s", (int)(extension - path), path, width,
                           shard.index, shard.count, extension);
}
