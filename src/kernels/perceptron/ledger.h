/* The bookkeeping of a screen: lower bounds on the mistakes of many updates, and lists of rows. */
#ifndef SX_KERNELS_PERCEPTRON_LEDGER_H
#define SX_KERNELS_PERCEPTRON_LEDGER_H

#include <stddef.h>
#include <stdint.h>

#include "kernels/isa.h"

/* What updates are known to get wrong. They are screened in bunches, of a whole number of vectors.
 */
typedef struct {
    uint32_t *floors; /* by update, among the rows that have been merged */
    uint32_t *fresh;  /* the same among the others */
    size_t bunch;     /* updates */
    uint32_t *open;   /* the bunches with an update that may still win */
    size_t open_count;
} sx_ledger;

/* The update with the fewest mistakes, if each goes on to make `ahead` times its fresh ones. */
typedef struct {
    float ahead;
    float mistakes; /* to start with, the number to beat */
    size_t update;
} sx_forecast;

typedef struct {
    /* Moves the fresh mistakes to the floors, and improves the forecast if it can. Keeps open the
     * bunches that have a floor under `cutoff`, and returns how many such floors there are. */
    size_t (*merge)(sx_ledger *ledger, uint32_t cutoff, sx_forecast *forecast);

    /* Lists the names of the values from `low` to under `high`, and returns how many. `picks` has
     * room for all.
     */
    size_t (*pick)(const float *values, const uint32_t *names, size_t count, float low, float high,
                   uint32_t *picks);
} sx_ledger_kernels;

SX_KERNEL_FAMILY(sx_ledger_kernels, sx_ledgers)

#endif
