#include "data/split.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "data/sampler.h"

sx_status sx_split_shape(const sx_data_settings *settings, size_t labelled, sx_shape *shape,
                         sx_error *error) {
    if (settings->rows > labelled)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "rows is %" PRIu64 ", but %s has only %zu labelled rows", settings->rows,
                       settings->data, labelled);
    size_t used = settings->rows ? settings->rows : labelled, folds = settings->folds;
    if (used < shape->classes)
        return SX_FAIL(error, SX_ERR_INPUT, "rows is %zu, too few for a row of each of %zu classes",
                       used, shape->classes);
    if (folds > used)
        return SX_FAIL(error, SX_ERR_INPUT, "folds is %zu, but there are only %zu rows", folds,
                       used);
    if (folds)
        shape->test_rows = used / folds + (settings->fold <= used % folds);
    else if (sx_given(settings->test))
        shape->test_rows = 0;
    else
        shape->test_rows =
            sx_min((size_t)round(settings->test_fraction * (double)used), used - shape->classes);
    shape->train_rows = used - shape->test_rows;
    return SX_OK;
}

/* One quota a class: `left` is its training rows. */
typedef struct {
    sx_quota *items;
    size_t count;
} class_quotas;

static size_t count_training(const sx_raw_rows *rows, const uint8_t *roles, class_quotas quotas) {
    size_t total = 0;
    memset(quotas.items, 0, quotas.count * sizeof(sx_quota));
    for (size_t i = 0; i < rows->x.rows; i++)
        if (roles[i] == SX_TRAIN) {
            quotas.items[rows->classes[i]].left++;
            total++;
        }
    return total;
}

/* Shares out `wanted` of `total` rows in proportion, but never takes a class's last row. */
static void share_out(class_quotas quotas, size_t wanted, size_t total) {
    for (size_t c = quotas.count; c-- > 0;) {
        sx_quota *quota = &quotas.items[c];
        quota->wanted = sx_min((wanted * quota->left + total / 2) / total, quota->left - 1);
        wanted -= quota->wanted;
        total -= quota->left;
    }
    for (sx_quota *quota = quotas.items; quota < quotas.items + quotas.count; quota++) {
        size_t more = sx_min(wanted, quota->left - 1 - quota->wanted);
        quota->wanted += more;
        wanted -= more;
    }
}

/* Gives `wanted` training rows another role. Each class must have a row, and keeps one. */
static void move_stratified(const sx_raw_rows *rows, class_quotas quotas, sx_sampler sampler,
                            size_t wanted, sx_role role, uint8_t *restrict roles) {
    if (!wanted)
        return;
    share_out(quotas, wanted, count_training(rows, roles, quotas));
    for (size_t i = 0; i < rows->x.rows; i++)
        if (roles[i] == SX_TRAIN && sx_sampler_takes(&sampler, &quotas.items[rows->classes[i]]))
            roles[i] = (uint8_t)role;
}

/* Shuffles each class and deals its rows out to the folds, one class after the other. */
static sx_status hold_out_fold(const sx_data_settings *settings, const sx_raw_rows *rows,
                               class_quotas quotas, uint8_t *roles, sx_error *error) {
    size_t total = count_training(rows, roles, quotas);
    for (size_t c = 0, first = 0; c < quotas.count; first += quotas.items[c++].left) {
        if (quotas.items[c].left < 2)
            return SX_FAIL(error, SX_ERR_INPUT,
                           "folds need two rows of each class, and class \"%s\" has %zu",
                           sx_schema_class_name(&rows->schema, c), quotas.items[c].left);
        quotas.items[c].wanted = first; /* where its next row goes */
    }
    uint32_t *shuffled = sx_alloc_large(total, sizeof *shuffled);
    if (!shuffled)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < rows->x.rows; i++)
        if (roles[i] == SX_TRAIN)
            shuffled[quotas.items[rows->classes[i]].wanted++] = (uint32_t)i;
    sx_random random = sx_random_start(settings->seed, SX_STREAM_SPLIT);
    for (size_t c = 0, first = 0; c < quotas.count; first += quotas.items[c++].left)
        sx_random_shuffle(&random, shuffled + first, quotas.items[c].left);
    for (size_t place = settings->fold - 1; place < total; place += settings->folds)
        roles[shuffled[place]] = SX_TEST;
    free(shuffled);
    return SX_OK;
}

sx_status sx_split(const sx_data_settings *settings, const sx_raw_rows *rows,
                   uint8_t *restrict roles, sx_error *error) {
    size_t labelled = sx_rows_labelled(rows);
    sx_shape shape = {.classes = sx_schema_class_count(&rows->schema)};
    SX_TRY(sx_split_shape(settings, labelled, &shape, error));
    sx_quota items[SX_MAX_CLASSES];
    class_quotas quotas = {items, shape.classes};
    for (size_t i = 0, count = rows->x.rows; i < count; i++)
        roles[i] = rows->classes[i] == SX_NO_CLASS ? SX_PREDICT : SX_TRAIN;
    sx_words words;
    move_stratified(rows, quotas, (sx_sampler){settings->seed, SX_STREAM_SUBSAMPLE, 0, words},
                    labelled - shape.train_rows - shape.test_rows, SX_UNUSED, roles);
    if (settings->folds)
        return hold_out_fold(settings, rows, quotas, roles, error);
    if (sx_data_kind_of(settings->data) == SX_DATA_FILE)
        move_stratified(rows, quotas, (sx_sampler){settings->seed, SX_STREAM_SPLIT, 0, words},
                        shape.test_rows, SX_TEST, roles);
    else /* generated rows are in random order already */
        memset(roles + shape.train_rows, SX_TEST, shape.test_rows);
    return SX_OK;
}
