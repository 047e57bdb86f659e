#include "sweep/exposure.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"

static const double least_span_s = 0.1;

void sx_monitor_start(sx_monitor *monitor, int cpu) {
    monitor->cpu = cpu;
    sx_conditions_read(&monitor->after, "", cpu);
    monitor->before = monitor->after;
}

void sx_monitor_update(sx_monitor *monitor) {
    if (sx_now() < monitor->after.at + least_span_s)
        return;
    monitor->before = monitor->after;
    sx_conditions_read(&monitor->after, "", monitor->cpu);
}

/* Every sample counts for as much, however long its span, as it does in the median. */
void sx_exposure_add(sx_exposure *exposure, const sx_monitor *monitor, double calibration_s) {
    const sx_conditions *before = &monitor->before, *after = &monitor->after;
    sx_conditions *growth = &exposure->growth;
    double span_s = after->at - before->at;
    if (span_s > 0) {
        growth->at += 1;
        growth->waiting_s += (after->waiting_s - before->waiting_s) / span_s;
        growth->stolen_s += (after->stolen_s - before->stolen_s) / span_s;
        growth->throttles += after->throttles - before->throttles;
    }
    if (strcmp(growth->power, "battery") != 0)
        memcpy(growth->power, after->power, sizeof growth->power);
    if (!growth->power_saving)
        memcpy(growth->governor, after->governor, sizeof growth->governor);
    growth->power_saving |= after->power_saving;
    exposure->calibration_s += calibration_s;
    exposure->samples++;
}

double sx_exposure_slowdown(const sx_exposure *exposure, double best_calibration_s) {
    return round(exposure->calibration_s / exposure->samples / best_calibration_s * 1000) / 1000;
}

void sx_exposure_warn(const sx_exposure *exposure, double slowdown, bool narrow_blas,
                      char text[SX_WARNINGS_TEXT]) {
    sx_conditions_warn(&(sx_conditions){0}, &exposure->growth, slowdown, narrow_blas, text);
}
