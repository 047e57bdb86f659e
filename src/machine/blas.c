#include "machine/blas.h"

#include <dlfcn.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/text.h"
#include "kernels/isa.h"

enum { MAX_CALLERS = 64, BUILT_WITH_OPENMP = 2 };

/* OpenBLAS maps one buffer for each of its own threads as it loads, and one for each caller. */
static const size_t buffer_bytes = (size_t)129 << 20;
static const size_t code_bytes = (size_t)64 << 20;

typedef struct {
    sx_blas routines;
    const char *config, *core; /* NULL until the library is loaded */
    void *(*take_buffer)(int); /* these two are internal, and NULL where a build hides them */
    void (*return_buffer)(void *);
    int buffers; /* mapped for callers */
} openblas;

static openblas library;
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

/* OpenBLAS never gives up on a mapping, so try one of the same kind first. */
static bool can_map(size_t bytes) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void *probe = mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
    return probe != MAP_FAILED && munmap(probe, bytes) == 0;
}

/* Its OpenMP build heeds OMP_NUM_THREADS alone, and not the affinity mask. */
static size_t bytes_mapped_by_loading(void) {
    const char *setting = getenv("OMP_NUM_THREADS");
    long asked = setting ? strtol(setting, NULL, 10) : 0, cpus = sysconf(_SC_NPROCESSORS_CONF);
    long threads = asked > 0 && asked < cpus ? asked : cpus;
    return code_bytes + sx_min((size_t)threads, MAX_CALLERS) * buffer_bytes;
}

/* ISO C has no cast from dlsym's result to a function pointer, hence the copy. */
static bool find(void *handle, const char *name, void *function_pointer) {
    void *symbol = dlsym(handle, name);
    memcpy(function_pointer, &symbol, sizeof symbol);
    return symbol != NULL;
}

bool sx_blas_is_built_in(void) {
    return SX_OPENBLAS_PATH[0];
}

static sx_status load(sx_error *error) {
    if (!sx_blas_is_built_in())
        return SX_FAIL(error, SX_ERR_UNSUPPORTED,
                       "this build has no OpenBLAS for the blas backend");
    size_t bytes = bytes_mapped_by_loading() + buffer_bytes; /* and one caller's */
    char size[SX_HUMAN_TEXT];
    if (!can_map(bytes))
        return SX_FAIL(error, SX_ERR_MEMORY,
                       "OpenBLAS needs %s more address space: raise `ulimit -v`, set "
                       "OMP_NUM_THREADS=1, or use the simd backend",
                       sx_human_bytes((double)bytes, size));
    void *handle = dlopen(SX_OPENBLAS_PATH, RTLD_LAZY | RTLD_LOCAL);
    sx_blas *routines = &library.routines;
    char *(*config)(void), *(*core)(void);
    int (*threading)(void);
    if (!handle || !find(handle, "cblas_sgemv", &routines->sgemv) ||
        !find(handle, "cblas_dgemv", &routines->dgemv) ||
        !find(handle, "cblas_sgemm", &routines->sgemm) ||
        !find(handle, "cblas_dgemm", &routines->dgemm) ||
        !find(handle, "openblas_get_parallel", &threading) ||
        !find(handle, "openblas_get_config", &config) ||
        !find(handle, "openblas_get_corename", &core))
        return SX_FAIL(error, SX_ERR_UNSUPPORTED, "cannot load OpenBLAS: %s", dlerror());
    /* The serial build is unsafe to call from several threads, and the other fights OpenMP. */
    if (threading() != BUILT_WITH_OPENMP)
        return SX_FAIL(error, SX_ERR_UNSUPPORTED, "%s is not OpenBLAS's build with OpenMP",
                       SX_OPENBLAS_PATH);
    find(handle, "blas_memory_alloc", &library.take_buffer);
    find(handle, "blas_memory_free", &library.return_buffer);
    library.config = config();
    library.core = core();
    return SX_OK;
}

/* Has OpenBLAS map the callers' buffers now, before the fit's own scratch takes the space. It keeps
 * them for good. */
static void map_buffers(int count) {
    void *buffers[MAX_CALLERS];
    library.buffers = count;
    if (!library.take_buffer || !library.return_buffer)
        return;
    for (int i = 0; i < count; i++)
        buffers[i] = library.take_buffer(0);
    for (int i = 0; i < count; i++)
        library.return_buffer(buffers[i]);
}

/* Loads the library if need be, and lowers `callers` to those it has room for. Callers beyond the
 * first must leave as much space as they take. */
static sx_status make_room(int *callers, sx_error *error) {
    if (!library.core)
        SX_TRY(load(error));
    while (*callers > 1 && *callers > library.buffers &&
           !can_map(2 * (size_t)(*callers - library.buffers) * buffer_bytes))
        --*callers;
    if (*callers > library.buffers)
        map_buffers(*callers);
    return SX_OK;
}

/* OpenBLAS stays on the caller's thread inside a parallel region. Outside one, as in a team of one,
 * it takes OpenMP's default number of threads, which is therefore set to 1. */
sx_status sx_blas_begin(sx_blas *blas, int callers, sx_error *error) {
    callers = callers < MAX_CALLERS ? callers : MAX_CALLERS;
    int openmp_default = omp_get_max_threads();
    pthread_mutex_lock(&library_lock);
    sx_status status = make_room(&callers, error);
    pthread_mutex_unlock(&library_lock);
    if (status != SX_OK)
        return status;
    *blas = library.routines;
    blas->callers = callers;
    blas->openmp_default = openmp_default;
    omp_set_num_threads(1);
    return SX_OK;
}

void sx_blas_end(const sx_blas *blas) {
    omp_set_num_threads(blas->openmp_default);
}

static bool is_one_of(const char *core, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(core, names[i]) == 0)
            return true;
    return false;
}

const char *sx_blas_wider_core(const char *core, sx_isa isa) {
    /* The x86 cores there were before AVX-512, since any newer one is wide. */
    static const char *const avx2[] = {"Haswell", "Zen", "Excavator"};
    static const char *const older[] = {"Katmai",  "Coppermine", "Northwood",   "Prescott",
                                        "Banias",  "Atom",       "Core2",       "Penryn",
                                        "Nehalem", "Dunnington", "Sandybridge", "Athlon",
                                        "Opteron", "Barcelona",  "Nano",        "Opteron_SSE3",
                                        "Bobcat",  "Bulldozer",  "Piledriver",  "Steamroller"};
    bool is_older = is_one_of(core, older, SX_COUNT(older));
    if (isa == SX_ISA_AVX512 && (is_older || is_one_of(core, avx2, SX_COUNT(avx2))))
        return "SkylakeX";
    return isa == SX_ISA_AVX2 && is_older ? "Haswell" : NULL;
}

sx_status sx_blas_describe(sx_blas_info *info, sx_error *error) {
    sx_blas blas;
    SX_TRY(sx_blas_begin(&blas, 1, error));
    sx_blas_end(&blas);
    char version[32] = "";
    sscanf(library.config, "OpenBLAS %31s", version);
    snprintf(info->name, sizeof info->name, "OpenBLAS %s %s", version, library.core);
    snprintf(info->core, sizeof info->core, "%s", library.core);
    info->narrow = sx_blas_wider_core(library.core, sx_isa_resolve(SX_ISA_AUTO)) != NULL;
    return SX_OK;
}
