/* bench compare: speed ratios between machines, runs or backends. */
#include <string.h>

#include "base/output.h"
#include "command.h"
#include "options.h"
#include "report/compare.h"

typedef struct {
    const char *const *paths;
    size_t path_count;
    sx_compare_options options;
    const char *out;
    bool force, fail_slower;
} request;

/* "10%", "10" and "0.1" are the same. */
static bool parse_threshold(const char *text, double *share) {
    const char *end = sx_scan_double(text, text + strlen(text), '.', share);
    if (!end || (*end && strcmp(end, "%") != 0))
        return false;
    if (*end || *share >= 1)
        *share /= 100;
    return *share >= 0 && *share <= 1000;
}

static sx_status compare(const request *asked, sx_results *results, sx_comparison *comparison,
                         sx_error *error) {
    if (asked->out)
        SX_TRY(sx_output_allowed(asked->out, asked->force, asked->paths, asked->path_count, error));
    SX_TRY(sx_results_read(asked->paths, asked->path_count, results, error));
    SX_TRY(sx_compare(results, &asked->options, comparison, error));
    bool piped = asked->out && strcmp(asked->out, "-") == 0;
    SX_TRY(sx_comparison_print(piped ? stderr : stdout, comparison, error));
    if (!asked->out)
        return SX_OK;
    sx_output output;
    SX_TRY(sx_output_open(&output, asked->out, asked->force, error));
    sx_comparison_write(output.stream, comparison);
    return sx_output_commit(&output, error);
}

static int judge(const sx_comparison *comparison) {
    sx_regressions found = sx_comparison_regressions(comparison);
    fflush(stdout);
    if (found.slower + found.different_work + found.lost > 0) {
        note("--fail-slower: %zu slower, %zu with different work, %zu now missing, failed or timed "
             "out",
             found.slower, found.different_work, found.lost);
        return EXIT_SLOWER;
    }
    if (found.judged == 0) {
        note("--fail-slower: no cell could be judged; that takes several samples of each, so run "
             "with more repeats or a larger budget");
        return EXIT_USAGE;
    }
    return EXIT_DONE;
}

int command_compare(int argc, char **argv) {
    request asked = {.options.threshold = SX_DEFAULT_THRESHOLD};
    const char *threshold = NULL;
    const command_option options[] = {
        {"by", "COLUMN",
         "compare the values of backend, isa, threads, machine or version, not the files",
         .text = &asked.options.by},
        {"base", "VALUE",
         "with --by, the value to compare the others with (default: the first; for backend, simd "
         "is held against each cell's fastest other backend)",
         .text = &asked.options.base},
        {"time", "COLUMN", "compare predict_s or cpu_s (default: fit_s)",
         .text = &asked.options.time},
        {"threshold", "PERCENT", "the least difference that counts (default: 10%)",
         .text = &threshold},
        {"cells", NULL, "list every cell", .flag = &asked.options.every_cell},
        {"fail-slower", NULL,
         "exit with 3 if a cell is slower, did different work, or is now missing, failed or timed "
         "out; with 2 if none could be judged",
         .flag = &asked.fail_slower},
        {"out", "FILE", "also write a CSV row for each pair of cells; - is standard output",
         .text = &asked.out},
        {"force", NULL, "replace an existing file", .flag = &asked.force},
    };
    const command_syntax syntax = {
        .usage = "compare BASE.csv OTHER.csv... [options]",
        .about = "Says how much faster each other run is than the base, on what, and what differed "
                 "between them, and checks that both did the same work. A cell is called faster "
                 "or slower only if its whole 95% interval lies beyond the threshold.",
        .examples = "bench --sweep machines.cfg --machine laptop --out laptop.csv\n"
                    "bench --sweep laptop.csv --machine server --out server.csv   # over there\n"
                    "bench compare laptop.csv server.csv\n"
                    "bench compare means.csv --by backend",
        OPTIONS(options),
        .least_operands = 1,
        .most_operands = ANY_NUMBER};
    command_line line;
    if (!parse_command_line(&syntax, argc, argv, &line))
        return line.exit_status;
    if (threshold && !parse_threshold(threshold, &asked.options.threshold))
        return usage_error(&syntax, "--threshold takes a percentage such as 5%%, not %s",
                           threshold);
    if (!asked.options.by && line.operand_count < 2)
        return usage_error(&syntax, "give two results files, or one and --by backend");
    if (!asked.options.by && asked.options.base)
        return usage_error(&syntax, "--base goes with --by; among files, the first is the base");
    asked.paths = (const char *const *)line.operands;
    asked.path_count = (size_t)line.operand_count;

    sx_error error;
    sx_results results = {0};
    sx_comparison comparison = {0};
    int status = exit_status(compare(&asked, &results, &comparison, &error), &error);
    if (status == EXIT_DONE && asked.fail_slower)
        status = judge(&comparison);
    sx_results_free(&results);
    return status;
}
