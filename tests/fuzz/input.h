/* Hands a fuzzer's bytes to code that reads a path. */
#ifndef SX_TESTS_FUZZ_INPUT_H
#define SX_TESTS_FUZZ_INPUT_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The path of a nameless file that holds the bytes until the next call. */
static inline const char *input_file(const uint8_t *bytes, size_t size) {
    static FILE *file;
    static char path[32];
    if (!file)
        file = tmpfile();
    if (!file || pwrite(fileno(file), bytes, size, 0) != (ssize_t)size ||
        ftruncate(fileno(file), (off_t)size) != 0)
        abort();
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    return path;
}

#endif
