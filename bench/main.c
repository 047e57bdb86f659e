/* Picks the command. */
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "command.h"
#include "machine/fingerprint.h"

typedef struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *help; /* NULL hides it */
} command;

static const command commands[] = {
    {"sweep", command_sweep, "time every combination of settings and write a results CSV"},
    {"summary", command_summary, "tabulate results, averaged over seeds and folds"},
    {"compare", command_compare, "say how much faster one machine, run or backend is"},
    {"plot", command_plot, "draw figures and an HTML report from results"},
    {"merge", command_merge, "join the shards of a sweep"},
    {"train", command_train, "fit one model to your data"},
    {"predict", command_predict, "label rows with a saved model"},
    {"generate", command_generate, "write a generated data set"},
    {"machine", command_machine, "describe this machine and its present conditions"},
    {"selftest", command_selftest, "check every backend and instruction set on this machine"},
    {"solver", command_solver, "answer a sweep's requests as an outside solver"},
    {"worker", command_worker, NULL},
};

static void print_help(FILE *out) {
    fputs("Separatrix times and fits the perceptron (PLA), Pocket and SMO.\n\n"
          "Usage: bench COMMAND [OPTIONS]\n"
          "       bench --sweep FILE [OPTIONS]\n\nCommands:\n",
          out);
    for (size_t i = 0; i < SX_COUNT(commands); i++)
        if (commands[i].help)
            fprintf(out, "  %-10s%s\n", commands[i].name, commands[i].help);
    fputs("\nExamples:\n"
          "  bench --sweep means.cfg --out laptop.csv\n"
          "  bench compare laptop.csv server.csv\n"
          "  bench plot laptop.csv --out report\n"
          "  bench train mydata.csv --model my.model\n\n"
          "`bench COMMAND --help` gives a command's options; `bench --version`, the version.\n",
          out);
}

static int refuse_command(const char *name) {
    sx_guess guess = {.typed = name};
    for (size_t i = 0; i < SX_COUNT(commands); i++)
        if (commands[i].help)
            sx_guess_offer(&guess, commands[i].name);
    if (strpbrk(name, "./"))
        note("a command comes before the file: `bench sweep %s` runs a sweep, and `bench train %s` "
             "fits data",
             name, name);
    else if (guess.best)
        note("there is no command '%s'; did you mean '%s'?", name, guess.best);
    else
        note("there is no command '%s'; `bench --help` lists them", name);
    return EXIT_USAGE;
}

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (is_help(argv[1])) {
        if (argc > 2 && !is_help(argv[2]))
            return dispatch(3, (char *[]){argv[0], argv[2], (char[]){"--help"}, NULL});
        print_help(stdout);
        return EXIT_DONE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("Separatrix %s\n", sx_build_version());
        return EXIT_DONE;
    }
    /* Options without a command are a sweep's: `bench --sweep FILE`. */
    if (argv[1][0] == '-') {
        argv[0] = "sweep";
        return command_sweep(argc, argv);
    }
    for (size_t i = 0; i < SX_COUNT(commands); i++)
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
    return refuse_command(argv[1]);
}

/* With a standard descriptor closed, the next file opened would take its number and receive what
 * is printed. False if one stays closed. */
static bool open_standard_descriptors(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDWR) != descriptor)
            return false;
    return true;
}

int main(int argc, char **argv) {
    if (!open_standard_descriptors())
        return EXIT_FAILED;
    /* A file-size limit then fails the write, which is reported, instead of ending the program. */
    signal(SIGXFSZ, SIG_IGN);
    int status = dispatch(argc, argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_DONE) {
        note("cannot write standard output: %s", strerror(errno));
        return EXIT_FAILED;
    }
    return status;
}
