/* What the files of the kernel matrix share. Each calls only what is declared above its own part.
 */
#ifndef SX_KMATRIX_INTERNAL_H
#define SX_KMATRIX_INTERNAL_H

#include <math.h>

#include "kmatrix/kmatrix.h"
#include "kmatrix/policy.h"
#include "kmatrix/tuning.h"

static inline void sx_kmatrix_for(const sx_kmatrix_use *use, sx_loop loop) {
    if (!use->arena->failed)
        sx_parallel_for(use->parallel, loop);
}

/* The length of the longest row, once scaled. */
static inline double sx_kmatrix_reach(const sx_kmatrix *matrix) {
    return matrix->points.scale * sqrt(matrix->widest_square);
}

/* function.c */

bool sx_kernel_allows_centring(sx_kernel kernel);
/* From the square norms, sets the matrix's `function`, `largest`, `definite` and points' scale. */
void sx_kmatrix_set_function(sx_kmatrix *matrix);

/* rows.c: passes over the rows, in double precision. */

/* Sets `points` and the square norms. */
void sx_kmatrix_measure_rows(const sx_kmatrix_use *use);
void sx_kmatrix_quantise_rows(const sx_kmatrix_use *use);
void sx_kmatrix_subtract_linear(const sx_kmatrix_use *use, sx_subvector coefficients,
                                sx_subvector targets);

/* blocks.c */

/* How blocks are computed in one precision. */
typedef struct {
    const sx_kmatrix_use *use;
    const sx_kmatrix_ops *ops;
    sx_kernel_function function;
    size_t row_bytes; /* of a dense operand; 0 for sparse rows */
    bool by_blas;
    double value_seconds;
} sx_block_plan;

sx_block_plan sx_block_plan_for(const sx_kmatrix_use *use, sx_precision precision);

/* Room for an operand, in the arena. */
sx_operand sx_operand_new(const sx_block_plan *plan, size_t count);
sx_operand sx_operand_part(const sx_block_plan *plan, sx_operand operand, size_t first,
                           size_t count);
void sx_load_left(const sx_block_plan *plan, sx_operand operand);
void sx_load_right(const sx_block_plan *plan, sx_operand operand);
/* A sparse right operand needs this before it is loaded again. */
void sx_clear_slots(const sx_points *points, sx_operand right);
void sx_compute_block(const sx_block_plan *plan, sx_operand left, sx_operand right, sx_block out);

/* targets -= K * coefficients, term by term. */
void sx_subtract_blocks(const sx_block_plan *plan, sx_subvector coefficients, sx_subvector targets);

/* A matrix that is stored as strips of columns. */
typedef struct {
    void *const *strips;
    size_t strip_columns, stride;
} sx_strips;

/* Fills in the values among the listed rows, but for those among the first `known`. The strips
 * have room for rows and columns up to a whole widest panel. */
void sx_fill_symmetric(const sx_block_plan *plan, const uint32_t *rows, size_t count, size_t known,
                       sx_strips to);

/* Writes K(rows[i], columns[j]) to row `first` + i and column j of the strips. */
void sx_fill_rows(const sx_block_plan *plan, sx_subvector rows, sx_subvector columns, size_t first,
                  sx_strips to);

/* sparse.c */

/* Sets the points' common features, if an inverted index of the others would pay. */
void sx_kmatrix_find_common_features(sx_kmatrix *matrix);
/* The most rows of a sparse right operand. */
size_t sx_sparse_columns(const sx_points *points);
/* Gives a new operand the room that a sparse right one needs, in the arena. */
void sx_make_sparse_right(const sx_block_plan *plan, sx_operand *right);

/* cache.c */

void sx_cache_clear(sx_kernel_cache *cache);
/* These use the cache if it has the values and is the quicker. The first returns whether it did,
 * and the second which targets it served, or NULL. */
bool sx_cache_read_gram(const sx_block_plan *plan, const uint32_t *rows, sx_block gram);
const bool *sx_cache_subtract(const sx_block_plan *plan, sx_subvector coefficients,
                              sx_subvector targets);

#endif
