#include <stdlib.h>

#include "base/hash.h"
#include "failing.h"
#include "report/compare.h"
#include "report/summary.h"
#include "support/made_up_rows.h"

TestSuite(allocation_results, .timeout = 300);

typedef sx_status report(FILE *stream, sx_results *results, sx_error *error);

static sx_status play(report *print, const char *const *paths, uint64_t *digest, sx_error *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    sx_results results;
    sx_status status = sx_results_read(paths, 2, &results, error);
    if (status == SX_OK)
        status = print(stream, &results, error);
    sx_results_free(&results);
    fclose(stream);
    *digest = sx_hash(0, text, size);
    free(text);
    return status;
}

static sx_status summarise(FILE *stream, sx_results *results, sx_error *error) {
    SX_TRY(sx_summary_print(stream, results->rows, &(sx_summary_options){.best = "fit_s"}, error));
    return sx_summary_print(stream, results->rows, &(sx_summary_options){.format = SX_AS_CSV},
                            error);
}

static sx_status compare(FILE *stream, sx_results *results, sx_error *error) {
    const sx_compare_options options[] = {{.threshold = 0.1}, {.by = "backend", .threshold = 0.1}};
    for (size_t i = 0; i < SX_COUNT(options); i++) {
        sx_comparisons comparisons;
        SX_TRY(sx_compare_files(&results->arena, results->files, results->file_count, &options[i],
                                &comparisons, error));
        SX_TRY(sx_print_comparisons(stream, &comparisons, &(sx_comparison_layout){.details = true},
                                    error));
    }
    return SX_OK;
}

static sx_status play_summary(const void *paths, uint64_t *digest, sx_error *error) {
    return play(summarise, paths, digest, error);
}

static sx_status play_compare(const void *paths, uint64_t *digest, sx_error *error) {
    return play(compare, paths, digest, error);
}

Test(allocation_results, reading_summary_and_compare) {
    const char *paths[] = {
        results_file("a.csv", ROWS(made_up_row("rows=10", 1), made_up_row("rows=20", 4),
                                   made_up_row("rows=20 backend=blas", 2))),
        results_file("b.csv", ROWS(made_up_row("rows=10", 2),
                                   on_machine(made_up_row("rows=20", 1), "=server")))};
    fail_each_allocation("summary", play_summary, paths);
    fail_each_allocation("compare", play_compare, paths);
}
