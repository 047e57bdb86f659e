/* When a table cannot be read, the cause is often that another column is the label. */
#include <stdio.h>

#include "data/formats/table.h"

enum { MOST_CLASSES = 10, MOST_OFFERED = 8, MOST_COLUMNS = 10000, MOST_FIELDS = 2000000 };

typedef struct {
    sx_field values[MOST_CLASSES];
    size_t count; /* above MOST_CLASSES if there are more */
    bool words, repeats;
} column_values;

static void add_value(column_values *column, sx_field field, sx_arena *arena) {
    if (column->count > MOST_CLASSES || sx_field_missing(field))
        return;
    for (size_t i = 0; i < column->count; i++)
        if (sx_word_compare(column->values[i], field) == 0) {
            column->repeats = true;
            return;
        }
    column->words |= sx_field_kind_of(field) == SX_WORD;
    field.text = sx_arena_text(arena, field.text, field.length);
    if (column->count < MOST_CLASSES && field.text)
        column->values[column->count++] = field;
    else
        column->count = MOST_CLASSES + 1;
}

/* Goes far past the sample, since files are often sorted by class. */
static void collect(sx_table *table, column_values *columns) {
    sx_records records;
    sx_records_open(&records, table->source, &table->dialect);
    records.next = table->body;
    for (size_t seen = 0;
         seen < MOST_FIELDS && sx_records_next(&records, NULL) == SX_OK && records.count;
         seen += records.count)
        for (size_t j = 0; j < sx_min(records.count, table->columns); j++)
            add_value(&columns[j], records.fields[j], &table->arena);
    sx_records_close(&records);
}

/* Two numbers, of which one recurs, or a few words. */
static bool could_be_label(const column_values *column) {
    return (column->repeats || column->words) && column->count >= 2 &&
           column->count <= (column->words ? MOST_CLASSES : 2);
}

void sx_table_suggest_labels(sx_table *table, sx_error *error) {
    column_values *columns = table->columns <= MOST_COLUMNS
                                 ? SX_ZEROS(&table->arena, column_values, table->columns)
                                 : NULL;
    if (!columns)
        return;
    collect(table, columns);
    if (columns[table->label].count == 2 || could_be_label(&columns[table->label]))
        return;
    size_t offered = 0;
    for (size_t j = 0; j < table->columns && offered < MOST_OFFERED; j++) {
        if (table->targets[j] < 0 || !could_be_label(&columns[j]))
            continue;
        char name[SX_COLUMN_TEXT];
        size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used, "%s%s",
                 offered++ ? ", " : ". If another column is the label, set label; it could be ",
                 sx_table_column_text(table, j, name));
    }
}
