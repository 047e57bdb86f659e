/* The filter for one or two features: branch and bound over boxes of weights.
 *
 * Each update's weights are a point on a cube (kernels/perceptron/boxes.h). One pass over the rows
 * bounds the mistakes of all the points in a box. If the lower bound reaches the cutoff, the whole
 * box is ruled out. Otherwise it is cut in four, and only its undecided rows are looked at again.
 */
#include "kernels/perceptron/boxes.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "solvers/pocket/methods.h"

enum { POINTS_AT_ONCE = 128, SAMPLED_ROWS = 64, NUMBER = SX_BOX_AXES };

/* A box that is as small as its rounding errors is not cut. */
static const float least_side = 0x1p-20F;

typedef struct {
    sx_weight_point *points;
    size_t count;
    sx_weight_box box;
    uint32_t wrong;   /* the rows that all its points get wrong */
    size_t undecided; /* and those that some may */
} node;

/* The rows that an enclosing box leaves undecided. */
typedef struct {
    sx_box_rows rows;
    uint32_t wrong; /* among all the others */
    float *free;    /* the thread's scratch that is not in use */
    int rank;
} remainder_rows;

typedef struct {
    sx_candidates *all;
    const sx_box_kernels *kernels;
    sx_standardisation scaling;
    sx_box_rows rows;
    sx_weight_point *points;

    float *scratch; /* thread after thread */

    /* A team shares out the large boxes, in rounds. Each round's smaller boxes wait for the next.
     */
    size_t shared_points, capacity;
    node *round, *waiting;
    atomic_size_t waiting_count;
} filter;

static size_t first_update(const node *n) {
    return (size_t)n->box.low.at[NUMBER];
}

static bool is_ruled_out(const filter *f, const node *n) {
    return n->wrong >= sx_cutoff(f->all, first_update(n));
}

static void take_counts(const filter *f, const remainder_rows *left, sx_box_counts counts,
                        node *n) {
    assert(counts.wrong + counts.right <= left->rows.count);
    n->wrong = left->wrong + counts.wrong;
    n->undecided = left->rows.count - counts.wrong - counts.right;
    sx_offer(f->all, first_update(n), n->wrong + n->undecided);
}

static void set_lower_bounds(const filter *f, const node *n) {
    for (size_t i = 0; i < n->count; i++)
        f->all->lower_bounds[(size_t)n->points[i].at[NUMBER]] = n->wrong;
}

static void count_points(const filter *f, const node *whole, const remainder_rows *left) {
    for (size_t first = 0; first < whole->count; first += SX_BOXES_AT_ONCE) {
        size_t count = sx_min(SX_BOXES_AT_ONCE, whole->count - first);
        sx_weight_box boxes[SX_BOXES_AT_ONCE];
        sx_box_counts counts[SX_BOXES_AT_ONCE];
        for (size_t k = 0; k < SX_BOXES_AT_ONCE; k++)
            boxes[k].low = boxes[k].high = whole->points[first + sx_min(k, count - 1)];
        f->kernels->count_points(&left->rows, boxes, counts);
        for (size_t k = 0; k < count; k++) {
            node point = {.points = &boxes[k].low, .count = 1, .box = boxes[k]};
            take_counts(f, left, counts[k], &point);
            set_lower_bounds(f, &point);
        }
    }
}

static float side_of(const sx_weight_box *box, size_t axis) {
    return box->high.at[axis] - box->low.at[axis];
}

static size_t longest_axis(const sx_weight_box *box) {
    size_t longest = 0;
    for (size_t axis = 1; axis < SX_BOX_AXES; axis++)
        longest = side_of(box, axis) > side_of(box, longest) ? axis : longest;
    return longest;
}

/* Cuts across the longest side. `low` keeps the lower half. */
static void halve(const filter *f, node *low, node *high) {
    size_t axis = longest_axis(&low->box);
    float pivot = low->box.low.at[axis] + side_of(&low->box, axis) / 2;
    *high = *low;
    low->count = f->kernels->partition(low->points, low->count, axis, pivot);
    high->points += low->count;
    high->count -= low->count;
    low->box.high.at[axis] = high->box.low.at[axis] = pivot;
}

/* One point gets about half of its box's undecided rows wrong, and the best of many gets fewer. */
static float likely_mistakes(const node *n) {
    return (float)n->wrong + (float)n->undecided / (1 + sqrtf((float)n->count));
}

static int by_likely_mistakes(const void *a, const void *b) {
    float first = likely_mistakes(a), second = likely_mistakes(b);
    return (first > second) - (first < second);
}

/* Gives the quarters that hold any points, the most promising first, and returns how many. */
static size_t quarter(const filter *f, const node *whole, const remainder_rows *left,
                      node sorted[SX_BOXES_AT_ONCE]) {
    node parts[SX_BOXES_AT_ONCE] = {*whole};
    halve(f, &parts[0], &parts[2]);
    halve(f, &parts[0], &parts[1]);
    halve(f, &parts[2], &parts[3]);
    sx_weight_box boxes[SX_BOXES_AT_ONCE];
    sx_box_counts counts[SX_BOXES_AT_ONCE];
    for (size_t k = 0; k < SX_BOXES_AT_ONCE; k++) {
        if (parts[k].count > 0)
            parts[k].box = f->kernels->enclose(parts[k].points, parts[k].count);
        boxes[k] = parts[k].box;
    }
    f->kernels->count_boxes(&left->rows, boxes, counts);
    size_t count = 0;
    for (size_t k = 0; k < SX_BOXES_AT_ONCE; k++) {
        if (parts[k].count == 0)
            continue;
        take_counts(f, left, counts[k], &parts[k]);
        size_t at = count++;
        for (; at > 0 && by_likely_mistakes(&sorted[at - 1], &parts[k]) > 0; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = parts[k];
    }
    return count;
}

static size_t stride_for(size_t rows) {
    return sx_round_up(rows, SX_BOX_PADDING) + SX_BOX_PADDING;
}

static bool leave_for_next_round(filter *f, const node *n) {
    size_t slot = f->waiting_count++;
    if (slot < f->capacity)
        f->waiting[slot] = *n;
    return slot < f->capacity;
}

/* Rows are copied only to halve them at least, so all the copies in use are shorter than the first.
 */
/* NOLINTNEXTLINE(misc-no-recursion): each level halves a side, down to the least */
static void explore(filter *f, const node *n, remainder_rows left) {
    if (is_ruled_out(f, n) ||
        !sx_search_continues(f->all, left.rank, (double)left.rows.count * POCKET_BOX_ROW_WORK))
        return;
    if (n->undecided == 0 || side_of(&n->box, longest_axis(&n->box)) < least_side) {
        set_lower_bounds(f, n);
        return;
    }
    if (n->count <= POCKET_BOX_POINTS) {
        count_points(f, n, &left);
        return;
    }
    if (2 * stride_for(n->undecided) <= left.rows.stride) {
        sx_box_rows kept = {left.free, n->undecided, stride_for(n->undecided)};
        f->kernels->keep_undecided(&left.rows, &n->box, &kept);
        left = (remainder_rows){kept, n->wrong, left.free + SX_BOX_AXES * kept.stride, left.rank};
    }
    node parts[SX_BOXES_AT_ONCE];
    size_t count = quarter(f, n, &left, parts);
    for (size_t k = 0; k < count; k++)
        if (n->count <= f->shared_points || !leave_for_next_round(f, &parts[k]))
            explore(f, &parts[k], left);
}

static void explore_round(void *work, sx_span items, int rank) {
    filter *f = work;
    float *scratch = f->scratch + (size_t)rank * SX_BOX_AXES * f->rows.stride;
    explore(f, &f->round[items.begin], (remainder_rows){f->rows, 0, scratch, rank});
}

static bool place_rows(void *state, size_t begin, size_t end) {
    const filter *f = state;
    return f->kernels->place_rows(&f->scaling, &f->all->fit->rows, begin, end, &f->rows);
}

static void place_points(void *work, sx_span updates, int rank) {
    const filter *f = work;
    _Alignas(64) double weights[POINTS_AT_ONCE * SX_BOX_WEIGHTS_STRIDE];
    size_t count = updates.end - updates.begin;
    (void)rank;
    sx_log_replay(f->all->log, f->all->open + updates.begin, count, weights);
    f->kernels->place_weights(&f->scaling, weights, count, updates.begin,
                              f->points + updates.begin);
    uint32_t *bounds = f->all->lower_bounds + updates.begin;
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        bounds[k] = SX_RULED_OUT;
}

static void run_rounds(void *work) {
    filter *f = work;
    sx_parallel *parallel = &f->all->fit->job->parallel;
    size_t rows = f->rows.count, points = f->all->count;
    if (sx_perceptron_pack(f->all->fit, place_rows, f) != SX_OK)
        return;
    sx_parallel_for(parallel, (sx_loop){place_points, f, points, POINTS_AT_ONCE,
                                        sx_seconds_of((double)points * POCKET_LISTING_WORK)});
    if (parallel->status == SX_OK)
        leave_for_next_round(
            f, &(node){f->points, points, f->kernels->enclose(f->points, points), 0, rows});
    for (size_t count; (count = sx_min(atomic_exchange(&f->waiting_count, 0), f->capacity)) > 0;) {
        memcpy(f->round, f->waiting, count * sizeof(node));
        qsort(f->round, count, sizeof(node), by_likely_mistakes);
        sx_parallel_for(parallel, (sx_loop){explore_round, f, count, 1,
                                            sx_seconds_of(sx_boxes_work(f->all)) / 4});
    }
}

/* Any mean and deviation give true bounds, so a sample of the rows will do. */
static sx_standardisation standardisation_for(const sx_examples *rows) {
    sx_standardisation scaling = {.dims = rows->dims};
    for (size_t j = 0; j < rows->dims; j++) {
        double sum = 0, squares = 0;
        for (size_t k = 0; k < SAMPLED_ROWS; k++) {
            double x = sx_dense_example(rows, k * rows->count / SAMPLED_ROWS, rows->dims)[j];
            sum += x;
            squares += x * x;
        }
        double mean = scaling.means[j] = sum / SAMPLED_ROWS;
        double deviation =
            sqrt(fmax(squares / SAMPLED_ROWS - mean * mean, 0)) + fabs(mean) * 0x1p-20;
        scaling.deviations[j] = deviation > 1e-100 ? deviation : 1;
    }
    return scaling;
}

double sx_boxes_work(const sx_candidates *all) {
    const sx_examples *rows = &all->fit->rows;
    if (rows->starts || rows->dims > SX_BOX_DIMS)
        return INFINITY;
    return POCKET_BOX_WORK((double)rows->count, rows->dims, (double)all->count,
                           (double)all->log->usual_mistakes);
}

sx_status sx_filter_by_boxes(sx_candidates *all) {
    sx_perceptron *fit = all->fit;
    sx_arena *arena = &fit->job->arena;
    size_t rows = fit->rows.count, stride = stride_for(rows), floats = SX_BOX_AXES * stride;
    size_t team = sx_search_team(fit, sx_boxes_work(all), 2 * floats * sizeof(float));
    size_t capacity = SX_BOXES_AT_ONCE * POCKET_BOXES_PER_THREAD * team;
    filter f = {.all = all,
                .kernels = sx_weight_boxes_for(fit->isa),
                .scaling = standardisation_for(&fit->rows),
                .rows = {SX_NEW(arena, float, floats), rows, stride},
                .points = SX_NEW(arena, sx_weight_point, all->count),

                .scratch = SX_NEW(arena, float, team *floats),
                .shared_points =
                    team > 1 ? all->count / (POCKET_BOXES_PER_THREAD * team) : SIZE_MAX,
                .capacity = capacity,
                .round = SX_NEW(arena, node, capacity),
                .waiting = SX_NEW(arena, node, capacity)};
    SX_TRY(sx_perceptron_status(fit));
    for (size_t axis = 0; axis < SX_BOX_AXES; axis++)
        memset(f.rows.columns + axis * stride + rows, 0, SX_BOX_PADDING * sizeof(float));
    return sx_job_run(fit->job, (int)team, run_rounds, &f);
}
