#include "results/group.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "machine/team.h"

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

bool sx_rows_agree_in(const sx_row *a, const sx_row *b, const sx_columns *columns) {
    for (size_t i = 0; i < columns->count; i++) {
        sx_column column = columns->at[i];
        bool shared =
            sx_column_holds_text(column) && sx_held_text(a, column) == sx_held_text(b, column);
        if (!shared && !sx_rows_agree(a, b, column))
            return false;
    }
    return true;
}

/* Rows are large and many, so the time goes in waiting for memory unless it is asked for early. */
enum { AHEAD = 8 };

typedef struct {
    sx_rows rows;
    const sx_columns *columns;
    uint64_t *hashes;
} keys;

static void fetch_early(const keys *key, const sx_row *row) {
    for (size_t c = 0; c < key->columns->count; c++)
        __builtin_prefetch((const char *)row + key->columns->at[c].offset);
}

static void hash_rows(void *work, sx_member me) {
    const keys *key = work;
    recent_text recent[SX_MAX_COLUMNS] = {0};
    sx_span share = sx_team_share(me, key->rows.count, 1);
    for (size_t i = share.begin; i < share.end; i++) {
        if (i + AHEAD < share.end)
            fetch_early(key, key->rows.at[i + AHEAD]);
        uint64_t hash = 0;
        for (size_t c = 0; c < key->columns->count; c++)
            hash = 31 * hash + value_hash(key->rows.at[i], key->columns->at[c], &recent[c]);
        key->hashes[i] = hash;
    }
}

/* Open addressing: a slot holds 1 + the index of its group's first row, or 0 if it is free. */
static size_t number_rows(const keys *key, uint32_t *slots, size_t mask, uint32_t *numbers) {
    const sx_row *const *rows = key->rows.at;
    uint32_t count = 0;
    for (size_t i = 0; i < key->rows.count; i++) {
        size_t ahead = sx_min(i + AHEAD, key->rows.count - 1);
        uint32_t earlier = slots[key->hashes[ahead] & mask];
        if (earlier) {
            fetch_early(key, rows[ahead]);
            fetch_early(key, rows[earlier - 1]);
        }
        size_t at = key->hashes[i] & mask;
        while (slots[at] && (key->hashes[slots[at] - 1] != key->hashes[i] ||
                             !sx_rows_agree_in(rows[slots[at] - 1], rows[i], key->columns)))
            at = (at + 1) & mask;
        numbers[i] = slots[at] ? numbers[slots[at] - 1] : count++;
        if (!slots[at])
            slots[at] = (uint32_t)i + 1;
    }
    return count;
}

sx_numbering sx_numbered(sx_arena *arena, sx_rows rows, sx_columns columns) {
    const double seconds_a_value = 5e-9;
    size_t slot_count = 2, count = 0;
    while (slot_count < 2 * rows.count)
        slot_count *= 2;
    keys key = {rows, &columns, malloc(sx_max(rows.count, 1) * sizeof(uint64_t))};
    uint32_t *slots = calloc(slot_count, sizeof *slots),
             *numbers = SX_NEW(arena, uint32_t, rows.count);
    if (key.hashes && slots && numbers) {
        double seconds = seconds_a_value * (double)(rows.count * columns.count);
        sx_team_run(NULL, sx_team_size(NULL, seconds), hash_rows, &key);
        count = number_rows(&key, slots, slot_count - 1, numbers);
    }
    arena->failed |= !key.hashes || !slots;
    free(key.hashes);
    free(slots);
    return arena->failed ? (sx_numbering){0} : (sx_numbering){numbers, .count = count};
}

sx_groups sx_grouped(sx_arena *arena, sx_rows rows, sx_columns columns) {
    sx_numbering numbers = sx_numbered(arena, rows, columns);
    const sx_row **members = SX_NEW(arena, const sx_row *, rows.count);
    sx_rows *groups = SX_ZEROS(arena, sx_rows, numbers.count);
    if (!numbers.of || !members || !groups)
        return (sx_groups){0};
    for (size_t i = 0; i < rows.count; i++)
        groups[numbers.of[i]].count++;
    for (size_t g = 0, start = 0; g < numbers.count; g++) {
        size_t size = groups[g].count;
        groups[g] = (sx_rows){members + start, 0};
        start += size;
    }
    for (size_t i = 0; i < rows.count; i++) {
        sx_rows *group = &groups[numbers.of[i]];
        members[(size_t)(group->at - members) + group->count++] = rows.at[i];
    }
    return (sx_groups){groups, numbers.count};
}

sx_rows sx_firsts(sx_arena *arena, sx_groups groups) {
    const sx_row **at = SX_NEW(arena, const sx_row *, groups.count);
    for (size_t g = 0; at && g < groups.count; g++)
        at[g] = groups.at[g].at[0];
    return (sx_rows){at, at ? groups.count : 0};
}

bool sx_columns_have(const sx_columns *columns, sx_column column) {
    for (size_t i = 0; i < columns->count; i++)
        if (columns->at[i].offset == column.offset)
            return true;
    return false;
}

void sx_columns_add(sx_columns *columns, sx_column column) {
    if (!sx_columns_have(columns, column))
        columns->at[columns->count++] = column;
}

sx_columns sx_columns_and(sx_columns columns, sx_setting_set settings) {
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (settings & SX_SETTING_BIT(id))
            sx_columns_add(&columns, sx_setting_column(id));
    return columns;
}

sx_columns sx_machine_identity(void) {
    return SX_COLUMNS(SX_COLUMN(machine), SX_COLUMN(cpu), SX_COLUMN(cores),
                      SX_COLUMN(efficiency_cores), SX_COLUMN(version));
}

bool sx_same_machine(const sx_row *a, const sx_row *b) {
    sx_columns identity = sx_machine_identity();
    return sx_rows_agree_in(a, b, &identity);
}

sx_setting_set sx_cell_settings(void) {
    sx_setting_set settings = 0;
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (!sx_settings[id].effort)
            settings |= SX_SETTING_BIT(id);
    return settings;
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

sx_setting_set sx_varying_settings(sx_rows rows) {
    sx_setting_set varying = 0;
    for (size_t i = 1; i < rows.count; i++) {
        const sx_row *a = rows.at[i - 1], *b = rows.at[i];
        for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
            if (a->settings[id] != b->settings[id] && !(varying & SX_SETTING_BIT(id)) &&
                !sx_rows_agree(a, b, sx_setting_column(id)))
                varying |= SX_SETTING_BIT(id);
    }
    return varying;
}

sx_tally sx_rows_tally(sx_rows rows, sx_column column) {
    sx_tally tally = {0};
    for (size_t i = 0; i < rows.count; i++)
        sx_tally_add(&tally, sx_row_number(rows.at[i], column));
    return tally;
}
