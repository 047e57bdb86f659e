#include "model/predict/split.h"

#include <math.h>

#include "kernels/score.h"

typedef struct {
    double *panels;
    double sums[SX_SCORING_ROWS];
} share;

struct sx_split {
    const sx_query *query;
    const sx_scoring_kernels *kernels;
    share *shares; /* one a member, and zeros for one that did not come */
    int members;
};

sx_split *sx_split_new(sx_query *query, int members) {
    const sx_scoring_kernels *kernels = sx_scoring_for(query->context.isa);
    size_t values = sx_round_up(query->rows.count, kernels->panel) * query->model->dims;
    sx_split *split = SX_NEW(&query->arena, sx_split, 1);
    share *shares = SX_ZEROS(&query->arena, share, (size_t)members);
    for (int rank = 0; shares && rank < members; rank++)
        shares[rank].panels = SX_NEW(&query->arena, double, values);
    if (query->arena.failed)
        return NULL;
    *split = (sx_split){query, kernels, shares, members};
    return split;
}

void sx_split_prepare(sx_split *split, sx_member me) {
    const sx_query *query = split->query;
    share *mine = &split->shares[me.rank];
    sx_expansion part = sx_expansion_of(query->model);
    sx_span span = sx_team_share(me, part.count, 1);
    part.vectors += span.begin * part.dims;
    part.coefficients += span.begin;
    part.count = span.end - span.begin;
    split->kernels->expand(&part, query->rows, 0, query->rows.count, mine->panels, mine->sums);
    sx_team_barrier(me);
}

void sx_split_evaluate(const sx_split *split, sx_span block, double *sums, double *bounds) {
    const sx_model *model = split->query->model;
    double bound = sx_reordering_error(model);
    for (size_t i = block.begin; i < block.end; i++) {
        double sum = 0;
        for (int rank = 0; rank < split->members; rank++)
            sum += split->shares[rank].sums[i];
        bool finite = sx_all_finite(sx_row_at(split->query->rows, i, model->dims), model->dims);
        sums[i - block.begin] = sum;
        bounds[i - block.begin] = finite ? bound : NAN;
    }
}
