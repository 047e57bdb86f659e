/* Choosing rows by how far they are from meeting the KKT conditions. */
#ifndef SX_SOLVERS_SVM_SMO_SELECTION_H
#define SX_SOLVERS_SVM_SMO_SELECTION_H

#include "solvers/svm/smo/dual.h"

typedef struct {
    size_t count;
    bool complete; /* it holds every free row and every violator */
} sx_subproblem;

/* Moves the rows to solve next to the front of the first `count`: free rows, violators, and if
 * there is room, those nearest the margin. More than `size` may come, up to half of all. */
sx_subproblem sx_select_subproblem(sx_dual *dual, size_t count, sx_kkt kkt, size_t size);

/* Among `count` rows from `first` on, by the bias of those before them, finds the worst violators
 * that must rise, and those that must fall. Each kind is as many as reach `total` with its
 * `usual_bounds` (falling, rising), or fewer if the other kind cannot. Returns their number; the
 * dual's `places` has them. */
size_t sx_select_worst_violators(sx_dual *dual, size_t first, size_t count, double total,
                                 const double usual_bounds[2]);

#endif
