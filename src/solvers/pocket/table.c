/* The filter for sparse rows, SX_TABLE_LANES consecutive updates at a time.
 *
 * Their weights go into a table (kernels/perceptron/weight_table.h), so that one pass over a row's
 * values scores it for all of them. They meet the ranked rows until each has enough certain
 * mistakes to be ruled out. Any that gets through all the rows offers an upper bound. */
#include <assert.h>
#include <string.h>

#include "kernels/perceptron/weight_table.h"
#include "solvers/pocket/methods.h"

enum { BLOCK = 128 };

/* A thread's scratch. */
typedef struct {
    sx_weight_table table;
    size_t done; /* the updates that the table holds; SIZE_MAX before the first */

} member;

typedef struct {
    sx_candidates *all;
    const sx_weight_table_kernels *kernels;
    size_t line_capacity;
    member *members;
} counting;

static size_t values_of_update(const sx_candidates *all, size_t update) {
    size_t count = 0;
    sx_example_values(&all->fit->rows, all->log->rows[update], &count);
    return count;
}

static void start_table(const counting *c, member *me) {
    const double *start = c->all->log->checkpoints;
    sx_weight_table *table = &me->table;
    me->done = 0;
    table->largest = 0;
    table->line_count = 1;
    memset(table->lines[0], 0, sizeof *table->lines);
    for (size_t j = 0; j <= c->all->fit->rows.dims; j++) {
        table->weights[j] = start[j];
        table->features[j] = (sx_table_feature){(float)start[j], 0};
        table->largest = fabs(start[j]) > table->largest ? fabs(start[j]) : table->largest;
    }
}

/* Fills the lanes with as many of the updates as there are lines for, and returns their end. */
static size_t fill_table(const counting *c, member *me, sx_span updates) {
    const sx_candidates *all = c->all;
    const sx_perceptron *fit = all->fit;
    if (me->done > updates.begin)
        start_table(c, me);
    c->kernels->advance(&me->table, &fit->rows, fit->job->params.rate, all->log->rows + me->done,
                        updates.begin - me->done);
    for (me->done = updates.begin; me->done < updates.end; me->done++) {
        size_t lines = me->table.line_count + values_of_update(all, me->done) + 1;
        if (lines >= c->line_capacity && c->line_capacity < fit->rows.dims + 3)
            break;
        c->kernels->add_lane(&me->table, &fit->rows, fit->job->params.rate,
                             all->log->rows[me->done], me->done - updates.begin);
    }
    assert(me->done > updates.begin && me->table.line_count < c->line_capacity);
    return me->done;
}

static bool any_can_win(const sx_candidates *all, size_t first, const uint32_t *mistakes,
                        size_t lanes) {
    uint32_t highest = sx_cutoff(all, first);
    for (size_t lane = 0; lane < lanes; lane++)
        if (mistakes[lane] < highest && mistakes[lane] < sx_cutoff(all, first + lane))
            return true;
    return false;
}

static void count_lanes(const counting *c, const member *me, size_t first, size_t lanes, int rank) {
    sx_candidates *all = c->all;
    const sx_perceptron *fit = all->fit;
    uint32_t certain[SX_TABLE_LANES] = {0}, undecided[SX_TABLE_LANES] = {0};
    size_t done = 0, rows = fit->rows.count;
    for (; done < rows && any_can_win(all, first, certain, lanes) &&
           sx_search_continues(all, rank, BLOCK * POCKET_TABLE_WORK(fit->row_values));
         done += BLOCK)
        c->kernels->count(&me->table, &fit->rows, fit->lengths, all->ranking + done,
                          sx_min(BLOCK, rows - done), all->least_margin > 0, certain, undecided);
    memcpy(all->lower_bounds + first, certain, lanes * sizeof *certain);
    for (size_t lane = 0; done >= rows && lane < lanes; lane++)
        sx_offer(all, first + lane, certain[lane] + undecided[lane]);
}

static size_t tables_in(const sx_update_log *log) {
    return (log->count + SX_TABLE_LANES - 1) / SX_TABLE_LANES;
}

/* The last table is a full one. */
static void count_updates(void *work, sx_span turns, int rank) {
    const counting *c = work;
    member me = c->members[rank];
    size_t tables = tables_in(c->all->log),
           last = c->all->log->count -
                  (tables - 1 - sx_part_in_turn(c->all, turns.begin, tables)) * SX_TABLE_LANES;
    sx_span updates = {last - sx_min(last, SX_TABLE_LANES), last};
    sx_report_progress(c->all, rank, (double)turns.begin / (double)tables);
    for (size_t end = 0; updates.begin < updates.end && sx_cutoff(c->all, updates.begin) > 0;
         updates.begin = end) {
        end = fill_table(c, &me, updates);
        count_lanes(c, &me, updates.begin, end - updates.begin, rank);
    }
    c->members[rank] = me;
}

double sx_table_work(const sx_candidates *all) {
    const sx_perceptron *fit = all->fit;
    double tables = (double)tables_in(all->log);
    if (!fit->rows.starts || all->count < all->log->count)
        return INFINITY;
    return tables * POCKET_TABLE_WORK(fit->row_values) *
               (sx_rows_to_rule_out(all) + 3 * SX_TABLE_LANES) +
           (double)fit->rows.dims * POCKET_TABLE_FEATURE_WORK;
}

/* Lines for any one update, for a whole table if memory allows, and never more than features. */
static size_t lines_for(const sx_candidates *all) {
    size_t longest = 0;
    for (size_t t = 0; t < all->log->count; t++)
        longest = sx_max(longest, values_of_update(all, t));
    size_t lines = sx_max(sx_min(SX_TABLE_LANES * longest, POCKET_TABLE_LINES), longest) + 4;
    return sx_min(lines, all->fit->rows.dims + 3);
}

sx_status sx_filter_by_table(sx_candidates *all) {
    sx_perceptron *fit = all->fit;
    sx_arena *arena = &fit->job->arena;
    size_t features = fit->rows.dims + 1, lines = lines_for(all);
    size_t bytes = features * 2 * sizeof(double) + lines * (SX_TABLE_LANES + 1) * sizeof(float);
    size_t team = sx_search_team(fit, sx_table_work(all), bytes);
    counting c = {all, sx_weight_tables_for(fit->isa), lines, SX_NEW(arena, member, team)};
    for (size_t rank = 0; c.members && rank < team; rank++)
        c.members[rank] = (member){
            .table = {.features = SX_NEW(arena, sx_table_feature, features),
                      .lines = sx_arena_alloc(arena, lines, SX_TABLE_LANES * sizeof(float)),
                      .feature_of = SX_NEW(arena, uint32_t, lines),
                      .weights = SX_NEW(arena, double, features)},
            .done = SIZE_MAX};
    return sx_perceptron_for_team(
        fit, team,
        (sx_loop){count_updates, &c, tables_in(all->log), 1, sx_seconds_of(sx_table_work(all))});
}
