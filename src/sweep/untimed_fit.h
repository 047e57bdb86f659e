/* Untimed fits of other data. A CPU that runs one short fit again and again learns every branch it
 * takes, and then runs it up to twice as fast as it would ever run a user's. */
#ifndef SX_SWEEP_UNTIMED_FIT_H
#define SX_SWEEP_UNTIMED_FIT_H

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
} sx_untimed_fit;

/* Borrows `source`. After a failure there is nothing to free. */
sx_status sx_untimed_fit_start(sx_untimed_fit *untimed, const sx_data *source,
                               const sx_params *params, const sx_context *context, sx_error *error);
void sx_untimed_fit_free(sx_untimed_fit *untimed);

/* Fits rows drawn afresh from the source. */
void sx_untimed_fit_run(sx_untimed_fit *untimed);

#endif
