#include "solvers/predict/screen.h"

#include <float.h>
#include <math.h>

#include "kernels/predict/screening.h"
#include "kernels/score.h"

/* From here on, int16 products save more than their wider bound costs. */
enum { FEWEST_QUANTISED_DIMS = 64 };

#define ROUNDING (FLT_EPSILON / 2.0)
/* The bounds are first order. While relative errors stay under LARGEST_ERROR, SLACK covers the
 * rest. */
#define LARGEST_ERROR 0.02
#define SLACK 1.1
/* The relative error of every term, from the exponential and the summing. */
#define SHARED_ERROR (4e-7 + (SX_SCREEN_ROUNDINGS + 3) * ROUNDING)

typedef struct {
    sx_screen_scratch scratch;
    double *pull, *drift;
    sx_screen_sums sums;
} desk;

struct sx_screen {
    const sx_model *model;
    const sx_screening_kernels *kernels;
    sx_screen_vectors vectors;
    desk *desks; /* one a member */
    bool usable;

    /* Over the support vectors: */
    double mean_half_square, largest_half_square;
    double floor_error;  /* from kernel values too small to represent */
    double largest_slip; /* relative to the vector's length */
    double origin_mass;  /* the sum of |coefficient| * origin */
    double pull, drift;  /* the lengths of those sums */
};

/* Any centre is valid. A few support vectors give one near enough to keep the squares small. */
static void find_centre(double *centre, const sx_model *model) {
    size_t taken = sx_min(model->support_count, 128), dims = model->dims;
    double share = 1 / (double)taken;
    for (size_t k = 0; k < taken; k++) {
        const double *vector = model->support_vectors + k * model->support_count / taken * dims;
        for (size_t j = 0; j < dims; j++)
            centre[j] += share * vector[j];
    }
}

sx_screen *sx_screen_new(sx_arena *arena, const sx_model *model, sx_isa isa, int members,
                         size_t block_rows) {
    size_t count = model->support_count, dims = model->dims;
    bool quantised = dims >= FEWEST_QUANTISED_DIMS;
    size_t width = quantised ? (dims + 1) / 2 : dims;
    sx_screen *screen = SX_NEW(arena, sx_screen, 1);
    double *centre = SX_ZEROS(arena, double, dims);
    desk *desks = SX_NEW(arena, desk, (size_t)members);
    if (arena->failed)
        return NULL;
    find_centre(centre, model);
    for (int rank = 0; rank < members; rank++) {
        desks[rank].scratch =
            (sx_screen_scratch){SX_NEW(arena, double, dims), SX_NEW(arena, int32_t, width),
                                SX_NEW(arena, int32_t, block_rows * width)};
        desks[rank].pull = SX_ZEROS(arena, double, dims);
        desks[rank].drift = SX_ZEROS(arena, double, dims);
    }
    *screen = (sx_screen){.model = model, .kernels = sx_screening_for(isa), .desks = desks};
    screen->vectors = (sx_screen_vectors){.centre = centre,
                                          .stretch = sqrt(2 * M_LOG2E * model->params.gamma),
                                          .quantised = quantised,
                                          .count = count,
                                          .dims = dims,
                                          .width = width,
                                          .words = SX_NEW(arena, int32_t, count * width),
                                          .points = SX_NEW(arena, sx_screen_point, count),
                                          .coefficients = SX_NEW(arena, float, count),
                                          .doubts = SX_NEW(arena, float, count)};
    return arena->failed ? NULL : screen;
}

static double larger(double a, double b) {
    return a > b ? a : b;
}

/* Never 0: a bound stays one when a length is overstated. */
static double length_of(double half_square) {
    return sqrt(2 * half_square + 1e-12);
}

/* The relative error that one of its two points gives a kernel value, by way of roundings in the
 * exponent. Its partial sums stay within twice the two half squares; in floats, each feature rounds
 * one. Making the points and their half squares rounds a few times more. */
static double rounding_error(const sx_screen *screen, double half_square) {
    double sums = screen->vectors.quantised ? 0 : (double)screen->vectors.dims;
    return M_LN2 * ROUNDING * (2 * sums + 12) * half_square;
}

static double relative_slip(sx_screen_point point) {
    return point.slip / length_of(point.half_square);
}

static double typical_error(const sx_screen *screen) {
    return SHARED_ERROR + rounding_error(screen, screen->mean_half_square);
}

/* How much a vector's term counts in the second sum, beyond its coefficient; at least 1. */
static double doubt_weight(const sx_screen *screen, sx_screen_point point) {
    if (screen->vectors.quantised)
        return larger(length_of(point.half_square) / length_of(screen->mean_half_square), 1);
    return 1 + rounding_error(screen, point.half_square) / typical_error(screen);
}

static void weigh_vectors(sx_screen *screen) {
    const sx_screen_vectors *vectors = &screen->vectors;
    for (size_t s = 0; s < vectors->count; s++) {
        screen->mean_half_square += vectors->points[s].half_square / (double)vectors->count;
        screen->largest_half_square =
            larger(vectors->points[s].half_square, screen->largest_half_square);
    }
    screen->usable = rounding_error(screen, screen->largest_half_square) < LARGEST_ERROR;
    for (size_t s = 0; screen->usable && s < vectors->count; s++) {
        sx_screen_point point = vectors->points[s];
        double coefficient = screen->model->coefficients[s], magnitude = fabs(coefficient);
        screen->usable = magnitude < 1e20;
        vectors->coefficients[s] = (float)coefficient;
        vectors->doubts[s] = (float)(magnitude * doubt_weight(screen, point));
        screen->floor_error += magnitude * 0x1p-88 + FLT_MIN;
        screen->origin_mass += magnitude * point.origin;
        screen->largest_slip = larger(relative_slip(point), screen->largest_slip);
    }
}

static void join_pulls(sx_screen *screen, int members) {
    desk *first = screen->desks;
    size_t dims = screen->vectors.dims;
    for (int rank = 1; rank < members; rank++) {
        for (size_t j = 0; j < dims; j++) {
            first->pull[j] += screen->desks[rank].pull[j];
            first->drift[j] += screen->desks[rank].drift[j];
        }
    }
    screen->pull = sqrt(sx_score(first->pull, 0, first->pull, dims));
    screen->drift = sqrt(sx_score(first->drift, 0, first->drift, dims));
}

bool sx_screen_prepare(sx_screen *screen, sx_member me) {
    const sx_model *model = screen->model;
    desk *mine = &screen->desks[me.rank];
    sx_span share = sx_team_share(me, model->support_count, 16);
    for (size_t s = share.begin; s < share.end; s++)
        screen->kernels->convert(&screen->vectors, s, model->support_vectors + s * model->dims,
                                 model->coefficients[s], mine->scratch.moved, mine->pull,
                                 mine->drift);
    sx_team_barrier(me);
    if (me.rank == 0) {
        weigh_vectors(screen);
        join_pulls(screen, me.size);
    }
    sx_team_barrier(me);
    return screen->usable;
}

static double float_bound(const sx_screen *screen, sx_screen_point row, double doubt) {
    double error = SHARED_ERROR + rounding_error(screen, row.half_square);
    return error < LARGEST_ERROR ? larger(error, typical_error(screen)) * doubt : INFINITY;
}

/* Quantising moves a product a.b by at most |a| |b| times the two relative slips, and the kernel
 * value K by ln 2 K times that. Summed term by term, this would leave most rows in doubt. So K is
 * split into the product of the two origins and a rest, which is small when features are many. The
 * first part is linear in the slips: it sums to the row's products with `drift` and `pull`, in
 * which the vectors' errors have cancelled. Only the rest is bounded term by term. */
static double quantised_bound(const sx_screen *screen, sx_screen_point row, double doubt) {
    double length = length_of(row.half_square);
    double shift = M_LN2 * length * (relative_slip(row) + screen->largest_slip); /* for |b| = 1 */
    double largest_shift = shift * length_of(screen->largest_half_square);
    double rounding =
        SHARED_ERROR + rounding_error(screen, row.half_square + screen->largest_half_square);
    if (!(largest_shift + rounding < LARGEST_ERROR))
        return INFINITY;
    double linear_part = M_LN2 * row.origin * (length * screen->drift + row.slip * screen->pull);
    double rest = shift * length_of(screen->mean_half_square) * doubt;
    double all_terms = doubt + row.origin * screen->origin_mass;
    return linear_part + rest + all_terms * (rounding + largest_shift * largest_shift);
}

void sx_screen_label(const sx_screen *screen, sx_member me, const double *rows, size_t count,
                     int8_t *labels) {
    desk *mine = &screen->desks[me.rank];
    const sx_screen_sums *found = &mine->sums;
    screen->kernels->sum(&screen->vectors, rows, count, &mine->scratch, &mine->sums);
    for (size_t i = 0; i < count; i++) {
        double bound = screen->vectors.quantised
                           ? quantised_bound(screen, found->points[i], found->doubts[i])
                           : float_bound(screen, found->points[i], found->doubts[i]);
        bound = SLACK * bound + screen->floor_error;
        double score = found->sums[i] + screen->model->bias;
        labels[i] = (int8_t)((score > bound) - (score < -bound));
    }
}
