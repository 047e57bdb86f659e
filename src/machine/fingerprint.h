/* What a machine is: the part of a result that explains its times. */
#ifndef SX_MACHINE_FINGERPRINT_H
#define SX_MACHINE_FINGERPRINT_H

#include "machine/topology.h"

typedef struct {
    char machine[64]; /* from the CPU model, fit for a file name: "ryzen-7-5800h" */
    char cpu[128];
    char os[160];
    const char *compiler, *version;
} sx_fingerprint;

/* Instant. The `blas` column comes from sx_blas_describe, called in the process that fits. */
void sx_fingerprint_take(sx_fingerprint *fingerprint, const sx_topology *topology);

/* Such as "1.0.0+1480297". */
const char *sx_build_version(void);

/* All cores together, with the widest instruction set. */
typedef struct {
    double gflops;        /* single-precision multiply-adds in registers */
    double bandwidth_gbs; /* reads from beyond the caches; NaN without the memory to measure it */
} sx_peak;

/* Keeps the topology's cores busy for about a tenth of a second. */
sx_peak sx_peak_measure(const sx_topology *topology);

#endif
