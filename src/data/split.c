#include "data/split.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "data/sampler.h"

size_t sx_count_bytes(const void *bytes, size_t size, uint8_t value) {
    const uint8_t *items = bytes;
    uint32_t count = 0; /* enough for SX_MAX_ROWS, and twice as fast as a wider one */
    for (size_t i = 0; i < size; i++)
        count += items[i] == value;
    return count;
}

sx_status sx_split_shape(const sx_data_settings *settings, size_t labelled, sx_shape *shape,
                         sx_error *error) {
    if (settings->rows > labelled)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "rows is %" PRIu64 ", but %s has only %zu labelled rows", settings->rows,
                       settings->data, labelled);
    size_t used = settings->rows ? settings->rows : labelled, folds = settings->folds;
    if (folds > used)
        return SX_FAIL(error, SX_ERR_INPUT, "folds is %zu, but there are only %zu rows", folds,
                       used);
    if (folds)
        shape->test_rows = used / folds + (settings->fold <= used % folds);
    else if (sx_given(settings->test))
        shape->test_rows = 0;
    else
        shape->test_rows = sx_min((size_t)round(settings->test_fraction * (double)used), used - 2);
    shape->train_rows = used - shape->test_rows;
    return SX_OK;
}

static void count_training(const sx_raw_rows *rows, const uint8_t *roles, size_t counts[2]) {
    uint32_t all = 0, positive = 0;
    for (size_t i = 0; i < rows->count; i++) {
        all += roles[i] == SX_TRAIN;
        positive += (roles[i] == SX_TRAIN) & (rows->y[i] > 0);
    }
    counts[0] = all - positive;
    counts[1] = positive;
}

/* Gives `wanted` training rows another role, from each class in proportion, but never a class's
 * last row. At least two rows must remain. */
static void move_stratified(const sx_raw_rows *rows, uint64_t seed, sx_stream stream, size_t wanted,
                            sx_role role, uint8_t *restrict roles) {
    size_t counts[2] = {0};
    if (wanted)
        count_training(rows, roles, counts);
    if (!counts[0] || !counts[1])
        return;
    size_t total = counts[0] + counts[1], positive = (wanted * counts[1] + total / 2) / total;
    positive = sx_min(positive, counts[1] - 1);
    size_t negative = sx_min(wanted - positive, counts[0] - 1);
    sx_quota quotas[2] = {{negative, counts[0]}, {wanted - negative, counts[1]}};
    sx_words words;
    sx_sampler sampler = {seed, stream, 0, words};
    for (size_t i = 0; i < rows->count; i++)
        if (roles[i] == SX_TRAIN)
            roles[i] =
                (uint8_t)(sx_sampler_takes(&sampler, &quotas[rows->y[i] > 0]) ? role : SX_TRAIN);
}

/* Shuffles each class and deals its rows out to the folds, one class after the other. */
static sx_status hold_out_fold(const sx_data_settings *settings, const sx_raw_rows *rows,
                               uint8_t *roles, sx_error *error) {
    size_t counts[2];
    count_training(rows, roles, counts);
    if (counts[0] < 2 || counts[1] < 2)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "folds need two rows of each class, and class \"%s\" has %zu",
                       counts[0] < 2 ? rows->schema.negative : rows->schema.positive,
                       sx_min(counts[0], counts[1]));
    uint32_t *deck = sx_alloc_large(counts[0] + counts[1], sizeof *deck);
    if (!deck)
        return SX_OUT_OF_MEMORY(error);
    size_t next[2] = {0, counts[0]};
    for (size_t i = 0; i < rows->count; i++)
        if (roles[i] == SX_TRAIN)
            deck[next[rows->y[i] > 0]++] = (uint32_t)i;
    sx_random random = sx_random_start(settings->seed, SX_STREAM_SPLIT);
    sx_random_shuffle(&random, deck, counts[0]);
    sx_random_shuffle(&random, deck + counts[0], counts[1]);
    for (size_t card = settings->fold - 1; card < next[1]; card += settings->folds)
        roles[deck[card]] = SX_TEST;
    free(deck);
    return SX_OK;
}

sx_status sx_split(const sx_data_settings *settings, const sx_raw_rows *rows,
                   uint8_t *restrict roles, sx_error *error) {
    size_t labelled = rows->count - sx_count_bytes(rows->y, rows->count, 0);
    sx_shape shape;
    SX_TRY(sx_split_shape(settings, labelled, &shape, error));
    for (size_t i = 0; i < rows->count; i++)
        roles[i] = rows->y[i] ? SX_TRAIN : SX_PREDICT;
    move_stratified(rows, settings->seed, SX_STREAM_SUBSAMPLE,
                    labelled - shape.train_rows - shape.test_rows, SX_UNUSED, roles);
    if (settings->folds)
        return hold_out_fold(settings, rows, roles, error);
    if (sx_data_kind_of(settings->data) == SX_DATA_FILE)
        move_stratified(rows, settings->seed, SX_STREAM_SPLIT, shape.test_rows, SX_TEST, roles);
    else /* generated rows are in random order already */
        memset(roles + shape.train_rows, SX_TEST, shape.test_rows);
    return SX_OK;
}
