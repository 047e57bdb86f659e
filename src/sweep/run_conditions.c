#include "sweep/run_conditions.h"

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

/* Every sample counts for as much, however long its span. What its
 * own threads waited is known even where the span is too short to judge, or so long that it hides
 * it. */
void sx_run_conditions_add(sx_run_conditions *met, const sx_monitor *monitor,
                           const sx_timing *sample) {
    const sx_conditions *before = &monitor->before, *after = &monitor->after;
    sx_conditions *growth = &met->growth;
    double span_s = fmax(after->at - before->at, least_span_s);
    growth->at += 1;
    growth->waiting_s += fmax((after->waiting_s - before->waiting_s) / span_s, sample->lost);
    growth->stolen_s += (after->stolen_s - before->stolen_s) / span_s;
    growth->throttles += after->throttles - before->throttles;
    if (!is_battery(growth->power))
        memcpy(growth->power, after->power, sizeof growth->power);
    if (!growth->power_saving)
        memcpy(growth->governor, after->governor, sizeof growth->governor);
    growth->power_saving |= after->power_saving;
    met->probe_s += sample->probe_s;
    met->threads = sample->threads;
    met->samples++;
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

static void describe_samples(const sx_run_conditions *met, const sx_baseline *baseline, sx_row *row,
                             char warnings[SX_WARNINGS_TEXT]) {
    const sx_conditions *growth = &met->growth;
    double slowdown = met->probe_s / met->samples / sx_baseline_probe_s(baseline, met->threads);
    row->slowdown = fmax(round(slowdown * 100) / 100, 1);
    row->power = growth->power[0] ? growth->power : NULL;
    row->governor = growth->governor[0] ? growth->governor : NULL;
    sx_conditions_warn(&(sx_conditions){0}, growth, row->slowdown, met->narrow_blas, warnings);
}

void sx_run_conditions_describe(const sx_run_conditions *met, const sx_row *earlier,
                                const sx_baseline *baseline, sx_row *row, sx_arena *arena) {
    char warnings[SX_WARNINGS_TEXT] = "";
    if (met->samples > 0)
        describe_samples(met, baseline, row, warnings);
    if (earlier) {
        row->slowdown = fmax(row->slowdown, earlier->slowdown);
        if (earlier->power && is_battery(earlier->power))
            row->power = earlier->power;
        add_warnings(warnings, earlier->warnings);
    }
    if (met->model_varies)
        add_warnings(warnings, "the model differs between samples");
    if (met->cut_short)
        add_warnings(warnings, "a later sample timed out or could not run");
    if (met->failed_later)
        add_warnings(warnings, "a later sample failed");
    row->warnings = warnings[0] ? sx_arena_text(arena, warnings, strlen(warnings)) : NULL;
}
