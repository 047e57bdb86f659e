/* Which column is the label. It is guessed from the sample, so that most tables are parsed once,
 * and decided from all the rows. */
#include <strings.h>

#include "data/formats/table.h"

enum { MOST_NUMBERED_CLASSES = 100, FEW_CLASSES = 20, MOST_NAMED = 8 };

static bool is_candidate(const sx_table *table, size_t column) {
    return table->targets[column] != SX_TO_NOWHERE;
}

static size_t last_candidate(const sx_table *table) {
    size_t column = table->columns - 1;
    while (column != SX_NO_COLUMN && !is_candidate(table, column))
        column--;
    return column;
}

/* The one column whose name passes the test, if there is just one. */
static size_t only_named(const sx_table *table, bool (*test)(const char *name)) {
    size_t found = SX_NO_COLUMN, count = 0;
    for (size_t j = 0; table->names && j < table->columns; j++)
        if (is_candidate(table, j) && test(table->names[j])) {
            found = j;
            count++;
        }
    return count == 1 ? found : SX_NO_COLUMN;
}

static bool may_be_label_name(const char *name) {
    return !strcasecmp(name, "labels") || !strcasecmp(name, "outcome") || !strcasecmp(name, "y");
}

static bool has_few_sampled_values(const sx_table *table, size_t column) {
    const sx_field *seen[MOST_NUMBERED_CLASSES];
    size_t count = 0, most = table->plan[column].type == SX_WORDS ? SX_COUNT(seen) : FEW_CLASSES;
    for (const sx_sampled *row = table->sample.records;
         row < table->sample.records + table->sample.count; row++) {
        bool known = column >= row->count;
        for (size_t k = 0; k < count && !known; k++)
            known = strcmp(seen[k]->text, row->fields[column].text) == 0;
        if (!known && count == most)
            return false;
        if (!known)
            seen[count++] = &row->fields[column];
    }
    return true;
}

size_t sx_table_guess_label(sx_table *table) {
    size_t named = only_named(table, sx_is_label_name), last = last_candidate(table);
    if (named == SX_NO_COLUMN && table->declared && last != SX_NO_COLUMN && table->declared[last])
        named = last; /* as in Weka */
    table->label_settled = named != SX_NO_COLUMN;
    if (table->label_settled)
        return named;
    size_t guesses[] = {only_named(table, may_be_label_name), last, SX_NO_COLUMN};
    for (size_t j = table->columns; j-- > 0;)
        if (is_candidate(table, j) && table->plan[j].type == SX_WORDS)
            guesses[2] = j;
    for (size_t i = 0; i < SX_COUNT(guesses); i++)
        if (guesses[i] != SX_NO_COLUMN && has_few_sampled_values(table, guesses[i]))
            return guesses[i];
    return SX_NO_COLUMN;
}

static bool holds_two_values(sx_table *table, const sx_raw_rows *rows, size_t column) {
    return sx_table_values(table, rows, column, 2).distinct == 2;
}

static bool holds_two_values_or_repeated_words(sx_table *table, const sx_raw_rows *rows,
                                               size_t column) {
    sx_column_values values = sx_table_values(table, rows, column, 2);
    bool words = values.words && table->plan[column].type == SX_WORDS &&
                 !sx_table_holds_dates(table, column);
    return sx_values_repeat(values) && (values.distinct == 2 || (values.distinct > 2 && words));
}

/* Two values, repeated words, or at most so many repeated whole numbers. */
static bool holds_classes(sx_table *table, const sx_raw_rows *rows, size_t column, size_t most) {
    sx_column_values values = sx_table_values(table, rows, column, most);
    return values.distinct == 2 || (values.distinct > 2 && sx_values_repeat(values) &&
                                    (values.words ? !sx_table_holds_dates(table, column)
                                                  : !values.fractions && values.distinct <= most));
}

static bool could_be_label(sx_table *table, const sx_raw_rows *rows, size_t column) {
    return holds_classes(table, rows, column, FEW_CLASSES);
}

static bool holds_words(sx_table *table, const sx_raw_rows *rows, size_t column) {
    (void)rows;
    return table->plan[column].type == SX_WORDS;
}

typedef struct {
    sx_column_list list;
    size_t last;
} found_columns;

/* The first few columns, other than `except`, that pass the test. */
static found_columns find_columns(sx_table *table, const sx_raw_rows *rows, size_t except,
                                  bool (*test)(sx_table *, const sx_raw_rows *, size_t)) {
    found_columns found = {.last = SX_NO_COLUMN};
    for (size_t j = 0; j < table->columns; j++) {
        if (j == except || !is_candidate(table, j) || !test(table, rows, j))
            continue;
        if (found.list.count == MOST_NAMED) {
            found.list.text = SX_PHRASE(&table->arena, "%s, ...", found.list.text);
            break;
        }
        sx_table_list(table, found.last = j, &found.list);
    }
    return found;
}

/* Beside a column named x, and before others, a y of more than two values is a coordinate. */
static size_t named_and_holding_classes(sx_table *table, const sx_raw_rows *rows) {
    size_t column = only_named(table, may_be_label_name);
    if (column == SX_NO_COLUMN || holds_words(table, rows, column))
        return column;
    bool coordinate = !table->names[column][1] && column != last_candidate(table) &&
                      sx_table_find_name(table, sx_field_of("x")) != SX_NO_COLUMN;
    return holds_classes(table, rows, column, coordinate ? 2 : MOST_NUMBERED_CLASSES)
               ? column
               : SX_NO_COLUMN;
}

/* Of many classes, the user may have chosen one or two. */
static bool holds_the_chosen_class(sx_table *table, const sx_raw_rows *rows, size_t column) {
    const sx_spellings *labels = &table->chunks.items[0].spellings;
    for (size_t i = 0; column == table->label && i < labels->count; i++)
        if (sx_is_chosen_class(&table->request->options, labels->items[i].field))
            return holds_classes(table, rows, column, FEW_CLASSES);
    return false;
}

static sx_status refuse_unknown_label(sx_table *table, const sx_raw_rows *rows, size_t last,
                                      sx_error *error) {
    found_columns found = find_columns(table, rows, last, could_be_label);
    if (!found.list.count)
        found = find_columns(table, rows, last, holds_words);
    if (!found.list.count || holds_words(table, rows, last) ||
        holds_classes(table, rows, last, MOST_NUMBERED_CLASSES))
        sx_table_list(table, last, &found.list);
    return SX_FAIL(error, SX_ERR_INPUT,
                   "it is not clear which column is the label; set label to its name or number. It "
                   "could be column %s%s",
                   found.list.text, sx_table_other_faults(table, SX_NO_COLUMN));
}

/* Where the last column is taken for want of a better one, its classes give a more
 * useful message than a list of columns. */
static sx_status choose_label(sx_table *table, sx_raw_rows *rows, size_t *label, sx_error *error) {
    *label = named_and_holding_classes(table, rows);
    if (*label != SX_NO_COLUMN)
        return SX_OK;
    size_t last = *label = last_candidate(table);
    if (holds_two_values(table, rows, last)) {
        if (rows->x.rows > 2)
            sx_table_note(find_columns(table, rows, last, holds_two_values).list,
                          "the label is the last column, but two values are also all there is in",
                          "(set label to choose)", rows);
        return SX_OK;
    }
    if (holds_the_chosen_class(table, rows, last))
        return SX_OK;
    found_columns found =
        find_columns(table, rows, SX_NO_COLUMN, holds_two_values_or_repeated_words);
    if (found.list.count == 1) {
        *label = found.last;
        if (*label != last)
            sx_table_note(found.list, "the label is",
                          "since no other holds two values or repeated words (set label to choose)",
                          rows);
        return SX_OK;
    }
    bool take_last = sx_given(table->request->options.positive) ||
                     (!found.list.count && rows->x.rows <= table->sample.count &&
                      sx_table_values(table, rows, last, 2).distinct < 2);
    return take_last ? SX_OK : refuse_unknown_label(table, rows, last, error);
}

sx_status sx_table_revise_label(sx_table *table, sx_raw_rows *rows, bool *changed,
                                sx_error *error) {
    size_t label = SX_NO_COLUMN;
    SX_TRY(choose_label(table, rows, &label, error));
    if (label != last_candidate(table))
        rows->reading.last_column =
            sx_table_column_setting(table, last_candidate(table), &rows->arena);
    table->label_settled = true;
    *changed = label != table->label;
    sx_table_set_label(table, label);
    return SX_OK;
}
