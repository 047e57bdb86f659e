#include "results/merge.h"

#include "results/group.h"
#include "results/order.h"

static const char *path_of(const sx_results *results, const sx_row *row) {
    for (size_t f = 0; f < results->file_count; f++)
        for (size_t i = 0; i < results->files[f].rows.count; i++)
            if (results->files[f].rows.at[i] == row)
                return results->files[f].path;
    return "";
}

/* The name of a column in which the rows differ, the most telling first; NULL if there is none. */
static const char *difference(const sx_row *a, const sx_row *b) {
    const sx_column telling[] = {SX_COLUMN(cpu), SX_COLUMN(machine), SX_COLUMN(status),
                                 SX_COLUMN(data_hash), SX_COLUMN(model_hash)};
    for (size_t i = 0; i < SX_COUNT(telling); i++)
        if (!sx_rows_agree(a, b, telling[i]))
            return telling[i].name;
    for (size_t i = 0; i < sx_column_count(); i++)
        if (!sx_rows_agree(a, b, sx_column_at(i)))
            return sx_column_at(i).name;
    return NULL;
}

static sx_status refuse_conflict(const sx_results *results, sx_rows cell, sx_error *error) {
    for (size_t i = 1; i < cell.count; i++) {
        const char *column = difference(cell.at[0], cell.at[i]);
        if (column)
            return SX_FAIL(error, SX_ERR_INPUT,
                           "conflicting duplicates: cell %s is in %s and in %s, with different %s. "
                           "Merge the shards of one run; compare, summary and plot take several "
                           "runs as they are",
                           cell.at[0]->cell, path_of(results, cell.at[0]),
                           path_of(results, cell.at[i]), column);
    }
    return SX_OK;
}

sx_status sx_results_merge(sx_results *results, sx_rows *merged, sx_error *error) {
    const sx_column identity[] = {SX_COLUMN(experiment), SX_COLUMN(cell)};
    sx_groups cells;
    SX_TRY(
        sx_group_by(results->rows, identity, SX_COUNT(identity), &results->arena, &cells, error));
    for (size_t i = 0; i < cells.count; i++)
        SX_TRY(refuse_conflict(results, cells.at[i], error));
    SX_TRY(sx_groups_firsts(cells, &results->arena, merged, error));
    return results->file_count > 1 ? sx_rows_order(merged, &results->arena, error) : SX_OK;
}
