#include "command.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

void note(const char *format, ...) {
    sx_arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *text = sx_arena_vprintf(&arena, format, arguments);
    va_end(arguments);
    text = text ? sx_printable(&arena, text) : NULL;
    fprintf(stderr, "bench: %s\n", text ? text : "out of memory");
    sx_arena_free(&arena);
}

int exit_status(sx_status status, const sx_error *error) {
    if (status == SX_OK)
        return EXIT_DONE;
    note("%s", error->message);
    switch (status) {
    case SX_ERR_INPUT:
    case SX_ERR_MEMORY:
    case SX_ERR_UNSUPPORTED:
        return EXIT_USAGE;
    case SX_ERR_CANCELLED:
        return EXIT_INTERRUPTED;
    default:
        return EXIT_FAILED;
    }
}

bool can_draw_progress(void) {
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

void clear_progress(void) {
    fputs(ERASE_LINE, stderr);
}

static volatile sig_atomic_t interrupted;

static void raise_flag(int signal_number) {
    interrupted = signal_number;
}

const volatile sig_atomic_t *catch_interrupt(void) {
    struct sigaction action = {.sa_handler = raise_flag};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* as nohup sets */
        sigaction(SIGHUP, &action, NULL);
    return &interrupted;
}
