#include "model/class_weights.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "base/prose.h"
#include "data/spellings.h"

static const char separators[] = " \t,;";

bool sx_weighs_classes(const char *class_weight) {
    return class_weight && *class_weight && strcasecmp(class_weight, "none") != 0;
}

static void balance(size_t class_count, const size_t *class_rows, double *weights) {
    size_t rows = 0, present = 0;
    for (size_t c = 0; c < class_count; c++) {
        rows += class_rows[c];
        present += class_rows[c] > 0;
    }
    for (size_t c = 0; c < class_count; c++)
        if (class_rows[c] > 0)
            weights[c] = (double)rows / (double)(present * class_rows[c]);
}

static const char *class_name(const sx_data *data, size_t c, sx_arena *arena) {
    return data->class_names ? sx_or_empty(data->class_names[c]) : SX_PHRASE(arena, "%zu", c);
}

static sx_status find_class(const sx_data *data, const char *name, sx_arena *arena, size_t *found,
                            sx_error *error) {
    enum { MOST_LISTED = 10 };
    const char *listed = "";
    sx_field wanted = sx_field_trimmed(sx_field_of(name));
    size_t alike = 0;
    for (size_t c = 0; c < data->class_count; c++) {
        const char *own = class_name(data, c, arena);
        if (sx_label_compare(wanted, sx_field_of(own)) == 0) {
            *found = c;
            alike++;
        }
        if (sx_label_compare_exactly(wanted, sx_field_of(own)) == 0)
            return SX_OK;
        if (c <= MOST_LISTED)
            listed = sx_joined(arena, listed, ", ", c < MOST_LISTED ? own : "...");
    }
    if (alike == 1)
        return SX_OK;
    return SX_FAIL(error, SX_ERR_INPUT, "class_weight names '%.80s', but the classes are %s", name,
                   listed);
}

/* A name may hold spaces and colons, so it ends at the first colon that a whole number follows.
 * Returns that colon, or NULL, and sets `*rest` to what follows the number. */
static const char *scan_item(const char *text, double *weight, const char **rest) {
    const char *end = text + strlen(text);
    for (const char *colon = text; (colon = strchr(colon, ':')); colon++) {
        *rest = sx_scan_double(colon + 1 + strspn(colon + 1, " "), end, '.', weight);
        if (*rest && strchr(separators, **rest))
            return colon;
    }
    return NULL;
}

static sx_status parse_list(const char *list, const sx_data *data, sx_arena *arena, double *weights,
                            sx_error *error) {
    bool named[SX_MAX_CLASSES] = {false};
    for (const char *at = list; *(at += strspn(at, separators));) {
        double weight = 0;
        const char *start = at, *colon = scan_item(start, &weight, &at);
        if (!colon || !(weight > 0) || !isfinite(weight))
            return SX_FAIL(error, SX_ERR_INPUT,
                           "class_weight cannot be '%.200s': it takes none, balanced, or classes "
                           "with weights above 0, as in \"yes:10 no:1\"",
                           list);
        const char *name = sx_arena_text(arena, start, (size_t)(colon - start));
        if (!name)
            return SX_OUT_OF_MEMORY(error);
        size_t c = 0;
        SX_TRY(find_class(data, name, arena, &c, error));
        if (named[c])
            return SX_FAIL(error, SX_ERR_INPUT, "class_weight names '%.80s' twice", name);
        named[c] = true;
        weights[c] = weight;
    }
    return SX_OK;
}

sx_status sx_class_weights(const char *class_weight, const sx_data *data, const size_t *class_rows,
                           double *weights, sx_error *error) {
    for (size_t c = 0; c < data->class_count; c++)
        weights[c] = 1;
    if (!sx_weighs_classes(class_weight))
        return SX_OK;
    if (strcasecmp(class_weight, "balanced") == 0) {
        balance(data->class_count, class_rows, weights);
        return SX_OK;
    }
    sx_arena arena = {0};
    sx_status status = parse_list(class_weight, data, &arena, weights, error);
    if (arena.failed)
        status = SX_OUT_OF_MEMORY(error);
    sx_arena_free(&arena);
    return status;
}
