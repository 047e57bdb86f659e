/* What the files of prediction share. */
#ifndef SX_MODEL_PREDICT_QUERY_H
#define SX_MODEL_PREDICT_QUERY_H

#include "kmatrix/cross.h"
#include "model/predict/predict.h"

/* A request in progress, for a chunk of its rows. */
typedef struct {
    const sx_model *model;
    sx_view rows;
    sx_wanted wanted;
    sx_context context;
    sx_arena arena;
    sx_parallel parallel;
    atomic_size_t bad_row; /* the first whose score is not finite, or SIZE_MAX */
} sx_query;

typedef struct {
    uint32_t *rows;
    size_t count;
} sx_row_list;

/* The scores of some rows, which are listed or else start at `first`. */
typedef struct {
    const uint32_t *rows;
    size_t first, count; /* in the list or in the query */
    double *scores;      /* of fit f and row i at f * stride + i; NaN for a row that has none */
    size_t stride;
    double *scratch; /* fit_count values */
} sx_score_block;

static inline size_t sx_block_row(sx_score_block block, size_t i) {
    return block.rows ? block.rows[block.first + i] : block.first + i;
}

/* Copies one row's scores into the scratch. */
static inline const double *sx_row_scores(sx_score_block block, size_t fit_count, size_t i) {
    for (size_t fit = 0; fit < fit_count; fit++)
        block.scratch[fit] = block.scores[fit * block.stride + i];
    return block.scratch;
}

static inline void sx_record_class(const sx_wanted *wanted, size_t row, int32_t class_id) {
    if (wanted->classes)
        wanted->classes[row] = class_id;
    if (wanted->labels)
        wanted->labels[row] = (int8_t)(2 * class_id - 1);
}

typedef void sx_score_sink(void *work, sx_score_block block);

/* query.c */

/* The sink for exact scores. Its work is the query. */
void sx_deliver_scores(void *work, sx_score_block block);

/* expansion.c: a kernel model's scores, as sums of coefficient * K(vector, row). */

typedef struct sx_expansion sx_expansion;

/* In the query's arena. NULL without memory. */
sx_expansion *sx_expansion_new(sx_query *query);

/* The standard deviation that rounding is estimated to give each fit's score. */
void sx_expansion_errors(const sx_expansion *expansion, const sx_cross *cross, double *errors);

/* Hands the listed rows' scores to the sink, from any thread. */
void sx_expand(const sx_expansion *expansion, sx_cross *cross, sx_row_list rows,
               sx_score_sink *sink, void *work);

/* filter.c: these answer the rows for which approximate scores are enough, and leave the others in
 * the list. */

/* The list must have all rows. */
void sx_filter_by_series(sx_query *query, const sx_view *targets, sx_row_list *open);
/* `use` is as sx_cross_rough needs it. */
void sx_filter_by_rough_scores(sx_query *query, const sx_expansion *expansion, sx_cross *exact,
                               sx_kmatrix_use use, const sx_view *targets, sx_row_list *open);

/* symmetric.c */

/* For a query whose rows are the model's vectors. Like a filter, it leaves in the list those that
 * it does not answer. */
void sx_score_own_vectors(sx_query *query, sx_cross *exact, sx_row_list *open);

#endif
