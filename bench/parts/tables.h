/* What `summary` and `compare` share: the rows that they read, and where their tables go. */
#ifndef BENCH_PARTS_TABLES_H
#define BENCH_PARTS_TABLES_H

#include "options.h"
#include "report/document.h"
#include "results/results.h"

typedef struct {
    option_list where;
    int format; /* an sx_report_format, or NO_FORMAT */
    const char *out;
    bool force;
} table_request;

enum { NO_FORMAT = -1 };

extern const char *const table_format_names[];

// clang-format off
#define TABLE_OPTIONS(request, records)                                                            \
    {"where", "TEST", "only rows that meet it, such as dims=2,16 or 'rows>=10k'; may be repeated", \
     .list = &(request).where},                                                                    \
    {"format", "FORMAT", "text, markdown, latex, json or csv (default: text)",                     \
     .choice = &(request).format, .choices = table_format_names},                                  \
    {"out", "FILE", "also write a .md, .tex, .json or .txt file, or else CSV with " records        \
     "; - is standard output", .text = &(request).out},                                            \
    {"force", NULL, "replace an existing file", .flag = &(request).force}
// clang-format on

/* Checks that the output may be written, reads the files, and keeps the rows that were asked for.
 * Call sx_results_free afterwards, also on failure. */
sx_status read_for_tables(const table_request *request, const char *const *paths, size_t count,
                          sx_results *results, sx_error *error);

typedef sx_status table_printer(FILE *stream, sx_report_format format, const void *subject,
                                sx_error *error);

/* Prints to standard output, and to the file if one was asked for. */
sx_status print_tables(const table_request *request, table_printer *print, const void *subject,
                       sx_error *error);

#endif
