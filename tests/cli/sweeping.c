#include "cli/sweeping.h"

command_result run_to(int status, const char *command) {
    command_result result = run("%s", command);
    cr_assert_eq(result.status, status, "%s\nended with %d:\n%s", command, result.status,
                 result.err);
    return result;
}

void sweep_with_solver(const char *lines, const char *first) {
    scratch_file("a.cfg",
                 text_of("algorithm = pla\n%s\n[solver mine]\ncommand = sh solver.sh\n", lines));
    scratch_file("solver.sh",
                 text_of("read -r request\n%s\n"
                         "sleep 0.25; echo '{\"fit_s\": 0.25, \"weights\": [1, 1], \"bias\": 0}'\n"
                         "cat >/dev/null\n",
                         first));
}

sx_rows rows_in(const char *name) {
    static sx_results kept[64];
    static size_t count;
    cr_assert_lt(count, SX_COUNT(kept));
    sx_error error;
    const char *path = scratch_path(name);
    assert_ok(sx_results_read(&path, 1, &kept[count], &error));
    return kept[count++].rows;
}

const sx_row *same_cell(sx_rows rows, const sx_row *row) {
    size_t i = 0;
    while (i < rows.count && !(sx_rows_agree(rows.at[i], row, SX_COLUMN(cell)) &&
                               sx_rows_agree(rows.at[i], row, SX_COLUMN(experiment))))
        i++;
    cr_assert_lt(i, rows.count, "cell %s is missing", row->cell);
    return rows.at[i];
}

void assert_same_work(sx_rows a, sx_rows b) {
    const sx_column work[] = {SX_COLUMN(status),  SX_COLUMN(data_hash),     SX_COLUMN(model_hash),
                              SX_COLUMN(updates), SX_COLUMN(test_accuracy), SX_COLUMN(objective)};
    cr_assert(a.count > 0 && a.count == b.count, "%zu rows and %zu", a.count, b.count);
    for (size_t i = 0; i < a.count; i++) {
        const sx_row *row = a.at[i], *other = same_cell(b, row);
        cr_assert(sx_row_finished(row), "cell %s: %s", row->cell, row->note);
        cr_assert_eq(row->fit_samples_s.count, other->fit_samples_s.count);
        for (size_t j = 0; j < SX_COUNT(work); j++)
            cr_assert(sx_rows_agree(row, other, work[j]), "cell %s differs in %s", row->cell,
                      work[j].name);
    }
}
