/* Untimed fits of other data. A CPU that runs one short fit again and again learns every branch it
 * takes, and then runs it up to twice as fast as it would ever run a user's. */
#ifndef SX_SWEEP_DECOY_H
#define SX_SWEEP_DECOY_H

#include "base/arena.h"
#include "base/random.h"
#include "separatrix/fit.h"

typedef struct {
    const sx_data *source;
    sx_params params;
    sx_context context;
    sx_random random;
    double *values;
    uint32_t *columns; /* these two for sparse rows */
    size_t *starts;
    int32_t *classes;
    size_t rows, most_values;
    sx_arena arena;
} sx_decoy;

/* Borrows `source`. After a failure there is nothing to free. */
sx_status sx_decoy_start(sx_decoy *decoy, const sx_data *source, const sx_params *params,
                         const sx_context *context, sx_error *error);
void sx_decoy_free(sx_decoy *decoy);

/* Fits rows drawn afresh from the source. */
void sx_decoy_run(sx_decoy *decoy);

#endif
