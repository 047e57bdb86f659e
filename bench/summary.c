/* bench summary: means and standard errors from results files. */
#include "report/summary.h"

#include "command.h"
#include "parts/tables.h"
#include "results/order.h"

typedef struct {
    table_request tables;
    sx_summary_options options;
    sx_results results;
} request;

static sx_status print(FILE *stream, sx_report_format format, const void *subject,
                       sx_error *error) {
    const request *asked = subject;
    sx_summary_options options = asked->options;
    options.format = format;
    return sx_summary_print(stream, asked->results.rows, &options, error);
}

static sx_status summarise(request *asked, const command_line *line, sx_error *error) {
    sx_results *results = &asked->results;
    SX_TRY(read_for_tables(&asked->tables, (const char *const *)line->operands,
                           (size_t)line->operand_count, results, error));
    if (results->file_count > 1)
        SX_TRY(sx_rows_order(&results->rows, &results->arena, error));
    return print_tables(&asked->tables, print, asked, error);
}

int command_summary(int argc, char **argv) {
    request asked = {.tables.format = NO_FORMAT};
    const command_option options[] = {
        {"best", "COLUMN",
         "name the settings that win by this column, such as test_accuracy or fit_s, on each "
         "data set, if they lead by more than noise",
         .text = &asked.options.best},
        {"show", "COLUMNS",
         "the results to show, separated by commas (default: fit_s, train_accuracy, "
         "test_accuracy, updates, update_bound)",
         .text = &asked.options.show},
        {"brief", NULL, "shorten long tables to a screenful, as a sweep does",
         .flag = &asked.options.brief},
        {"across", "SETTING", "give each value of this setting, or each machine, its own columns",
         .text = &asked.options.across},
        TABLE_OPTIONS(asked.tables, "every mean and standard error"),
    };
    const command_syntax syntax = {
        .usage = "summary CSV... [options]",
        .about = "Prints time, accuracy and work from results files. Cells that differ only in "
                 "seed or fold become one line, with their mean +- its standard error. Each "
                 "experiment and each machine gets a table of its own.",
        .examples = "bench sweep --algorithm smo --C '0.01..100 x10' --folds 5 --out c.csv\n"
                    "bench summary c.csv --best test_accuracy\n"
                    "bench summary c.csv --show objective,support_vectors --out means.csv\n"
                    "bench summary run.csv --across algorithm --show fit_s --out table.tex",
        OPTIONS(options),
        .least_operands = 1,
        .most_operands = ANY_NUMBER};
    command_line line;
    if (!parse_command_line(&syntax, argc, argv, &line))
        return line.exit_status;

    sx_error error;
    sx_status status = summarise(&asked, &line, &error);
    sx_results_free(&asked.results);
    return exit_status(status, &error);
}
