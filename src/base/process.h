/* Other programs, started without a shell. */
#ifndef SX_BASE_PROCESS_H
#define SX_BASE_PROCESS_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "base/error.h"

typedef struct {
    const char *const *argv;        /* ends with NULL; argv[0] is looked up on PATH */
    const char *const *environment; /* NULL passes on ours */
    const char *folder;             /* where it runs; NULL is here */
    bool capture_errors;            /* otherwise it shares our standard error */
} sx_launch;

/* What a child has written so far. */
typedef struct {
    char *bytes; /* terminated; NULL while empty */
    size_t size, capacity;
} sx_received;

/* A child leads its own process group: Ctrl-C does not reach it, and a kill reaches its children.
 * All zeros is one that is not running. */
typedef struct {
    pid_t pid;
    int channel;          /* a socket: the child's standard input and output */
    int errors;           /* its standard error, or -1 */
    sx_received out, err; /* filled by sx_process_exchange; err keeps only the latest part */
} sx_process;

typedef struct {
    const void *input; /* sent to the child */
    size_t input_size;
    bool until_newline; /* stop at the end of a line of output; otherwise the input is closed and
                           all output is read */
    size_t max_output;  /* more is an error; 0 is no limit */
    double deadline;    /* by sx_now; 0 is none */
    const volatile sig_atomic_t *cancel;
} sx_exchange;

/* A program that is not there gives SX_ERR_UNSUPPORTED. */
sx_status sx_process_start(sx_process *process, const sx_launch *launch, sx_error *error);

/* Sends and collects at once, so that neither side blocks the other. Empties `out` first. A child
 * that ends early is no error here: see what it wrote, and sx_process_wait. One that answers before
 * all input is sent has its channel closed, since it would take the next input for the rest. */
sx_status sx_process_exchange(sx_process *process, const sx_exchange *exchange, sx_error *error);

/* Waits up to `grace` seconds for the child to end, kills what is left of its group, and reaps it.
 * Returns its exit status, or minus the signal that ended it. `out` and `err` stay. */
int sx_process_wait(sx_process *process, double grace);

/* Kills the child if it still runs, and frees everything. */
void sx_process_free(sx_process *process);

#endif
