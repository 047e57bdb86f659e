#include "sweep/exposure.h"

#include <math.h>
#include <stdio.h>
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

static bool is_battery(const char *power) {
    return strcmp(power, "battery") == 0;
}

/* Every sample counts for as much, however long its span, as it does in the median. What its
 * own threads waited is known even where the span is too short to judge, or so long that it hides
 * it. */
void sx_exposure_add(sx_exposure *exposure, const sx_monitor *monitor, double calibration_s,
                     double queued) {
    const sx_conditions *before = &monitor->before, *after = &monitor->after;
    sx_conditions *growth = &exposure->growth;
    double span_s = fmax(after->at - before->at, least_span_s);
    growth->at += 1;
    growth->waiting_s += fmax((after->waiting_s - before->waiting_s) / span_s, queued);
    growth->stolen_s += (after->stolen_s - before->stolen_s) / span_s;
    growth->throttles += after->throttles - before->throttles;
    if (!is_battery(growth->power))
        memcpy(growth->power, after->power, sizeof growth->power);
    if (!growth->power_saving)
        memcpy(growth->governor, after->governor, sizeof growth->governor);
    growth->power_saving |= after->power_saving;
    exposure->calibration_s += calibration_s;
    exposure->samples++;
}

/* Adds those of the phrases, which are joined by "; ", that the text lacks. */
static void add_warnings(char text[SX_WARNINGS_TEXT], const char *phrases) {
    while (phrases && *phrases) {
        size_t length = strcspn(phrases, ";"), used = strlen(text);
        if (!memmem(text, used, phrases, length))
            snprintf(text + used, SX_WARNINGS_TEXT - used, "%s%.*s", used ? "; " : "", (int)length,
                     phrases);
        phrases += length + strspn(phrases + length, "; ");
    }
}

static void describe_samples(const sx_exposure *exposure, double best_calibration_s, sx_row *row,
                             char warnings[SX_WARNINGS_TEXT]) {
    const sx_conditions *growth = &exposure->growth;
    double calibration_s = exposure->calibration_s / exposure->samples;
    row->slowdown = round(calibration_s / best_calibration_s * 1000) / 1000;
    row->power = growth->power[0] ? growth->power : NULL;
    row->governor = growth->governor[0] ? growth->governor : NULL;
    sx_conditions_warn(&(sx_conditions){0}, growth, row->slowdown, exposure->narrow_blas, warnings);
}

void sx_exposure_describe(const sx_exposure *exposure, double best_calibration_s, sx_row *row,
                          sx_arena *arena) {
    char warnings[SX_WARNINGS_TEXT] = "";
    if (exposure->samples > 0)
        describe_samples(exposure, best_calibration_s, row, warnings);
    const sx_row *earlier = exposure->earlier;
    if (earlier) {
        row->slowdown = fmax(row->slowdown, earlier->slowdown);
        if (earlier->power && is_battery(earlier->power))
            row->power = earlier->power;
        add_warnings(warnings, earlier->warnings);
    }
    if (exposure->model_varies)
        add_warnings(warnings, "the model differs between samples");
    if (exposure->cut_short)
        add_warnings(warnings, "a later sample timed out or could not run");
    row->warnings = warnings[0] ? sx_arena_text(arena, warnings, strlen(warnings)) : NULL;
}
