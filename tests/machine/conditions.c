#include "machine/conditions.h"

#include <math.h>
#include <unistd.h>

#include "support/support.h"

TestSuite(conditions, .timeout = 60);

static sx_conditions read_under(const char *root) {
    sx_conditions conditions;
    sx_conditions_read(&conditions, root, 0);
    return conditions;
}

static sx_conditions fixture(const char *machine) {
    return read_under(source_path(text_of("tests/fixtures/machines/%s", machine)));
}

static const char *warnings(sx_conditions before, sx_conditions after, double slowdown) {
    char text[SX_WARNINGS_TEXT];
    sx_conditions_warn(&before, &after, slowdown, false, text);
    return text_of("%s", text);
}

static const char *power_after(const char *file, const char *text) {
    scratch_file(text_of("sys/class/power_supply/%s", file), text);
    sx_conditions conditions = read_under(scratch_path("."));
    return text_of("%s", conditions.power);
}

Test(conditions, unplugged_laptop_is_warned_of) {
    sx_conditions laptop = fixture("laptop");
    cr_assert_str_eq(laptop.power, "battery");
    cr_assert_str_eq(laptop.governor, "powersave");
    cr_assert_eq(laptop.throttles, 17);
    cr_assert_str_eq(warnings(laptop, laptop, NAN), "on battery; power saving is on");
}

Test(conditions, quiet_server_has_no_warning) {
    sx_conditions server = fixture("server");
    cr_assert_str_eq(server.power, "");
    cr_assert_str_eq(server.governor, "performance");
    cr_assert_str_eq(warnings(server, server, 1.02), "");
}

Test(conditions, container_reports_pressure_and_steal) {
    sx_conditions container = fixture("container");
    cr_assert_eq(container.waiting_s, 2.5);
    cr_assert_eq(container.stolen_s, 8.0 / (double)sysconf(_SC_NPROCESSORS_ONLN));
    cr_assert_str_eq(container.governor, "");
}

Test(conditions, only_the_machines_own_unplugged_battery_counts) {
    power_after("mouse/type", "Battery\n");
    power_after("mouse/scope", "Device\n");
    cr_assert_str_eq(power_after("mouse/status", "Discharging\n"), "");
    power_after("BAT0/type", "Battery\n");
    cr_assert_str_eq(power_after("BAT0/status", "Not charging\n"), "ac");
    cr_assert_str_eq(power_after("BAT0/status", "Discharging\n"), "battery");
    power_after("usb-c/type", "USB\n");
    cr_assert_str_eq(power_after("usb-c/online", "1\n"), "ac");
}

Test(conditions, powersave_governor_saves_power_only_without_a_preference) {
    scratch_file("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "powersave\n");
    cr_assert(read_under(scratch_path(".")).power_saving);
    scratch_file("sys/devices/system/cpu/cpu0/cpufreq/energy_performance_preference",
                 "balance_performance\n");
    cr_assert_not(read_under(scratch_path(".")).power_saving);
    scratch_file("sys/firmware/acpi/platform_profile", "low-power\n");
    cr_assert(read_under(scratch_path(".")).power_saving);
}

Test(conditions, counters_warn_by_their_growth) {
    sx_conditions before = {.at = 10, .waiting_s = 500, .stolen_s = 70, .throttles = 9};
    sx_conditions calm = {.at = 12, .waiting_s = 500.1, .stolen_s = 70.02, .throttles = 9};
    sx_conditions rough = {.at = 12, .waiting_s = 501.5, .stolen_s = 70.5, .throttles = 10};
    sx_conditions too_soon = {.at = 10.01, .waiting_s = 500.01, .stolen_s = 70.01, .throttles = 9};
    cr_assert_str_eq(warnings(before, calm, 1), "");
    cr_assert_str_eq(warnings(before, too_soon, 1), "");
    cr_assert_str_eq(warnings(before, rough, 1.6),
                     "throttled for heat; other work competed for the CPUs; the hypervisor "
                     "withheld CPU time; the CPU ran well below its best speed");
}
