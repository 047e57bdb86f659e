#include "data/classes.h"

#include <stdio.h>
#include <stdlib.h>

#include "data/split.h"

enum { MOST_LISTED = 12, LIST_TEXT = 600 };
#define NOT_CHOSEN SIZE_MAX

/* A class goes by its commonest spelling. */
typedef struct {
    sx_spelling *items;
    size_t count;
} class_list;

static int by_label_then_rows(const void *left, const void *right) {
    const sx_spelling *a = left, *b = right;
    int order = sx_label_compare(a->field, b->field);
    if (!order)
        order = (a->rows < b->rows) - (a->rows > b->rows);
    return order ? order : strcmp(b->field.text, a->field.text);
}

/* In ascending order. */
static bool list_classes(const sx_spellings *spellings, sx_arena *arena, class_list *classes) {
    sx_spelling *items = SX_NEW(arena, sx_spelling, spellings->count);
    if (!items)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < spellings->count; i++)
        if (!sx_field_missing(spellings->items[i].field))
            items[count++] = spellings->items[i];
    qsort(items, count, sizeof *items, by_label_then_rows);
    *classes = (class_list){items, 0};
    for (size_t i = 0; i < count; i++)
        if (!classes->count || sx_label_compare(items[i].field, items[classes->count - 1].field))
            items[classes->count++] = items[i];
    return true;
}

static const char *spell_out(class_list classes, char text[LIST_TEXT]) {
    int used = 0;
    for (size_t i = 0; i < sx_min(classes.count, MOST_LISTED); i++)
        used += snprintf(text + used, (size_t)(LIST_TEXT - used), "%s%.40s", i ? ", " : "",
                         classes.items[i].field.text);
    snprintf(text + used, (size_t)(LIST_TEXT - used), "%s",
             classes.count > MOST_LISTED ? ", ..." : "");
    return text;
}

/* Leaves `*found` alone if nothing is wanted. */
static sx_status find_class(class_list classes, const char *setting, const char *wanted,
                            size_t *found, sx_error *error) {
    if (!sx_given(wanted))
        return SX_OK;
    for (size_t i = 0; i < classes.count; i++)
        if (sx_label_compare(classes.items[i].field, sx_field_trimmed(sx_field_of(wanted))) == 0) {
            *found = i;
            return SX_OK;
        }
    char list[LIST_TEXT];
    return SX_FAIL(error, SX_ERR_INPUT, "%s is \"%.80s\", but the classes are %s", setting, wanted,
                   spell_out(classes, list));
}

static sx_status choose_classes(class_list classes, const sx_read_options *options,
                                sx_raw_rows *rows, sx_error *error) {
    if (classes.count == 0)
        return SX_FAIL(error, SX_ERR_INPUT, "no row has a label");
    if (classes.count == 1)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "there is only one class, \"%.80s\", and training needs two",
                       classes.items[0].field.text);
    size_t positive = NOT_CHOSEN, negative = NOT_CHOSEN;
    SX_TRY(find_class(classes, "positive", options->positive, &positive, error));
    SX_TRY(find_class(classes, "negative", options->negative, &negative, error));
    char list[LIST_TEXT];
    if (positive == NOT_CHOSEN && classes.count > 2)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "there are %zu classes: %s. Set positive for one against the rest, or "
                       "positive and negative for two of them",
                       classes.count, spell_out(classes, list));
    if (classes.count == 2 && positive == NOT_CHOSEN)
        positive = negative != 1;
    if (classes.count == 2 && negative == NOT_CHOSEN)
        negative = !positive;
    if (positive == negative)
        return SX_FAIL(error, SX_ERR_INPUT, "positive and negative name the same class");
    sx_schema *schema = &rows->schema;
    const char *name = classes.items[positive].field.text;
    schema->one_against_rest = negative == NOT_CHOSEN;
    schema->positive = sx_arena_printf(&rows->arena, "%s", name);
    schema->negative =
        schema->one_against_rest
            ? sx_arena_printf(&rows->arena, "not %s", name)
            : sx_arena_printf(&rows->arena, "%s", classes.items[negative].field.text);
    return rows->arena.failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

static int8_t meaning_of(sx_field label, const sx_schema *schema) {
    if (sx_field_missing(label))
        return 0;
    if (sx_label_compare(label, sx_field_of(schema->positive)) == 0)
        return 1;
    if (schema->one_against_rest || sx_label_compare(label, sx_field_of(schema->negative)) == 0)
        return -1;
    return SX_REMOVE;
}

/* A label outside both classes is expected only where two were picked from more. */
static sx_status find_meanings(const sx_request *request, const sx_spellings *spellings,
                               int8_t *meanings, sx_raw_rows *rows, sx_error *error) {
    const sx_schema *schema = request->schema ? request->schema : &rows->schema;
    size_t others = 0;
    for (size_t id = 0; id < spellings->count; id++) {
        const sx_spelling *spelling = &spellings->items[id];
        meanings[id] = meaning_of(spelling->field, schema);
        if (meanings[id] != SX_REMOVE)
            continue;
        others += spelling->rows;
        if (request->intent == SX_TO_PREDICT)
            meanings[id] = 0;
        else if (!sx_given(request->options.negative))
            return SX_FAIL(
                error, SX_ERR_INPUT,
                "the label \"%.80s\" is neither of the training classes, %.80s and %.80s",
                spelling->field.text, schema->positive, schema->negative);
    }
    if (others)
        SX_ROWS_NOTE(rows, "left out%s %zu row%s of classes other than %s and %s",
                     request->intent == SX_TO_PREDICT ? " of the accuracy:" : "", others,
                     sx_plural(others), schema->positive, schema->negative);
    return SX_OK;
}

static void mark_incomplete(sx_raw_rows *rows) {
    size_t marked = 0;
    for (size_t i = 0; i < rows->count; i++)
        if (abs(rows->y[i]) == 1 && sx_row_incomplete(rows->x + i * rows->dims, rows->dims)) {
            rows->y[i] = SX_REMOVE;
            marked++;
        }
    if (marked)
        SX_ROWS_NOTE(rows, "left out %zu row%s with a missing value", marked, sx_plural(marked));
}

static sx_status remove_unusable(const sx_request *request, sx_raw_rows *rows, sx_error *error) {
    bool testing = request->intent == SX_TO_TEST;
    size_t unlabelled = sx_count_bytes(rows->y, rows->count, 0);
    if (unlabelled)
        SX_ROWS_NOTE(rows, "not %s on: %zu row%s without a label", testing ? "tested" : "trained",
                     unlabelled, sx_plural(unlabelled));
    for (size_t i = 0; testing && i < rows->count; i++)
        if (!rows->y[i])
            rows->y[i] = SX_REMOVE;
    if (rows->incomplete && request->options.missing == SX_MISSING_DROP)
        mark_incomplete(rows);
    SX_TRY(sx_rows_remove_marked(rows, error));
    if (testing && !rows->count)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "no row has one of the two labels, so there is nothing to test on; to "
                       "label a file, save a model and use `bench predict`");
    if (!testing && (!memchr(rows->y, 1, rows->count) || !memchr(rows->y, -1, rows->count)))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "without the rows that lack a value, one class has none left; try "
                       "missing = mean");
    return SX_OK;
}

sx_status sx_classify(const sx_request *request, const sx_spellings *spellings,
                      const sx_spelling_id *ids, sx_raw_rows *rows, sx_error *error) {
    rows->reading.rows = rows->count;
    if (!rows->count)
        return SX_FAIL(error, SX_ERR_INPUT, "there are no rows of data");
    int8_t *meanings = SX_NEW(&rows->arena, int8_t, spellings->count);
    int8_t *y = rows->y = SX_NEW(&rows->arena, int8_t, rows->count);
    class_list classes;
    if (rows->arena.failed || !list_classes(spellings, &rows->arena, &classes))
        return SX_OUT_OF_MEMORY(error);
    if (request->intent == SX_TO_TRAIN)
        SX_TRY(choose_classes(classes, &request->options, rows, error));
    SX_TRY(find_meanings(request, spellings, meanings, rows, error));
    for (size_t i = 0, count = rows->count; i < count; i++)
        y[i] = meanings[ids[i]];
    return request->intent == SX_TO_PREDICT ? SX_OK : remove_unusable(request, rows, error);
}
