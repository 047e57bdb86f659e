/* Giving data files and machines names that tell them apart. */
#include <stdlib.h>
#include <string.h>

#include "analysis/cells.h"
#include "base/path.h"
#include "base/prose.h"

/* A place in a list of rows, whose row may be exchanged for a copy. */
typedef const sx_row **row_slot;

static void rename_row(sx_arena *arena, row_slot slot, sx_column column, const char *name) {
    sx_row *copy = SX_NEW(arena, sx_row, 1);
    if (!copy)
        return;
    *copy = **slot;
    *sx_text_slot(copy, column) = name;
    *slot = copy;
}

static int oldest_first(const void *first, const void *second) {
    row_slot a = *(const row_slot *)first, b = *(const row_slot *)second;
    int order = strcmp(sx_or_empty((*a)->started), sx_or_empty((*b)->started));
    return order ? order : (a > b) - (a < b);
}

/* For each row, which version of its files it read, from 1. Rows of the first release do not record
 * the contents; among those, a cell's id changes with them while its settings stay. */
static const uint32_t *number_versions(sx_arena *arena, sx_rows rows, const sx_columns *paths) {
    bool recorded = sx_keep_filled(arena, rows, SX_COLUMN(file_hash)).count == rows.count;
    sx_columns columns = recorded ? *paths : sx_columns_of(sx_cell_settings());
    sx_numbering scopes = sx_numbered(arena, rows, columns);
    sx_columns_add(&columns, recorded ? SX_COLUMN(file_hash) : SX_COLUMN(cell));
    sx_numbering contents = sx_numbered(arena, rows, columns);
    uint32_t *seen = SX_ZEROS(arena, uint32_t, scopes.count);
    uint32_t *of_content = SX_ZEROS(arena, uint32_t, contents.count);
    uint32_t *versions = SX_NEW(arena, uint32_t, rows.count);
    for (size_t i = 0; !arena->failed && i < rows.count; i++) {
        if (of_content[contents.of[i]] == 0)
            of_content[contents.of[i]] = ++seen[scopes.of[i]];
        versions[i] = of_content[contents.of[i]];
    }
    return versions;
}

/* `slots` hold the rows that read files, oldest first. */
static void rename_versions(sx_arena *arena, const row_slot *slots, size_t count) {
    const sx_row **at = SX_NEW(arena, const sx_row *, count);
    if (!at)
        return;
    for (size_t i = 0; i < count; i++)
        at[i] = *slots[i];
    sx_columns paths = sx_columns_of(SX_FILE_SETTINGS);
    sx_numbering files = sx_numbered(arena, (sx_rows){at, count}, paths);
    const uint32_t *versions = number_versions(arena, (sx_rows){at, count}, &paths);
    bool *edited = SX_ZEROS(arena, bool, files.count);
    for (size_t i = 0; !arena->failed && i < count; i++)
        edited[files.of[i]] |= versions[i] > 1;
    for (size_t i = 0; !arena->failed && i < count; i++)
        if (edited[files.of[i]])
            rename_row(arena, slots[i], SX_SETTING(DATA),
                       SX_PHRASE(arena, "%s (version %u)", at[i]->settings[SX_SETTING_DATA],
                                 (unsigned)versions[i]));
}

sx_rows sx_with_file_versions(sx_arena *arena, sx_rows rows) {
    row_slot named = SX_NEW(arena, const sx_row *, rows.count),
             *slots = SX_NEW(arena, row_slot, rows.count);
    if (!named || !slots)
        return (sx_rows){0};
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        named[i] = rows.at[i];
        if (sx_row_reads_file(rows.at[i]))
            slots[count++] = &named[i];
    }
    qsort((void *)slots, count, sizeof *slots, oldest_first);
    rename_versions(arena, slots, count);
    return (sx_rows){named, rows.count};
}

/* A new name for one of `all`, or NULL to keep its own. */
typedef const char *naming(sx_arena *arena, const sx_row *row, sx_rows all);

/* Names each group by `columns` after its first row. */
static sx_rows renamed(sx_arena *arena, sx_rows rows, sx_columns columns, sx_column column,
                       naming *name_of) {
    sx_numbering groups = sx_numbered(arena, rows, columns);
    row_slot firsts = SX_NEW(arena, const sx_row *, groups.count);
    row_slot named = SX_NEW(arena, const sx_row *, rows.count);
    const char **names = SX_NEW(arena, const char *, groups.count);
    if (arena->failed)
        return (sx_rows){0};
    for (size_t i = rows.count; i-- > 0;)
        firsts[groups.of[i]] = named[i] = rows.at[i];
    for (size_t g = 0; g < groups.count; g++)
        names[g] = name_of(arena, firsts[g], (sx_rows){firsts, groups.count});
    for (size_t i = 0; i < rows.count; i++)
        if (names[groups.of[i]])
            rename_row(arena, &named[i], column, names[groups.of[i]]);
    return (sx_rows){named, rows.count};
}

static const char *short_path(sx_arena *arena, const sx_row *row, sx_rows all) {
    enum { SHORT = 24 };
    const sx_column data = SX_SETTING(DATA);
    const char *path = sx_text_in(arena, row, data), *name = sx_base_name(path);
    size_t namesakes = 0;
    for (size_t i = 0; strlen(path) > SHORT && i < all.count; i++)
        namesakes += strcmp(sx_base_name(sx_text_in(arena, all.at[i], data)), name) == 0;
    return namesakes == 1 ? name : NULL;
}

sx_rows sx_with_short_paths(sx_arena *arena, sx_rows rows) {
    return renamed(arena, rows, SX_COLUMNS(SX_SETTING(DATA)), SX_SETTING(DATA), short_path);
}

/* The machine's name, with whatever tells it from its namesakes. */
static const char *distinct_name(sx_arena *arena, const sx_row *row, sx_rows all) {
    sx_rows namesakes = sx_keep_like(arena, all, row, SX_COLUMNS(SX_COLUMN(machine)));
    sx_columns identity = sx_pooling_columns();
    const char *difference = "";
    for (const sx_column *column = identity.at; column < identity.at + identity.count; column++) {
        const char *value = sx_text_in(arena, row, *column);
        if (*value && sx_rows_differ(namesakes, *column))
            difference = sx_joined(arena, difference, ", ",
                                   sx_column_holds_number(*column)
                                       ? sx_joined(arena, value, " ", column->name)
                                       : sx_joined(arena, column->name, " ", value));
    }
    const char *name = row->machine ? row->machine : "unnamed machine";
    return *difference ? SX_PHRASE(arena, "%s (%s)", name, difference) : row->machine ? NULL : name;
}

sx_rows sx_with_unique_names(sx_arena *arena, sx_rows rows) {
    return renamed(arena, sx_with_file_versions(arena, rows), sx_pooling_columns(),
                   SX_COLUMN(machine), distinct_name);
}
