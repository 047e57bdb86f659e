/* Without names, columns match the training file's by place, and a label at the other end or an id
 * in front would shift every feature. The values are the only evidence of that. */
#include <math.h>

#include "data/formats/table.h"

enum { JUDGED_ROWS = 256, MOST_MISFITS = 32, LEAST_IDS = 5 };

typedef struct {
    const sx_table *table;
    const sx_schema *schema;
    const sx_raw_rows *rows;
    const double *classes; /* those that have a name; NaN where it is a word */
    size_t class_count;
} evidence;

static bool holds_words(const sx_schema *schema, size_t feature) {
    return schema->categories && schema->categories[feature];
}

static double value_at(const evidence *file, size_t row, size_t feature) {
    if (holds_words(file->schema, feature))
        return NAN;
    return file->rows->x.values[row * file->rows->x.dims + feature];
}

static size_t column_of(const sx_table *table, size_t feature) {
    size_t column = 0;
    while (table->targets[column] != (int32_t)feature)
        column++;
    return column;
}

/* Ranges */

/* Half the training range beyond its ends, or four standard deviations from the mean. */
static bool is_far(const sx_schema *schema, size_t feature, double value) {
    if (holds_words(schema, feature))
        return false;
    double from_offset = value - schema->offset[feature], unit = schema->divisor[feature];
    return schema->scale == SX_SCALE_MINMAX ? fabs(from_offset - unit / 2) > unit
                                            : fabs(from_offset) > 4 * unit;
}

/* True if most values in one feature's place are far from those that `feature` had in training. */
static bool misfits(const evidence *file, size_t place, size_t feature) {
    size_t judged = sx_min(file->rows->x.rows, JUDGED_ROWS), far = 0;
    for (size_t i = 0; i < judged; i++)
        far += is_far(file->schema, feature, value_at(file, i, place));
    return 2 * far > judged;
}

/* One feature may drift. It is out of place if the column that would suit it is as well, or may
 * be: the label's, if `label_value`, one of its numbers, is not NaN. */
static sx_status check_ranges(const evidence *file, double label_value, sx_error *error) {
    size_t found[MOST_MISFITS], count = 0;
    for (size_t k = 0; k < file->rows->x.dims && count < MOST_MISFITS; k++)
        if (misfits(file, k, k))
            found[count++] = k;
    for (const size_t *feature = found; feature < found + count; feature++) {
        size_t suited = SX_NO_COLUMN;
        if (!isnan(label_value) && !is_far(file->schema, *feature, label_value))
            suited = file->table->label;
        for (size_t i = count; i-- > 0;)
            if (!misfits(file, found[i], *feature))
                suited = column_of(file->table, found[i]);
        if (suited != SX_NO_COLUMN)
            return SX_FAIL(error, SX_ERR_INPUT,
                           "column %zu is far outside the training values of its feature, which "
                           "column %zu would suit",
                           column_of(file->table, *feature) + 1, suited + 1);
    }
    return SX_OK;
}

/* Labels */

/* The numbers seen in a column. */
typedef struct {
    bool a_class, two_classes, other, fraction; /* a fraction is an other too */
    double last;
} numbers_seen;

static void see(const evidence *file, double value, numbers_seen *seen) {
    if (isnan(value))
        return;
    bool other = true;
    for (size_t c = 0; c < file->class_count; c++)
        other &= value != file->classes[c];
    seen->two_classes |= !other && seen->a_class && value != seen->last;
    seen->a_class |= !other;
    seen->other |= other;
    seen->fraction |= other && value != floor(value);
    seen->last = value;
}

static bool looks_like_labels(const evidence *file, numbers_seen seen) {
    return seen.a_class &&
           (file->schema->one_against_rest ? !seen.fraction : seen.two_classes && !seen.other);
}

/* Other whole numbers may be classes that training left out, or the rest. */
static bool looks_like_a_feature(const evidence *file, numbers_seen seen) {
    bool unrelated = file->schema->one_against_rest ? isnan(file->classes[0]) : !seen.a_class;
    return seen.fraction || (seen.other && unrelated);
}

/* If the label's column is a feature, the column that is none is likeliest at the other end. A
 * model without scaling has no ranges to show that, so there a mere likeness is a doubt. */
static sx_status check_label(const evidence *file, numbers_seen label, sx_error *error) {
    const sx_table *table = file->table;
    bool ranges = file->schema->divisor;
    size_t end = table->label < column_of(table, 0) ? table->dims - 1 : 0;
    numbers_seen rival = {0};
    for (size_t i = 0; i < file->rows->x.rows; i++)
        see(file, value_at(file, i, end), &rival);
    if (looks_like_labels(file, rival) && !(ranges && looks_like_labels(file, label)))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "column %zu could be the label, as it holds the classes",
                       column_of(table, end) + 1);
    if (looks_like_a_feature(file, label))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "column %zu is in the label's place, but holds numbers other than the "
                       "classes",
                       table->label + 1);
    if (!ranges && sx_table_counts_rows(table, file->rows, column_of(table, 0), LEAST_IDS))
        return SX_FAIL(error, SX_ERR_INPUT, "column %zu counts the rows, as an id does",
                       column_of(table, 0) + 1);
    return SX_OK;
}

/* The user confirms the order by setting `label`, or in a file without labels `header`. */
static bool is_order_confirmed(const sx_table *table) {
    const sx_request *request = table->request;
    if (table->label == SX_NO_COLUMN)
        return request->options.header != SX_HEADER_AUTO;
    return sx_given(request->options.label) || request->in_order;
}

static void add_advice(const sx_table *table, sx_error *error) {
    const sx_schema *schema = table->request->schema;
    sx_error cause = *error;
    const char *why = "Without names in both files, columns match by place";
    if (table->request->intent == SX_TO_TEST && table->label != SX_NO_COLUMN)
        sx_error_set(error, SX_ERR_INPUT,
                     "%s. %s: put them in the training file's order, or if they are, set label = "
                     "%zu",
                     cause.message, why, schema->label_column);
    else if (table->label == SX_NO_COLUMN)
        sx_error_set(error, SX_ERR_INPUT,
                     "%s. %s: put them in the training file's order, or if they are, set header = "
                     "%s",
                     cause.message, why, table->names ? "yes" : "no");
    else
        sx_error_set(error, SX_ERR_INPUT,
                     "%s. %s: set label to the label's column (%zu if the order is the training "
                     "file's), or drop to a column that is no feature",
                     cause.message, why, table->label + 1);
}

sx_status sx_table_check_places(sx_table *table, const sx_raw_rows *rows, sx_error *error) {
    if (!table->by_place || is_order_confirmed(table))
        return SX_OK;
    const sx_schema *schema = table->schema;
    const sx_spellings *labels = &table->chunks.items[0].spellings;
    size_t count = sx_schema_class_count(schema), unnamed = schema->one_against_rest;
    double *classes = SX_NEW(&table->arena, double, count);
    if (!classes)
        return SX_OUT_OF_MEMORY(error);
    for (size_t c = 0; c < count; c++)
        classes[c] = sx_label_number(sx_field_of(sx_schema_class_name(schema, c)));
    evidence file = {table, schema, rows, classes + unnamed, count - unnamed};
    bool label_named = table->names && table->label != SX_NO_COLUMN &&
                       sx_is_label_name(table->names[table->label]);
    numbers_seen label = {.last = NAN};
    for (size_t i = 0; !label_named && i < labels->count; i++)
        see(&file, sx_label_number(labels->items[i].field), &label);

    sx_status status = isnan(label.last) ? SX_OK : check_label(&file, label, error);
    if (status == SX_OK && schema->divisor)
        status = check_ranges(&file, label.last, error);
    if (status != SX_OK && error)
        add_advice(table, error);
    return status;
}
