#include "report/plot/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/phrases.h"
#include "results/pool.h"

bool sx_columns_have(const sx_columns *columns, sx_column column) {
    for (size_t i = 0; i < columns->count; i++)
        if (sx_same_column(columns->at[i], column))
            return true;
    return false;
}

void sx_columns_add(sx_columns *columns, sx_column column) {
    if (!sx_columns_have(columns, column) && columns->count < SX_COUNT(columns->at))
        columns->at[columns->count++] = column;
}

sx_groups sx_grouped(sx_arena *arena, sx_rows rows, const sx_columns *columns) {
    return sx_groups_of(arena, rows, columns->at, columns->count);
}

typedef struct {
    double number;
    size_t place;
    sx_rows rows;
} ranked_group;

static int by_number_then_place(const void *first, const void *second) {
    const ranked_group *a = first, *b = second;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

sx_groups sx_values(sx_arena *arena, sx_rows rows, sx_column column) {
    sx_groups groups = sx_grouped(arena, rows, &(sx_columns){{column}, 1});
    ranked_group *ranked = SX_NEW(arena, ranked_group, groups.count);
    if (!ranked)
        return (sx_groups){0};
    for (size_t i = 0; i < groups.count; i++) {
        double number = sx_row_number(groups.at[i].at[0], column);
        ranked[i] = (ranked_group){isnan(number) ? HUGE_VAL : number, i, groups.at[i]};
    }
    qsort(ranked, groups.count, sizeof *ranked, by_number_then_place);
    for (size_t i = 0; i < groups.count; i++)
        groups.at[i] = ranked[i].rows;
    return groups;
}

sx_rows sx_cells_once(sx_arena *arena, sx_rows runs, sx_columns apart) {
    sx_columns_add(&apart, SX_COLUMN(experiment));
    sx_rows cells = {0};
    arena->failed |= sx_pool_cells(runs, apart.at, apart.count, arena, &cells, NULL) != SX_OK;
    return cells;
}

sx_rows sx_keep(sx_arena *arena, sx_rows rows, sx_row_test *test, const void *argument) {
    const sx_row **kept = SX_NEW(arena, const sx_row *, rows.count);
    size_t count = 0;
    for (size_t i = 0; kept && i < rows.count; i++)
        if (test(rows.at[i], argument))
            kept[count++] = rows.at[i];
    return (sx_rows){kept, count};
}

static bool is_filled(const sx_row *row, const void *column) {
    return sx_row_has(row, *(const sx_column *)column);
}

sx_rows sx_keep_filled(sx_arena *arena, sx_rows rows, sx_column column) {
    return sx_keep(arena, rows, is_filled, &column);
}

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

bool sx_row_has(const sx_row *row, sx_column column) {
    return sx_rows_first_with((sx_rows){&row, 1}, column) != NULL;
}

bool sx_row_reads(const sx_row *row, sx_column column, const char *text) {
    char buffer[SX_NUMBER_TEXT];
    const char *value = sx_row_text(row, column, buffer);
    return value && strcmp(value, text) == 0;
}
