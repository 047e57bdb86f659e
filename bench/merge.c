/* bench merge: joins shards into one results file. */
#include "results/merge.h"
#include "base/output.h"
#include "base/prose.h"
#include "command.h"
#include "options.h"
#include "results/group.h"
#include "results/write.h"

typedef struct {
    const char *out;
    bool force, partial;
} request;

static sx_status write_rows(sx_rows rows, const char *path, bool force, sx_error *error) {
    sx_output output;
    SX_TRY(sx_output_open(&output, path, force, error));
    sx_results_write(output.stream, rows);
    return sx_output_commit(&output, error);
}

static sx_status merge(const command_line *line, const request *asked, sx_results *results,
                       sx_error *error) {
    const char *const *paths = (const char *const *)line->operands;
    size_t path_count = (size_t)line->operand_count;
    SX_TRY(sx_output_allowed(asked->out, asked->force, paths, path_count, error));
    SX_TRY(sx_results_read(paths, path_count, results, error));
    sx_rows rows;
    SX_TRY(sx_results_merge(results, &rows, error));
    sx_numbering machines = sx_numbered(&results->arena, rows, sx_machine_identity());
    const char *missing = sx_missing_shards(rows, &results->arena);
    if (results->arena.failed)
        return SX_OUT_OF_MEMORY(error);
    if (missing && !asked->partial)
        return SX_FAIL(error, SX_ERR_INPUT, "%s. --partial merges them all the same", missing);
    SX_TRY(write_rows(rows, asked->out, asked->force, error));

    note("wrote %s to %s", sx_counted(&results->arena, rows.count, "row"), asked->out);
    if (missing)
        note("%s", missing);
    if (rows.count < results->rows.count)
        note("left out %s",
             sx_counted(&results->arena, results->rows.count - rows.count, "exact duplicate"));
    for (size_t f = 0; f < results->file_count; f++)
        if (*results->files[f].foreign_column)
            note("columns added to %s, such as %s, are not copied", results->files[f].path,
                 results->files[f].foreign_column);
    if (machines.count > 1)
        note("the rows come from %zu unlike machines or versions, which summary, compare and plot "
             "keep apart",
             machines.count);
    return SX_OK;
}

int command_merge(int argc, char **argv) {
    request asked = {0};
    const command_option options[] = {
        {"out", "FILE", "the results file to write; - is standard output", .text = &asked.out},
        {"force", NULL, "replace an existing file", .flag = &asked.force},
        {"partial", NULL, "merge although shards of the sweep are missing", .flag = &asked.partial},
    };
    const command_syntax syntax = {
        .usage = "merge CSV... --out FILE",
        .about = "Joins the shards of a sweep into one results file. A row given twice counts "
                 "once; two different rows for one cell are refused, and so is a sweep that lacks "
                 "shards.",
        .examples = "bench --sweep means.cfg --shard 0/2 --out part0.csv\n"
                    "bench --sweep means.cfg --shard 1/2 --out part1.csv\n"
                    "bench merge part0.csv part1.csv --out means.csv",
        OPTIONS(options),
        .least_operands = 1,
        .most_operands = ANY_NUMBER};
    command_line line;
    if (!parse_command_line(&syntax, argc, argv, &line))
        return line.exit_status;
    if (!asked.out)
        return usage_error(&syntax, "say where to write with --out FILE");

    sx_error error;
    sx_results results = {0};
    sx_status status = merge(&line, &asked, &results, &error);
    sx_results_free(&results);
    return exit_status(status, &error);
}
