#include "model/predict/screen.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { GROUP = SX_SCREEN_GROUP, FLOAT_CHUNK = 32 };

#define ROUNDING (FLT_EPSILON / 2.0)
/* The bounds are first order. While relative errors stay under LARGEST_ERROR, SLACK covers the
 * rest. */
#define LARGEST_ERROR 0.01
#define SLACK 1.05
/* A half square up to which quantising cannot make an exponent overflow. */
#define FARTHEST_QUANTISED 500
/* The relative error of every term, from its weight and the summing. */
#define SUMMING_ERROR ((SX_SCREEN_ROUNDINGS + 3) * ROUNDING)

/* Over some of the support vectors. */
typedef struct {
    double weight, mass; /* the sums of the weights, and of their magnitudes */
    double largest_half_square, largest_girth;
} totals;

typedef struct {
    sx_screen_scratch scratch;
    sx_screen_sums found;
    totals share;
} desk;

struct sx_screen {
    const sx_model *model;
    const sx_screening_kernels *kernels;
    sx_screen_space space;
    sx_screen_vectors vectors;
    desk *desks; /* one a member */

    double rounding_rate;
    /* Guesses, which affect only how tight the bounds are: */
    double typical_error; /* float_error of a typical point */
    double typical_slip;  /* relative to a point's length */
    double least_girth;   /* that a vector's doubt is weighted with */

    totals all;
    double pull, drift; /* the lengths of those sums */
};

static double larger(double a, double b) {
    return a > b ? a : b;
}

/* Never 0: a bound stays one when a length is overstated. */
static double length_of(double half_square) {
    return sqrt(2 * half_square + 1e-12);
}

/* Quantising moves a product a.b by at most |a| slip(b) + slip(a) (|b| + slip(b)), and so, by
 * Cauchy and Schwarz, by at most the product of the two girths. */
static double girth_of(const sx_screen *screen, double length, double slip) {
    double ratio = screen->typical_slip;
    return sqrt(ratio * (length + slip) * (length + slip) + slip * slip * (1 / ratio));
}

/* The relative error of a term in floats, less what its second point adds. */
static double float_error(const sx_screen *screen, double half_square) {
    return SX_SCREEN_POWER_ERROR + SUMMING_ERROR + screen->rounding_rate * half_square;
}

static double typical_half_square(const sx_model *model, const sx_screen_space *space) {
    enum { SAMPLE = 4 };
    double squares[SAMPLE] = {0}, total = 0;
    for (size_t j = 0; j < model->dims; j++) {
        for (size_t k = 0; k < SAMPLE; k++) {
            const double *vector =
                model->support_vectors + k * model->support_count / SAMPLE * model->dims;
            squares[k] += (vector[j] - space->centre[j]) * (vector[j] - space->centre[j]);
        }
    }
    for (size_t k = 0; k < SAMPLE; k++)
        total += squares[k];
    return total / SAMPLE * space->stretch * space->stretch / 2;
}

static void make_guesses(sx_screen *screen) {
    double half_square = typical_half_square(screen->model, &screen->space);
    screen->typical_error = float_error(screen, half_square);
    /* Rounding moves a value by 0.29 units, and the largest is some 2.5 times the typical one. */
    screen->typical_slip = 0.29 * larger(sqrt((double)screen->space.chunk) / SX_SCREEN_LONGEST,
                                         2.5 / SX_SCREEN_LARGEST);
    screen->least_girth = girth_of(screen, length_of(half_square), 0) / 2;
}

/* Each further chunk of int16 costs as much as three features, and gains less than the one before.
 */
static size_t chunk_for(size_t dims, bool quantised) {
    size_t chunks = 1;
    while (chunks < SX_SCREEN_INT16_CHUNKS && dims >= (size_t)56 << chunks)
        chunks++;
    return quantised ? sx_round_up((dims + chunks - 1) / chunks, GROUP) : FLOAT_CHUNK;
}

/* What a half square of 1 adds to a kernel value's relative error, by roundings in the exponent.
 * Making the points and the exponent rounds a few times, each chunk once more, and each feature of
 * a chunk of floats too. Each rounds at most the sum of the two half squares. */
static double rounding_rate(const sx_screen_space *space) {
    size_t roundings = space->quantised ? 14 : 7 + sx_min(space->dims, space->chunk);
    roundings += space->dims / space->chunk;
    return M_LN2 * ROUNDING * (double)roundings;
}

static sx_screen_space make_space(const sx_model *model, const double *centre, bool quantised,
                                  size_t lanes) {
    size_t dims = model->dims;
    sx_screen_space space = {.centre = centre,
                             .stretch = sqrt(2 * M_LOG2E * model->params.gamma),
                             .quantised = quantised,
                             .dims = dims,
                             .chunk = chunk_for(dims, quantised),
                             .stride = sx_round_up(quantised ? (dims + 1) / 2 : dims, lanes)};
    space.farthest = quantised ? FARTHEST_QUANTISED : LARGEST_ERROR / rounding_rate(&space);
    return space;
}

sx_screen *sx_screen_new(sx_arena *arena, const sx_model *model, const double *centre,
                         sx_screen_kind kind, sx_isa isa, int members) {
    const sx_screening_kernels *kernels = sx_screening_for(isa);
    double *padded = SX_ZEROS(arena, double, sx_round_up(model->dims, GROUP));
    sx_screen_space space = make_space(model, padded, kind == SX_SCREEN_INT16, kernels->lanes);
    size_t room = sx_round_up(model->support_count, GROUP), dims = sx_round_up(model->dims, GROUP);
    sx_screen *screen = SX_NEW(arena, sx_screen, 1);
    desk *desks = SX_NEW(arena, desk, (size_t)members);
    sx_screen_vectors vectors = {model->support_count,
                                 SX_NEW(arena, int32_t, (room + GROUP) * space.stride),
                                 SX_NEW(arena, sx_screen_group, room / GROUP), false};
    for (int rank = 0; desks && rank < members; rank++)
        desks[rank].scratch = (sx_screen_scratch){
            SX_NEW(arena, float, dims *GROUP), SX_ZEROS(arena, float, dims),
            SX_ZEROS(arena, float, dims), SX_NEW(arena, int32_t, GROUP * space.stride),
            SX_NEW(arena, int32_t, SX_SCORING_ROWS * space.stride)};
    if (arena->failed)
        return NULL;
    memcpy(padded, centre, model->dims * sizeof *centre);
    *screen = (sx_screen){.model = model,
                          .kernels = kernels,
                          .space = space,
                          .vectors = vectors,
                          .desks = desks,
                          .rounding_rate = rounding_rate(&space)};
    make_guesses(screen);
    return screen;
}

/* Sets how much each vector's term counts in the second sum. */
static void weigh_group(const sx_screen *screen, size_t first, totals *share) {
    sx_screen_group *group = screen->vectors.groups + first / GROUP;
    double rate = screen->rounding_rate / screen->typical_error;
    memset(group->doubts, 0, sizeof group->doubts);
    for (size_t i = 0; i < sx_min(GROUP, screen->vectors.count - first); i++) {
        double weight = screen->model->coefficients[first + i] * group->factors[i];
        double half_square = group->half_squares[i], doubt = 1 + rate * half_square;
        if (screen->space.quantised) {
            double girth = girth_of(screen, length_of(half_square), group->slips[i]);
            share->largest_girth = larger(girth, share->largest_girth);
            doubt = larger(girth * (1 / screen->least_girth), 1);
        }
        group->doubts[i] = (float)(fabs(weight) * doubt);
        share->weight += weight;
        share->mass += fabs(weight);
        share->largest_half_square = larger(half_square, share->largest_half_square);
    }
}

static totals convert_share(const sx_screen *screen, sx_span share, const desk *mine) {
    const sx_model *model = screen->model;
    const sx_screen_vectors *vectors = &screen->vectors;
    sx_row_set points = {model->support_vectors, NULL, model->support_count};
    totals found = {0};
    for (size_t first = share.begin; first < share.end; first += GROUP) {
        screen->kernels->convert(&screen->space, points, model->coefficients, first, &mine->scratch,
                                 (int32_t *)vectors->words + first * screen->space.stride,
                                 vectors->groups + first / GROUP);
        weigh_group(screen, first, &found);
    }
    return found;
}

static void join_shares(sx_screen *screen, int members) {
    totals *all = &screen->all;
    for (int rank = 0; rank < members; rank++) {
        totals share = screen->desks[rank].share;
        all->mass += share.mass;
        all->weight += share.weight;
        all->largest_half_square = larger(share.largest_half_square, all->largest_half_square);
        all->largest_girth = larger(share.largest_girth, all->largest_girth);
    }
    screen->vectors.capped = all->largest_half_square > SX_SCREEN_CAP;
    double pull_square = 0, drift_square = 0;
    for (size_t j = 0; j < screen->space.dims; j++) {
        double pull = 0, drift = 0;
        for (int rank = 0; rank < members; rank++) {
            pull += screen->desks[rank].scratch.pull[j];
            drift += screen->desks[rank].scratch.drift[j];
        }
        pull_square += pull * pull;
        drift_square += drift * drift;
    }
    screen->pull = sqrt(pull_square);
    screen->drift = sqrt(drift_square);
}

bool sx_screen_prepare(sx_screen *screen, sx_member me) {
    desk *mine = &screen->desks[me.rank];
    mine->share = convert_share(screen, sx_team_share(me, screen->vectors.count, GROUP), mine);
    sx_team_barrier(me);
    if (me.rank == 0)
        join_shares(screen, me.size);
    sx_team_barrier(me);
    /* Floats must hold every sum, and smaller terms would be slow or lost. */
    bool in_range = screen->all.mass > 1e-15 && screen->all.mass < 1e12;
    return in_range && isfinite(screen->all.largest_half_square);
}

/* A vector's doubt says how many typical errors its term has with a typical row. */
static double float_bound(const sx_screen *screen, double half_square, double doubt) {
    return larger(float_error(screen, half_square), screen->typical_error) * doubt;
}

/* Quantising moves a power P by at most ln 2 P times the two girths. Summed term by term, this
 * would leave most rows in doubt. So P is split into 1 and a rest, which is small when features are
 * many. The first part is linear in the slips: it sums to the row's products with `drift` and
 * `pull`, in which the vectors' errors have cancelled. Only the rest is bounded term by term. */
static double quantised_bound(const sx_screen *screen, double half_square, double slip,
                              double doubt) {
    const totals *all = &screen->all;
    double length = length_of(half_square), shift = M_LN2 * girth_of(screen, length, slip);
    double largest_shift = shift * all->largest_girth;
    double rounding =
        SX_SCREEN_POWER_ERROR + screen->rounding_rate * (half_square + all->largest_half_square);
    /* Each vector rounds `pull` and `drift` once. */
    double summing = (double)(screen->vectors.count + 8) * 2 * ROUNDING;
    double linear_part = M_LN2 * (length * screen->drift + slip * screen->pull);
    double rest = (shift * screen->least_girth + SUMMING_ERROR) * doubt;
    double powers = (all->mass + doubt) * (rounding + largest_shift * (largest_shift + summing));
    bool small = largest_shift + rounding < LARGEST_ERROR && summing < 1;
    return small ? linear_part + rest + powers : INFINITY;
}

void sx_screen_evaluate(const sx_screen *screen, sx_row_set rows, sx_span block, int rank,
                        double *sums, double *bounds) {
    desk *mine = &screen->desks[rank];
    const sx_screen_sums *found = &mine->found;
    size_t count = block.end - block.begin;
    screen->kernels->sum(&screen->space, &screen->vectors, rows, block.begin, count, &mine->scratch,
                         &mine->found);
    bool quantised = screen->space.quantised;
    /* From powers that were raised to the floor, and weights and terms that underflowed. */
    double floor_error =
        ldexp(screen->all.mass, SX_SCREEN_FLOOR + 1) + (double)screen->vectors.count * 0x1p-85;
    for (size_t i = 0; i < count; i++) {
        const sx_screen_group *group = found->groups + i / GROUP;
        double half_square = group->half_squares[i % GROUP], factor = group->factors[i % GROUP];
        double bound = quantised ? quantised_bound(screen, half_square, group->slips[i % GROUP],
                                                   found->doubts[i])
                                 : float_bound(screen, half_square, found->doubts[i]);
        sums[i] = factor * (found->sums[i] + (quantised ? screen->all.weight : 0));
        bounds[i] = factor * (SLACK * bound + floor_error);
    }
}
