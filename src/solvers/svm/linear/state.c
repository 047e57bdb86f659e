#include "solvers/svm/linear/state.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* Policy: these decide the order of sums, and so the result's bits. */
enum { MOST_BLOCKS = 64, BLOCK_VALUES = 1 << 16, SAMPLE_ROWS = 128 };

static const double seconds_a_value = 4e-10;

typedef struct {
    const sx_linear_state *state;
    sx_block_task *task;
    void *work;
} pass;

static void run_blocks(void *work, sx_span blocks, int rank) {
    (void)rank;
    const pass *p = work;
    for (size_t b = blocks.begin; b < blocks.end; b++)
        p->task(p->state, &p->state->blocks[b], p->work);
}

static double larger(double a, double b) {
    return a > b ? a : b;
}

static void join(sx_linear_totals *all, const sx_linear_totals *part) {
    all->kkt.top = larger(all->kkt.top, part->kkt.top);
    all->kkt.bottom = -larger(-all->kkt.bottom, -part->kkt.bottom);
    all->kkt.free += part->kkt.free;
    all->kkt.free_sum += part->kkt.free_sum;
    all->derivatives.slope += part->derivatives.slope;
    all->derivatives.curvature += part->derivatives.curvature;
    all->infeasibility.largest = larger(all->infeasibility.largest, part->infeasibility.largest);
    all->infeasibility.squares += part->infeasibility.squares;
    all->listed += part->listed;
    all->sum += part->sum;
}

sx_linear_totals sx_linear_pass(const sx_linear_state *state, sx_block_task *task, void *work,
                                double values) {
    sx_parallel_for(&state->job->parallel,
                    (sx_loop){run_blocks, &(pass){state, task, work}, state->block_count, 1,
                              values * seconds_a_value});
    sx_linear_totals all = state->blocks[0].found;
    for (size_t b = 1; b < state->block_count; b++)
        join(&all, &state->blocks[b].found);
    return all;
}

static void collect_features(void *work, sx_span features, int rank) {
    (void)rank;
    const pass *p = work;
    double *vector = p->work;
    for (size_t b = 0; b < p->state->block_count; b++) {
        double *sums = p->state->blocks[b].sums;
        for (size_t k = features.begin; k < features.end; k++) {
            vector[k] += sums[k];
            sums[k] = 0;
        }
    }
}

void sx_linear_collect(const sx_linear_state *state, double *vector) {
    double seconds = (double)(state->block_count * state->dims) * seconds_a_value;
    sx_parallel_for(&state->job->parallel, (sx_loop){collect_features, &(pass){state, NULL, vector},
                                                     state->dims + 1, 512, seconds});
}

size_t sx_linear_active(const sx_linear_state *state) {
    size_t count = 0;
    for (size_t b = 0; b < state->block_count; b++)
        count += state->blocks[b].active.count;
    return count;
}

bool sx_linear_continues(const sx_linear_state *state, uint64_t steps) {
    sx_job *job = state->job;
    job->outcome.updates += steps;
    job->outcome.newton_steps += steps;
    return sx_parallel_continues(&job->parallel, 0, 0) &&
           job->outcome.updates < job->params.max_steps;
}

static void reset_block(const sx_linear_state *state, sx_linear_block *block, void *work) {
    const double *alphas = work, C = state->job->params.C;
    const sx_view view = state->job->view;
    const sx_multipliers m = block->active;
    size_t first = block->first, rows = sx_min(block->size, view.rows - first);
    for (size_t i = 0; i < rows; i++) {
        m.rows[i] = (uint32_t)(first + i);
        m.residual[i] = view.y[first + i];
        m.bound[i] = m.residual[i] * C * sx_view_weight(&view, first + i);
    }
    for (size_t i = rows; i < block->size; i++) {
        m.rows[i] = (uint32_t)first;
        m.residual[i] = m.bound[i] = 0;
    }
    memset(m.beta, 0, block->size * sizeof *m.beta);
    for (size_t i = 0; alphas && i < rows; i++)
        m.beta[i] = m.residual[i] * fmin(fmax(alphas[first + i], 0), fabs(m.bound[i]));
    block->active.count = block->size;
}

void sx_linear_reset(sx_linear_state *state, const double *alphas) {
    sx_linear_pass(state, reset_block, (void *)alphas, 4 * (double)state->rows);
    memset(state->weights, 0, (state->dims + 1) * sizeof *state->weights);
    memset(state->implied, 0, (state->dims + 1) * sizeof *state->implied);
}

/* Any point amid the rows serves as their centre: it keeps the digits of distant data. */
static void sample_rows(sx_linear_state *state) {
    uint32_t rows[SAMPLE_ROWS];
    double shares[SAMPLE_ROWS];
    size_t count = sx_min(state->rows, SAMPLE_ROWS);
    for (size_t i = 0; i < count; i++) {
        rows[i] = (uint32_t)(i * state->rows / count);
        shares[i] = 1 / (double)count;
    }
    state->data.centre = state->weights; /* zeros, so far */
    state->row_kernels->add_rows(&state->data, rows, count, shares, state->mean);
    if (sx_view_is_sparse(&state->job->view))
        state->mean_square = state->row_kernels->dot(state->mean, state->mean, state->dims);
    state->data.centre = sx_view_is_sparse(&state->job->view) ? NULL : state->mean;
    for (size_t i = 0; i < count; i++) {
        sx_coordinate row =
            state->row_kernels->measure(&state->data, rows[i], state->mean, state->mean_square);
        state->largest_square = larger(state->largest_square, row.square + state->mean_square);
        state->row_weight += shares[i] * sx_view_weight(&state->job->view, rows[i]);
    }
}

/* Each block has its own vector of sums, so very wide sparse data has few. */
static size_t block_size(const sx_linear_state *state) {
    double rows = (double)state->rows;
    double blocks = fmin(rows * (state->row_values + 16) / BLOCK_VALUES,
                         rows * state->row_values / (8 * (double)state->dims));
    blocks = fmin(fmax(floor(blocks), 1), MOST_BLOCKS);
    return sx_round_up((size_t)ceil(rows / blocks), SX_MULTIPLIER_GROUP);
}

static sx_multipliers multipliers_from(sx_multipliers m, size_t first) {
    return (sx_multipliers){m.rows + first,
                            m.beta + first,
                            m.bound + first,
                            m.residual + first,
                            m.previous + first,
                            m.rate + first,
                            0};
}

bool sx_linear_start(sx_linear_state *state, sx_job *job) {
    sx_arena *arena = &job->arena;
    const sx_view *view = &job->view;
    size_t room = sx_round_up(view->rows, SX_MULTIPLIER_GROUP), dims = view->dims;
    *state =
        (sx_linear_state){.job = job,
                          .data = {view->storage, view->index, NULL},
                          .row_kernels = sx_linear_rows_for(job->context.isa),
                          .kernels = sx_multipliers_for(job->context.isa),
                          .rows = view->rows,
                          .dims = dims,
                          .all = {SX_NEW(arena, uint32_t, room), SX_NEW(arena, double, room),
                                  SX_NEW(arena, double, room), SX_NEW(arena, double, room),
                                  SX_NEW(arena, double, room), SX_NEW(arena, double, room), room},
                          .weights = SX_ZEROS(arena, double, dims + 1),
                          .implied = SX_NEW(arena, double, dims + 1),
                          .mean = SX_ZEROS(arena, double, dims + 1),
                          .row_values = (double)sx_view_stored_values(view) / (double)view->rows};
    size_t size = block_size(state);
    state->block_count = (room + size - 1) / size;
    state->blocks = SX_NEW(arena, sx_linear_block, state->block_count);
    uint32_t *lists = SX_NEW(arena, uint32_t, room);
    for (size_t b = 0, first = 0; !arena->failed && first < room; b++, first += size)
        state->blocks[b] = (sx_linear_block){.active = multipliers_from(state->all, first),
                                             .first = first,
                                             .size = sx_min(size, room - first),
                                             .list = lists + first,
                                             .sums = SX_ZEROS(arena, double, dims + 16)};
    if (arena->failed)
        return false;
    sample_rows(state);
    sx_linear_reset(state, NULL);
    return sx_parallel_continues(&job->parallel, 0, 0);
}

static void unshrink_block(const sx_linear_state *state, sx_linear_block *block, void *work) {
    (void)work;
    sx_multipliers shrunk = multipliers_from(block->active, block->active.count);
    shrunk.count = block->size - block->active.count;
    for (size_t i = 0; i < shrunk.count; i++)
        shrunk.residual[i] = copysign(1, shrunk.bound[i]);
    state->row_kernels->subtract_scores(&state->data, shrunk.rows, shrunk.count, state->weights,
                                        shrunk.residual);
    block->active.count = block->size;
    const sx_multipliers m = block->active;
    block->found.kkt = sx_smo_scan_for(state->job->context.isa)
                           ->kkt((sx_variables){m.beta, m.residual, m.bound, m.count});
    block->found.sum = state->row_kernels->dot(m.residual, m.residual, m.count);
}

sx_kkt sx_linear_unshrink(sx_linear_state *state) {
    double values = (double)state->rows * (state->row_values + 8);
    sx_linear_totals found = sx_linear_pass(state, unshrink_block, NULL, values);
    if (!isfinite(found.sum))
        found.kkt.top = NAN;
    state->job->gap = sx_gap(found.kkt);
    return found.kkt;
}

static void sum_support(const sx_linear_state *state, sx_linear_block *block, void *work) {
    (void)work;
    const sx_multipliers m = block->active;
    size_t count = 0;
    double alphas = 0;
    for (size_t i = 0; i < block->size; i++) {
        alphas += fabs(m.beta[i]);
        block->list[count] = m.rows[i];
        m.rate[count] = m.beta[i];
        count += m.beta[i] != 0;
    }
    state->row_kernels->add_rows(&state->data, block->list, count, m.rate, block->sums);
    block->found.sum = alphas;
}

/* Takes the sum of beta off rows that are free or, if `any_row`, off any that have room. */
static double balance_block(sx_linear_state *state, const sx_linear_block *block, double excess,
                            bool any_row) {
    const sx_multipliers *m = &block->active;
    for (size_t i = 0; i < (any_row ? block->size : m->count) && excess != 0; i++) {
        if (!any_row && (m->beta[i] == 0 || m->beta[i] == m->bound[i]))
            continue;
        double wanted = m->beta[i] - excess;
        double beta = sx_clip_beta(wanted, m->bound[i]);
        state->row_kernels->add_rows(&state->data, m->rows + i, 1, &(double){beta - m->beta[i]},
                                     state->implied);
        m->beta[i] = beta;
        excess = beta - wanted;
    }
    return excess;
}

bool sx_linear_verify(sx_linear_state *state) {
    size_t dims = state->dims;
    memset(state->implied, 0, (dims + 1) * sizeof *state->implied);
    double values = (double)state->rows * (state->row_values / 4 + 2);
    state->alpha_sum = sx_linear_pass(state, sum_support, NULL, values).sum;
    sx_linear_collect(state, state->implied);
    double excess = state->implied[dims];
    /* Mere rounding must not move a row off its bound, where it would count as a violator. */
    double rounding = 1e-14 * (double)state->rows * state->job->params.C * state->row_weight;
    for (int any_row = 0; any_row < 1 + (fabs(excess) > rounding); any_row++)
        for (size_t b = 0; b < state->block_count; b++)
            excess = balance_block(state, &state->blocks[b], excess, any_row);
    memcpy(state->weights, state->implied, dims * sizeof *state->weights);
    for (size_t b = 0; b < state->block_count; b++)
        state->blocks[b].active.count = 0;
    state->verified = sx_linear_unshrink(state);
    if (state->job->parallel.status != SX_OK)
        return false;
    assert(sx_linear_active(state) == state->all.count);
    return sx_gap(state->verified) <= state->job->params.tolerance;
}
