/* PLA's fits of several classes against the rest, in one pass over the rows for all of them. They
 * visit the rows in the same order, so each gives the bits that it would give alone. */
#ifndef SX_SOLVERS_ONE_VS_REST_H
#define SX_SOLVERS_ONE_VS_REST_H

#include "base/fast_path.h"
#include "model/training_set.h"
#include "solvers/solver.h"

/* Into how many groups the classes should go, for this many threads. 0 if each binary fit should,
 * or must, run by itself. */
size_t sx_class_group_count(const sx_training_set *set, const sx_params *params, size_t threads);

/* Fits a group of classes, with a job on the set's view, and sets `results` at those classes. The
 * job's outcome gets their sum of updates. */
sx_status sx_fit_class_group(sx_job *job, const sx_training_set *set, sx_span classes,
                             sx_binary_result *results);

extern sx_fast_path sx_path_pla_class_groups;

#endif
