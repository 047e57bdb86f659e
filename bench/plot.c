/* bench plot: figures and a page from results files. */
#include <stdio.h>

#include "analysis/where.h"
#include "command.h"
#include "options.h"
#include "parts/plot_refit.h"
#include "report/plot/report.h"

static sx_status plot(sx_results *results, const option_list *conditions, sx_report_options options,
                      sx_error *error) {
    SX_TRY(sx_results_read(options.inputs, options.input_count, results, error));
    sx_rows rows = results->rows;
    if (rows.count == 0)
        return SX_FAIL(error, SX_ERR_INPUT, "%s has no rows to draw", options.inputs[0]);
    for (size_t i = 0; i < conditions->count; i++)
        SX_TRY(sx_rows_where(&results->arena, conditions->items[i], &rows, error));

    sx_refitter refitter = refitter_for(results);
    options.refitter = &refitter;
    sx_report report;
    SX_TRY(sx_report_write(&results->arena, rows, &options, &report, error));
    for (size_t i = 0; i < report.notes.count; i++)
        note("%s", report.notes.text[i]);
    for (size_t i = 0; i < report.figure_count; i++)
        puts(report.figures[i]);
    puts(report.page);
    return SX_OK;
}

int command_plot(int argc, char **argv) {
    sx_report_options report = {.folder = "report"};
    option_list conditions = {0};
    int format = SX_IMAGE_SVG;
    const command_option options[] = {
        {"out", "DIR", "the folder to write to (default report)", .text = &report.folder},
        {"format", "FORMAT", "of the figures' own files: svg (default), png or pdf",
         .choice = &format, .choices = sx_image_formats},
        {"where", "TEST",
         "use only the rows that pass, as in dims=2,16 or 'rows>=10k'; takes = != < <= "
         "> >=, and may be repeated",
         .list = &conditions},
        {"x", "COLUMN", "draw one figure, against this column", .text = &report.custom.x},
        {"y", "COLUMN", "draw one figure, of this column (default fit_s)",
         .text = &report.custom.y},
        {"by", "COLUMNS",
         "draw one figure, with a line for each value of these (default algorithm)",
         .text = &report.custom.by},
        {"force", NULL,
         "replace files that are there, and remove an earlier report's other figures",
         .flag = &report.replace},
    };
    const command_syntax syntax = {
        .usage = "plot CSV... [--out DIR] [OPTIONS]",
        .about =
            "Draws the figures that suit what varies in the results, and writes DIR/index.html: "
            "one page, fit to mail, with the findings, the machines, the figures and a table. "
            "Prints the names of the files. A column is any heading of the results. Needs gnuplot.",
        .examples = "bench plot results/*.csv --out report\n"
                    "bench plot laptop.csv server.csv --out slides --format png\n"
                    "bench plot run.csv --x rows --y updates --by algorithm --where dims=16",
        OPTIONS(options),
        .least_operands = 1,
        .most_operands = ANY_NUMBER};
    command_line line;
    if (!parse_command_line(&syntax, argc, argv, &line))
        return line.exit_status;
    report.format = (sx_image_format)format;
    report.inputs = (const char *const *)line.operands;
    report.input_count = (size_t)line.operand_count;

    sx_results results = {0};
    sx_error error;
    sx_status status = plot(&results, &conditions, report, &error);
    sx_results_free(&results);
    return exit_status(status, &error);
}
