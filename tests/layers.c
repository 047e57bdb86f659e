/* Holds the source to its layers. */
#include <dirent.h>
#include <string.h>

#include "support/support.h"

TestSuite(layers, .timeout = 120);

/* Each folder of src/ may include only itself and those before it. */
static const char *const layers[] = {"base",    "kernels", "machine",  "data",
                                     "kmatrix", "model",   "solvers",  "settings",
                                     "results", "sweep",   "analysis", "report"};

/* The lines that match an extended regular expression. `where` is a folder, and any filter. */
static const char *matches(const char *where, const char *pattern) {
    command_result result = run("cd '%s' && grep -rnE '%s' %s", source_path("."), pattern, where);
    cr_assert_leq(result.status, 1, "%s", result.err);
    return result.out;
}

Test(layers, every_folder_has_its_place) {
    DIR *folder = opendir(source_path("src"));
    cr_assert_not_null(folder);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        bool known = entry->d_name[0] == '.';
        for (size_t i = 0; i < SX_COUNT(layers); i++)
            known |= strcmp(entry->d_name, layers[i]) == 0;
        cr_expect(known, "src/%s is not in the list of layers", entry->d_name);
    }
    closedir(folder);
}

Test(layers, no_folder_includes_a_later_one) {
    const char *later = "\\.\\.|bench|support";
    for (size_t i = SX_COUNT(layers); i-- > 0; later = text_of("%s|%s", later, layers[i])) {
        const char *found = matches(text_of("src | grep '^src/%s/'", layers[i]),
                                    text_of("# *include *[\"<](%s)/", later));
        cr_expect_str_empty(found, "%s", found);
    }
}

Test(layers, public_headers_include_no_private_one) {
    const char *found = matches("include | grep -v '\"separatrix/'", "# *include *\"");
    cr_assert_str_empty(found, "%s", found);
}

/* base/output.c comes before machine/, and does without /proc/self/fd where there is none. */
Test(layers, only_machine_calls_openmp_hwloc_or_linux) {
    const char *found = matches(
        "src | grep -v -e ^src/machine/ -e /proc/self/fd",
        "pragma omp (parallel|barrier)|<(omp|hwloc|sys/prctl|linux/.*)\\.h>|\"/(proc|sys)/");
    cr_assert_str_empty(found, "%s", found);
}

/* A static link would take the first of two definitions without a word. Names that start with an
 * underscore or hold a dot are the compiler's. */
Test(layers, external_names_start_with_sx_and_are_defined_once) {
    command_result result =
        run("nm -g --defined-only \"$(dirname \"$(command -v bench)\")/libcore.a\" > names &&\n"
            "awk '$2 ~ /[TDRB]/ && $3 !~ /^_|\\./ && ($3 !~ /^sx_/ || seen[$3]++)' names");
    cr_assert_eq(result.status, 0, "%s", result.err);
    cr_assert_str_empty(result.out, "%s", result.out);
}
