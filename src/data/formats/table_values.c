/* What a parsed column holds: numbers or words, few values or many, dates, identifiers. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "data/distinct.h"
#include "data/formats/table.h"

enum { MOST_COUNTED = 128, MOST_SORTED = 2048, FEWEST_COUNTED_ROWS = 20 };
enum { FEW_NUMBERS = 10, MANY_WORDS = 20, FEWEST_WORD_ROWS = 5, ROWS_A_WORD = 20 };
#define DIGITS "0123456789"

static bool is_letter(char c) {
    return (c | ' ') >= 'a' && (c | ' ') <= 'z';
}

static const sx_spellings *words_of(const sx_table *table, size_t column) {
    return column == table->label ? &table->chunks.items[0].spellings : &table->parts[column].words;
}

/* Among very many words, those that differ only in letter case do not matter. */
static sx_column_values count_words(sx_table *table, size_t column) {
    const sx_spellings *words = words_of(table, column);
    sx_distinct distinct = words->count > MOST_SORTED
                               ? (sx_distinct){words->items, .count = words->count}
                               : sx_distinct_values(words, &table->arena);
    const sx_spelling *items = distinct.items;
    sx_column_values values = {0};
    for (size_t i = 0; i < distinct.count; i++) {
        if (sx_field_missing(items[i].field) &&
            !sx_is_chosen_class(&table->request->options, items[i].field))
            continue;
        double number = sx_label_number(items[i].field);
        values.distinct++;
        values.rows += items[i].rows;
        values.words |= isnan(number);
        values.fractions |= number > floor(number);
    }
    if (table->parts[column].overflowed)
        values.distinct = values.rows;
    return values;
}

static const double *first_value(const sx_table *table, const sx_raw_rows *rows, size_t column) {
    return rows->x.values + table->targets[column];
}

sx_column_values sx_table_values(sx_table *table, const sx_raw_rows *rows, size_t column,
                                 size_t most) {
    if (column == table->label || table->plan[column].type == SX_WORDS)
        return count_words(table, column);
    sx_column_values values = {.rows = rows->x.rows - table->parts[column].missing};
    const double *x = first_value(table, rows, column);
    double seen[MOST_COUNTED + 1];
    for (size_t i = 0; i < rows->x.rows && values.distinct <= sx_min(most, MOST_COUNTED); i++) {
        double value = x[i * table->dims];
        bool known = isnan(value);
        for (size_t k = 0; k < values.distinct; k++)
            known |= seen[k] == value;
        if (!known) {
            seen[values.distinct++] = value;
            values.fractions |= value > floor(value);
        }
    }
    return values;
}

/* A column with both numbers and words is text if the words are many, as in ticket codes, or if it
 * has few numbers and the words are common, as in 2, 3, 4 and "more". Other words are mistakes. */
static sx_column_type type_of_words(const sx_spellings *spellings) {
    size_t words = 0, word_rows = 0, numbers = 0, number_rows = 0, booleans = 0;
    for (const sx_spelling *item = spellings->items; item < spellings->items + spellings->count;
         item++) {
        sx_field_kind kind = sx_field_kind_of(item->field);
        double value = 0;
        booleans += sx_field_boolean(item->field, &value);
        if (kind < SX_NUMBER)
            continue;
        ++*(kind == SX_WORD ? &words : &numbers);
        *(kind == SX_WORD ? &word_rows : &number_rows) += item->rows;
    }
    if (words && words == booleans && !numbers)
        return SX_BOOLEANS;
    bool common = word_rows > number_rows || (word_rows >= FEWEST_WORD_ROWS &&
                                              word_rows * ROWS_A_WORD >= word_rows + number_rows);
    return common && (words > MANY_WORDS || numbers <= sx_max(FEW_NUMBERS, words)) ? SX_WORDS
                                                                                   : SX_NUMBERS;
}

/* A number with a point, and at most a few characters around it: USD 2.50, [0.3], <0.1, 1.0D+00.
 * Codes such as E11.9 and 1.2.3 are none. */
static bool holds_a_fraction(const char *text) {
    enum { MOST_AROUND = 4 };
    size_t before = strcspn(text, DIGITS);
    const char *point = text + before + strspn(text + before, DIGITS);
    if (*point != '.' || !strspn(point + 1, DIGITS) || (before && is_letter(text[before - 1])))
        return false;
    const char *rest = point + 1 + strspn(point + 1, DIGITS);
    return before <= MOST_AROUND && strlen(rest) <= MOST_AROUND && *rest != '.';
}

/* Numbers with a unit or other marks, too varied to be categories as "36 months" and "60 months"
 * are. */
static bool holds_quantities(sx_table *table, size_t column) {
    const sx_spellings *words = &table->parts[column].words;
    const char *first = NULL;
    size_t with_unit = 0, alike = 0, fractions = 0;
    for (size_t i = 0; i < words->count; i++) {
        const char *unit = sx_unit_of(words->items[i].field);
        first = first ? first : unit;
        with_unit += unit != NULL;
        alike += unit && strcasecmp(unit, first) == 0;
        fractions += holds_a_fraction(words->items[i].field.text);
    }
    size_t quantities = sx_max(fractions, 3 * alike > with_unit ? with_unit : 0);
    return 2 * quantities > words->count &&
           (quantities > MANY_WORDS || !sx_values_repeat(count_words(table, column)));
}

/* Of a column that was parsed as words. `keep` makes categories of any values that repeat. */
static sx_column_type final_type(sx_table *table, size_t column) {
    sx_column_type type = type_of_words(&table->parts[column].words);
    if (!table->plan[column].kept)
        return holds_quantities(table, column) ? SX_NUMBERS : type;
    return type == SX_NUMBERS && sx_values_repeat(count_words(table, column)) ? SX_WORDS : type;
}

/* A column of numbers that holds anything else is parsed as words, so that all of them can be seen.
 */
void sx_table_revise_types(sx_table *table, bool *changed) {
    for (size_t j = 0; j < table->columns; j++) {
        sx_column *column = &table->plan[j];
        if (table->targets[j] < 0 || column->settled ||
            (column->type != SX_WORDS && !table->parts[j].first_bad))
            continue;
        column->settled = column->type == SX_WORDS;
        sx_column_type type = column->settled ? final_type(table, j) : SX_WORDS;
        *changed |= type != column->type;
        column->type = type;
    }
}

/* Three parts with the same mark between them: 2024-03-01, 1.3.24, 1 Mar 2024, 12:30:00. */
static bool starts_with_a_date(const char *text) {
    char marks[2] = "", middle[4] = "", last[3] = "";
    return sscanf(text, "%*4[0-9]%1[-/.: ]%3[0-9A-Za-z]%c%2[0-9]", marks, middle, marks + 1,
                  last) == 4 &&
           marks[0] == marks[1] && last[1];
}

bool sx_table_holds_dates(const sx_table *table, size_t column) {
    const sx_spellings *words = words_of(table, column);
    size_t dates = 0;
    for (size_t i = 0; i < words->count; i++)
        dates += starts_with_a_date(words->items[i].field.text);
    return 2 * dates > words->count;
}

/* "index", "customer_id", "SK_ID_CURR", "PassengerId", "Serial No.". */
static bool is_identifier_name(const char *name) {
    static const char *const alone[] = {
        "idx", "index",    "key",     "uid",    "no",         "nr",      "num",      "number",
        "row", "rownames", "rowname", "rowid",  "rownumber",  "serial",  "serialno", "slno",
        "sno", "srno",     "unnamed", "userid", "customerid", "instant", ""};
    char letters[16];
    size_t count = 0;
    for (const char *at = name; *at && count < sizeof letters - 1; at++)
        if (is_letter(*at) || *at & 128)
            letters[count++] = *at;
    letters[count] = '\0';
    for (size_t i = 0; i < SX_COUNT(alone); i++)
        if (strcasecmp(letters, alone[i]) == 0)
            return count || strcmp(name, "#") == 0;
    for (const char *at = name; (at = strcasestr(at, "id")); at++)
        if ((at == name || !is_letter(at[-1]) || (*at == 'I' && at[-1] >= 'a')) &&
            !is_letter(at[2]))
            return true;
    return false;
}

static int by_value(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static bool are_different_whole_numbers(sx_table *table, const double *x, size_t count) {
    bool ascending = true;
    for (size_t i = 0; i < count; i++) {
        double value = x[i * table->dims];
        if (value != floor(value))
            return false;
        ascending &= !i || value > x[(i - 1) * table->dims];
    }
    if (ascending)
        return true;
    sx_arena_mark mark = sx_arena_here(&table->arena);
    double *sorted = SX_NEW(&table->arena, double, count);
    if (!sorted)
        return false;
    for (size_t i = 0; i < count; i++)
        sorted[i] = x[i * table->dims];
    qsort(sorted, count, sizeof *sorted, by_value);
    size_t same = 0;
    for (size_t i = 1; i < count; i++)
        same += sorted[i] == sorted[i - 1];
    sx_arena_rewind(&table->arena, mark);
    return !same;
}

bool sx_table_counts_rows(const sx_table *table, const sx_raw_rows *rows, size_t column,
                          size_t fewest) {
    const double *x = first_value(table, rows, column);
    for (size_t i = 1; i < rows->x.rows; i++)
        if (x[i * table->dims] != x[(i - 1) * table->dims] + 1)
            return false;
    return table->plan[column].type != SX_WORDS && rows->x.rows >= fewest;
}

bool sx_table_is_identifier(sx_table *table, const sx_raw_rows *rows, size_t column) {
    bool named = table->names && table->plan[column].type == SX_NUMBERS &&
                 is_identifier_name(table->names[column]);
    return named
               ? are_different_whole_numbers(table, first_value(table, rows, column), rows->x.rows)
               : sx_table_counts_rows(table, rows, column, FEWEST_COUNTED_ROWS);
}
