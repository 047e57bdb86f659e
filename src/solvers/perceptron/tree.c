#include "solvers/perceptron/tree.h"

#include <sched.h>
#include <string.h>

enum { PLOTTED_AT_ONCE = 4 * SX_PAGE, SAMPLED_ROWS = 256, MOST_WAITING = 256 };

/* This many points are tried one by one. A box that rounding blurs by its own size is not cut. */
enum { FEW_POINTS = 12 };
static const float least_side = 0x1p-20F;

typedef struct {
    sx_point *points;
    size_t count;
    sx_box box;
    uint32_t wrong;   /* the rows that all its points get wrong */
    size_t undecided; /* and those that some may */
} node;

/* The rows that some box leaves undecided. */
typedef struct {
    sx_plot rows;
    uint32_t wrong; /* among all others */
    float *free;    /* the member's scratch that is not in use */
    int rank;
} leftover;

typedef struct {
    sx_contest *contest;
    const sx_box_kernels *kernels;
    sx_chart chart;
    sx_plot rows;
    sx_span updates; /* that have points, numbered from the first */
    sx_point *points;
    uint32_t *floors; /* the journal's, at their highest for any update that is out */
    float *scratch;   /* member after member */

    /* Some update does at least this well: see standing_of */
    _Atomic uint64_t best;

    /* Under the contest's lock: boxes that still need all rows, for any member to take */
    node *waiting;
    size_t waiting_count, working;
} tree;

/* Of two updates, the one with the lower standing wins. The pocket comes before all. */
static uint64_t standing_of(const tree *t, size_t mistakes, const sx_point *earliest) {
    return (uint64_t)mistakes << 32 | (t->updates.begin + (uint32_t)earliest->at[SX_NUMBER] + 1);
}

static bool is_out(const tree *t, const node *n) {
    return standing_of(t, n->wrong, &n->box.low) >
           atomic_load_explicit(&t->best, memory_order_relaxed);
}

static void take_verdict(tree *t, const leftover *left, sx_verdict verdict, node *n) {
    n->wrong = left->wrong + verdict.wrong;
    n->undecided = left->rows.count - verdict.wrong - verdict.right;
    uint64_t worst = standing_of(t, n->wrong + n->undecided, &n->box.low), best = t->best;
    while (worst < best && !t->contest->rules.first_wins &&
           !atomic_compare_exchange_weak(&t->best, &best, worst)) {
    }
}

static void set_floors(const tree *t, const node *n) {
    for (size_t i = 0; i < n->count; i++)
        t->floors[t->updates.begin + (uint32_t)n->points[i].at[SX_NUMBER]] = n->wrong;
}

static void try_each(tree *t, const node *whole, const leftover *left) {
    for (size_t first = 0; first < whole->count; first += SX_BOXES) {
        size_t count = sx_min(SX_BOXES, whole->count - first);
        sx_point points[SX_BOXES];
        sx_verdict verdicts[SX_BOXES];
        for (size_t k = 0; k < SX_BOXES; k++)
            points[k] = whole->points[first + sx_min(k, count - 1)];
        t->kernels->try_points(t->chart.dims, &left->rows, points, verdicts);
        for (size_t k = 0; k < count; k++) {
            node alone = {.points = &points[k], .count = 1, .box = {points[k], points[k]}};
            take_verdict(t, left, verdicts[k], &alone);
            if (!is_out(t, &alone))
                set_floors(t, &alone);
        }
    }
}

static float side_of(const sx_box *box, size_t axis) {
    return box->high.at[axis] - box->low.at[axis];
}

static size_t longest_axis(const sx_box *box, size_t dims) {
    size_t longest = 0;
    for (size_t axis = 1; axis <= dims; axis++)
        longest = side_of(box, axis) > side_of(box, longest) ? axis : longest;
    return longest;
}

/* Cuts across the longest side. `low` keeps the lower half. */
static void halve(const tree *t, node *low, node *high) {
    size_t axis = longest_axis(&low->box, t->chart.dims);
    float pivot = low->box.low.at[axis] + side_of(&low->box, axis) / 2;
    *high = *low;
    low->count = t->kernels->part(low->points, low->count, axis, pivot);
    high->points += low->count;
    high->count -= low->count;
    low->box.high.at[axis] = high->box.low.at[axis] = pivot;
}

/* Its middle gets about half of the undecided rows wrong. */
static size_t promise_of(const node *n) {
    return 2 * (size_t)n->wrong + n->undecided;
}

/* Gives the quarters that hold any points, the most promising last, and returns how many. */
static size_t quarter(tree *t, const node *whole, const leftover *left, node sorted[SX_BOXES]) {
    node parts[SX_BOXES] = {*whole};
    halve(t, &parts[0], &parts[2]);
    halve(t, &parts[0], &parts[1]);
    halve(t, &parts[2], &parts[3]);
    sx_box boxes[SX_BOXES];
    sx_verdict verdicts[SX_BOXES];
    for (size_t k = 0; k < SX_BOXES; k++) {
        if (parts[k].count > 0)
            t->kernels->enclose(parts[k].points, parts[k].count, &parts[k].box);
        boxes[k] = parts[k].box;
    }
    t->kernels->try_boxes(t->chart.dims, &left->rows, boxes, verdicts);
    size_t count = 0;
    for (size_t k = 0; k < SX_BOXES; k++) {
        if (parts[k].count == 0)
            continue;
        take_verdict(t, left, verdicts[k], &parts[k]);
        size_t at = count++;
        for (; at > 0 && promise_of(&sorted[at - 1]) < promise_of(&parts[k]); at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = parts[k];
    }
    return count;
}

static size_t stride_for(size_t rows) {
    return sx_round_up(rows, SX_CHART_SLACK) + SX_CHART_SLACK;
}

/* Rows are copied only to halve them at least, so all copies in use are shorter than the first. */
static bool repays_a_copy(const node *n, const leftover *left) {
    return 2 * stride_for(n->undecided) <= left->rows.stride && n->count > FEW_POINTS;
}

static size_t scratch_floats(const sx_matrix *data) {
    return (data->dims + 1) * stride_for(data->rows);
}

static bool hand_over(tree *t, const node *n) {
    sx_contest_lock(t->contest);
    bool room = t->waiting_count < MOST_WAITING;
    if (room)
        t->waiting[t->waiting_count++] = *n;
    sx_contest_unlock(t->contest);
    return room;
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves a side, down to the least */
static void explore(tree *t, const node *n, leftover left) {
    size_t dims = t->chart.dims;
    if (is_out(t, n) || !sx_watch_allows(&t->contest->engine->watch, left.rank, left.rows.count))
        return;
    if (n->undecided == 0 || side_of(&n->box, longest_axis(&n->box, dims)) < least_side) {
        set_floors(t, n);
        return;
    }
    if (repays_a_copy(n, &left)) {
        sx_plot kept = {left.free, n->undecided, stride_for(n->undecided)};
        t->kernels->keep_undecided(dims, &left.rows, &n->box, &kept);
        left = (leftover){kept, n->wrong, left.free + (dims + 1) * kept.stride, left.rank};
    }
    if (n->count <= FEW_POINTS) {
        try_each(t, n, &left);
        return;
    }
    node parts[SX_BOXES];
    size_t count = quarter(t, n, &left, parts), given = 0;
    while (left.rows.values == t->rows.values && given + 1 < count && hand_over(t, &parts[given]))
        given++;
    while (count > given)
        explore(t, &parts[--count], left);
}

static void explore_waiting(tree *t, int rank) {
    sx_contest *contest = t->contest;
    leftover all = {t->rows, 0,
                    t->scratch + (size_t)rank * scratch_floats(&contest->engine->course.data),
                    rank};
    sx_contest_lock(contest);
    while (t->waiting_count > 0 || t->working > 0) {
        if (t->waiting_count == 0) {
            sx_contest_unlock(contest);
            sched_yield();
            sx_contest_lock(contest);
            continue;
        }
        node next = t->waiting[--t->waiting_count];
        t->working++;
        sx_contest_unlock(contest);
        explore(t, &next, all);
        sx_contest_lock(contest);
        t->working--;
    }
    sx_contest_unlock(contest);
}

static void plot_updates(const tree *t, sx_span share) {
    for (size_t first = share.begin; first < share.end; first += PLOTTED_AT_ONCE) {
        _Alignas(64) double weights[PLOTTED_AT_ONCE * SX_POINT_VALUES];
        uint32_t updates[PLOTTED_AT_ONCE];
        size_t count = sx_min(PLOTTED_AT_ONCE, share.end - first);
        for (uint32_t k = 0; k < PLOTTED_AT_ONCE; k++)
            updates[k] = (uint32_t)(t->updates.begin + first) + k;
        sx_journal_replay(t->contest->journal, t->contest->engine, updates, count, weights);
        t->kernels->plot_weights(&t->chart, weights, count, first, t->points + first);
    }
}

static void take_part(void *work, sx_member me) {
    tree *t = work;
    const sx_matrix *data = &t->contest->engine->course.data;
    sx_span rows = sx_team_share(me, data->rows, SX_CHART_SLACK);
    if (t->updates.begin == 0)
        t->kernels->plot_rows(&t->chart, data, rows.begin, rows.end, &t->rows);
    plot_updates(t, sx_team_share(me, t->updates.end - t->updates.begin, SX_PAGE));
    sx_team_barrier(me);
    explore_waiting(t, me.rank);
}

/* Any mean and deviation give true bounds, so a sample of the rows will do for those. */
static sx_chart chart_for(const sx_matrix *data) {
    sx_chart chart = {.dims = data->dims};
    size_t step = data->rows / SAMPLED_ROWS + 1;
    for (size_t j = 0; j < data->dims; j++) {
        const double *x = data->x + j;
        double sum = 0, squares = 0, count = 0, largest = 0;
        for (size_t i = 0; i < data->rows; i += step) {
            sum += x[i * data->dims];
            squares += x[i * data->dims] * x[i * data->dims];
            count++;
        }
        for (size_t i = 0; i < data->rows; i++)
            largest = fabs(x[i * data->dims]) > largest ? fabs(x[i * data->dims]) : largest;
        double mean = chart.means[j] = sum / count;
        chart.deviations[j] =
            sqrt(fmax(squares / count - mean * mean, 0)) + largest * 0x1p-20 + 1e-100;
    }
    return chart;
}

/* The box around every point. */
static node root_of(const tree *t) {
    node root = {.points = t->points,
                 .count = t->updates.end - t->updates.begin,
                 .undecided = t->rows.count};
    for (size_t axis = 0; axis <= t->chart.dims; axis++) {
        root.box.low.at[axis] = -1;
        root.box.high.at[axis] = 1;
    }
    return root;
}

/* Its floor is usually its count. */
static void offer_best(const tree *t) {
    const sx_engine *engine = t->contest->engine;
    sx_course all = {engine->course.data, NULL};
    double weights[SX_POINT_VALUES];
    uint32_t update = (uint32_t)t->best - 1;
    size_t mistakes = t->best >> 32;
    if (update == UINT32_MAX)
        return;
    sx_journal_replay(t->contest->journal, engine, &update, 1, weights);
    if (t->floors[update] != mistakes)
        mistakes = engine->plain->mistakes(&all, all.data.rows, weights, NULL);
    sx_contest_offer(t->contest, weights, mistakes, update);
    t->floors[update] = UINT32_MAX;
}

/* Each feature multiplies the boxes that are too near the best to be out. A box costs as much as
 * a few hundred rows besides its own. */
double sx_tree_work(const sx_contest *contest) {
    const sx_matrix *data = &contest->engine->course.data;
    if (data->dims > SX_CHART_DIMS)
        return INFINITY;
    static const double box_work[SX_CHART_DIMS + 1] = {0, 6, 110, 2000};
    double updates = (double)contest->journal->count;
    return updates * 450 + (double)data->rows * 150 +
           ((double)contest->journal->usual_mistakes + 300) * box_work[data->dims] *
               (cbrt(updates) + 12);
}

/* The points and the members share a team's bytes equally, but there is always one member. */
sx_status sx_tree_screen(sx_contest *contest) {
    sx_engine *engine = contest->engine;
    sx_job *job = engine->watch.job;
    SX_TRY(sx_engine_check_tame(engine));
    size_t count = contest->journal->count, floats = scratch_floats(job->data);
    size_t most = sx_min(sx_team_bytes(engine) / 2 / sizeof(sx_point), SX_MOST_POINTS);
    size_t team = sx_max(sx_team_for(engine, sx_tree_work(contest), 2 * floats * sizeof(float)), 1);
    tree t = {
        .contest = contest,
        .kernels = engine->boxes,
        .chart = chart_for(job->data),
        .rows = {SX_NEW(&job->arena, float, floats), job->data->rows, stride_for(job->data->rows)},
        .points = SX_NEW(&job->arena, sx_point, sx_min(most, count)),
        .floors = memset(contest->journal->floors, 0xFF, count * sizeof(uint32_t)),
        .scratch = SX_NEW(&job->arena, float, team *floats),
        .best = (uint64_t)contest->mistakes << 32,
        .waiting = SX_NEW(&job->arena, node, MOST_WAITING)};
    if (job->arena.failed)
        return SX_OUT_OF_MEMORY(job->error);
    for (size_t axis = 0; axis <= t.chart.dims; axis++)
        memset(t.rows.values + axis * t.rows.stride + t.rows.count, 0,
               SX_CHART_SLACK * sizeof(float));
    while (t.updates.end < count) {
        t.updates = (sx_span){t.updates.end, sx_min(t.updates.end + most, count)};
        t.waiting[t.waiting_count++] = root_of(&t);
        SX_TRY(sx_engine_run(engine, (int)team, take_part, &t));
    }
    offer_best(&t);
    return SX_OK;
}
