#include "model/predict/query.h"

#include <math.h>

#include "kernels/score.h"

static void note_bad_row(sx_query *query, size_t row) {
    size_t known = atomic_load(&query->bad_row);
    while (row < known && !atomic_compare_exchange_weak(&query->bad_row, &known, row)) {
    }
}

void sx_deliver_scores(void *work, sx_score_block block) {
    sx_query *query = work;
    const sx_wanted wanted = query->wanted;
    size_t fits = query->model->fit_count;
    for (size_t i = 0; i < block.count; i++) {
        size_t row = sx_block_row(block, i);
        const double *scores = fits == 1 ? block.scores + i : sx_row_scores(block, fits, i);
        if (!sx_all_finite(scores, fits))
            note_bad_row(query, row);
        for (size_t fit = 0; wanted.scores && fit < fits; fit++)
            wanted.scores[row * fits + fit] = scores[fit];
        sx_record_class(&wanted, row,
                        fits == 1 ? *scores > 0 : sx_class_of_scores(query->model, scores));
    }
}
