/* How a call may use the machine. Nothing here changes a result. */
#ifndef SEPARATRIX_CONTEXT_H
#define SEPARATRIX_CONTEXT_H

#include <signal.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { SX_ISA_AUTO, SX_ISA_AVX512, SX_ISA_AVX2, SX_ISA_NEON, SX_ISA_GENERIC } sx_isa;

/* Where a fit stands. */
typedef struct {
    uint64_t epochs;
    uint64_t updates;
    double gap; /* SMO: the largest violating pair, which ends at the tolerance; otherwise NaN */
} sx_progress;

/* One update, for teaching. Rows count from 0 in the matrix given; pointers last for the call. */
typedef struct {
    uint64_t update;         /* from 1 */
    size_t i, j;             /* PLA and Pocket: i is the wrong row. SMO: the pair */
    const double *weights;   /* PLA and Pocket: after the update; otherwise NULL */
    double bias;             /* after the update; NaN for smo, which finds it at the end */
    size_t mistakes;         /* PLA and Pocket: training rows these weights get wrong */
    size_t pocket_mistakes;  /* Pocket: the lowest count so far */
    double alpha_i, alpha_j; /* SMO: after the step */
    double b1, b2;           /* smo-simplified: the two candidates for the bias */
} sx_step;

/* All zeros is the default context, and so is a NULL pointer to one. */
typedef struct {
    sx_isa isa;
    int threads;     /* exactly this many, even beyond the cores; 0 takes what is fastest */
    int max_threads; /* the most that `threads = 0` may take; 0 is what the process may use */
    const int *cpus; /* pins thread t of a larger team than one to cpus[t]; may be NULL */
    int cpu_count;
    double time_limit;                   /* seconds for one fit; 0 is none */
    const volatile sig_atomic_t *cancel; /* a fit stops soon after this turns non-zero */
    /* Both run on the calling thread: progress a few times a second at most, trace after every
     * update. Only the reference backend traces. */
    void (*progress)(const sx_progress *progress, void *user);
    void (*trace)(const sx_step *step, void *user);
    void *user;
} sx_context;

#endif
