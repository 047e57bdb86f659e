/* Marching squares: a curve crosses each grid edge whose ends lie on either side of the level, and
 * within a square it joins two such edges. */
#include "report/plot/contour.h"

#include <string.h>

enum { SIDE = 97, NODES = SIDE * SIDE, EDGES = 2 * NODES, HALVINGS = 16, NONE = -1 };

/* Edge 2n runs right from node n, and edge 2n + 1 runs up from it. */
typedef struct {
    int neighbours[EDGES][2]; /* the edges that a curve goes on to */
    bool visited[EDGES];
} joins;

/* One end of the stretch of an edge that holds the crossing. */
typedef struct {
    double x, y, excess; /* the score less the level */
} bracket_end;

typedef struct {
    bracket_end above, below;
    bool ends_curve;
} crossing;

static double between(sx_extent extent, int step) {
    return extent.low + (extent.high - extent.low) * step / (SIDE - 1);
}

static bracket_end node_at(const sx_score_grid *grid, int node, double level) {
    return (bracket_end){between(grid->x, node % SIDE), between(grid->y, node / SIDE),
                         grid->scores[node] - level};
}

static void set_row(const sx_score_grid *grid, double *rows, size_t row, double x, double y) {
    size_t dims = sx_model_dims(grid->model);
    rows[row * dims] = grid->x_is_zero ? 0 : x;
    if (dims > 1)
        rows[row * dims + 1] = grid->y_is_zero ? 0 : y;
}

static sx_status score_rows(const sx_score_grid *grid, const double *rows, size_t count,
                            double *scores, sx_error *error) {
    sx_matrix matrix = {.x = rows, .rows = count, .dims = sx_model_dims(grid->model)};
    return sx_scores(grid->model, &matrix, grid->context, scores, error);
}

sx_status sx_score_grid_fill(sx_score_grid *grid, sx_arena *arena, sx_error *error) {
    double *rows = SX_NEW(arena, double, 2 * (size_t)NODES);
    grid->scores = SX_NEW(arena, double, NODES);
    if (!rows || !grid->scores)
        return SX_OUT_OF_MEMORY(error);
    for (int node = 0; node < NODES; node++)
        set_row(grid, rows, (size_t)node, between(grid->x, node % SIDE),
                between(grid->y, node / SIDE));
    return score_rows(grid, rows, NODES, grid->scores, error);
}

static int far_node(int edge) {
    return edge / 2 + (edge % 2 ? SIDE : 1);
}

static void join(joins *all, int a, int b) {
    all->neighbours[a][all->neighbours[a][0] != NONE] = b;
    all->neighbours[b][all->neighbours[b][0] != NONE] = a;
}

/* Returns the number of joins made. */
static size_t join_edges(const sx_score_grid *grid, double level, joins *all) {
    size_t made = 0;
    memset(all->neighbours, NONE, sizeof all->neighbours);
    for (int node = 0; node < NODES - SIDE; node++) {
        if (node % SIDE == SIDE - 1)
            continue;
        int around[] = {2 * node, 2 * (node + 1) + 1, 2 * (node + SIDE), 2 * node + 1};
        int crossed[4], count = 0;
        for (int i = 0; i < 4; i++)
            if ((grid->scores[around[i] / 2] > level) !=
                (grid->scores[far_node(around[i])] > level))
                crossed[count++] = around[i];
        for (int i = 0; i + 1 < count; i += 2, made++)
            join(all, crossed[i], crossed[i + 1]);
    }
    return made;
}

static crossing crossing_on(const sx_score_grid *grid, int edge, double level) {
    bracket_end near = node_at(grid, edge / 2, level), far = node_at(grid, far_node(edge), level);
    return near.excess > 0 ? (crossing){near, far, false} : (crossing){far, near, false};
}

/* Lists the crossings along the curve that starts at `start`, and returns their number. */
static size_t follow(const sx_score_grid *grid, double level, joins *all, int start,
                     crossing *curve) {
    size_t count = 0;
    for (int edge = start; edge != NONE;) {
        all->visited[edge] = true;
        curve[count++] = crossing_on(grid, edge, level);
        const int *next = all->neighbours[edge];
        edge = !all->visited[next[0]]                      ? next[0]
               : next[1] != NONE && !all->visited[next[1]] ? next[1]
                                                           : NONE;
    }
    bool closed = all->neighbours[start][1] != NONE;
    if (closed)
        curve[count++] = curve[0];
    curve[count - 1].ends_curve = true;
    return count;
}

/* Curves that reach the border go first, so that each is followed from one of its ends. */
static size_t follow_all(const sx_score_grid *grid, double level, joins *all, crossing *crossings) {
    size_t count = 0;
    for (int closed = 0; closed <= 1; closed++)
        for (int edge = 0; edge < EDGES; edge++)
            if (!all->visited[edge] && all->neighbours[edge][0] != NONE &&
                (all->neighbours[edge][1] != NONE) == closed)
                count += follow(grid, level, all, edge, crossings + count);
    return count;
}

/* Bisects all brackets together, so that the model scores many rows a call. */
static sx_status narrow(const sx_score_grid *grid, double level, crossing *crossings, size_t count,
                        sx_arena *arena, sx_error *error) {
    double *rows = SX_NEW(arena, double, 2 * count), *scores = SX_NEW(arena, double, count);
    bracket_end *middles = SX_NEW(arena, bracket_end, count);
    if (!rows || !scores || !middles)
        return SX_OUT_OF_MEMORY(error);
    for (int halving = 0; halving < HALVINGS; halving++) {
        for (size_t i = 0; i < count; i++) {
            middles[i].x = (crossings[i].above.x + crossings[i].below.x) / 2;
            middles[i].y = (crossings[i].above.y + crossings[i].below.y) / 2;
            set_row(grid, rows, i, middles[i].x, middles[i].y);
        }
        SX_TRY(score_rows(grid, rows, count, scores, error));
        for (size_t i = 0; i < count; i++) {
            middles[i].excess = scores[i] - level;
            *(middles[i].excess > 0 ? &crossings[i].above : &crossings[i].below) = middles[i];
        }
    }
    return SX_OK;
}

static sx_point root_of(const crossing *bracket) {
    bracket_end above = bracket->above, below = bracket->below;
    double share = above.excess / (above.excess - below.excess);
    return (sx_point){.x = above.x + share * (below.x - above.x),
                      .y = above.y + share * (below.y - above.y)};
}

sx_status sx_contour(const sx_score_grid *grid, double level, sx_plot_layer *layer,
                     sx_error *error) {
    joins *all = SX_ZEROS(layer->arena, joins, 1);
    if (!all)
        return SX_OUT_OF_MEMORY(error);
    size_t join_count = join_edges(grid, level, all);
    if (join_count == 0)
        return SX_OK;
    /* A curve has one crossing more than it has joins. */
    crossing *crossings = SX_NEW(layer->arena, crossing, 2 * join_count);
    if (!crossings)
        return SX_OUT_OF_MEMORY(error);
    size_t count = follow_all(grid, level, all, crossings);
    SX_TRY(narrow(grid, level, crossings, count, layer->arena, error));
    for (size_t i = 0; i < count; i++) {
        sx_layer_add(layer, root_of(&crossings[i]));
        if (crossings[i].ends_curve)
            sx_layer_add(layer, (sx_point){.x = NAN, .y = NAN});
    }
    return SX_OK;
}
