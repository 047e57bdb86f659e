/* Results files: whatever can be read is written and read again, and also summarised and
 * compared. */

#include "analysis/findings.h"
#include "input.h"
#include "report/compare.h"
#include "report/summary.h"
#include "results/merge.h"
#include "results/write.h"

static char *as_csv(sx_rows rows, size_t *size) {
    char *text = NULL;
    FILE *stream = open_memstream(&text, size);
    sx_results_write(stream, rows);
    fclose(stream);
    return text;
}

static void check_round_trip(sx_rows rows) {
    size_t size;
    char *text = as_csv(rows, &size);
    const char *path = input_file((const uint8_t *)text, size);
    sx_results again;
    sx_error error;
    if (sx_results_read(&path, 1, &again, &error) != SX_OK || again.rows.count != rows.count) {
        fprintf(stderr, "%s\n%s\n", text, error.message);
        abort();
    }
    sx_results_free(&again);
    free(text);
}

static void report(sx_results *results, FILE *sink) {
    const sx_summary_options summaries[] = {{.brief = true},
                                            {.best = "fit_s"},
                                            {.format = SX_AS_LATEX, .across = "algorithm"},
                                            {.format = SX_AS_JSON},
                                            {.format = SX_AS_CSV}};
    for (size_t i = 0; i < SX_COUNT(summaries); i++)
        sx_summary_print(sink, results->files[0].rows, &summaries[i], NULL);
    sx_analyse(&results->arena, results->files, results->file_count);
    const char *const by[] = {NULL, "backend", "threads", "machine"};
    for (size_t i = 0; i < SX_COUNT(by); i++) {
        const sx_compare_options options = {.by = by[i], .threshold = 0.1};
        sx_comparisons comparisons;
        if (sx_compare_files(&results->arena, results->files, results->file_count, &options,
                             &comparisons, NULL) != SX_OK)
            continue;
        for (sx_report_format format = SX_AS_TEXT; format <= SX_AS_CSV; format++)
            sx_print_comparisons(sink, &comparisons, &(sx_comparison_layout){format, true, true},
                                 NULL);
    }
    sx_rows merged;
    sx_results_merge(results, &merged, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static FILE *sink;
    if (!sink)
        sink = fopen("/dev/null", "w");
    const char *path = input_file(bytes, size);
    sx_results results;
    if (sx_results_read((const char *[]){path, path}, 2, &results, NULL) == SX_OK) {
        report(&results, sink);
        check_round_trip(results.files[0].rows);
    }
    sx_results_free(&results);
    return 0;
}
