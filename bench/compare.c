/* bench compare: speed ratios between machines, runs or backends. */
#include "report/compare.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/gate.h"
#include "command.h"
#include "parts/tables.h"

typedef struct {
    table_request tables;
    sx_compare_options options;
    sx_comparison_layout layout;
    bool fail_slower;
    sx_results results;
    sx_comparisons comparisons;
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

static sx_status print(FILE *stream, sx_report_format format, const void *subject,
                       sx_error *error) {
    const request *asked = subject;
    sx_comparison_layout layout = asked->layout;
    layout.format = format;
    return sx_print_comparisons(stream, &asked->comparisons, &layout, error);
}

static sx_status compare(request *asked, const char *const *paths, size_t count, sx_error *error) {
    sx_results *results = &asked->results;
    SX_TRY(read_for_tables(&asked->tables, paths, count, results, error));
    sx_status status = sx_compare_files(&results->arena, results->files, results->file_count,
                                        &asked->options, &asked->comparisons, error);
    if (status == SX_ERR_INPUT && asked->options.against_references)
        sx_error_prefix(error, "one file is held against the reference machines, which ran "
                               "machines.cfg; or give two results files, or --by backend: ");
    SX_TRY(status);
    return print_tables(&asked->tables, print, asked, error);
}

static int judge(request *asked) {
    static const int statuses[] = {[SX_GATE_PASSED] = EXIT_DONE,
                                   [SX_GATE_INCONCLUSIVE] = EXIT_INCONCLUSIVE,
                                   [SX_GATE_UNJUDGED] = EXIT_USAGE,
                                   [SX_GATE_FAILED] = EXIT_SLOWER};
    sx_gate gate = sx_gate_of(&asked->results.arena, &asked->comparisons);
    fflush(stdout);
    if (gate.outcome != SX_GATE_PASSED)
        note("--fail-slower: %s", gate.reason);
    return statuses[gate.outcome];
}

static int run(request *asked, const char *const *paths, size_t count) {
    sx_error error;
    int status = exit_status(compare(asked, paths, count, &error), &error);
    if (status == EXIT_DONE && asked->fail_slower)
        status = judge(asked);
    sx_results_free(&asked->results);
    return status;
}

static int is_results_file(const struct dirent *entry) {
    return fnmatch("*.csv", entry->d_name, FNM_PERIOD) == 0;
}

/* The reference machines are the results files in the bundled folder `machines`. */
static int run_against_references(request *asked, const command_syntax *syntax, const char *path) {
    char *folder = bundled_path("machines");
    struct dirent **entries = NULL;
    int found = folder ? scandir(folder, &entries, is_results_file, alphasort) : 0;
    size_t count = found > 0 ? (size_t)found : 0;
    sx_arena arena = {0};
    const char **paths = SX_NEW(&arena, const char *, 1 + count);
    for (size_t i = 0; i < count; i++) {
        if (paths)
            paths[1 + i] = SX_PHRASE(&arena, "%s/%s", folder, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    free(folder);
    int status;
    if (paths && count > 0) {
        paths[0] = path;
        asked->options.against_references = true;
        status = run(asked, paths, 1 + count);
    } else {
        status = usage_error(syntax, "no reference machine is installed, so give two results "
                                     "files, or one and --by backend");
    }
    sx_arena_free(&arena);
    return status;
}

int command_compare(int argc, char **argv) {
    request asked = {.tables.format = NO_FORMAT, .options.threshold = SX_DEFAULT_THRESHOLD};
    const char *threshold = NULL;
    const command_option options[] = {
        {"by", "COLUMN",
         "compare the values of backend, isa, threads, machine or version, not the files",
         .text = &asked.options.by},
        {"base", "VALUE",
         "with --by, the value to compare the others with (default: the first; for backend, simd "
         "is held against each cell's fastest other backend)",
         .text = &asked.options.base},
        {"time", "COLUMN", "compare fit_all_s, predict_s or cpu_s (default: fit_s)",
         .text = &asked.options.time},
        {"threshold", "PERCENT", "the least difference that counts (default: 10%)",
         .text = &threshold},
        {"details", NULL, "add a table for each setting that varies, and what differed",
         .flag = &asked.layout.details},
        {"cells", NULL, "list every cell", .flag = &asked.layout.every_cell},
        {"fail-slower", NULL,
         "exit with 3 if a cell is slower, did different work, or is now missing, failed or timed "
         "out; with 4 if that is inconclusive; with 2 if no cell could be judged",
         .flag = &asked.fail_slower},
        TABLE_OPTIONS(asked.tables, "a row for each pair of cells"),
    };
    const command_syntax syntax = {
        .usage = "compare BASE.csv [OTHER.csv...] [options]",
        .about = "Says how much faster each other run is than the base, on what, and what differed "
                 "between them, and checks that both did the same work. A cell is called faster "
                 "or slower only if its whole 95% interval lies beyond the threshold. One run of "
                 "machines.cfg alone is held against the installed reference machines.",
        .examples = "bench --sweep machines.cfg --machine laptop --out laptop.csv\n"
                    "bench --sweep laptop.csv --machine server --out server.csv   # over there\n"
                    "bench compare laptop.csv server.csv\n"
                    "bench compare laptop.csv\n"
                    "bench compare means.csv --by backend\n"
                    "bench compare gate.csv --by backend --base before --fail-slower",
        OPTIONS(options),
        .least_operands = 1,
        .most_operands = ANY_NUMBER};
    command_line line;
    if (!parse_command_line(&syntax, argc, argv, &line))
        return line.exit_status;
    if (threshold && !parse_threshold(threshold, &asked.options.threshold))
        return usage_error(&syntax, "--threshold takes a percentage such as 5%%, not %s",
                           threshold);
    if (!asked.options.by && asked.options.base)
        return usage_error(&syntax, "--base goes with --by; among files, the first is the base");
    if (!asked.options.by && line.operand_count == 1)
        return run_against_references(&asked, &syntax, line.operands[0]);
    return run(&asked, (const char *const *)line.operands, (size_t)line.operand_count);
}
