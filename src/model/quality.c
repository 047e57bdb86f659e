#include "model/quality.h"

#include <math.h>
#include <string.h>

sx_confusion sx_confusion_new(size_t class_count, sx_arena *arena) {
    size_t *counts = SX_ZEROS(arena, size_t, class_count * class_count);
    return (sx_confusion){counts ? class_count : 0, counts};
}

void sx_confusion_add(sx_confusion *confusion, const int32_t *truth, const int32_t *predicted,
                      size_t rows) {
    size_t *counts = confusion->counts, class_count = confusion->class_count;
    for (size_t i = 0; i < rows; i++)
        if (truth[i] != SX_NO_CLASS && predicted[i] != SX_NO_CLASS)
            counts[(size_t)truth[i] * class_count + (size_t)predicted[i]]++;
}

size_t sx_confusion_class_rows(sx_confusion confusion, size_t truth) {
    size_t rows = 0;
    for (size_t c = 0; c < confusion.class_count; c++)
        rows += sx_confusion_at(confusion, truth, c);
    return rows;
}

size_t sx_confusion_rows(sx_confusion confusion) {
    size_t rows = 0;
    for (size_t c = 0; c < confusion.class_count; c++)
        rows += sx_confusion_class_rows(confusion, c);
    return rows;
}

size_t sx_confusion_right(sx_confusion confusion) {
    size_t right = 0;
    for (size_t c = 0; c < confusion.class_count; c++)
        right += sx_confusion_at(confusion, c, c);
    return right;
}

size_t sx_commonest_class(sx_confusion confusion) {
    size_t best = 0;
    for (size_t c = 1; c < confusion.class_count; c++)
        if (sx_confusion_class_rows(confusion, c) > sx_confusion_class_rows(confusion, best))
            best = c;
    return best;
}

double sx_accuracy(sx_confusion confusion) {
    size_t rows = sx_confusion_rows(confusion);
    return rows ? (double)sx_confusion_right(confusion) / (double)rows : (double)NAN;
}

double sx_balanced_accuracy(sx_confusion confusion) {
    double sum = 0, present = 0;
    for (size_t c = 0; c < confusion.class_count; c++) {
        size_t rows = sx_confusion_class_rows(confusion, c);
        if (rows == 0)
            continue;
        sum += (double)sx_confusion_at(confusion, c, c) / (double)rows;
        present++;
    }
    return present >= 2 ? sum / present : (double)NAN;
}

/* An integer that sorts as the score does. */
static uint64_t key_of(double score) {
    uint64_t bits = 0;
    score += 0.0; /* -0 becomes 0 */
    memcpy(&bits, &score, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

/* A radix sort: with qsort, the area would take longer than many a linear fit. */
static void sort_keys(uint64_t *keys, uint64_t *spare, size_t count) {
    enum { BITS = 11, DIGITS = 1 << BITS, PASSES = 6 };
    for (int pass = 0; pass < PASSES; pass++) {
        const uint64_t *from = pass % 2 ? spare : keys;
        uint64_t *to = pass % 2 ? keys : spare;
        uint32_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(from[i] >> pass * BITS) % DIGITS + 1]++;
        for (size_t d = 0; d < DIGITS; d++)
            starts[d + 1] += starts[d];
        for (size_t i = 0; i < count; i++)
            to[starts[(from[i] >> pass * BITS) % DIGITS]++] = from[i];
    }
}

double sx_auc(const int32_t *truth, const double *scores, size_t rows, sx_arena *arena) {
    uint64_t *keys[2] = {SX_NEW(arena, uint64_t, rows), SX_NEW(arena, uint64_t, rows)};
    uint64_t *spare = SX_NEW(arena, uint64_t, rows);
    size_t counts[2] = {0};
    for (size_t i = 0; !arena->failed && i < rows; i++)
        if (truth[i] != SX_NO_CLASS)
            keys[truth[i]][counts[truth[i]]++] = key_of(scores[i]);
    if (!counts[0] || !counts[1])
        return NAN;
    sort_keys(keys[0], spare, counts[0]);
    sort_keys(keys[1], spare, counts[1]);
    uint64_t half_wins = 0;
    for (size_t i = 0, below = 0, up_to = 0; i < counts[1]; i++) {
        while (below < counts[0] && keys[0][below] < keys[1][i])
            below++;
        while (up_to < counts[0] && keys[0][up_to] <= keys[1][i])
            up_to++;
        half_wins += below + up_to;
    }
    return (double)half_wins / (2 * (double)counts[0] * (double)counts[1]);
}
