#include "sweep/shard.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ABSENT = -1, MOST_SHARDS = 1000000 };

/* The whole number that `text` starts with, which `end` must follow; otherwise ABSENT. */
static int whole_before(const char *text, char end) {
    size_t digits = text ? strspn(text, "0123456789") : 0;
    return digits > 0 && digits < 10 && text[digits] == end ? (int)strtol(text, NULL, 10) : ABSENT;
}

static int variable(const char *name) {
    return name ? whole_before(getenv(name), '\0') : ABSENT;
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
    {"srun", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", NULL, NULL},
};

static void find_ranks(sx_launcher *launcher) {
    for (const rank_variables *known = launchers; known < launchers + SX_COUNT(launchers);
         known++) {
        sx_shard all = {variable(known->rank), variable(known->size)};
        sx_shard local = {variable(known->local_rank), variable(known->local_size)};
        if (!is_valid(all))
            continue;
        if (all.count > 1)
            *launcher = (sx_launcher){known->name, all, is_valid(local) ? local : launcher->local};
        return;
    }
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
