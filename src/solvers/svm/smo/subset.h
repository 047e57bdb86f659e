/* Choosing rows by their standing in the dual. */
#ifndef SX_SOLVERS_SVM_SMO_SUBSET_H
#define SX_SOLVERS_SVM_SMO_SUBSET_H

#include "solvers/svm/smo/dual.h"

/* The size of a subset. */
typedef struct {
    size_t kept;        /* the first rows, which stay in it whatever their standing */
    size_t least, most; /* it grows from the one to the other as far as unsettled rows need */
} sx_wanted;

typedef struct {
    size_t count;
    bool complete; /* it holds every free row and every violator */
} sx_subset;

/* Moves the rows to solve next to the front of the first `count`: free rows, violators, and if
 * there is room, those nearest the margin. More than are wanted may come, up to half of all. */
sx_subset sx_choose_subset(sx_dual *dual, size_t count, sx_survey survey, sx_wanted wanted);

/* Among `count` rows from `first` on, by the bias of those before them, finds the worst violators
 * that must rise and as many that must fall, at most `pairs` of each. Returns their number;
 * `places` has them, counted from `first`. */
size_t sx_deepest_violators(sx_dual *dual, size_t first, size_t count, size_t pairs);

#endif
