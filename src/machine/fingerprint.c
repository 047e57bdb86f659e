#include "machine/fingerprint.h"

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include "machine/sysfs.h"

#define SPELL(major, minor, patch) #major "." #minor "." #patch
#define RELEASE(major, minor, patch) SPELL(major, minor, patch)
#ifdef __clang__
#define COMPILER "clang " RELEASE(__clang_major__, __clang_minor__, __clang_patchlevel__)
#else
#define COMPILER "gcc " RELEASE(__GNUC__, __GNUC_MINOR__, __GNUC_PATCHLEVEL__)
#endif

/* Trade marks, makers, "64-core" and the "12th gen" that the model's number repeats. */
static bool is_filler(const char *word) {
    static const char *const fillers[] = {"r", "tm", "intel", "amd", "cpu", "processor", "gen"};
    for (size_t i = 0; i < SX_COUNT(fillers); i++)
        if (strcmp(word, fillers[i]) == 0)
            return true;
    size_t digits = strspn(word, "0123456789");
    const char *unit = word + digits;
    return digits > 0 && (strcmp(unit, "th") == 0 || strncmp(unit, "-core", 5) == 0);
}

/* Lower case, with a blank for anything that does not belong in a file name. */
static void simplify(char *text) {
    for (; *text; text++) {
        if (*text >= 'A' && *text <= 'Z')
            *text = (char)(*text - 'A' + 'a');
        else if (!strchr("abcdefghijklmnopqrstuvwxyz0123456789-", *text))
            *text = ' ';
    }
}

/* "Intel(R) Core(TM) i7-8550U CPU @ 1.80GHz" becomes "core-i7-8550u". */
static void name_machine(sx_fingerprint *fingerprint) {
    char words[sizeof fingerprint->cpu], *name = fingerprint->machine, *rest;
    snprintf(words, sizeof words, "%.*s", (int)strcspn(fingerprint->cpu, "@"), fingerprint->cpu);
    simplify(words);
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (strcmp(word, "with") == 0 || strcmp(word, "w") == 0) /* ... Radeon Graphics */
            break;
        size_t used = strlen(name);
        if (!is_filler(word))
            snprintf(name + used, sizeof fingerprint->machine - used, "%s%s", used ? "-" : "",
                     word);
    }
    if (name[0] == '\0')
        snprintf(name, sizeof fingerprint->machine, "machine");
}

static void name_system(sx_fingerprint *fingerprint) {
    struct utsname kernel = {0};
    uname(&kernel);
    char release[2048];
    sx_sysfs_text(release, sizeof release, "/etc/os-release");
    const char *key = strstr(release, "PRETTY_NAME=\"");
    const char *name = key ? strchr(key, '"') + 1 : "";
    snprintf(fingerprint->os, sizeof fingerprint->os, "%.*s%s%s %s %s", (int)strcspn(name, "\"\n"),
             name, key ? ", " : "", kernel.sysname, kernel.release, kernel.machine);
}

void sx_fingerprint_take(sx_fingerprint *fingerprint, const sx_topology *topology) {
    *fingerprint = (sx_fingerprint){.compiler = COMPILER, .version = sx_build_version()};
    snprintf(fingerprint->cpu, sizeof fingerprint->cpu, "%s", topology->model);
    name_machine(fingerprint);
    name_system(fingerprint);
}
