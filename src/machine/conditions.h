/* The state a machine is in: power, heat and other load. `root` holds /proc and /sys, and is ""
 * except in tests. Whatever the system does not tell is left empty or zero. */
#ifndef SX_MACHINE_CONDITIONS_H
#define SX_MACHINE_CONDITIONS_H

#include <stdbool.h>

#include "machine/topology.h"

enum { SX_WARNINGS_TEXT = 512 };

typedef struct {
    char power[8];     /* "ac", "battery" or empty */
    char governor[32]; /* of the CPU asked about */
    bool power_saving; /* the governor or the platform's profile holds the clock down */
    /* Counters, of which only the growth between two readings means anything. */
    double at;        /* sx_now */
    double waiting_s; /* time in which some task waited for a CPU */
    double stolen_s;  /* time a hypervisor withheld, per CPU */
    double throttles; /* times the CPU slowed down for heat */
} sx_conditions;

/* Reads a few small files, in well under a millisecond. `cpu` is one that the work runs on. */
void sx_conditions_read(sx_conditions *conditions, const char *root, int cpu);

/* Times a fixed piece of arithmetic, of about 0.1 ms, on the calling thread. `slowdown` is such a
 * time near a cell over the least seen in the run. */
double sx_calibration_seconds(void);

/* Phrases joined by "; " on what may have spoiled times taken between two readings, or "". Load
 * and steal are judged only over 0.1 s or more. `slowdown` may be NaN. `narrow_blas` is
 * sx_blas_info's `narrow`, for fits that used BLAS. */
void sx_conditions_warn(const sx_conditions *before, const sx_conditions *after, double slowdown,
                        bool narrow_blas, char text[SX_WARNINGS_TEXT]);

#endif
