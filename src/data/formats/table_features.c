/* From parsed columns to features: some are left out, and words become one 0/1 feature each. */
#include <math.h>
#include <stdlib.h>

#include "data/distinct.h"
#include "data/formats/table.h"

enum { FEW_CATEGORIES = 20 };

static bool is_feature(const sx_table *table, size_t column) {
    return table->targets[column] >= 0 && !table->plan[column].left_out;
}

static bool holds_categories(const sx_table *table, size_t column) {
    return table->plan[column].type == SX_WORDS;
}

static bool is_empty(sx_table *table, const sx_raw_rows *rows, size_t column) {
    return table->parts[column].missing == rows->x.rows;
}

static bool seldom_repeats(sx_table *table, const sx_raw_rows *rows, size_t column) {
    bool few_declared = table->declared && table->declared[column] &&
                        table->parts[column].words.count < FEW_CATEGORIES;
    if (!holds_categories(table, column) || few_declared)
        return false;
    return !sx_values_repeat(sx_table_values(table, rows, column, 0)) ||
           sx_table_holds_dates(table, column);
}

/* Identifiers come last, since one stays if it is the only feature. */
static sx_status leave_out_columns(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    static const struct {
        bool (*applies)(sx_table *table, const sx_raw_rows *rows, size_t column);
        const char *reason;
    } rules[] = {{is_empty, "(empty)"},
                 {seldom_repeats, "(names, dates or other text that seldom repeats)"},
                 {sx_table_is_identifier, "(row numbers or ids; set keep to use one)"}};
    size_t left = table->dims;
    for (size_t rule = 0; rule < SX_COUNT(rules); rule++) {
        sx_column_list list = {0};
        for (size_t j = 0, fewest = rule + 1 == SX_COUNT(rules);
             j < table->columns && left > fewest; j++)
            if (is_feature(table, j) && !table->plan[j].kept &&
                rules[rule].applies(table, rows, j)) {
                table->plan[j].left_out = true;
                sx_table_list(table, j, &list);
                rows->reading.unused =
                    sx_joined(&rows->arena, sx_or_empty(rows->reading.unused), ",",
                              sx_table_column_setting(table, j, &rows->arena));
                left--;
            }
        if (!left)
            return SX_FAIL(error, SX_ERR_INPUT,
                           "no column is left to be a feature without column%s %s %s",
                           sx_plural(list.count), sx_or_empty(list.text), rules[rule].reason);
        sx_table_note(list, "left out", rules[rule].reason, rows);
    }
    for (size_t j = 0; j < table->columns; j++)
        if (is_feature(table, j) && table->parts[j].overflowed)
            return SX_FAIL(error, SX_ERR_INPUT,
                           "%s has more than %d different words; leave it out with drop",
                           sx_table_column_text(table, j), SX_MAX_SPELLINGS - 1);
    return SX_OK;
}

/* Every way of writing a missing value is the one category "". */
static sx_field category_of(sx_field word) {
    return sx_field_missing(word) ? sx_field_of("") : word;
}

static int by_category(const void *left, const void *right) {
    return sx_label_compare(sx_field_of(*(const char *const *)left),
                            sx_field_of(*(const char *const *)right));
}

static int by_exact_category(const void *left, const void *right) {
    return sx_label_compare_exactly(sx_field_of(*(const char *const *)left),
                                    sx_field_of(*(const char *const *)right));
}

/* Writes a column's categories in ascending order, and returns how many there are. Adds to
 * `*remarks` what became of spellings that nearly agree. */
static size_t list_categories(sx_table *table, size_t column, sx_arena *arena,
                              const char **categories, const char **remarks) {
    sx_distinct distinct = sx_distinct_values(&table->parts[column].words, &table->arena);
    const sx_spelling *words = distinct.items;
    if (distinct.remark)
        *remarks = sx_joined(&table->arena, *remarks, "; ",
                             SX_PHRASE(&table->arena, "in %s, %s",
                                       sx_table_column_text(table, column), distinct.remark));
    size_t count = 0;
    bool missing = false;
    for (size_t i = 0; i < distinct.count; i++)
        if (sx_field_missing(words[i].field))
            missing = true;
        else
            categories[count++] = SX_PHRASE(arena, "%s", words[i].field.text);
    if (missing) {
        categories[count++] = "";
        qsort(categories, count, sizeof *categories, by_exact_category);
    }
    return count;
}

static sx_status write_schema(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    sx_arena *arena = &rows->arena;
    size_t most = table->dims, dims = 0;
    for (size_t j = 0; j < table->columns; j++)
        most += is_feature(table, j) ? table->parts[j].words.count : 0;
    uint32_t *columns = SX_NEW(arena, uint32_t, most);
    const char **names = table->names ? SX_NEW(arena, const char *, most) : NULL;
    const char **categories = most > table->dims ? SX_ZEROS(arena, const char *, most) : NULL;
    size_t *firsts = SX_NEW(&table->arena, size_t, table->dims + 1);
    const char *remarks = "";
    for (size_t j = 0; j < table->columns && firsts && !arena->failed; j++) {
        const char *name = names ? SX_PHRASE(arena, "%s", table->names[j]) : NULL;
        if (j == table->label)
            rows->schema.label = name;
        if (table->targets[j] < 0)
            continue;
        size_t count = is_feature(table, j);
        if (count && categories && holds_categories(table, j))
            count = list_categories(table, j, arena, categories + dims, &remarks);
        for (firsts[table->targets[j]] = dims; count--; dims++) {
            columns[dims] = (uint32_t)j + 1;
            if (names)
                names[dims] = name;
        }
    }
    if (arena->failed || !firsts)
        return SX_OUT_OF_MEMORY(error);
    if (*remarks)
        SX_ROWS_NOTE(rows, "%s", remarks);
    rows->schema.dims = firsts[table->dims] = dims;
    table->first_features = firsts;
    rows->schema.names = names;
    rows->schema.categories = categories;
    rows->schema.feature_columns = columns;
    rows->schema.column_count = table->columns;
    rows->schema.label_column = table->label + 1;
    return SX_OK;
}

sx_status sx_table_choose_features(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    SX_TRY(leave_out_columns(table, rows, error));
    SX_TRY(write_schema(table, rows, error));
    sx_column_list lists[SX_WORDS + 1] = {0};
    for (size_t j = 0; j < table->columns; j++)
        if (is_feature(table, j) && table->plan[j].type != SX_NUMBERS)
            sx_table_list(table, j, &lists[table->plan[j].type]);
    sx_table_note(lists[SX_BOOLEANS], "read true and false in", "as 1 and 0", rows);
    sx_table_note(lists[SX_WORDS], "encoded", "as one 0/1 feature for each value", rows);
    return SX_OK;
}

/* The feature for each of a chunk's words, or SIZE_MAX for one that training did not see. */
static const size_t *find_features(sx_table *table, const sx_schema *schema, size_t place,
                                   const sx_spellings *words) {
    size_t *features = SX_NEW(&table->arena, size_t, words->count);
    size_t first = table->first_features[place], count = table->first_features[place + 1] - first;
    const char *const *categories = schema->categories + first;
    bool exact = false; /* training kept spellings apart that the looser order ties */
    for (size_t k = 1; k < count && !exact; k++)
        exact = by_category(&categories[k - 1], &categories[k]) == 0;
    for (size_t id = 0; features && id < words->count; id++) {
        const char *word = category_of(words->items[id].field).text;
        const char *const *found =
            bsearch(&word, categories, count, sizeof word, exact ? by_exact_category : by_category);
        features[id] = found ? (size_t)(found - schema->categories) : SIZE_MAX;
    }
    return features;
}

/* Appends a chunk's rows to the sparse ones, which share their block and never overtake them.
 * `features` has a list for each place that holds words. */
static void encode_rows(const sx_table *table, const sx_chunk *chunk, const size_t *const *features,
                        sx_storage *into) {
    const size_t *firsts = table->first_features;
    const double *x = chunk->x;
    size_t stored = into->starts[into->rows];
    for (size_t i = 0; i < chunk->count; i++) {
        for (size_t place = 0; place < table->dims; place++) {
            double value = *x++;
            size_t feature = firsts[place] < firsts[place + 1] ? firsts[place] : SIZE_MAX;
            if (features[place] && !isnan(value)) {
                feature = features[place][(uint32_t)value];
                value = 1;
            }
            into->values[stored] = value;
            into->columns[stored] = (uint32_t)feature;
            stored += value != 0 && feature != SIZE_MAX;
        }
        into->starts[++into->rows] = stored;
    }
}

static bool has_unseen(const size_t *features, size_t count) {
    while (features && count--)
        if (features[count] == SIZE_MAX)
            return true;
    return false;
}

static sx_status encode_categories(sx_table *table, const sx_schema *schema, sx_raw_rows *rows,
                                   sx_error *error) {
    sx_storage *x = &rows->x;
    size_t count = x->rows;
    const size_t **features = SX_ZEROS(&table->arena, const size_t *, table->dims);
    x->starts = calloc(count + 1, sizeof *x->starts);
    x->columns = sx_alloc_large(count * table->dims, sizeof *x->columns);
    if (!features || !x->starts || !x->columns)
        return SX_OUT_OF_MEMORY(error);
    x->rows = 0;
    x->dims = schema->dims;
    sx_column_list unseen = {0};
    for (size_t i = 0; i < table->chunks.count; i++) {
        for (size_t j = 0; j < table->columns; j++) {
            const sx_spellings *words = &table->parts[i * table->columns + j].words;
            if (!is_feature(table, j) || !holds_categories(table, j))
                continue;
            size_t place = (size_t)table->targets[j];
            features[place] = find_features(table, schema, place, words);
            if (i == 0 && has_unseen(features[place], words->count))
                sx_table_list(table, j, &unseen);
        }
        encode_rows(table, &table->chunks.items[i], features, x);
    }
    sx_table_note(unseen, "values that training did not see in", "are all zeros", rows);
    return SX_OK;
}

/* A column that is left out is written over by the next one. */
static void close_up_columns(const sx_table *table, size_t dims, sx_storage *x) {
    const size_t *firsts = table->first_features;
    for (size_t i = 0; i < x->rows; i++)
        for (size_t place = 0; place < x->dims; place++)
            x->values[i * dims + firsts[place]] = x->values[i * x->dims + place];
    x->dims = dims;
}

sx_status sx_table_encode(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    const sx_schema *schema = table->schema ? table->request->schema : &rows->schema;
    size_t missing = 0;
    for (size_t i = 0; i < table->chunks.count; i++)
        missing += table->chunks.items[i].missing;
    for (size_t j = 0; j < table->columns; j++)
        missing += is_feature(table, j) ? table->parts[j].missing : 0;
    sx_note_missing(table->request, missing, rows);
    if (schema->categories)
        return encode_categories(table, schema, rows, error);
    if (schema->dims < table->dims)
        close_up_columns(table, schema->dims, &rows->x);
    return SX_OK;
}
