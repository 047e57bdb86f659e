/* What `cmake --install` gives, used from a prefix that has been moved since. */
#include "support/support.h"

TestSuite(install, .timeout = 300);

static const char *output_of(const char *command) {
    command_result result = run("%s", command);
    cr_assert_eq(result.status, 0, "%s\n%s%s", command, result.out, result.err);
    return result.out;
}

static void install(void) {
    output_of("cmake --install \"$(dirname \"$(command -v bench)\")\" --prefix \"$PWD/first\" && "
              "mv first prefix");
}

Test(install, program_finds_its_bundled_sweeps) {
    install();
    output_of("cd prefix/share/separatrix/sweeps && mv means.cfg installed-only.cfg");
    assert_contains(output_of("prefix/bin/bench --sweep installed-only.cfg --dry-run"), "textbook");
}

Test(install, man_page_has_every_command) {
    install();
    const char *missing = output_of(
        "bench --help | sed -n '/^Commands/,/^$/s/^  \\([a-z]*\\) .*/\\1/p' > commands\n"
        "grep -q selftest commands && while read -r name; do\n"
        "    grep -Eq \"^\\.B[IR]? \\\"?$name\" prefix/share/man/man1/bench.1 || echo $name\n"
        "done < commands");
    cr_assert_str_empty(missing, "%s", missing);
}

Test(install, library_exports_the_public_functions_and_nothing_else) {
    install();
    cr_assert_str_eq(output_of("nm -D --defined-only $(find prefix -name libseparatrix.so) | "
                               "awk '$2 != \"A\" && $3 !~ /^_/ { print $3 }' | sort"),
                     output_of("cc -E -Iprefix/include prefix/include/separatrix/separatrix.h | "
                               "grep -o 'sx_[a-z0-9_]*(' | tr -d '(' | sort -u"));
}

#ifndef __SANITIZE_ADDRESS__ /* a sanitized library needs a sanitized caller */

/* By symmetry every alpha is 1 / (1 - exp(-1/2))^2 and the bias 0, which gives 0.695 and -0.538. */
static void assert_example_ran(const char *output) {
    assert_contains(output, "4 support vectors; scores +0.7 and -0.5");
}

Test(install, example_builds_with_pkg_config) {
    install();
    assert_example_ran(
        output_of("export PKG_CONFIG_PATH=$(find \"$PWD/prefix\" -name pkgconfig)\n"
                  "cc prefix/share/doc/separatrix/docs/example.c $(pkg-config --cflags --libs "
                  "separatrix) &&\n"
                  "LD_LIBRARY_PATH=$(pkg-config --variable=libdir separatrix) ./a.out"));
}

Test(install, example_builds_with_cmake) {
    install();
    scratch_file("CMakeLists.txt",
                 "cmake_minimum_required(VERSION 3.18)\n"
                 "project(example C)\n"
                 "find_package(separatrix 0.1 REQUIRED)\n"
                 "add_executable(example prefix/share/doc/separatrix/docs/example.c)\n"
                 "target_link_libraries(example separatrix::separatrix)\n");
    assert_example_ran(output_of("cmake -G Ninja -B build -DCMAKE_PREFIX_PATH=\"$PWD/prefix\" && "
                                 "cmake --build build && build/example"));
}

#endif
