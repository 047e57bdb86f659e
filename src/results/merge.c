#include "results/merge.h"

#include <stdlib.h>
#include <string.h>

#include "base/prose.h"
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
    sx_groups cells = sx_grouped(&results->arena, results->rows,
                                 SX_COLUMNS(SX_COLUMN(experiment), SX_COLUMN(cell)));
    for (size_t i = 0; i < cells.count; i++)
        SX_TRY(refuse_conflict(results, cells.at[i], error));
    *merged = sx_firsts(&results->arena, cells);
    if (results->arena.failed)
        return SX_OUT_OF_MEMORY(error);
    return results->file_count > 1 ? sx_rows_order(merged, &results->arena, error) : SX_OK;
}

/* Of the rows of one sweep, which all have the same number of shards. */
static const char *absent_shards(sx_rows rows, size_t shards, sx_arena *arena) {
    enum { MOST_NAMED = 10 };
    /* Cells are dealt from shard 0 on, so those past the last cell have none. */
    size_t dealt = sx_min(shards, (size_t)rows.at[0]->sweep_cells), absent = 0;
    bool *present = SX_ZEROS(arena, bool, dealt);
    for (size_t i = 0; present && i < rows.count; i++) {
        size_t shard = strtoul(sx_or_empty(rows.at[i]->shard), NULL, 10);
        if (shard < dealt)
            present[shard] = true;
    }
    const char *list = "";
    for (size_t shard = 0; present && shard < dealt; shard++)
        if (!present[shard] && absent++ < MOST_NAMED)
            list = SX_PHRASE(arena, "%s%s%zu", list, *list ? ", " : "", shard);
    if (absent == 0)
        return "a shard is unfinished; complete it with --resume";
    return SX_PHRASE(arena, "shard%s %s%s of %zu %s missing", sx_plural(absent), list,
                     absent > MOST_NAMED ? " ..." : "", shards, absent == 1 ? "is" : "are");
}

const char *sx_missing_shards(sx_rows rows, sx_arena *arena) {
    const double most_cells = 1e9;
    sx_groups sweeps = sx_grouped(arena, rows, SX_COLUMNS(SX_COLUMN(sweep_cells)));
    /* A merged file may have been completed by --resume, whose rows are of no shard. */
    size_t unsharded = 0;
    for (size_t i = 0; i < rows.count; i++)
        unsharded += !rows.at[i]->shard;
    for (const sx_rows *sweep = sweeps.at; sweep < sweeps.at + sweeps.count; sweep++) {
        double cells = sweep->at[0]->sweep_cells;
        const char *of = strstr(sx_or_empty(sweep->at[0]->shard), " of ");
        if (of && (double)(sweep->count + unsharded) < cells && cells < most_cells)
            return SX_PHRASE(arena, "these are %zu of the sweep's %.0f cells: %s",
                             sweep->count + unsharded, cells,
                             absent_shards(*sweep, strtoul(of + strlen(" of "), NULL, 10), arena));
    }
    return NULL;
}
