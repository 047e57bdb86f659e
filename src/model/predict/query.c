#include "model/predict/query.h"

#include <math.h>
#include <string.h>

#include "kernels/score.h"

static void note_bad_row(sx_query *query, size_t row) {
    size_t known = atomic_load(&query->bad_row);
    while (row < known && !atomic_compare_exchange_weak(&query->bad_row, &known, row)) {
    }
}

/* Two classes get a loop for each result, since a linear score may take less time than a branch. */
static void deliver_one_fit(sx_query *query, sx_score_block block) {
    const sx_wanted wanted = query->wanted;
    for (size_t i = 0; i < block.count; i++)
        if (!isfinite(block.scores[i]))
            note_bad_row(query, sx_block_row(block, i));
    for (size_t i = 0; wanted.scores && i < block.count; i++)
        wanted.scores[sx_block_row(block, i)] = block.scores[i];
    for (size_t i = 0; wanted.classes && i < block.count; i++)
        wanted.classes[sx_block_row(block, i)] = block.scores[i] > 0;
    for (size_t i = 0; wanted.labels && i < block.count; i++)
        wanted.labels[sx_block_row(block, i)] = block.scores[i] > 0 ? 1 : -1;
}

void sx_deliver_scores(void *work, sx_score_block block) {
    sx_query *query = work;
    size_t fits = query->model->fit_count;
    if (fits == 1)
        deliver_one_fit(query, block);
    for (size_t i = 0; fits > 1 && i < block.count; i++) {
        size_t row = sx_block_row(block, i);
        const double *scores = sx_row_scores(block, fits, i);
        if (!sx_all_finite(scores, fits))
            note_bad_row(query, row);
        if (query->wanted.scores)
            memcpy(query->wanted.scores + row * fits, scores, fits * sizeof *scores);
        if (query->wanted.classes)
            query->wanted.classes[row] = sx_class_of_scores(query->model, scores);
    }
}
