#include "machine/process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "kernels/isa.h"
#include "machine/blas.h"
#include "support/support.h"

TestSuite(worker_environment, .timeout = 120);

/* The variable's value for workers of a program whose OpenBLAS check is the shell script given. */
static const char *value_for_workers(const char *name, const char *check) {
    const char *program = scratch_file("program", text_of("#!/bin/sh\n%s\n", check));
    cr_assert_eq(chmod(program, 0700), 0);
    sx_arena arena = {0};
    const char *value = "unset", *prefix = text_of("%s=", name);
    for (const char **entry = sx_worker_environment(&arena, program); *entry; entry++)
        if (strncmp(*entry, prefix, strlen(prefix)) == 0) {
            cr_assert_str_eq(value, "unset", "%s is set twice", name);
            value = text_of("%s", *entry + strlen(prefix));
        }
    sx_arena_free(&arena);
    return value;
}

Test(worker_environment, keeps_what_does_not_steer_threads) {
    setenv("OMP_PROC_BIND", "true", 1);
    setenv("OMP_NUM_THREADS", "12", 1);
    setenv("OMP_PLACES_TO_VISIT", "kept", 1);
    cr_assert_str_eq(value_for_workers("OMP_PROC_BIND", "echo Zen"), "unset");
    cr_assert_str_eq(value_for_workers("OMP_NUM_THREADS", "echo Zen"), "1");
    cr_assert_str_eq(value_for_workers("OMP_PLACES_TO_VISIT", "echo Zen"), "kept");
}

Test(worker_environment, takes_a_wider_core_only_if_it_passes_and_the_user_chose_none) {
    const char *name = "OPENBLAS_CORETYPE";
    const char *wider = sx_blas_wider_core("Prescott", sx_isa_resolve(SX_ISA_AUTO));
    unsetenv(name);
    cr_assert_str_eq(value_for_workers(name, "echo Prescott"), wider ? wider : "unset");
    cr_assert_str_eq(value_for_workers(name, "echo Prescott; test -z $OPENBLAS_CORETYPE"), "unset");
    setenv(name, "Nehalem", 1);
    cr_assert_str_eq(value_for_workers(name, "echo Nehalem"), "Nehalem");
}
