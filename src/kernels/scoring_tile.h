/* The inner product of a few support vectors with a panel of rows, held in registers.
 * Included once per precision, with `real` the number type and V(name) its vector functions. */

enum { V(panel_rows) = TILE_WIDTH * sizeof(V(vector)) / sizeof(real) };

/* Adds, feature by feature, the products of rows and vectors, or else their squared differences.
 * Of the TILE_HEIGHT vectors only `present` exist; the last stands in for the others. */
SX_INLINE void V(accumulate)(V(vector) tile[TILE_HEIGHT][TILE_WIDTH], const real *panel,
                             const real *vectors, size_t present, size_t dims, bool differences) {
    const real *vector[TILE_HEIGHT];
    SX_UNROLL
    for (size_t s = 0; s < TILE_HEIGHT; s++)
        vector[s] = vectors + (s < present ? s : present - 1) * dims;
    size_t j = 0;
    do {
        const V(vector) *rows = (const V(vector) *)(panel + j * V(panel_rows));
        SX_UNROLL
        for (size_t s = 0; s < TILE_HEIGHT; s++) {
            V(vector) value = V(set)(vector[s][j]);
            SX_UNROLL
            for (size_t r = 0; r < TILE_WIDTH; r++) {
                V(vector) gap = rows[r] - value;
                tile[s][r] =
                    differences ? V(fma)(gap, gap, tile[s][r]) : V(fma)(rows[r], value, tile[s][r]);
            }
        }
    } while (++j < dims);
}

/* Lays (row - centre) * stretch out feature by feature, a panel at a time. The last row fills the
 * spare lanes. */
SX_INLINE void V(pack)(real *panels, const double *rows, size_t count, size_t dims,
                       const double *centre, double stretch) {
    for (size_t i = 0; i < count || i % V(panel_rows); i++) {
        const double *row = rows + (i < count ? i : count - 1) * dims;
        size_t lane = i % V(panel_rows);
        real *to = panels + (i - lane) * dims + lane;
        for (size_t j = 0; j < dims; j++)
            to[j * V(panel_rows)] = (real)(centre ? (row[j] - centre[j]) * stretch : row[j]);
    }
}

#undef real
#undef V
