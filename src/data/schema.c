#include "data/schema.h"

#include <string.h>

#include "base/prose.h"

size_t sx_schema_class_count(const sx_schema *schema) {
    if (!schema)
        return 0;
    return schema->class_names ? schema->class_count : 2;
}

const char *sx_schema_class_name(const sx_schema *schema, size_t class_id) {
    if (class_id >= sx_schema_class_count(schema))
        return NULL;
    if (schema->class_names)
        return schema->class_names[class_id];
    return class_id ? schema->positive : schema->negative;
}

const char *const *sx_schema_class_names(const sx_schema *schema, sx_arena *arena) {
    size_t count = sx_schema_class_count(schema);
    const char **names = SX_NEW(arena, const char *, count);
    for (size_t c = 0; names && c < count; c++)
        names[c] = sx_schema_class_name(schema, c);
    return names;
}

const int8_t *sx_signs_of(const sx_data *data, sx_arena *arena) {
    int8_t *signs = data->class_count == 2 ? SX_NEW(arena, int8_t, data->x.rows) : NULL;
    for (size_t i = 0; signs && i < data->x.rows; i++)
        signs[i] = (int8_t)(data->classes[i] == SX_NO_CLASS ? 0 : 2 * data->classes[i] - 1);
    return signs;
}

const char *sx_feature_name(const sx_schema *schema, size_t feature, sx_arena *arena) {
    const char *word = schema->categories ? schema->categories[feature] : NULL;
    size_t number = word ? schema->feature_columns[feature] : feature + 1;
    const char *name = schema->names ? schema->names[feature]
                                     : SX_PHRASE(arena, "%s%zu", word ? "column " : "x", number);
    return word ? SX_PHRASE(arena, "%s=%s", name, *word ? word : "?") : name;
}

static const char *copy_text(const char *text, sx_arena *arena) {
    return text ? sx_arena_text(arena, text, strlen(text)) : NULL;
}

static const char *const *copy_texts(const char *const *texts, size_t count, sx_arena *arena) {
    const char **copies = texts ? SX_NEW(arena, const char *, count) : NULL;
    for (size_t i = 0; copies && i < count; i++)
        copies[i] = copy_text(texts[i], arena);
    return copies;
}

sx_schema sx_schema_copy(const sx_schema *schema, sx_arena *arena) {
    sx_schema copy = *schema;
    copy.names = copy_texts(schema->names, schema->dims, arena);
    copy.categories = copy_texts(schema->categories, schema->dims, arena);
    copy.class_names = copy_texts(schema->class_names, schema->class_count, arena);
    copy.label = copy_text(schema->label, arena);
    copy.positive = copy_text(schema->positive, arena);
    copy.negative = copy_text(schema->negative, arena);
    uint32_t *columns = schema->feature_columns ? SX_NEW(arena, uint32_t, schema->dims) : NULL;
    if (columns)
        memcpy(columns, schema->feature_columns, schema->dims * sizeof *columns);
    copy.feature_columns = columns;
    copy.fill = copy.offset = copy.divisor = NULL;
    return copy;
}
