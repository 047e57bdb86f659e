/* bench summary: means and standard errors from results files. */
#include <string.h>

#include "base/output.h"
#include "command.h"
#include "options.h"
#include "report/summary.h"
#include "results/order.h"

typedef struct {
    const char *const *paths;
    size_t path_count;
    sx_summary_options options;
    const char *out;
    bool force;
} request;

static sx_status write_table(const request *asked, sx_rows rows, sx_error *error) {
    sx_output output;
    SX_TRY(sx_output_open(&output, asked->out, asked->force, error));
    sx_status status = sx_summary_write(output.stream, rows, error);
    if (status == SX_OK)
        status = sx_output_commit(&output, error);
    sx_output_abandon(&output);
    return status;
}

static sx_status summarise(const request *asked, sx_results *results, sx_error *error) {
    if (asked->out)
        SX_TRY(sx_output_allowed(asked->out, asked->force, asked->paths, asked->path_count, error));
    SX_TRY(sx_results_read(asked->paths, asked->path_count, results, error));
    if (asked->path_count > 1)
        SX_TRY(sx_rows_order(&results->rows, &results->arena, error));
    bool piped = asked->out && strcmp(asked->out, "-") == 0;
    SX_TRY(sx_summary_print(piped ? stderr : stdout, results->rows, &asked->options, error));
    return asked->out ? write_table(asked, results->rows, error) : SX_OK;
}

int command_summary(int argc, char **argv) {
    request asked = {0};
    const command_option options[] = {
        {"best", "COLUMN",
         "name the settings that win by this column, such as test_accuracy or fit_s, on each "
         "data set",
         .text = &asked.options.best},
        {"show", "COLUMNS",
         "the results to show, separated by commas (default: fit_s, train_accuracy, "
         "test_accuracy, updates, update_bound)",
         .text = &asked.options.show},
        {"brief", NULL, "shorten long tables to a screenful, as a sweep does",
         .flag = &asked.options.brief},
        {"out", "FILE", "also write every mean and standard error as CSV; - is standard output",
         .text = &asked.out},
        {"force", NULL, "replace an existing file", .flag = &asked.force},
    };
    const command_syntax syntax = {
        .usage = "summary CSV... [options]",
        .about = "Prints time, accuracy and work from results files. Cells that differ only in "
                 "seed or fold become one line, with their mean +- its standard error. Each "
                 "experiment and each machine gets a table of its own.",
        .examples = "bench sweep --algorithm smo --C '0.01..100 x10' --folds 5 --out c.csv\n"
                    "bench summary c.csv --best test_accuracy\n"
                    "bench summary c.csv --show objective,support_vectors --out means.csv",
        OPTIONS(options),
        .least_operands = 1,
        .most_operands = ANY_NUMBER};
    command_line line;
    if (!parse_command_line(&syntax, argc, argv, &line))
        return line.exit_status;
    asked.paths = (const char *const *)line.operands;
    asked.path_count = (size_t)line.operand_count;

    sx_error error;
    sx_results results = {0};
    sx_status status = summarise(&asked, &results, &error);
    sx_results_free(&results);
    return exit_status(status, &error);
}
