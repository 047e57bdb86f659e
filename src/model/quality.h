/* How well predictions agree with the true classes. */
#ifndef SX_MODEL_QUALITY_H
#define SX_MODEL_QUALITY_H

#include "base/arena.h"
#include "separatrix/data.h"

/* A confusion matrix. All zeros has no classes and no rows. */
typedef struct {
    size_t class_count;
    size_t *counts; /* a row for each true class, and a column for each predicted one */
} sx_confusion;

/* An empty one in the arena, whose `failed` the caller tests. */
sx_confusion sx_confusion_new(size_t class_count, sx_arena *arena);

/* Counts the rows of which both classes are known. */
void sx_confusion_add(sx_confusion *confusion, const int32_t *truth, const int32_t *predicted,
                      size_t rows);

static inline size_t sx_confusion_at(sx_confusion confusion, size_t truth, size_t predicted) {
    return confusion.counts[truth * confusion.class_count + predicted];
}

size_t sx_confusion_class_rows(sx_confusion confusion, size_t truth);
size_t sx_confusion_rows(sx_confusion confusion);
size_t sx_confusion_right(sx_confusion confusion);

/* The lowest of the classes that have the most rows. */
size_t sx_commonest_class(sx_confusion confusion);

/* NaN without rows. */
double sx_accuracy(sx_confusion confusion);

/* The mean accuracy of the classes that have rows; NaN unless two or more do. */
double sx_balanced_accuracy(sx_confusion confusion);

/* The area under the ROC curve: the chance that a row of class 1 scores above one of class 0, a tie
 * counting half. NaN unless both have rows, and without memory, when the arena has failed. */
double sx_auc(const int32_t *truth, const double *scores, size_t rows, sx_arena *arena);

#endif
