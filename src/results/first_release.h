/* Rows of release 0.1.0. Unless a column was named as the label it took the last, and it used
 * identifiers as features. `label` and `keep` ask for the same today. */
#ifndef SX_RESULTS_FIRST_RELEASE_H
#define SX_RESULTS_FIRST_RELEASE_H

#include "base/arena.h"
#include "results/row.h"

/* Every later one fills `precision`. */
static inline bool sx_is_of_first_release(const sx_row *row) {
    return !row->settings[SX_SETTING_PRECISION];
}

/* Remembers the last table, so that its further rows cost no reading. Set only `arena`. */
typedef struct {
    sx_arena *arena;
    const sx_row *row;
    const char *label, *keep;
} sx_restater;

/* The row, or a copy with the `label` and `keep` that make its table read as it did. The copy still
 * has the old `cell`. `path` is the results file, beside which the table may be. A table that
 * cannot be read changes nothing: running the row will say why. */
const sx_row *sx_restated(sx_restater *restater, const char *path, const sx_row *row);

#endif
