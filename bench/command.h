/* What the commands share. Each command is one file and one line in main.c. */
#ifndef BENCH_COMMAND_H
#define BENCH_COMMAND_H

#include <signal.h>
#include <stdbool.h>

#include "base/error.h"

enum {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_SLOWER = 3,
    EXIT_INCONCLUSIVE = 4,
    EXIT_INTERRUPTED = 130
};

/* Each gets its own name as argv[0], handles --help, and returns the exit status. */
int command_sweep(int argc, char **argv);
int command_worker(int argc, char **argv);
int command_solver(int argc, char **argv);
int command_summary(int argc, char **argv);
int command_compare(int argc, char **argv);
int command_plot(int argc, char **argv);
int command_merge(int argc, char **argv);
int command_train(int argc, char **argv);
int command_predict(int argc, char **argv);
int command_generate(int argc, char **argv);
int command_machine(int argc, char **argv);
int command_selftest(int argc, char **argv);

/* Prints the error, if `status` is one, and returns the exit status that goes with it. */
int exit_status(sx_status status, const sx_error *error);

/* One line on standard error, with nothing in it that a terminal would obey. */
void note(const char *format, ...) SX_PRINTF(1, 2);

#define ERASE_LINE "\r\033[K"

/* Whether standard error is a terminal on which a line of progress can be drawn again and again. */
bool can_draw_progress(void);
void clear_progress(void);

/* From this call on, Ctrl-C, SIGTERM and a hang-up raise the flag and do not end the program. */
const volatile sig_atomic_t *catch_interrupt(void);

/* The path of a bundled file such as "sweeps/means.cfg", or of a bundled folder. The caller frees;
 * NULL if there is none. */
char *bundled_path(const char *name);

#endif
