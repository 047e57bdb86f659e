/* Matching a table's columns to those of the training data, by name or by place. Until they are
 * numbered, a column that is still free has the target 0. */
#include <stdlib.h>

#include "data/formats/table.h"

static bool continues_a_column(const sx_schema *schema, size_t feature) {
    return feature && schema->categories && schema->categories[feature] &&
           schema->feature_columns[feature] == schema->feature_columns[feature - 1];
}

static void *gather(sx_table *table, const void *items, size_t size, size_t count) {
    char *gathered = items ? sx_arena_alloc(&table->arena, count, size) : NULL;
    for (size_t k = 0; gathered && k < count; k++)
        memcpy(gathered + k * size, (const char *)items + table->first_features[k] * size, size);
    return gathered;
}

sx_status sx_table_collapse_schema(sx_table *table, sx_error *error) {
    const sx_schema *full = table->request->schema;
    if (!full)
        return SX_OK;
    SX_TRY(sx_storage_check("a table for this model", 0, full->dims,
                            full->categories ? 0 : SX_DENSE, 0, error));
    size_t *firsts = SX_NEW(&table->arena, size_t, full->dims + 1), count = 0;
    sx_schema *schema = SX_NEW(&table->arena, sx_schema, 1);
    if (!firsts || !schema)
        return SX_OUT_OF_MEMORY(error);
    for (size_t k = 0; k < full->dims; k++)
        if (!continues_a_column(full, k))
            firsts[count++] = k;
    firsts[count] = full->dims;
    table->first_features = firsts;
    table->schema = schema;
    *schema = *full;
    schema->dims = count;
    schema->names = gather(table, full->names, sizeof *full->names, count);
    schema->categories = gather(table, full->categories, sizeof *full->categories, count);
    schema->feature_columns = gather(table, full->feature_columns, sizeof(uint32_t), count);
    schema->offset = gather(table, full->offset, sizeof(double), count);
    schema->divisor = gather(table, full->divisor, sizeof(double), count);
    return table->arena.failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

typedef struct {
    size_t count, first, last;
    size_t label_named, label_name_count;
} free_columns;

static free_columns count_free(const sx_table *table) {
    free_columns found = {0, SX_NO_COLUMN, SX_NO_COLUMN, SX_NO_COLUMN, 0};
    for (size_t j = 0; j < table->columns; j++) {
        if (table->targets[j] != 0)
            continue;
        found.first = found.count++ ? found.first : j;
        found.last = j;
        if (table->names && sx_is_label_name(table->names[j])) {
            found.label_named = j;
            found.label_name_count++;
        }
    }
    return found;
}

static void mark_label(sx_table *table, size_t column) {
    table->label = column;
    if (column != SX_NO_COLUMN)
        table->targets[column] = SX_TO_LABEL;
}

typedef struct {
    sx_field name;
    size_t place;
} placed_name;

static int by_name_then_place(const void *left, const void *right) {
    const placed_name *a = left, *b = right;
    int order = sx_word_compare(a->name, b->name);
    if (!order)
        order = strcmp(a->name.text, b->name.text);
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

/* The first of the sorted names from `at` on that matches, exactly if any does; else `count`. */
static size_t find_sorted(const placed_name *names, size_t at, size_t count, sx_field wanted) {
    while (at < count && sx_word_compare(names[at].name, wanted) < 0)
        at++;
    size_t found = count;
    for (; at < count && sx_word_compare(names[at].name, wanted) == 0; at++) {
        if (strcmp(names[at].name.text, wanted.text) == 0)
            return at;
        found = sx_min(found, at);
    }
    return found;
}

static bool recurs(const placed_name *names, size_t at, size_t count) {
    return at + 1 < count && strcmp(names[at].name.text, names[at + 1].name.text) == 0;
}

/* Both lists are sorted and walked together, so repeated names pair up in their order. */
static sx_status match_features(sx_table *table, const sx_schema *schema, sx_error *error) {
    placed_name *wanted = SX_NEW(&table->arena, placed_name, schema->dims);
    placed_name *offered = SX_NEW(&table->arena, placed_name, table->columns);
    if (!wanted || !offered)
        return SX_OUT_OF_MEMORY(error);
    size_t count = 0;
    for (size_t j = 0; j < table->columns; j++)
        if (table->targets[j] == 0) {
            offered[count++] = (placed_name){sx_field_of(table->names[j]), j};
            table->targets[j] = SX_TO_NOWHERE;
        }
    for (size_t k = 0; k < schema->dims; k++)
        wanted[k] = (placed_name){sx_field_of(schema->names[k]), k};
    qsort(offered, count, sizeof *offered, by_name_then_place);
    qsort(wanted, schema->dims, sizeof *wanted, by_name_then_place);
    const char *lacking = "";
    for (size_t k = 0, from = 0; k < schema->dims && strlen(lacking) < SX_LONGEST_LIST; k++) {
        size_t at = find_sorted(offered, from, count, wanted[k].name);
        if (at == count) {
            lacking = sx_joined(&table->arena, lacking, ", ",
                                SX_PHRASE(&table->arena, "\"%.80s\"", wanted[k].name.text));
            continue;
        }
        from = at + 1;
        if (recurs(offered, at, count) && !recurs(wanted, k, schema->dims))
            return SX_FAIL(error, SX_ERR_INPUT,
                           "columns %zu and %zu are both named \"%.80s\"; rename the one that is "
                           "not the feature",
                           offered[at].place + 1, offered[at + 1].place + 1, wanted[k].name.text);
        table->targets[offered[at].place] = (int32_t)wanted[k].place;
    }
    table->dims = schema->dims;
    if (*lacking)
        return SX_FAIL(error, SX_ERR_INPUT, "there is no column %s%s, which the model needs",
                       lacking, strlen(lacking) < SX_LONGEST_LIST ? "" : ", ...");
    return SX_OK;
}

static sx_status match_by_name(sx_table *table, const sx_schema *schema, sx_raw_rows *rows,
                               sx_error *error) {
    SX_TRY(match_features(table, schema, error));
    size_t label =
        schema->label ? sx_table_find_name(table, sx_field_of(schema->label)) : SX_NO_COLUMN;
    sx_column_list unused = {0};
    for (size_t j = 0; j < table->columns; j++) {
        if (table->targets[j] != SX_TO_NOWHERE)
            continue;
        if (table->label == SX_NO_COLUMN &&
            (label == SX_NO_COLUMN ? sx_is_label_name(table->names[j]) : j == label))
            mark_label(table, j);
        else
            sx_table_list(table, j, &unused);
    }
    sx_table_note(unused, "left out", "(not in the model)", rows);
    return SX_OK;
}

/* The training file's own layout, with its label column or without. */
static void repeat_layout(sx_table *table, const sx_schema *schema, bool labelled) {
    for (size_t j = 0; j < table->columns; j++)
        table->targets[j] = SX_TO_NOWHERE;
    for (size_t k = 0; k < schema->dims; k++) {
        size_t column = schema->feature_columns[k];
        table->targets[column - 1 - (!labelled && column > schema->label_column)] = (int32_t)k;
    }
    table->dims = schema->dims;
    mark_label(table, labelled ? schema->label_column - 1 : SX_NO_COLUMN);
}

/* Words that are no classes may stand among those that are; numbers may not. */
static bool holds_known_labels(const sx_table *table, size_t column, const sx_schema *schema) {
    bool known = false, unknown = false;
    for (size_t i = 0; i < table->sample.count; i++) {
        const sx_sampled *row = &table->sample.records[i];
        if (column >= row->count)
            continue;
        if (sx_find_class(schema, row->fields[column]) != SX_NO_CLASS)
            known = true;
        else if (row->kinds[column] == SX_NUMBER)
            return false;
        else
            unknown |= row->kinds[column] == SX_WORD || row->kinds[column] == SX_EMPTY;
    }
    return known || !unknown;
}

static sx_status match_by_place(sx_table *table, const sx_schema *schema, sx_raw_rows *rows,
                                sx_error *error) {
    bool plain = schema->feature_columns && count_free(table).count == table->columns;
    sx_table_drop_row_names(table, rows);
    free_columns left = count_free(table);
    if (table->request->intent == SX_TO_PREDICT || table->names || schema->names)
        SX_ROWS_NOTE(rows, "matched the columns by place, since %s no header",
                     table->names ? "the training data had" : "this file has");
    if (plain && left.count == table->columns && table->columns == schema->column_count) {
        repeat_layout(table, schema, true);
        return SX_OK;
    }
    bool label_first = schema->label_column && schema->feature_columns &&
                       schema->label_column < schema->feature_columns[0];
    size_t label = label_first ? left.first : left.last;
    label = left.label_name_count == 1 ? left.label_named : label;
    /* One column more than the features may be the label, or a column that training left out. */
    bool like_training =
        plain && schema->label_column && table->columns + 1 == schema->column_count;
    bool labelled = table->label == SX_NO_COLUMN && left.count == schema->dims + 1 &&
                    (!like_training || holds_known_labels(table, label, schema));
    if (labelled)
        mark_label(table, label);
    if (labelled || left.count == schema->dims)
        sx_table_set_label(table, table->label);
    else if (like_training)
        repeat_layout(table, schema, false);
    else
        return SX_FAIL(error, SX_ERR_INPUT,
                       "it has %zu column%s, but the training data has %zu feature%s%s, to which "
                       "a label may be added",
                       left.count, sx_plural(left.count), schema->dims, sx_plural(schema->dims),
                       schema->categories ? " before encoding" : "");
    return SX_OK;
}

sx_status sx_table_match_schema(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    const sx_schema *schema = table->schema;
    table->label_settled = true;
    table->by_place = !schema->names || !table->names;
    SX_TRY(table->by_place ? match_by_place(table, schema, rows, error)
                           : match_by_name(table, schema, rows, error));
    for (size_t j = 0; j < table->columns; j++) {
        int32_t target = table->targets[j];
        bool words = target >= 0 && schema->categories && schema->categories[target];
        table->plan[j] = (sx_column){.type = words ? SX_WORDS : SX_BOOLEANS, .settled = true};
    }
    return SX_OK;
}
