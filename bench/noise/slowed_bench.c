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

/* Reading the CPU clock takes as long as a small fit, so a reading serves for a while. */
static const double reading_lasts_s = 2e-4;

/* Time that the fit lost to other work is not multiplied. */
sx_status slowed_fit(const sx_data *data, const sx_params *params, const sx_context *context,
                     sx_model **model, sx_outcome *outcome, sx_error *error) {
    static _Thread_local double read_at, cpu_s;
    double start = sx_now();
    if (start > read_at + reading_lasts_s) {
        cpu_s = sx_thread_cpu_seconds();
        read_at = start;
    }
    sx_status status = real_fit(data, params, context, model, outcome, error);
    double end = sx_now(), own_s = end - start;
    if (own_s > reading_lasts_s)
        own_s = fmin(own_s, sx_thread_cpu_seconds() - cpu_s);
    while (sx_now() < end + (factor - 1) * own_s) {
    }
    return status;
}
