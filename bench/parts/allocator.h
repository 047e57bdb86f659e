#ifndef BENCH_PARTS_ALLOCATOR_H
#define BENCH_PARTS_ALLOCATOR_H

#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

/* For a process that times fits. glibc raises its thresholds for giving memory back as it sees
 * larger blocks freed, so whether a fit's scratch came as fresh pages would depend on the fits
 * before it. These are the values at which they end. */
static inline void fix_allocator_thresholds(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

#endif
