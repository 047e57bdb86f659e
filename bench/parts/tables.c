#include "parts/tables.h"

#include <string.h>
#include <strings.h>

#include "analysis/where.h"
#include "base/output.h"

const char *const table_format_names[] = {
    [SX_AS_TEXT] = "text", [SX_AS_MARKDOWN] = "markdown", [SX_AS_LATEX] = "latex",
    [SX_AS_JSON] = "json", [SX_AS_CSV] = "csv",           NULL};

/* The index of the path's ending in a list, or NO_FORMAT. */
static int find_ending(const char *path, const char *const *endings, size_t count) {
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < count; i++)
        if (strcasecmp(ending, endings[i]) == 0)
            return (int)i;
    return NO_FORMAT;
}

static int format_of_ending(const char *path) {
    static const char *const endings[] = {".txt", ".md", ".tex", ".json", ".csv", ".markdown"};
    int found = find_ending(path, endings, SX_COUNT(endings));
    return found > SX_AS_CSV ? SX_AS_MARKDOWN : found;
}

sx_status read_for_tables(const table_request *request, const char *const *paths, size_t count,
                          sx_results *results, sx_error *error) {
    static const char *const others[] = {".pdf",  ".png", ".svg", ".html", ".htm",
                                         ".xlsx", ".xls", ".ods", ".docx"};
    if (request->out && find_ending(request->out, others, SX_COUNT(others)) != NO_FORMAT)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "--out %s: tables are written as .csv, .md, .tex, .json or .txt; `bench "
                       "plot` makes figures and a web page",
                       request->out);
    if (request->out)
        SX_TRY(sx_output_allowed(request->out, request->force, paths, count, error));
    SX_TRY(sx_results_read(paths, count, results, error));
    return sx_results_where(results, request->where.items, request->where.count, error);
}

static sx_status write_file(const table_request *request, int format, table_printer *print,
                            const void *subject, sx_error *error) {
    sx_output output;
    SX_TRY(sx_output_open(&output, request->out, request->force, error));
    sx_status status = print(output.stream, (sx_report_format)format, subject, error);
    if (status == SX_OK)
        status = sx_output_commit(&output, error);
    sx_output_abandon(&output);
    return status;
}

/* A file's ending decides its format. Failing that --format does, and the screen gets text. */
sx_status print_tables(const table_request *request, table_printer *print, const void *subject,
                       sx_error *error) {
    int of_file = request->out ? format_of_ending(request->out) : NO_FORMAT;
    int shown = request->format;
    if (request->out && (of_file == NO_FORMAT || of_file == shown)) {
        of_file = shown == NO_FORMAT ? SX_AS_CSV : shown;
        shown = NO_FORMAT;
    }
    bool piped = request->out && strcmp(request->out, "-") == 0;
    SX_TRY(print(piped ? stderr : stdout, shown == NO_FORMAT ? SX_AS_TEXT : (sx_report_format)shown,
                 subject, error));
    return request->out ? write_file(request, of_file, print, subject, error) : SX_OK;
}
