/* Linked into `bench` with --wrap, this makes every fit take SLOWED_BY times as long: a real
 * slowdown of a known size, in the same cells and with the same models. */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "machine/scheduler.h"
#include "separatrix/fit.h"

__typeof__(sx_fit_data) real_fit __asm__("__real_sx_fit_data");
__typeof__(sx_fit_data) slowed_fit __asm__("__wrap_sx_fit_data");

static double factor = 1;

__attribute__((constructor)) static void read_factor(void) {
    const char *text = getenv("SLOWED_BY");
    if (text)
        factor = strtod(text, NULL);
}

/* Time that the fit lost to other work is not multiplied, and reading the CPU clock counts towards
 * the time that is added. */
sx_status slowed_fit(const sx_data *data, const sx_params *params, const sx_context *context,
                     sx_model **model, sx_outcome *outcome, sx_error *error) {
    double entered = sx_now(), cpu_start = sx_thread_cpu_seconds(), start = sx_now();
    sx_status status = real_fit(data, params, context, model, outcome, error);
    double wall_s = sx_now() - start, cpu_s = sx_thread_cpu_seconds() - cpu_start;
    double until = entered + wall_s + (factor - 1) * fmin(wall_s, cpu_s);
    while (sx_now() < until) {
    }
    return status;
}
