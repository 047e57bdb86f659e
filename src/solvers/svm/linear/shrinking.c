/* Choosing the active rows of Newton's method. */
#include <math.h>

#include "base/random.h"
#include "solvers/svm/linear/linear.h"
#include "solvers/svm/linear/state.h"

enum { MOST_WIDENINGS = 8, DRIFT_SAMPLE = 16 };

sx_fast_path sx_path_linear_shrinking = {.name = "linear.shrinking"};

static void exchange(double *values, size_t i, size_t j) {
    double value = values[i];
    values[i] = values[j];
    values[j] = value;
}

/* Leaves active the listed positions, which ascend, and a few more to fill a group. */
static void keep_listed(const sx_linear_state *state, sx_linear_block *block, void *work) {
    (void)state, (void)work;
    sx_multipliers *m = &block->active;
    for (size_t front = 0; front < block->found.listed; front++) {
        uint32_t i = block->list[front], row = m->rows[i];
        m->rows[i] = m->rows[front];
        m->rows[front] = row;
        exchange(m->beta, i, front);
        exchange(m->bound, i, front);
        exchange(m->residual, i, front);
    }
    m->count = sx_round_up(block->found.listed, SX_MULTIPLIER_GROUP);
}

/* Also finds how much of the sum of the betas the listed rows could take off. */
static void list_near(const sx_linear_state *state, sx_linear_block *block, void *work) {
    const sx_multipliers m = block->active;
    size_t count = state->kernels->list_near(&m, *(const double *)work, block->list);
    double room = 0, away = -copysign(HUGE_VAL, state->implied[state->dims]);
    for (const uint32_t *i = block->list; i < block->list + count; i++)
        room += fabs(sx_clip_beta(away, m.bound[*i]) - m.beta[*i]);
    block->found.listed = count;
    block->found.sum = room;
}

bool sx_linear_shrink(sx_linear_state *state, double *margin, size_t least) {
    size_t active = sx_linear_active(state);
    for (int attempt = 0; attempt < MOST_WIDENINGS && least < active; attempt++, *margin *= 2) {
        sx_linear_totals kept = sx_linear_pass(state, list_near, margin, 2 * (double)active);
        if (kept.listed < least || kept.sum < 2 * fabs(state->implied[state->dims]))
            continue;
        if (!sx_take_path(&sx_path_linear_shrinking, kept.listed < active - active / 4))
            return false;
        sx_linear_pass(state, keep_listed, NULL, 16 * (double)kept.listed);
        return true;
    }
    return false;
}

/* One row from each of some equal runs, so that a file sorted by class gives both. */
static void keep_sample(const sx_linear_state *state, sx_linear_block *block, void *work) {
    size_t count = (size_t)(*(const double *)work * (double)block->size) + 1;
    count = block->found.listed = sx_min(sx_round_up(count, SX_MULTIPLIER_GROUP), block->size);
    double run = (double)block->size / (double)count;
    for (size_t i = 0; i < count; i++) {
        size_t first = (size_t)((double)i * run), end = (size_t)((double)(i + 1) * run);
        uint64_t draw = sx_cheap_random(block->first + i, state->job->params.seed);
        block->list[i] = (uint32_t)(first + (draw * (end - first) >> 32));
    }
    keep_listed(state, block, work);
}

double sx_linear_keep_sample(sx_linear_state *state, size_t size) {
    double share = (double)size / (double)state->rows;
    size = sx_linear_pass(state, keep_sample, &share, 16 * (double)size).listed;
    return (double)size / (double)state->all.count;
}

double sx_linear_drift(const sx_linear_state *state, const double *change) {
    double changes[DRIFT_SAMPLE] = {0};
    size_t count = 0;
    for (size_t b = 0; b < state->block_count && count < DRIFT_SAMPLE; b++) {
        const sx_multipliers *m = &state->blocks[b].active;
        size_t taken = sx_min(m->count, DRIFT_SAMPLE - count);
        state->row_kernels->subtract_scores(&state->data, m->rows, taken, change, changes + count);
        count += taken;
    }
    return sqrt(state->row_kernels->dot(changes, changes, count) / (double)count);
}
