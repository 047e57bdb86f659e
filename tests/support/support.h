/* What the tests share. Criterion runs each test in its own process. */
#ifndef SX_TESTS_SUPPORT_H
#define SX_TESTS_SUPPORT_H

#include <criterion/criterion.h>
#include <stddef.h>

#include "base/arena.h"

/* Fails the test with the error's message unless `call` gives SX_OK; `error` must be in scope. */
#define assert_ok(call) cr_assert_eq((call), SX_OK, "%s", error.message)
#define assert_contains(text, part) assert_contains_at(text, part, __FILE__, __LINE__)
void assert_contains_at(const char *text, const char *part, const char *file, int line);

/* Memory that lasts until the test ends. */
sx_arena *test_arena(void);

/* Every string below lasts until the test ends. */
const char *text_of(const char *format, ...) SX_PRINTF(1, 2);

/* A path under SEPARATRIX_DATA; skips the test if that is not set. */
const char *public_data(const char *name);

/* A path in the source tree, such as "tests/fixtures/awkward/zero-one.csv". */
const char *source_path(const char *name);

/* A path in this test's own temporary folder, which is removed afterwards. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *text);
const char *scratch_bytes(const char *name, const void *bytes, size_t size);
const char *file_text(const char *path);

typedef struct {
    int status;
    const char *out, *err;
} command_result;

/* Runs a shell command in the scratch folder, with the built `bench` first on PATH. */
command_result run(const char *format, ...) SX_PRINTF(1, 2);

#endif
