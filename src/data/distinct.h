/* Which spellings in a column are one value: Yes and yes are, but the genotypes Aa and aa are not.
 */
#ifndef SX_DATA_DISTINCT_H
#define SX_DATA_DISTINCT_H

#include "data/spellings.h"

typedef struct {
    /* Ascending. Each is a value's commonest spelling, with the rows of them all. The text stays
     * the spellings' own. */
    const sx_spelling *items;
    size_t count;
    bool exact; /* sx_label_compare_exactly tells the values apart, and the other order not */
    const char *remark; /* names the spellings that this matters for; NULL if there are none */
} sx_distinct;

/* Without memory it is empty, and the arena is marked as failed. */
sx_distinct sx_distinct_values(const sx_spellings *spellings, sx_arena *arena);

#endif
