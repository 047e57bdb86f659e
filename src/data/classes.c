#include "data/classes.h"

#include "data/distinct.h"
#include "data/labels.h"

enum { MOST_LISTED = 12, FEW_CLASSES = 20 };
enum { REMOVED = -2 }; /* in place of a class id */
#define NOT_CHOSEN SIZE_MAX

/* In ascending order. A class goes by its commonest spelling. */
typedef struct {
    const char **names;
    size_t count, rows;
    bool exact;
} class_list;

bool sx_is_chosen_class(const sx_read_options *options, sx_field label) {
    const char *chosen[] = {options->positive, options->negative};
    for (size_t i = 0; i < SX_COUNT(chosen); i++)
        if (sx_given(chosen[i]) && sx_label_compare(label, sx_field_of(chosen[i])) == 0)
            return true;
    return false;
}

/* "NA" is no class, unless the user chose it as one. */
static bool list_classes(const sx_spellings *spellings, const sx_read_options *options,
                         sx_raw_rows *rows, class_list *classes) {
    sx_arena *arena = &rows->arena;
    sx_distinct distinct = sx_distinct_values(spellings, arena);
    if (distinct.remark)
        SX_ROWS_NOTE(rows, "among the labels, %s", distinct.remark);
    rows->schema.exact_labels = distinct.exact;
    *classes = (class_list){SX_NEW(arena, const char *, distinct.count), .exact = distinct.exact};
    for (size_t i = 0; i < distinct.count && !arena->failed; i++) {
        sx_field label = distinct.items[i].field;
        if (sx_field_missing(label) && !sx_is_chosen_class(options, label))
            continue;
        classes->names[classes->count++] = sx_arena_text(arena, label.text, label.length);
        classes->rows += distinct.items[i].rows;
    }
    return !arena->failed;
}

static const char *spell_out(const char *const *names, size_t count, sx_arena *arena) {
    const char *text = "";
    for (size_t i = 0; i < sx_min(count, MOST_LISTED); i++)
        text = SX_PHRASE(arena, "%s%s%.40s", text, i ? ", " : "", names[i]);
    return count > MOST_LISTED ? SX_PHRASE(arena, "%s, ...", text) : text;
}

/* Leaves `*found` alone if nothing is wanted. */
static sx_status find_chosen(class_list classes, const char *setting, const char *wanted,
                             sx_arena *arena, size_t *found, sx_error *error) {
    if (!sx_given(wanted))
        return SX_OK;
    *found = sx_label_find(classes.names, classes.count, sx_field_trimmed(sx_field_of(wanted)),
                           classes.exact);
    if (*found < classes.count)
        return SX_OK;
    return SX_FAIL(error, SX_ERR_INPUT, "%s is \"%.80s\", but the classes are %s", setting, wanted,
                   spell_out(classes.names, classes.count, arena));
}

static sx_status take_all_classes(class_list classes, sx_raw_rows *rows, sx_error *error) {
    const char *list = spell_out(classes.names, classes.count, &rows->arena);
    if (classes.count > FEW_CLASSES && 3 * classes.count > classes.rows)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "the labels take %zu values in %zu rows, so they are no classes: %s",
                       classes.count, classes.rows, list);
    if (classes.count > SX_MAX_CLASSES)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "there are %zu classes, and the limit is %zu: %s. Set positive for one "
                       "against the rest",
                       classes.count, SX_MAX_CLASSES, list);
    rows->schema.class_count = classes.count;
    rows->schema.class_names = classes.names;
    rows->schema.negative = classes.names[0];
    rows->schema.positive = classes.names[1];
    return SX_OK;
}

static sx_status choose_classes(class_list classes, const sx_read_options *options,
                                sx_raw_rows *rows, sx_error *error) {
    if (classes.count == 0)
        return SX_FAIL(error, SX_ERR_INPUT, "no row has a label");
    if (classes.count == 1)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "there is only one class, \"%.80s\", and training needs two",
                       classes.names[0]);
    sx_arena *arena = &rows->arena;
    size_t positive = NOT_CHOSEN, negative = NOT_CHOSEN;
    SX_TRY(find_chosen(classes, "positive", options->positive, arena, &positive, error));
    SX_TRY(find_chosen(classes, "negative", options->negative, arena, &negative, error));
    if (classes.count > 2 && positive == NOT_CHOSEN)
        return negative == NOT_CHOSEN
                   ? take_all_classes(classes, rows, error)
                   : SX_FAIL(error, SX_ERR_INPUT,
                             "there are %zu classes, so negative needs positive too: %s",
                             classes.count, spell_out(classes.names, classes.count, arena));
    if (classes.count == 2 && positive == NOT_CHOSEN)
        positive = negative != 1;
    if (classes.count == 2 && negative == NOT_CHOSEN)
        negative = !positive;
    if (positive == negative)
        return SX_FAIL(error, SX_ERR_INPUT, "positive and negative name the same class");
    sx_schema *schema = &rows->schema;
    schema->one_against_rest = negative == NOT_CHOSEN;
    schema->positive = classes.names[positive];
    schema->negative = schema->one_against_rest ? SX_PHRASE(arena, "not %s", schema->positive)
                                                : classes.names[negative];
    return SX_OK;
}

int32_t sx_find_class(const sx_schema *schema, sx_field label) {
    if (schema->class_names) {
        size_t found =
            sx_label_find(schema->class_names, schema->class_count, label, schema->exact_labels);
        return found < schema->class_count ? (int32_t)found : SX_NO_CLASS;
    }
    size_t count = schema->one_against_rest ? 1 : 2;
    size_t found = sx_label_find((const char *[]){schema->positive, schema->negative}, count, label,
                                 schema->exact_labels);
    return found < count ? !found : SX_NO_CLASS;
}

static const char *classes_of(const sx_schema *schema, sx_arena *arena) {
    return schema->class_names
               ? spell_out(schema->class_names, schema->class_count, arena)
               : SX_PHRASE(arena, "%.80s and %.80s", schema->positive, schema->negative);
}

/* A label outside the classes is expected only where two were picked from more. */
static sx_status find_class_ids(const sx_request *request, const sx_spellings *spellings,
                                int32_t *class_ids, sx_raw_rows *rows, sx_error *error) {
    const sx_schema *schema = request->schema ? request->schema : &rows->schema;
    bool predicting = request->intent == SX_TO_PREDICT;
    size_t others = 0, unlabelled = 0;
    const char *marks = "";
    for (size_t id = 0; id < spellings->count; id++) {
        const sx_spelling *spelling = &spellings->items[id];
        sx_field label = spelling->field;
        class_ids[id] = sx_find_class(schema, label);
        if (class_ids[id] != SX_NO_CLASS)
            continue;
        if (sx_field_missing(label)) {
            unlabelled += spelling->rows;
            marks = sx_joined(&rows->arena, marks, ", ", label.text);
            class_ids[id] = request->intent == SX_TO_TEST ? REMOVED : SX_NO_CLASS;
        } else if (schema->one_against_rest) {
            class_ids[id] = 0;
        } else if (predicting || sx_given(request->options.negative)) {
            others += spelling->rows;
            class_ids[id] = predicting ? SX_NO_CLASS : REMOVED;
        } else {
            return SX_FAIL(error, SX_ERR_INPUT,
                           "the label \"%.80s\" is none of the training classes, %s", label.text,
                           classes_of(schema, &rows->arena));
        }
    }
    if (others)
        SX_ROWS_NOTE(rows, "left out%s %zu row%s of classes other than %s",
                     predicting ? " of the accuracy:" : "", others, sx_plural(others),
                     classes_of(schema, &rows->arena));
    if (unlabelled && !predicting)
        SX_ROWS_NOTE(rows, "not %s on: %zu row%s without a label%s",
                     request->schema ? "tested" : "trained", unlabelled, sx_plural(unlabelled),
                     *marks ? SX_PHRASE(&rows->arena, " (%s means none)", marks) : "");
    return SX_OK;
}

static void mark_incomplete(sx_raw_rows *rows) {
    size_t marked = 0;
    for (size_t i = 0; i < rows->x.rows; i++)
        if (rows->classes[i] >= 0 && sx_storage_row_incomplete(&rows->x, i)) {
            rows->classes[i] = REMOVED;
            marked++;
        }
    if (marked)
        SX_ROWS_NOTE(rows, "left out %zu row%s with a missing value", marked, sx_plural(marked));
}

static sx_status remove_marked(sx_raw_rows *rows, sx_error *error) {
    size_t kept = 0, count = rows->x.rows;
    for (size_t i = 0; i < count; i++)
        kept += rows->classes[i] != REMOVED;
    if (kept == count)
        return SX_OK;
    if (!(rows->origin = SX_NEW(&rows->arena, uint32_t, kept)))
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0, done = 0; done < kept; i++) {
        int32_t class_id = rows->classes[done] = rows->classes[i];
        rows->origin[done] = (uint32_t)i;
        done += class_id != REMOVED;
    }
    sx_storage_keep(&rows->x, rows->origin, kept);
    return SX_OK;
}

static sx_status check_every_class_has_rows(const sx_raw_rows *rows, sx_error *error) {
    bool seen[SX_MAX_CLASSES] = {0};
    for (size_t i = 0; i < rows->x.rows; i++)
        if (rows->classes[i] >= 0)
            seen[rows->classes[i]] = true;
    for (size_t c = 0; c < sx_schema_class_count(&rows->schema); c++)
        if (!seen[c])
            return SX_FAIL(error, SX_ERR_INPUT,
                           "every row of class \"%.80s\" lacks a value; try missing = mean",
                           sx_schema_class_name(&rows->schema, c));
    return SX_OK;
}

static sx_status remove_unusable(const sx_request *request, sx_raw_rows *rows, sx_error *error) {
    bool dropping = rows->incomplete && request->options.missing == SX_MISSING_DROP;
    if (dropping)
        mark_incomplete(rows);
    SX_TRY(remove_marked(rows, error));
    if (request->intent == SX_TO_TRAIN)
        return dropping ? check_every_class_has_rows(rows, error) : SX_OK;
    if (!rows->x.rows)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "no row has one of the training labels, so there is nothing to test on; set "
                       "test_labels if they are in another file, or to "
                       "label a file, save a model and use `bench predict`");
    return SX_OK;
}

static sx_status assign_classes(const sx_request *request, const sx_spellings *spellings,
                                const sx_spelling_id *ids, sx_raw_rows *rows, sx_error *error) {
    size_t count = rows->reading.rows = rows->x.rows;
    class_list found;
    if (request->intent == SX_TO_TRAIN) {
        if (!list_classes(spellings, &request->options, rows, &found))
            return SX_OUT_OF_MEMORY(error);
        SX_TRY(choose_classes(found, &request->options, rows, error));
    }
    int32_t *class_ids = SX_NEW(&rows->arena, int32_t, spellings->count);
    int32_t *classes = rows->classes = SX_NEW(&rows->arena, int32_t, count);
    if (rows->arena.failed)
        return SX_OUT_OF_MEMORY(error);
    SX_TRY(find_class_ids(request, spellings, class_ids, rows, error));
    for (size_t i = 0; i < count; i++)
        classes[i] = class_ids[ids[i]];
    return request->intent == SX_TO_PREDICT ? SX_OK : remove_unusable(request, rows, error);
}

sx_status sx_classify(const sx_request *request, const sx_spellings *spellings,
                      const sx_spelling_id *ids, sx_raw_rows *rows, sx_error *error) {
    size_t count = rows->x.rows;
    if (!count)
        return SX_FAIL(error, SX_ERR_INPUT, "there are no rows of data");
    bool apart = sx_given(request->options.labels);
    if (spellings && !apart)
        return assign_classes(request, spellings, ids, rows, error);
    sx_spellings own = {0};
    sx_spelling_id *own_ids = SX_ZEROS(&own.arena, sx_spelling_id, count);
    sx_status status = own_ids ? SX_OK : SX_OUT_OF_MEMORY(error);
    if (status == SX_OK)
        status = apart ? sx_read_labels(request, count, &own, own_ids, error)
                       : sx_spellings_add(&own, sx_field_of(""), count, own_ids, error);
    if (status == SX_OK)
        status = assign_classes(request, &own, own_ids, rows, error);
    sx_spellings_free(&own);
    return status;
}
