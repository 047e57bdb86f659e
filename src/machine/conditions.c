#include "machine/conditions.h"

#include <dirent.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "kernels/probe.h"
#include "machine/sysfs.h"

#define CPU_FOLDER "%s/sys/devices/system/cpu/cpu%d/"

static bool supply_says(const char *folder, const char *supply, const char *file,
                        const char *wanted) {
    char text[32];
    sx_sysfs_text(text, sizeof text, "%s/%s/%s", folder, supply, file);
    return strcmp(text, wanted) == 0;
}

/* A charger that is online settles it: a battery may also drain under a weak charger or while it
 * is held below full. Supplies of scope "Device" belong to mice and the like. */
static const char *power_source(const char *root) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/sys/class/power_supply", root);
    DIR *supplies = opendir(folder);
    if (!supplies)
        return "";
    bool plugged_in = false, has_battery = false, discharging = false;
    for (const struct dirent *entry; (entry = readdir(supplies));) {
        const char *name = entry->d_name;
        if (name[0] == '.' || supply_says(folder, name, "scope", "Device"))
            continue;
        if (supply_says(folder, name, "type", "Battery")) {
            has_battery = true;
            discharging |= supply_says(folder, name, "status", "Discharging");
        } else {
            plugged_in |= sx_sysfs_number("%s/%s/online", folder, name) > 0;
        }
    }
    closedir(supplies);
    if (discharging && !plugged_in)
        return "battery";
    return plugged_in || has_battery ? "ac" : "";
}

/* Drivers that take an energy preference call their ordinary, full-range mode "powersave". */
static bool saves_power(const char *root, int cpu, const char *governor) {
    char profile[32], preference[32];
    sx_sysfs_text(profile, sizeof profile, "%s/sys/firmware/acpi/platform_profile", root);
    if (strcmp(profile, "low-power") == 0 || strcmp(profile, "quiet") == 0)
        return true;
    if (sx_sysfs_text(preference, sizeof preference,
                      CPU_FOLDER "cpufreq/energy_performance_preference", root, cpu))
        return strcmp(preference, "power") == 0;
    return strcmp(governor, "powersave") == 0;
}

static double or_zero(double number) {
    return isnan(number) ? 0 : number;
}

/* The file starts "some avg10=0.00 avg60=0.00 avg300=0.00 total=MICROSECONDS". */
static double seconds_waited(const char *root) {
    char pressure[128];
    sx_sysfs_text(pressure, sizeof pressure, "%s/proc/pressure/cpu", root);
    const char *total = strstr(pressure, "total=");
    return total ? or_zero(sx_word_number(total + strlen("total="), 0)) / 1e6 : 0;
}

/* The file starts "cpu", and the eighth number after that is all CPUs' stolen ticks. */
static double seconds_stolen(const char *root) {
    char times[256];
    sx_sysfs_text(times, sizeof times, "%s/proc/stat", root);
    return or_zero(sx_word_number(times, 8)) /
           (double)(sysconf(_SC_CLK_TCK) * sysconf(_SC_NPROCESSORS_ONLN));
}

static double times_throttled(const char *root, int cpu, const char *part) {
    return or_zero(
        sx_sysfs_number(CPU_FOLDER "thermal_throttle/%s_throttle_count", root, cpu, part));
}

void sx_conditions_read(sx_conditions *conditions, const char *root, int cpu) {
    snprintf(conditions->power, sizeof conditions->power, "%s", power_source(root));
    sx_sysfs_text(conditions->governor, sizeof conditions->governor,
                  CPU_FOLDER "cpufreq/scaling_governor", root, cpu);
    conditions->power_saving = saves_power(root, cpu, conditions->governor);
    conditions->at = sx_now();
    conditions->waiting_s = seconds_waited(root);
    conditions->stolen_s = seconds_stolen(root);
    conditions->throttles =
        times_throttled(root, cpu, "core") + times_throttled(root, cpu, "package");
}

/* Independent integer steps, as many a cycle as the core can issue. Unlike multiply-adds, they slow
 * down when anything at all runs on the core's SMT sibling, even in another virtual machine. */
static void fill_issue_slots(int rounds) {
    uint64_t a = 1, b = 2, c = 3, d = 4, e = 5, f = 6;
    for (int round = 0; round < rounds; round++) {
        uint64_t step = (uint64_t)round;
        a += step, b ^= step, c -= step, d += step, e ^= step, f -= step;
        /* Keeps the compiler from summing or vectorising the loop. */
        __asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f));
    }
}

/* The best of a few short runs, so that neither an interrupt nor waking the vector units counts. */
double sx_calibration_seconds(void) {
    enum { RUNS = 4, VECTOR_ROUNDS = 5000, INTEGER_ROUNDS = 30000 };
    const sx_probe_kernels *kernels = sx_probe_for(SX_ISA_AUTO);
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        double start = sx_now();
        kernels->multiply_add(VECTOR_ROUNDS, 0.5F);
        fill_issue_slots(INTEGER_ROUNDS);
        best = fmin(best, sx_now() - start);
    }
    return best;
}

static void warn_if(bool condition, char *text, const char *phrase) {
    size_t used = strlen(text);
    if (condition)
        snprintf(text + used, SX_WARNINGS_TEXT - used, "%s%s", used ? "; " : "", phrase);
}

/* The phrases hold no figures, so that reports can count the rows that share one. */
void sx_conditions_warn(const sx_conditions *before, const sx_conditions *after, double slowdown,
                        bool narrow_blas, char text[SX_WARNINGS_TEXT]) {
    const double least_span_s = 0.1, most_waiting = 0.25, most_stolen = 0.1, most_slowdown = 1.25;
    double span = after->at - before->at;
    bool judged = span >= least_span_s;
    text[0] = '\0';
    warn_if(strcmp(before->power, "battery") == 0 || strcmp(after->power, "battery") == 0, text,
            "on battery");
    warn_if(before->power_saving || after->power_saving, text, "power saving is on");
    warn_if(after->throttles > before->throttles, text, "throttled for heat");
    warn_if(judged && after->waiting_s - before->waiting_s > most_waiting * span, text,
            "other work competed for the CPUs");
    warn_if(judged && after->stolen_s - before->stolen_s > most_stolen * span, text,
            "the hypervisor withheld CPU time");
    warn_if(slowdown > most_slowdown, text, "the CPU ran well below its best speed");
    warn_if(narrow_blas, text, "OpenBLAS uses narrower vectors than the CPU has");
}
