#include "report/plot/selection.h"

bool sx_rows_differ(sx_rows rows, sx_column column) {
    for (size_t i = 1; i < rows.count; i++)
        if (!sx_rows_agree(rows.at[0], rows.at[i], column))
            return true;
    return false;
}

bool sx_varies_in_an_experiment(sx_arena *arena, sx_rows rows, sx_column column) {
    if (!sx_rows_vary(rows, column))
        return false;
    sx_groups experiments = sx_values(arena, rows, SX_COLUMN(experiment));
    for (size_t i = 0; i < experiments.count; i++)
        if (sx_rows_vary(experiments.at[i], column))
            return true;
    return false;
}
