/* The inner products of a few support vectors with a panel of rows, held in registers.
 * Included once for each number type `item`, with V(name) naming its vector type's functions. */

#ifndef TILE_HEIGHT
#define TILE_HEIGHT 6                 /* support vectors */
#define TILE_WIDTH (SX_REGISTERS / 8) /* vectors of rows */
#endif

/* Puts row `i` into its panel, where each feature's values lie side by side. */
SX_INLINE void V(_place)(item *panels, size_t i, const item *row, size_t dims) {
    const size_t panel_rows = TILE_WIDTH * sizeof(V()) / sizeof(item), lane = i % panel_rows;
    for (size_t j = 0; j < dims; j++)
        panels[(i - lane) * dims + j * panel_rows + lane] = row[j];
}

/* Adds, feature by feature, the products of rows and vectors, or else their squared differences.
 * Of the TILE_HEIGHT vectors only `present` exist; the last stands in for the others. */
SX_INLINE void V(_accumulate)(V() tile[TILE_HEIGHT][TILE_WIDTH], const item *panel,
                              const item *vectors, size_t present, size_t dims, bool differences) {
    const item *vector[TILE_HEIGHT];
    SX_UNROLL
    for (size_t s = 0; s < TILE_HEIGHT; s++)
        vector[s] = vectors + (s < present ? s : present - 1) * dims;
    size_t j = 0;
    do {
        const V() *rows = (const V() *)panel + j * TILE_WIDTH;
        SX_UNROLL
        for (size_t s = 0; s < TILE_HEIGHT; s++) {
            V() value = V(_set)(vector[s][j]);
            SX_UNROLL
            for (size_t r = 0; r < TILE_WIDTH; r++) {
                if (differences)
                    tile[s][r] = V(_fma)(rows[r] - value, rows[r] - value, tile[s][r]);
                else
                    tile[s][r] = V(_fma)(rows[r], value, tile[s][r]);
            }
        }
    } while (++j < dims);
}

#undef item
#undef V
