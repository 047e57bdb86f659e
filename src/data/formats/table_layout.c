/* What the training data's categories tell about a table without a header. It has either the
 * training file's columns or the features alone. */
#include "data/formats/table.h"

typedef enum { AS_IN_TRAINING, FEATURES_ALONE } table_layout;

/* Fields that hold one of their column's categories. */
typedef struct {
    size_t words, missing;
} matches;

/* The place in a record of the model's k-th column. */
static size_t place_of(const sx_schema *schema, size_t k, const sx_sampled *record,
                       table_layout layout) {
    if (layout == FEATURES_ALONE)
        return k;
    size_t j = schema->feature_columns[k] - 1;
    bool lacks_label = record->count < schema->column_count;
    return j - (j > 0 && lacks_label && j >= schema->label_column);
}

static matches match_categories(const sx_table *table, const sx_sampled *record,
                                table_layout layout) {
    const sx_schema *schema = table->schema;
    matches found = {0};
    for (size_t k = 0; schema && schema->categories && k < schema->dims; k++) {
        size_t j = place_of(schema, k, record, layout);
        if (!schema->categories[k] || j >= record->count)
            continue;
        for (size_t c = table->first_features[k]; c < table->first_features[k + 1]; c++) {
            sx_field category = sx_field_of(table->request->schema->categories[c]);
            found.words +=
                record->kinds[j] == SX_WORD && sx_word_compare(record->fields[j], category) == 0;
            found.missing += record->kinds[j] < SX_NUMBER && sx_field_missing(category);
        }
    }
    return found;
}

bool sx_table_starts_with_category(const sx_table *table) {
    const sx_sampled *first = table->sample.records;
    return match_categories(table, first, AS_IN_TRAINING).words ||
           match_categories(table, first, FEATURES_ALONE).words;
}

/* An empty field may come from a stray delimiter, so it counts for less than a word. */
static size_t evidence_for(const sx_table *table, table_layout layout) {
    size_t evidence = 0;
    for (size_t i = 0; i < table->sample.count; i++) {
        matches found = match_categories(table, &table->sample.records[i], layout);
        evidence += 2 * found.words + found.missing;
    }
    return evidence;
}

size_t sx_table_columns_by_place(const sx_table *table, size_t fields) {
    const sx_schema *schema = table->schema;
    size_t as_in_training = evidence_for(table, AS_IN_TRAINING);
    size_t features_alone = evidence_for(table, FEATURES_ALONE);
    bool unlabelled = schema->label_column && fields + 1 == schema->column_count;
    /* Without evidence, one field after the features alone is likelier an empty label. */
    bool may_be_label = unlabelled && table->columns == schema->dims &&
                        schema->label_column == schema->column_count;
    if ((unlabelled || fields == schema->column_count) &&
        (as_in_training == features_alone ? !may_be_label : as_in_training > features_alone))
        return fields;
    return sx_max(table->columns, features_alone ? sx_min(fields, schema->dims) : 0);
}
