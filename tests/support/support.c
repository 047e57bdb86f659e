#include "support/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/output.h"
#include "base/process.h"

static sx_arena strings;
static const char *scratch;

sx_arena *test_arena(void) {
    static sx_arena arena;
    return &arena;
}

void assert_contains_at(const char *text, const char *part, const char *file, int line) {
    cr_assert(text && strstr(text, part), "%s:%d: \"%s\" is not in:\n%s", file, line, part,
              text ? text : "(nothing)");
}

const char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = sx_arena_vprintf(&strings, format, arguments);
    va_end(arguments);
    return text;
}

const char *public_data(const char *name) {
    const char *folder = getenv("SEPARATRIX_DATA");
    if (!folder || !*folder)
        cr_skip_test("SEPARATRIX_DATA is not set");
    return text_of("%s/%s", folder, name);
}

const char *source_path(const char *name) {
    return text_of("%s/%s", SOURCE_FOLDER, name);
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *walk) {
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    if (!scratch) {
        const char *parent = getenv("TMPDIR");
        scratch =
            mkdtemp(sx_arena_printf(&strings, "%s/separatrix-XXXXXX", parent ? parent : "/tmp"));
        cr_assert_not_null(scratch);
        atexit(remove_scratch);
    }
    return text_of("%s/%s", scratch, name);
}

const char *scratch_bytes(const char *name, const void *bytes, size_t size) {
    sx_error error;
    const char *path = scratch_path(name);
    assert_ok(sx_make_parent_folders(path, &error));
    FILE *file = fopen(path, "w");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "%s", path);
    return path;
}

const char *scratch_file(const char *name, const char *text) {
    return scratch_bytes(name, text, strlen(text));
}

const char *file_text(const char *path) {
    FILE *file = fopen(path, "r");
    cr_assert_not_null(file, "cannot open %s", path);
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    rewind(file);
    char *text = SX_ZEROS(&strings, char, size + 1);
    cr_assert_eq(fread(text, 1, size, file), size);
    fclose(file);
    return text;
}

static const char *kept(sx_received received) {
    return received.size ? sx_arena_text(&strings, received.bytes, received.size) : "";
}

command_result run(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *command = sx_arena_vprintf(&strings, format, arguments);
    va_end(arguments);

    const char *script = text_of("PATH=\"$0:$PATH\"\n%s", command);
    sx_launch launch = {.argv = (const char *[]){"sh", "-c", script, BUILD_FOLDER, NULL},
                        .folder = scratch_path("."),
                        .capture_errors = true};
    sx_error error;
    sx_process shell;
    assert_ok(sx_process_start(&shell, &launch, &error));
    assert_ok(sx_process_exchange(&shell, &(sx_exchange){0}, &error));
    command_result result = {.status = sx_process_wait(&shell, 600)};
    result.out = kept(shell.out);
    result.err = kept(shell.err);
    sx_process_free(&shell);
    return result;
}
