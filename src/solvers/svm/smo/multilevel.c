/* The multilevel start. A sample of the rows is solved first, in the same way. Where the classes
 * overlap, most support vectors end at their bound, and the sample's solution tells which. They are
 * put there at once, and the rows near the margin then correct for the wrong guesses. */
#include <math.h>

#include "base/fast_path.h"
#include "solvers/svm/smo/parts.h"
#include "solvers/svm/smo/selection.h"

sx_fast_path sx_path_smo_multilevel = {.name = "smo.multilevel"};

/* Moves `size` rows, drawn evenly from the first `count`, to the front. */
static void draw_sample(sx_dual *dual, size_t count, size_t size) {
    for (size_t i = 0; i < size; i++) {
        size_t first = i * count / size, choices = (i + 1) * count / size - first;
        dual->places[i] = (uint32_t)(first + (sx_dual_draw(dual) >> 8) % choices);
    }
    sx_dual_bring_forward(dual, dual->places, size);
}

/* Puts the worst violators outside the sample at their bound, in proportion to the sample's own
 * bounded rows. Returns their betas, and leaves the gradient as it was. */
static sx_subvector guess_bounded(sx_dual *dual, size_t sample, size_t count) {
    double total = 0, usual_bounds[2] = {0}, rows[2] = {0};
    for (size_t i = 0; i < sample; i++) {
        total += dual->beta[i] == dual->bound[i] ? fabs(dual->beta[i]) : 0;
        usual_bounds[dual->bound[i] > 0] += fabs(dual->bound[i]);
        rows[dual->bound[i] > 0]++;
    }
    for (size_t side = 0; side < 2; side++)
        usual_bounds[side] /= rows[side]; /* a sample with support vectors has both classes */
    total *= SX_BOUND_GUESS_SHARE * (SX_LEVEL_RATIO - 1) / 2;
    size_t found = sx_select_worst_violators(dual, sample, count - sample, total, usual_bounds);
    sx_subvector guessed = sx_subvector_new(&dual->job->arena, found);
    found = guessed.count;
    for (size_t k = 0; k < found; k++)
        dual->beta[dual->places[k]] = dual->bound[dual->places[k]];
    sx_dual_balance(dual, dual->places, found);
    guessed.count = 0;
    for (size_t k = 0; k < found; k++)
        sx_append_unless_zero(&guessed, dual->rows[dual->places[k]], dual->beta[dual->places[k]]);
    sx_dual_add_error(dual, guessed);
    return guessed;
}

/* The rows near the margin are chosen by the gradient from before the guess, which is the better
 * estimate of the final one. */
static void guess_and_correct(sx_dual *dual, size_t sample, size_t count) {
    sx_subvector before = sx_dual_snapshot(dual, dual->beta, count);
    sx_subvector guessed = guess_bounded(dual, sample, count);
    size_t near = sx_select_subproblem(dual, count, sx_dual_kkt(dual, count), sample).count;
    sx_dual_update(dual, guessed, 0, near);
    sx_decompose(dual, near, SX_MARGIN_GAP, NULL);
    sx_dual_update(dual, sx_dual_changes(dual, before), near, count);
}

/* With most rows free, nearly every kernel value is used many times, and a result from int16
 * products would have to be computed all over again. Samples are then of no help. */
static void start_with_all_rows(sx_dual *dual) {
    if (dual->precision == SX_INT16_PRODUCTS)
        dual->precision = SX_SINGLE;
    sx_dual_reset(dual);
    if (dual->count <= sx_largest_working_set(dual))
        sx_solve_working_set(dual, dual->count, 0);
    else
        sx_kmatrix_expect(&dual->kmatrix, dual->precision, dual->rows, dual->count, 4);
}

/* Goes from a sample, outside which beta is 0, to `count` rows. Returns whether to go on. */
static bool grow(sx_dual *dual, size_t sample, size_t count) {
    sx_decompose(dual, sample,
                 sx_has_few_features(dual) ? SX_FEW_FEATURES_SAMPLE_GAP : SX_SAMPLE_GAP, NULL);
    sx_subvector support = sx_dual_support(dual);
    size_t free = sx_dual_kkt(dual, sample).free;
    bool continues = sx_dual_continues(dual, 0);
    if (continues && count == dual->count && (double)free > SX_MOSTLY_FREE_SHARE * (double)sample) {
        start_with_all_rows(dual);
        return false;
    }
    sx_dual_update(dual, support, sample, count);
    if (continues && support.count > 2 * free)
        guess_and_correct(dual, sample, count);
    return true;
}

void sx_multilevel_start(sx_dual *dual) {
    if (dual->count / SX_LEVEL_RATIO < SX_SMALLEST_LEVEL ||
        !sx_take_path(&sx_path_smo_multilevel, true))
        return;
    size_t sizes[16] = {dual->count}, level = 0;
    for (; sizes[level] / SX_LEVEL_RATIO >= SX_SMALLEST_LEVEL; level++) {
        sizes[level + 1] = sizes[level] / SX_LEVEL_RATIO;
        draw_sample(dual, sizes[level], sizes[level + 1]);
    }
    sx_arena_mark mark = sx_arena_here(&dual->job->arena);
    for (; level > 0 && grow(dual, sizes[level], sizes[level - 1]); level--)
        sx_arena_rewind(&dual->job->arena, mark);
    sx_arena_rewind(&dual->job->arena, mark);
}
