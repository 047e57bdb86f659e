/* What is to become of each column, as far as the settings, the header and the sample tell. */
#include <math.h>
#include <strings.h>

#include "data/formats/table.h"

const char *sx_table_column_text(sx_table *table, size_t column) {
    if (table->names && *table->names[column])
        return SX_PHRASE(&table->arena, "column %zu (%.60s)", column + 1, table->names[column]);
    return SX_PHRASE(&table->arena, "column %zu", column + 1);
}

void sx_table_list(sx_table *table, size_t column, sx_column_list *list) {
    sx_arena *arena = &table->arena;
    const char *text = sx_or_empty(list->text), *comma = list->count++ ? ", " : "";
    size_t length = strlen(text);
    if (length > SX_LONGEST_LIST)
        list->text = strcmp(text + length - 3, "...") ? SX_PHRASE(arena, "%s, ...", text) : text;
    else if (table->names && *table->names[column])
        list->text = SX_PHRASE(arena, "%s%s%.40s", text, comma, table->names[column]);
    else
        list->text = SX_PHRASE(arena, "%s%s%zu", text, comma, column + 1);
}

void sx_table_note(sx_column_list list, const char *before, const char *after, sx_raw_rows *rows) {
    if (list.count)
        SX_ROWS_NOTE(rows, "%s column%s %s %s", before, sx_plural(list.count), list.text, after);
}

size_t sx_table_find_name(const sx_table *table, sx_field name) {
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

const char *sx_table_column_setting(const sx_table *table, size_t column, sx_arena *arena) {
    const char *number = SX_PHRASE(arena, "%zu", column + 1);
    return sx_table_find_name(table, sx_field_of(number)) == SX_NO_COLUMN
               ? number
               : SX_PHRASE(arena, "%s", table->names[column]);
}

size_t sx_table_sampled(const sx_table *table, size_t column, sx_field_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < table->sample.count; i++) {
        const sx_sampled *row = &table->sample.records[i];
        count += column < row->count && row->kinds[column] == kind;
    }
    return count;
}

void sx_table_set_label(sx_table *table, size_t column) {
    table->label = column;
    table->dims = 0;
    for (size_t j = 0; j < table->columns; j++)
        if (table->targets[j] != SX_TO_NOWHERE)
            table->targets[j] = j == column ? SX_TO_LABEL : (int32_t)table->dims++;
}

static size_t find_name_or_number(const sx_table *table, sx_field wanted) {
    wanted = sx_field_trimmed(wanted);
    size_t column = wanted.length ? sx_table_find_name(table, wanted) : SX_NO_COLUMN;
    double number = 0;
    if (column == SX_NO_COLUMN && sx_field_number(wanted, '.', &number) && number >= 1 &&
        number <= (double)table->columns && number == floor(number))
        return (size_t)number - 1;
    return column;
}

static sx_status no_column(sx_table *table, const char *setting, sx_field wanted, sx_error *error) {
    sx_column_list names = {0};
    for (size_t j = 0; table->names && j < table->columns; j++)
        sx_table_list(table, j, &names);
    return SX_FAIL(
        error, SX_ERR_INPUT, "%s: there is no column \"%.*s\"; give a number from 1 to %zu%s%s",
        setting, (int)sx_min(wanted.length, 80), wanted.text, table->columns,
        table->names ? ", or one of " : ", as no header was found", sx_or_empty(names.text));
}

/* One column, or two with "-" or ".." between them. The span is empty if it is neither. */
static sx_span find_range(const sx_table *table, sx_field item) {
    size_t first = find_name_or_number(table, item), last = first;
    for (size_t at = 1; at < item.length && (first == SX_NO_COLUMN || last == SX_NO_COLUMN); at++) {
        size_t after = at + (item.text[at] == '-' ? 1 : 2);
        if (item.text[at] != '-' && strncmp(item.text + at, "..", 2) != 0)
            continue;
        first = find_name_or_number(table, (sx_field){item.text, at});
        last = find_name_or_number(table, (sx_field){item.text + after, item.length - after});
    }
    if (first == SX_NO_COLUMN || last == SX_NO_COLUMN)
        return (sx_span){0, 0};
    return (sx_span){sx_min(first, last), sx_max(first, last) + 1};
}

static sx_status mark_items(sx_table *table, const char *setting, sx_records *list, bool *marks,
                            sx_error *error) {
    SX_TRY(sx_records_next(list, error));
    for (const sx_field *item = list->fields; item && item < list->fields + list->count; item++) {
        sx_span range = find_range(table, *item);
        if (item->length && !range.end)
            return no_column(table, setting, *item, error);
        memset(marks + range.begin, true, range.end - range.begin);
    }
    return SX_OK;
}

/* Gives a flag for each column that says whether the setting lists it. */
static sx_status mark_listed(sx_table *table, const char *setting, const char *text, bool **marks,
                             sx_error *error) {
    *marks = SX_ZEROS(&table->arena, bool, table->columns);
    if (!*marks || !sx_given(text))
        return *marks ? SX_OK : SX_OUT_OF_MEMORY(error);
    sx_source source = {.name = setting, text, text + strlen(text)};
    sx_records list;
    sx_records_open(&list, &source, &(sx_dialect){.delimiter = ',', .start = text});
    sx_status status = mark_items(table, setting, &list, *marks, error);
    sx_records_close(&list);
    return status;
}

static sx_status apply_options(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    const sx_read_options *options = &table->request->options;
    bool *dropped = NULL, *kept = NULL;
    SX_TRY(mark_listed(table, "drop", options->drop, &dropped, error));
    SX_TRY(mark_listed(table, "keep", options->keep, &kept, error));
    sx_column_list list = {0};
    for (size_t j = 0; j < table->columns; j++) {
        table->plan[j].kept = kept[j];
        table->targets[j] = dropped[j] ? SX_TO_NOWHERE : 0;
        if (dropped[j] && kept[j])
            return SX_FAIL(error, SX_ERR_INPUT, "%s is in both drop and keep",
                           sx_table_column_text(table, j));
        if (dropped[j])
            sx_table_list(table, j, &list);
    }
    sx_table_note(list, "left out", "(as asked)", rows);
    if (!sx_given(options->label))
        return SX_OK;
    table->label = find_name_or_number(table, sx_field_of(options->label));
    if (table->label == SX_NO_COLUMN)
        return no_column(table, "label", sx_field_of(options->label), error);
    if (dropped[table->label])
        return SX_FAIL(error, SX_ERR_INPUT, "the label column is also among those to drop");
    table->targets[table->label] = SX_TO_LABEL;
    return SX_OK;
}

/* pandas saves each level of its index as an unnamed column in front, and calls the first
 * "Unnamed: 0" when it has read it and saves it again. */
static bool names_the_rows(const sx_table *table, size_t column) {
    const char *name = table->names[column];
    bool in_front = !*name;
    for (size_t j = 0; in_front && j < column; j++)
        in_front = !*table->names[j];
    return table->targets[column] >= 0 && !table->plan[column].kept &&
           (sx_is_id_name(name) || in_front || strcmp(name, "Unnamed: 0") == 0);
}

void sx_table_drop_row_names(sx_table *table, sx_raw_rows *rows) {
    size_t others = 0, needed = table->schema || table->label_settled ? 1 : 2;
    for (size_t j = 0; table->names && j < table->columns; j++)
        others += table->targets[j] >= 0 && !names_the_rows(table, j);
    sx_column_list list = {0};
    for (size_t j = 0; others >= needed && j < table->columns; j++)
        if (names_the_rows(table, j)) {
            table->targets[j] = SX_TO_NOWHERE;
            sx_table_list(table, j, &list);
        }
    sx_table_note(list, "left out", "(row names or ids)", rows);
}

static sx_column_type sampled_type(const sx_table *table, size_t column) {
    size_t words = sx_table_sampled(table, column, SX_WORD), booleans = 0;
    if (words <= sx_table_sampled(table, column, SX_NUMBER))
        return SX_NUMBERS;
    for (size_t i = 0; i < table->sample.count; i++) {
        const sx_sampled *row = &table->sample.records[i];
        double value = 0;
        booleans += column < row->count && sx_field_boolean(row->fields[column], &value);
    }
    return booleans == words ? SX_BOOLEANS : SX_WORDS;
}

static sx_status plan_training(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    table->label_settled = table->label != SX_NO_COLUMN || sx_given(table->request->options.labels);
    sx_table_drop_row_names(table, rows);
    for (size_t j = 0; j < table->columns; j++) {
        sx_column_type type = sampled_type(table, j);
        table->plan[j].settled = table->declared && table->declared[j] && type != SX_BOOLEANS;
        table->plan[j].type = table->plan[j].settled ? SX_WORDS : type;
    }
    sx_table_set_label(table, table->label_settled ? table->label : sx_table_guess_label(table));
    bool label_among_them = table->label == SX_NO_COLUMN && !table->label_settled;
    if (table->dims > label_among_them)
        return SX_OK;
    return SX_FAIL(error, SX_ERR_INPUT, "%s",
                   table->columns > 1
                       ? "no column is left to be a feature"
                       : "there is only one column, and training needs a feature and a label; "
                         "if something unusual separates the columns, set delimiter");
}

sx_status sx_table_plan(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    table->label = SX_NO_COLUMN;
    table->targets = SX_ZEROS(&table->arena, int32_t, table->columns);
    table->plan = SX_ZEROS(&table->arena, sx_column, table->columns);
    if (table->arena.failed)
        return SX_OUT_OF_MEMORY(error);
    SX_TRY(apply_options(table, rows, error));
    SX_TRY(table->schema ? sx_table_match_schema(table, rows, error)
                         : plan_training(table, rows, error));
    /* Only where a number is due can "# " not be the start of a row. */
    table->has_comments =
        !table->declared && sampled_type(table, 0) == SX_NUMBERS && table->plan[0].type != SX_WORDS;
    return SX_OK;
}
