/* Which column is the label, and which are the features: chosen for training, or matched to a
 * schema. Until the features are numbered, a column that is still free has the target 0. */
#include <stdio.h>
#include <stdlib.h>

#include "data/formats/table.h"

enum { LIST_TEXT = 400, LONGEST_LISTED = 40 };

/* A list for a message, which ends in "..." when it is full. */
typedef struct {
    char text[LIST_TEXT];
    size_t used, count;
} name_list;

static void list_column(name_list *list, const sx_table *table, size_t column) {
    char *end = list->text + list->used;
    const char *comma = list->count++ ? ", " : "";
    size_t room = LIST_TEXT - list->used;
    if (room < LONGEST_LISTED + sizeof ", , ...")
        snprintf(end, room, ", ...");
    else if (table->names && *table->names[column])
        list->used +=
            (size_t)snprintf(end, room, "%s%.*s", comma, LONGEST_LISTED, table->names[column]);
    else
        list->used += (size_t)snprintf(end, room, "%s%zu", comma, column + 1);
}

static void note_left_out(const name_list *list, const char *why, sx_raw_rows *rows) {
    if (list->count)
        SX_ROWS_NOTE(rows, "left out column%s %s (%s)", sx_plural(list->count), list->text, why);
}

/* An exact name comes before one in another letter case. */
static size_t find_name(const sx_table *table, sx_field name) {
    size_t found = SX_NO_COLUMN;
    for (size_t j = 0; table->names && j < table->columns; j++) {
        sx_field own = sx_field_of(table->names[j]);
        if (own.length == name.length && memcmp(own.text, name.text, name.length) == 0)
            return j;
        if (found == SX_NO_COLUMN && sx_word_compare(own, name) == 0)
            found = j;
    }
    return found;
}

static sx_status find_column(const sx_table *table, const char *setting, sx_field wanted,
                             size_t *column, sx_error *error) {
    double number = 0;
    *column = find_name(table, wanted);
    if (*column == SX_NO_COLUMN && sx_field_number(wanted, '.', &number) && number >= 1 &&
        number <= (double)table->columns && number == (double)(size_t)number)
        *column = (size_t)number - 1;
    if (*column != SX_NO_COLUMN)
        return SX_OK;
    name_list names = {0};
    for (size_t j = 0; table->names && j < table->columns; j++)
        list_column(&names, table, j);
    return SX_FAIL(error, SX_ERR_INPUT,
                   "%s: there is no column \"%.*s\"; give a number from 1 to %zu%s%s", setting,
                   (int)sx_min(wanted.length, 80), wanted.text, table->columns,
                   table->names ? ", or one of " : ", as the file has no header", names.text);
}

static sx_status drop_each(sx_table *table, sx_records *list, sx_raw_rows *rows, sx_error *error) {
    name_list dropped = {0};
    SX_TRY(sx_records_next(list, error));
    for (size_t i = 0, column = 0; i < list->count; i++) {
        if (!list->fields[i].length)
            continue;
        SX_TRY(find_column(table, "drop", list->fields[i], &column, error));
        table->targets[column] = SX_TO_NOWHERE;
        list_column(&dropped, table, column);
    }
    note_left_out(&dropped, "as asked", rows);
    return SX_OK;
}

static sx_status apply_options(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    const sx_read_options *options = &table->request->options;
    if (sx_given(options->drop)) {
        sx_source text = {.name = "drop", options->drop, options->drop + strlen(options->drop)};
        sx_records list;
        sx_records_open(&list, &text, &(sx_dialect){.delimiter = ',', .start = text.begin});
        sx_status status = drop_each(table, &list, rows, error);
        sx_records_close(&list);
        SX_TRY(status);
    }
    if (!sx_given(options->label))
        return SX_OK;
    SX_TRY(find_column(table, "label", sx_field_trimmed(sx_field_of(options->label)), &table->label,
                       error));
    if (table->targets[table->label] == SX_TO_NOWHERE)
        return SX_FAIL(error, SX_ERR_INPUT, "the label column is also among those to drop");
    table->targets[table->label] = SX_TO_LABEL;
    return SX_OK;
}

/* "Unnamed: 0" is what pandas calls an unnamed first column that it has read and saved again. */
static void drop_identifiers(sx_table *table, sx_raw_rows *rows) {
    name_list dropped = {0};
    for (size_t j = 0; table->names && j < table->columns; j++) {
        const char *name = table->names[j];
        if (table->targets[j] == 0 &&
            (sx_is_id_name(name) || (j == 0 && !*name) || strcmp(name, "Unnamed: 0") == 0)) {
            table->targets[j] = SX_TO_NOWHERE;
            list_column(&dropped, table, j);
        }
    }
    note_left_out(&dropped, "row names or ids", rows);
}

typedef struct {
    size_t count, first, last;
    size_t label_named, label_name_count;
} free_columns;

static free_columns survey_free(const sx_table *table) {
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

static void set_label(sx_table *table, size_t column) {
    table->label = column;
    if (column != SX_NO_COLUMN)
        table->targets[column] = SX_TO_LABEL;
}

static void number_free_columns(sx_table *table) {
    for (size_t j = 0; j < table->columns; j++)
        if (table->targets[j] == 0)
            table->targets[j] = (int32_t)table->dims++;
}

static sx_status write_schema(const sx_table *table, sx_raw_rows *rows, sx_error *error) {
    sx_arena *arena = &rows->arena;
    uint32_t *columns = SX_NEW(arena, uint32_t, table->dims);
    const char **names = table->names ? SX_NEW(arena, const char *, table->dims) : NULL;
    for (size_t j = 0; j < table->columns && !arena->failed; j++) {
        int32_t target = table->targets[j];
        const char *name =
            names ? sx_arena_text(arena, table->names[j], strlen(table->names[j])) : NULL;
        if (target == SX_TO_LABEL)
            rows->schema.label = name;
        if (target >= 0)
            columns[target] = (uint32_t)j + 1;
        if (target >= 0 && names)
            names[target] = name;
    }
    rows->schema.names = names;
    rows->schema.feature_columns = columns;
    rows->schema.column_count = table->columns;
    rows->schema.label_column = table->label + 1;
    return arena->failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

static sx_status choose_for_training(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    drop_identifiers(table, rows);
    free_columns left = survey_free(table);
    if (table->label == SX_NO_COLUMN) {
        set_label(table, left.label_name_count == 1 ? left.label_named : left.last);
        if (left.label_name_count > 1)
            SX_ROWS_NOTE(rows,
                         "%zu columns are named like a label, so the last column is taken; "
                         "set label to choose",
                         left.label_name_count);
    }
    number_free_columns(table);
    if (!table->dims)
        return SX_FAIL(error, SX_ERR_INPUT, "%s",
                       table->columns > 1
                           ? "no column is left to be a feature"
                           : "there is only one column, and training needs a feature and a label; "
                             "if something unusual separates the columns, set delimiter");
    return write_schema(table, rows, error);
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
    for (size_t k = 0, at = 0; k < schema->dims; k++, at++) {
        at = find_sorted(offered, at, count, wanted[k].name);
        if (at == count)
            return SX_FAIL(error, SX_ERR_INPUT,
                           "there is no column \"%.80s\", which is a feature of the training data",
                           wanted[k].name.text);
        if (recurs(offered, at, count) && !recurs(wanted, k, schema->dims))
            return SX_FAIL(error, SX_ERR_INPUT,
                           "columns %zu and %zu are both named \"%.80s\"; rename the one that is "
                           "not the feature",
                           offered[at].place + 1, offered[at + 1].place + 1, wanted[k].name.text);
        table->targets[offered[at].place] = (int32_t)wanted[k].place;
    }
    table->dims = schema->dims;
    return SX_OK;
}

static sx_status match_by_name(sx_table *table, const sx_schema *schema, sx_raw_rows *rows,
                               sx_error *error) {
    SX_TRY(match_features(table, schema, error));
    size_t label = schema->label ? find_name(table, sx_field_of(schema->label)) : SX_NO_COLUMN;
    name_list unused = {0};
    for (size_t j = 0; j < table->columns; j++) {
        if (table->targets[j] != SX_TO_NOWHERE)
            continue;
        if (table->label == SX_NO_COLUMN &&
            (label == SX_NO_COLUMN ? sx_is_label_name(table->names[j]) : j == label))
            set_label(table, j);
        else
            list_column(&unused, table, j);
    }
    note_left_out(&unused, "not in the model", rows);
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
    set_label(table, labelled ? schema->label_column - 1 : SX_NO_COLUMN);
}

static bool holds_known_labels(const sx_table *table, size_t column, const sx_schema *schema) {
    for (size_t i = 0; i < table->sample.count; i++) {
        const sx_sampled *row = &table->sample.records[i];
        if (column < row->count && row->kinds[column] == SX_NUMBER &&
            sx_label_compare(row->fields[column], sx_field_of(schema->positive)) != 0 &&
            sx_label_compare(row->fields[column], sx_field_of(schema->negative)) != 0)
            return false;
    }
    return true;
}

static sx_status match_by_place(sx_table *table, const sx_schema *schema, sx_raw_rows *rows,
                                sx_error *error) {
    bool plain = schema->feature_columns && survey_free(table).count == table->columns;
    drop_identifiers(table, rows);
    free_columns left = survey_free(table);
    if (plain && left.count == table->columns && table->columns == schema->column_count) {
        repeat_layout(table, schema, true);
        return SX_OK;
    }
    bool label_first = schema->feature_columns && schema->label_column < schema->feature_columns[0];
    size_t label = label_first ? left.first : left.last;
    label = left.label_name_count == 1 ? left.label_named : label;
    /* One column more than the features may be the label, or a column that training left out. */
    bool like_training = plain && table->columns + 1 == schema->column_count;
    bool labelled = table->label == SX_NO_COLUMN && left.count == schema->dims + 1 &&
                    (!like_training || holds_known_labels(table, label, schema));
    if (labelled)
        set_label(table, label);
    if (labelled || left.count == schema->dims)
        number_free_columns(table);
    else if (like_training)
        repeat_layout(table, schema, false);
    else
        return SX_FAIL(error, SX_ERR_INPUT,
                       "it has %zu column%s, but the training data has %zu feature%s, to which "
                       "a label may be added",
                       left.count, sx_plural(left.count), schema->dims, sx_plural(schema->dims));
    return SX_OK;
}

sx_status sx_table_choose_columns(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    table->label = SX_NO_COLUMN;
    table->targets = SX_ZEROS(&table->arena, int32_t, table->columns);
    if (!table->targets)
        return SX_OUT_OF_MEMORY(error);
    SX_TRY(apply_options(table, rows, error));
    const sx_schema *schema = table->request->schema;
    if (!schema)
        return choose_for_training(table, rows, error);
    if (schema->names && table->names)
        return match_by_name(table, schema, rows, error);
    table->by_place = true;
    return match_by_place(table, schema, rows, error);
}
