/* The command line and --help of every command.
 *
 *     const char *out = NULL;
 *     bool force = false;
 *     const command_option options[] = {
 *         {"out", "FILE", "where to write", .text = &out},
 *         {"force", NULL, "replace an existing file", .flag = &force},
 *     };
 *     const command_syntax syntax = {.usage = "merge CSV... --out FILE", .about = "...",
 *                                    .examples = "...", OPTIONS(options), .least_operands = 1,
 *                                    .most_operands = ANY_NUMBER};
 *     command_line line;
 *     if (!parse_command_line(&syntax, argc, argv, &line))
 *         return line.exit_status; */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <limits.h>

#include "base/error.h"
#include "settings/table.h"

enum { ANY_NUMBER = INT_MAX, MOST_REPEATS = 32 };

/* The values of an option that may be given several times. */
typedef struct {
    const char *items[MOST_REPEATS];
    size_t count;
} option_list;

/* Set one of the targets; it is left alone unless the option is given. */
typedef struct {
    const char *name;  /* without the dashes */
    const char *value; /* what --help calls the value, such as "FILE"; NULL for a flag */
    const char *help;  /* wrapped to fit */
    bool *flag;
    const char **text;
    bool may_be_empty; /* otherwise '' is refused, as it is often a variable that was not set */
    int *count;        /* a whole number from 1 */
    double *real;      /* a finite number */
    option_list *list;
    int *choice; /* an index into `choices`, which ends at a NULL */
    const char *const *choices;
} command_option;

typedef struct {
    const char *usage;    /* what follows "bench " */
    const char *about;    /* wrapped to fit; "\n" breaks a line */
    const char *examples; /* printed as they are, indented; one a line */
    const command_option *options;
    size_t option_count;
    sx_setting_set settings; /* which settings are options too: SX_ONLY(ROWS) | ... */
    sx_purpose purpose;      /* whose defaults --help shows */
    int least_operands, most_operands;
} command_syntax;

#define OPTIONS(array) .options = (array), .option_count = SX_COUNT(array)

/* Everything points into argv. */
typedef struct {
    char **operands;
    int operand_count;
    const char *settings[SX_SETTING_COUNT]; /* as typed, unchecked; NULL where not given */
    int exit_status;                        /* when parse_command_line gives false */
} command_line;

/* False if the command should end now: --help was printed, or a message on what is wrong. */
bool parse_command_line(const command_syntax *syntax, int argc, char **argv, command_line *line);

/* Prints the message and a pointer to `bench COMMAND --help`, and returns EXIT_USAGE. */
int usage_error(const command_syntax *syntax, const char *format, ...) SX_PRINTF(2, 3);

#endif
