#include "machine/process.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
extern char **environ;
#else
#include <sys/auxv.h>
#endif

#include "base/clock.h"
#include "base/process.h"
#include "kernels/isa.h"
#include "machine/blas.h"

char *sx_program_path(void) {
#ifdef __APPLE__
    char path[PATH_MAX];
    uint32_t size = sizeof path;
    return _NSGetExecutablePath(path, &size) == 0 ? realpath(path, NULL) : NULL;
#else
    char *path = realpath("/proc/self/exe", NULL);
    const char *as_started =
        (const char *)getauxval(AT_EXECFN);          // NOLINT(performance-no-int-to-ptr)
    return path ? path : realpath(as_started, NULL); /* a bare root has no /proc */
#endif
}

static bool is_inherited(const char *entry) {
    static const char *const dropped[] = {
        "OMP_NUM_THREADS=", "OMP_THREAD_LIMIT=",  "OMP_DYNAMIC=", "OMP_PROC_BIND=",
        "OMP_PLACES=",      "GOMP_CPU_AFFINITY=", "KMP_AFFINITY="};
    for (size_t i = 0; i < SX_COUNT(dropped); i++)
        if (strncmp(entry, dropped[i], strlen(dropped[i])) == 0)
            return false;
    return true;
}

/* Asks a process of its own, because OpenBLAS chooses its core once, as it loads, and because a
 * core that does not suit the CPU may crash. It answers with the name of the core in use. */
static bool check_blas(const char *program, const char *const *environment, char *core,
                       size_t size) {
    const double patience_s = 20;
    const char *const argv[] = {program, "machine", "--check-blas", NULL};
    sx_launch launch = {.argv = argv, .environment = environment, .capture_errors = true};
    sx_exchange exchange = {.deadline = sx_now() + patience_s};
    sx_process child = {0};
    bool passed = sx_process_start(&child, &launch, NULL) == SX_OK &&
                  sx_process_exchange(&child, &exchange, NULL) == SX_OK &&
                  sx_process_wait(&child, patience_s) == 0 && child.out.bytes;
    if (passed)
        snprintf(core, size, "%.*s", (int)strcspn(child.out.bytes, "\n"), child.out.bytes);
    sx_process_free(&child);
    return passed;
}

/* `end` is the environment's terminator, with room for one more after it. */
static void widen_blas_core(sx_arena *arena, const char *program, const char *const *environment,
                            const char **end) {
    char core[32];
    if (getenv("OPENBLAS_CORETYPE") || !check_blas(program, environment, core, sizeof core))
        return;
    const char *wider = sx_blas_wider_core(core, sx_isa_resolve(SX_ISA_AUTO));
    if (!wider)
        return;
    *end = sx_arena_printf(arena, "OPENBLAS_CORETYPE=%s", wider);
    if (!check_blas(program, environment, core, sizeof core))
        *end = NULL;
}

const char **sx_worker_environment(sx_arena *arena, const char *program) {
    size_t inherited = 0, count = 0;
    while (environ[inherited])
        inherited++;
    const char **environment = SX_ZEROS(arena, const char *, inherited + 3);
    if (!environment)
        return NULL;
    for (size_t i = 0; i < inherited; i++)
        if (is_inherited(environ[i]))
            environment[count++] = environ[i];
    /* Only OpenBLAS heeds this: our own teams name their size. */
    environment[count++] = "OMP_NUM_THREADS=1";
    widen_blas_core(arena, program, environment, &environment[count]);
    return environment;
}
