#ifndef SX_SWEEP_STORED_VALUES_H
#define SX_SWEEP_STORED_VALUES_H

#include "data/view.h"

/* The length of `x->values`, in either storage. */
static inline size_t sx_stored_values(const sx_features *x) {
    sx_view all = sx_view_of_features(x);
    return sx_view_stored_values(&all);
}

#endif
