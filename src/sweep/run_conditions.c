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

/* Every sample counts for as much, however long its span. What its own threads waited is known even
 * where the span is too short to judge, or so long that it hides it. */
void sx_run_conditions_add(sx_run_conditions *seen, const sx_monitor *monitor,
                           const sx_timing *sample) {
    const sx_conditions *before = &monitor->before, *after = &monitor->after;
    sx_conditions *growth = &seen->growth;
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
    seen->probe_s += sample->probe_s;
    seen->threads = sample->threads;
    seen->samples++;
}

#define LATER_SAMPLE "a later sample"

static void add_warning(char text[SX_WARNINGS_TEXT], const char *phrase) {
    size_t used = strlen(text);
    if (phrase && !strstr(text, phrase))
        snprintf(text + used, SX_WARNINGS_TEXT - used, "%s%s", used ? "; " : "", phrase);
}

/* Adds those of an earlier row's warnings that the text lacks. Why its sampling ended no longer
 * holds, now that it has gone on. */
static void keep_warnings(char text[SX_WARNINGS_TEXT], const char *phrases, sx_arena *arena) {
    while (phrases && *phrases) {
        size_t length = strcspn(phrases, ";");
        if (strncmp(phrases, LATER_SAMPLE, strlen(LATER_SAMPLE)) != 0)
            add_warning(text, sx_arena_text(arena, phrases, length));
        phrases += length + strspn(phrases + length, "; ");
    }
}

static void describe_samples(const sx_run_conditions *seen, const sx_baseline *baseline,
                             sx_row *row, char warnings[SX_WARNINGS_TEXT]) {
    const sx_conditions *growth = &seen->growth;
    double slowdown = seen->probe_s / seen->samples / sx_baseline_probe_s(baseline, seen->threads);
    row->slowdown = fmax(round(slowdown * 100) / 100, 1);
    row->power = growth->power[0] ? growth->power : NULL;
    row->governor = growth->governor[0] ? growth->governor : NULL;
    sx_conditions_warn(&(sx_conditions){0}, growth, row->slowdown, seen->narrow_blas, warnings);
}

void sx_run_conditions_describe(const sx_run_conditions *seen, const sx_row *earlier,
                                const sx_baseline *baseline, sx_row *row, sx_arena *arena) {
    char warnings[SX_WARNINGS_TEXT] = "";
    if (seen->samples > 0)
        describe_samples(seen, baseline, row, warnings);
    if (earlier) {
        row->slowdown = fmax(row->slowdown, earlier->slowdown);
        if (earlier->power && is_battery(earlier->power))
            row->power = earlier->power;
        keep_warnings(warnings, earlier->warnings, arena);
    }
    if (seen->model_varies)
        add_warning(warnings, "the model differs between samples");
    if (seen->cut_short)
        add_warning(warnings, LATER_SAMPLE " timed out or could not run");
    if (seen->failed_later)
        add_warning(warnings, LATER_SAMPLE " failed");
    row->warnings = warnings[0] ? sx_arena_text(arena, warnings, strlen(warnings)) : NULL;
}
