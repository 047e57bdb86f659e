/* Fields that should be numbers and are not, or that could be read in two ways. */
#include "data/formats/table.h"

enum { MOST_DESCRIBED = 6, MOST_CODES = 30 };

/* A number such as 1,234 or 1.200, whose mark could as well group thousands. */
static bool may_group_thousands(sx_field number, char mark) {
    const char *digits = number.text + (*number.text == '-' || *number.text == '+');
    size_t whole = strspn(digits, "0123456789");
    return whole >= 1 && whole <= 3 && *digits != '0' && digits[whole] == mark &&
           strspn(digits + whole + 1, "0123456789") == 3 &&
           digits + whole + 4 == number.text + number.length;
}

typedef struct {
    const char *record; /* NULL if no number is in doubt */
    size_t column;
    sx_field number;
} doubt;

/* Looks at the numbers that hold the mark, until one shows that it is a decimal mark. */
static sx_status find_doubt(sx_table *table, sx_records *records, char mark, doubt *first,
                            sx_error *error) {
    const char *end = table->source->end;
    for (const char *at = table->body; (at = memchr(at, mark, (size_t)(end - at)));
         at = records->next) {
        while (at > records->next && !sx_is_line_end(at[-1]))
            at--;
        records->next = at;
        sx_status status = sx_records_read(records, NULL);
        if (status != SX_OK) /* parsing will tell what is wrong here */
            return status == SX_ERR_MEMORY ? SX_OUT_OF_MEMORY(error) : SX_OK;
        for (size_t j = 0; j < sx_min(records->count, table->columns); j++) {
            sx_field field = records->fields[j];
            double value = 0;
            if (!strchr(field.text, mark) || !sx_field_number(field, mark, &value))
                continue;
            if (!may_group_thousands(field, mark)) {
                first->record = NULL;
                return SX_OK;
            }
            if (!first->record && table->targets[j] >= 0)
                *first = (doubt){at, j, sx_field_of(SX_PHRASE(&table->arena, "%s", field.text))};
        }
    }
    return SX_OK;
}

static bool sample_shows_a_whole_number(const sx_table *table, size_t column) {
    for (const sx_sampled *row = table->sample.records;
         row < table->sample.records + table->sample.count; row++)
        if (column < row->count && row->kinds[column] == SX_NUMBER &&
            !strpbrk(row->fields[column].text, ".,"))
            return true;
    return false;
}

/* Semicolons go with decimal commas, and other delimiters with points. The other mark needs a
 * number that shows it to be decimal; but a few rows to predict may lack one, if they hold no whole
 * one. */
sx_status sx_table_check_marks(sx_table *table, sx_error *error) {
    char mark = table->dialect.point;
    if (mark == (table->dialect.delimiter == ';' ? ',' : '.'))
        return SX_OK;
    sx_records records;
    sx_records_open(&records, table->source, &table->dialect);
    records.next = table->body;
    doubt first = {0};
    sx_status status = find_doubt(table, &records, mark, &first, error);
    sx_records_close(&records);
    if (status != SX_OK || !first.record ||
        (table->schema && mark == '.' && !sample_shows_a_whole_number(table, first.column)))
        return status;
    return SX_FAIL_AT(table->source, first.record, error,
                      "column %zu: the %s in \"%s\" is ambiguous, as it could mark decimals or "
                      "thousands; save the "
                      "file without thousands separators, and with decimal %s",
                      first.column + 1, mark == '.' ? "point" : "comma", first.number.text,
                      mark == '.' ? "commas" : "points");
}

/* Reads a record again for one of its fields, which is "" without memory. */
static sx_field field_at(sx_table *table, const char *record, size_t column) {
    sx_records records;
    sx_records_open(&records, table->source, &table->dialect);
    records.next = record;
    bool read = sx_records_read(&records, NULL) == SX_OK && column < records.count;
    const char *text = read ? SX_PHRASE(&table->arena, "%s", records.fields[column].text) : "";
    table->arena.failed |= !read;
    sx_records_close(&records);
    return sx_field_of(text);
}

static bool sample_shows_a_point(const sx_sample *sample) {
    for (const sx_sampled *row = sample->records; row < sample->records + sample->count; row++)
        for (size_t j = 0; j < row->count; j++)
            if (row->kinds[j] == SX_NUMBER && strchr(row->fields[j].text, '.'))
                return true;
    return false;
}

/* The first decimal comma may come after the sample. */
void sx_table_revise_point(sx_table *table, bool *changed) {
    for (size_t j = 0; j < table->columns && table->dialect.point == '.'; j++) {
        if (!table->parts[j].first_bad)
            continue;
        if (sample_shows_a_point(&table->sample))
            return;
        sx_field field = field_at(table, table->parts[j].first_bad, j);
        double value = 0;
        if (strchr(field.text, ',') && sx_field_number(field, ',', &value) &&
            (table->dialect.delimiter == ';' || !may_group_thousands(field, ','))) {
            table->dialect.point = ',';
            *changed = true;
        }
    }
}

static const char *cause_of(const sx_table *table, size_t column, sx_field field) {
    sx_field_kind kind = sx_field_kind_of(field);
    if (kind == SX_WORD && sx_unit_of(field) && !sx_table_sampled(table, column, SX_NUMBER))
        return "is not a plain number; save it without its unit, or leave the column out with drop";
    double value = 0;
    if (kind == SX_WORD && 2 * sx_table_sampled(table, column, SX_NUMBER) > table->sample.count)
        return "is not a number, unlike most of its column; mend it, delete the row if it holds "
               "totals, units or a note, or leave the column out with drop";
    if (kind == SX_WORD)
        return "is not a number; mend it, or leave the column out with drop";
    if (kind == SX_FORMATTED)
        return "is not a plain number; save it without thousands separators or formatting, or "
               "leave the column out with drop";
    if (kind == SX_NUMBER && !sx_field_number(field, table->dialect.point, &value))
        return "does not have the decimal mark of the other numbers; save the file with one mark "
               "and no thousands separators";
    return sx_read_feature(table->request, field, table->dialect.point, &value, &(size_t){0});
}

/* The record with a column's first bad value, or else with its first missing one; or NULL. */
static const char *fault_of(const sx_table *table, size_t column) {
    const sx_column_part *part = &table->parts[column];
    if (table->targets[column] < 0 || table->plan[column].left_out)
        return NULL;
    return part->first_bad || table->request->options.missing != SX_MISSING_ERROR
               ? part->first_bad
               : part->first_missing;
}

const char *sx_table_other_faults(sx_table *table, size_t except) {
    sx_arena *arena = &table->arena;
    const char *text = "";
    sx_column_list rest = {0};
    bool missing = false;
    for (size_t j = 0, described = 0; j < table->columns; j++) {
        const char *record = j == except ? NULL : fault_of(table, j);
        missing |= record && !table->parts[j].first_bad;
        if (record && described == MOST_DESCRIBED) {
            sx_table_list(table, j, &rest);
        } else if (record) {
            const char *what =
                table->parts[j].first_bad
                    ? SX_PHRASE(arena, "has \"%.20s\"", field_at(table, record, j).text)
                    : "lacks a value";
            text = SX_PHRASE(arena, "%s%s %s %s at line %zu", text, described++ ? "," : ". Also,",
                             sx_table_column_text(table, j), what,
                             sx_source_line(table->source, record));
        }
    }
    if (rest.count)
        text = SX_PHRASE(arena, "%s, and there are such faults in %s", text, rest.text);
    bool advised = except != SX_NO_COLUMN && !table->parts[except].first_bad;
    return missing && !advised
               ? SX_PHRASE(arena, "%s; for missing values, set missing = drop or mean", text)
               : text;
}

/* Such as the cylinders 4, 6, 8 and "rotary". */
static bool may_hold_categories(sx_table *table, const sx_raw_rows *rows, size_t column) {
    sx_column_values numbers = sx_table_values(table, rows, column, MOST_CODES);
    return !table->schema && table->parts[column].first_bad && !numbers.fractions &&
           numbers.distinct > 1 && numbers.distinct <= MOST_CODES && sx_values_repeat(numbers);
}

sx_status sx_table_refuse_faults(sx_table *table, const sx_raw_rows *rows, sx_error *error) {
    const char *first = NULL;
    size_t column = 0;
    for (size_t j = 0; j < table->columns; j++) {
        const char *record = fault_of(table, j);
        if (record && (!first || record < first)) {
            first = record;
            column = j;
        }
    }
    if (!first)
        return SX_OK;
    sx_field field = field_at(table, first, column);
    bool keepable = may_hold_categories(table, rows, column);
    return SX_FAIL_AT(table->source, first, error, "%s: \"%.60s\" %s%s%s",
                      sx_table_column_text(table, column), field.text,
                      sx_or_empty(cause_of(table, column, field)),
                      keepable ? ". If it holds categories, name it in keep" : "",
                      sx_table_other_faults(table, column));
}
