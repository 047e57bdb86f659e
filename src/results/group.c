#include "results/group.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

/* A column's latest text and its hash: most repeat from row to row, at the same address. */
typedef struct {
    const char *text;
    uint64_t hash;
} recent_text;

static uint64_t value_hash(const sx_row *row, sx_column column, recent_text *recent) {
    if (sx_column_holds_text(column)) {
        const char *text = sx_held_text(row, column);
        if (text != recent->text)
            *recent = (recent_text){text, text ? sx_hash(0, text, strlen(text)) : 0};
        return recent->hash;
    }
    if (column.type == SX_COLUMN_STATUS)
        return row->status;
    double number = sx_row_number(row, column);
    return isnan(number) || number == 0 ? 0 : sx_hash(0, &number, sizeof number);
}

/* An open-addressed table of the groups seen so far. */
typedef struct {
    const sx_column *columns;
    size_t column_count;
    recent_text *recent;
    struct slot {
        const sx_row *first; /* NULL if the slot is free */
        uint32_t check, group;
    } * slots;
    size_t mask, group_count;
} group_index;

static bool agree_in(const sx_row *a, const sx_row *b, const sx_column *columns, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sx_column column = columns[i];
        bool shared =
            sx_column_holds_text(column) && sx_held_text(a, column) == sx_held_text(b, column);
        if (!shared && !sx_rows_agree(a, b, column))
            return false;
    }
    return true;
}

static uint32_t group_of(group_index *index, const sx_row *row) {
    uint64_t hashes[SX_MAX_COLUMNS];
    for (size_t i = 0; i < index->column_count; i++)
        hashes[i] = value_hash(row, index->columns[i], &index->recent[i]);
    uint64_t hash = sx_hash(0, hashes, index->column_count * sizeof *hashes);
    uint32_t check = (uint32_t)(hash >> 32);
    for (size_t at = hash;; at++) {
        struct slot *slot = &index->slots[at & index->mask];
        if (!slot->first) {
            *slot = (struct slot){row, check, (uint32_t)index->group_count++};
            return slot->group;
        }
        if (slot->check == check && agree_in(slot->first, row, index->columns, index->column_count))
            return slot->group;
    }
}

sx_status sx_number_groups(sx_rows rows, const sx_column *columns, size_t column_count,
                           uint32_t *numbers, size_t *group_count, sx_error *error) {
    size_t slot_count = 2;
    while (slot_count < 2 * rows.count)
        slot_count *= 2;
    recent_text recent[SX_MAX_COLUMNS] = {0};
    group_index index = {
        columns, column_count, recent, calloc(slot_count, sizeof(struct slot)), slot_count - 1, 0};
    if (!index.slots)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < rows.count; i++)
        numbers[i] = group_of(&index, rows.at[i]);
    free(index.slots);
    *group_count = index.group_count;
    return SX_OK;
}

sx_status sx_group_by(sx_rows rows, const sx_column *columns, size_t column_count, sx_arena *arena,
                      sx_groups *groups, sx_error *error) {
    uint32_t *numbers = SX_NEW(arena, uint32_t, rows.count);
    const sx_row **members = SX_NEW(arena, const sx_row *, rows.count);
    if (!numbers || !members)
        return SX_OUT_OF_MEMORY(error);
    SX_TRY(sx_number_groups(rows, columns, column_count, numbers, &groups->count, error));
    groups->at = SX_ZEROS(arena, sx_rows, groups->count);
    if (!groups->at)
        return SX_OUT_OF_MEMORY(error);

    for (size_t i = 0; i < rows.count; i++)
        groups->at[numbers[i]].count++;
    for (size_t g = 0, start = 0; g < groups->count; g++) {
        size_t size = groups->at[g].count;
        groups->at[g] = (sx_rows){members + start, 0};
        start += size;
    }
    for (size_t i = 0; i < rows.count; i++) {
        sx_rows *group = &groups->at[numbers[i]];
        members[(size_t)(group->at - members) + group->count++] = rows.at[i];
    }
    return SX_OK;
}

sx_status sx_groups_firsts(sx_groups groups, sx_arena *arena, sx_rows *firsts, sx_error *error) {
    const sx_row **at = SX_NEW(arena, const sx_row *, groups.count);
    if (!at)
        return SX_OUT_OF_MEMORY(error);
    for (size_t g = 0; g < groups.count; g++)
        at[g] = groups.at[g].at[0];
    *firsts = (sx_rows){at, groups.count};
    return SX_OK;
}

size_t sx_machine_columns(sx_column *columns) {
    const sx_column identity[] = {SX_COLUMN(machine), SX_COLUMN(cpu), SX_COLUMN(cores),
                                  SX_COLUMN(efficiency_cores), SX_COLUMN(version)};
    memcpy(columns, identity, sizeof identity);
    return SX_COUNT(identity);
}

size_t sx_setting_columns(sx_setting_set settings, sx_column *columns) {
    size_t count = 0;
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (settings & SX_SETTING_BIT(id))
            columns[count++] = sx_setting_column(id);
    return count;
}

sx_setting_set sx_cell_settings(void) {
    sx_setting_set settings = 0;
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (!sx_settings[id].effort)
            settings |= SX_SETTING_BIT(id);
    return settings;
}

sx_status sx_group_machines(sx_rows rows, sx_arena *arena, sx_groups *groups, sx_error *error) {
    sx_column columns[SX_MAX_COLUMNS];
    return sx_group_by(rows, columns, sx_machine_columns(columns), arena, groups, error);
}

bool sx_same_machine(const sx_row *a, const sx_row *b) {
    sx_column columns[SX_MAX_COLUMNS];
    return agree_in(a, b, columns, sx_machine_columns(columns));
}

size_t sx_replicate_columns(sx_column *columns) {
    size_t count = 0;
    columns[count++] = SX_COLUMN(experiment);
    count += sx_machine_columns(columns + count);
    columns[count++] = SX_COLUMN(jobs);
    sx_setting_set settings = sx_cell_settings() & ~(SX_ONLY(SEED) | SX_ONLY(FOLD));
    return count + sx_setting_columns(settings, columns + count);
}

sx_status sx_group_replicates(sx_rows rows, sx_arena *arena, sx_groups *groups, sx_error *error) {
    sx_column columns[SX_MAX_COLUMNS];
    return sx_group_by(rows, columns, sx_replicate_columns(columns), arena, groups, error);
}

static bool is_empty(const sx_row *row, sx_column column) {
    if (sx_column_holds_text(column))
        return !sx_held_text(row, column);
    return sx_column_holds_number(column) && isnan(sx_held_number(row, column));
}

const sx_row *sx_rows_first_with(sx_rows rows, sx_column column) {
    for (size_t i = 0; i < rows.count; i++)
        if (!is_empty(rows.at[i], column))
            return rows.at[i];
    return NULL;
}

bool sx_rows_vary(sx_rows rows, sx_column column) {
    const sx_row *first = sx_rows_first_with(rows, column);
    for (size_t i = 0; first && i < rows.count; i++)
        if (!is_empty(rows.at[i], column) && !sx_rows_agree(first, rows.at[i], column))
            return true;
    return false;
}

sx_tally sx_rows_tally(sx_rows rows, sx_column column) {
    sx_tally tally = {0};
    for (size_t i = 0; i < rows.count; i++)
        sx_tally_add(&tally, sx_row_number(rows.at[i], column));
    return tally;
}
