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

bool sx_rows_agree_in(const sx_row *a, const sx_row *b, const sx_column *columns, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sx_column column = columns[i];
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
    const sx_column *columns;
    size_t column_count;
    uint64_t *hashes;
} keys;

static void fetch_early(const keys *key, const sx_row *row) {
    for (size_t c = 0; c < key->column_count; c++)
        __builtin_prefetch((const char *)row + key->columns[c].offset);
}

static void hash_rows(void *work, sx_member me) {
    const keys *key = work;
    recent_text recent[SX_MAX_COLUMNS] = {0};
    sx_span share = sx_team_share(me, key->rows.count, 1);
    for (size_t i = share.begin; i < share.end; i++) {
        if (i + AHEAD < share.end)
            fetch_early(key, key->rows.at[i + AHEAD]);
        uint64_t hash = 0;
        for (size_t c = 0; c < key->column_count; c++)
            hash = 31 * hash + value_hash(key->rows.at[i], key->columns[c], &recent[c]);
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
        while (slots[at] &&
               (key->hashes[slots[at] - 1] != key->hashes[i] ||
                !sx_rows_agree_in(rows[slots[at] - 1], rows[i], key->columns, key->column_count)))
            at = (at + 1) & mask;
        numbers[i] = slots[at] ? numbers[slots[at] - 1] : count++;
        if (!slots[at])
            slots[at] = (uint32_t)i + 1;
    }
    return count;
}

sx_status sx_number_groups(sx_rows rows, const sx_column *columns, size_t column_count,
                           uint32_t *numbers, size_t *group_count, sx_error *error) {
    const double seconds_a_value = 5e-9;
    size_t slot_count = 2;
    while (slot_count < 2 * rows.count)
        slot_count *= 2;
    keys key = {rows, columns, column_count, malloc(sx_max(rows.count, 1) * sizeof(uint64_t))};
    uint32_t *slots = calloc(slot_count, sizeof *slots);
    bool allocated = key.hashes && slots;
    if (allocated) {
        double seconds = seconds_a_value * (double)(rows.count * column_count);
        sx_team_run(NULL, sx_team_size(NULL, seconds), hash_rows, &key);
        *group_count = number_rows(&key, slots, slot_count - 1, numbers);
    }
    free(key.hashes);
    free(slots);
    return allocated ? SX_OK : SX_OUT_OF_MEMORY(error);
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
    return sx_rows_agree_in(a, b, columns, sx_machine_columns(columns));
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
