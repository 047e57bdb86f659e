#include "analysis/pair.h"

#include <math.h>
#include <string.h>

#include "analysis/selection.h"
#include "base/text.h"

const char *sx_verdict_name(sx_verdict verdict) {
    static const char *const names[SX_VERDICT_COUNT] = {"unsure", "same", "faster", "slower"};
    return names[verdict];
}

const char *sx_same_work_name(sx_same_work same_work) {
    static const char *const names[] = {NULL, "yes", "tolerance", "no"};
    return names[same_work];
}

sx_verdict sx_verdict_of(sx_estimate speedup, double threshold) {
    double above = 1 + threshold, below = 1 / above;
    if (speedup.lo > above)
        return SX_FASTER;
    if (speedup.hi < below)
        return SX_SLOWER;
    return speedup.lo >= below && speedup.hi <= above ? SX_SAME : SX_UNSURE;
}

double sx_accuracy_gain(const sx_pair *pair) {
    double gain = pair->other->test_accuracy - pair->base->test_accuracy;
    return isnan(gain) ? pair->other->train_accuracy - pair->base->train_accuracy : gain;
}

/* Without alphas there is no violation, and the objective is the primal's, which differs. */
double sx_objective_excess(const sx_pair *pair) {
    const sx_row *base = pair->base, *other = pair->other;
    if (isnan(base->kkt_violation) || isnan(other->kkt_violation))
        return NAN;
    return (other->objective - base->objective) / fmax(1, fabs(base->objective));
}

/* Two solutions that both passed the check may still lie further apart than the tolerance, which
 * bounds the gradient and not the objective. */
static bool objectives_agree(const sx_row *a, const sx_row *b) {
    bool checked = a->status == SX_ROW_CONVERGED && b->status == SX_ROW_CONVERGED;
    double tolerance = sx_row_number(a, sx_setting_column(SX_SETTING_TOLERANCE));
    double allowed = (checked ? 10 : 1) * fmax(tolerance, 1e-3);
    return fabs(a->objective - b->objective) <= allowed * fmax(1, fabs(a->objective));
}

/* An outside solver may give another model each time, and then its hash proves nothing. */
static bool model_varies(const sx_row *row) {
    return row->warnings && strstr(row->warnings, "the model differs");
}

bool sx_data_differs(const sx_row *a, const sx_row *b) {
    return a->data_hash && b->data_hash && !sx_same_text(a->data_hash, b->data_hash);
}

static sx_same_work same_work(const sx_row *a, const sx_row *b) {
    if (sx_data_differs(a, b))
        return SX_WORK_DIFFERENT;
    if (!a->model_hash || !b->model_hash)
        return SX_WORK_UNKNOWN;
    if (sx_same_text(a->model_hash, b->model_hash))
        return SX_WORK_SAME;
    bool bits_promised =
        sx_row_is(a, SX_SETTING_BACKEND, "simd") && sx_row_is(b, SX_SETTING_BACKEND, "simd") &&
        sx_rows_agree(a, b, SX_SETTING(STEPS)) && sx_same_text(a->version, b->version);
    if (!bits_promised && objectives_agree(a, b))
        return SX_WORK_TOLERANCE;
    bool unknown = isnan(a->objective) && (model_varies(a) || model_varies(b));
    return unknown ? SX_WORK_UNKNOWN : SX_WORK_DIFFERENT;
}

/* The method settings in which each side holds one value, and not the same. */
static sx_setting_set ignored_settings(sx_rows base, sx_rows other) {
    sx_setting_set ignored = 0;
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++) {
        if (!(SX_METHOD_SETTINGS & SX_SETTING_BIT(id)))
            continue;
        sx_column column = sx_setting_column(id);
        const sx_row *a = sx_rows_first_with(base, column), *b = sx_rows_first_with(other, column);
        bool single = a && b && !sx_rows_vary(base, column) && !sx_rows_vary(other, column);
        if (single && !sx_rows_agree(a, b, column))
            ignored |= SX_SETTING_BIT(id);
    }
    return ignored;
}

/* Both sides' rows in one list, the base's first, and for each the index of its partner. */
typedef struct {
    sx_arena *arena;
    sx_rows rows;
    size_t base_count;
    sx_setting_set ignored;
    size_t *partners;
} matching;

static const size_t NONE = SIZE_MAX;

/* A setting that does not apply to a row, as `isa` does not to the reference backend, fits any. */
static bool run_alike(const matching *match, const sx_row *a, const sx_row *b) {
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++) {
        const char *x = a->settings[id], *y = b->settings[id];
        if (SX_METHOD_SETTINGS & ~match->ignored & SX_SETTING_BIT(id) && x && y &&
            strcmp(x, y) != 0)
            return false;
    }
    return true;
}

typedef enum { BY_ID, BY_SETTINGS, BY_MEANS, BY_CONTENT } match_rule;

static bool rule_fits(match_rule rule, const sx_row *row) {
    if (rule == BY_CONTENT)
        return row->data_hash && sx_row_reads_file(row);
    return rule != BY_MEANS || row->settings[SX_SETTING_MEANS];
}

/* Gives each row that has no partner the first from the other side that agrees in the columns. */
static void match_by(matching *match, match_rule rule, sx_columns columns) {
    size_t count = match->rows.count, single = 0;
    while (single < count &&
           !(match->partners[single] == NONE && rule_fits(rule, match->rows.at[single])))
        single++;
    if (single == count)
        return;
    sx_numbering groups = sx_numbered(match->arena, match->rows, columns);
    /* For each group and side, a list of its rows in order. */
    size_t *heads = SX_NEW(match->arena, size_t, 2 * groups.count);
    size_t *next = SX_NEW(match->arena, size_t, count);
    if (match->arena->failed)
        return;
    for (size_t i = 0; i < 2 * groups.count; i++)
        heads[i] = NONE;
    for (size_t i = count; i-- > 0;) {
        size_t *head = &heads[2 * (size_t)groups.of[i] + (i >= match->base_count)];
        next[i] = *head;
        *head = i;
    }
    for (size_t i = 0; i < count; i++) {
        size_t j = heads[2 * (size_t)groups.of[i] + (i < match->base_count)];
        for (; j != NONE && match->partners[i] == NONE; j = next[j])
            if (rule == BY_ID || (rule_fits(rule, match->rows.at[i]) &&
                                  run_alike(match, match->rows.at[i], match->rows.at[j])))
                match->partners[i] = j;
    }
}

/* Two experiments may hold the same cell, so a row's own experiment is tried first. */
static void match_rows(matching *match) {
    sx_setting_set work = sx_cell_settings() & ~SX_METHOD_SETTINGS;
    for (size_t i = 0; i < match->rows.count; i++)
        match->partners[i] = NONE;
    match_by(match, BY_ID, SX_COLUMNS(SX_COLUMN(cell), SX_COLUMN(experiment)));
    match_by(match, BY_ID, SX_COLUMNS(SX_COLUMN(cell)));
    if (match->ignored) { /* which changes a cell's id, so the other settings stand in for that */
        match_by(match, BY_SETTINGS, sx_columns_with(sx_columns_of(work), SX_COLUMN(experiment)));
        match_by(match, BY_SETTINGS, sx_columns_of(work));
        /* A separation that follows from `means` has more digits than a spreadsheet keeps. */
        match_by(match, BY_MEANS, sx_columns_of(work & ~SX_ONLY(SEPARATION)));
    }
    /* A file may have another path, or other bytes for the same rows, such as Windows line ends,
     * and other settings may choose the same columns. */
    sx_setting_set reading = SX_FILE_SETTINGS | SX_ONLY(LABEL) | SX_ONLY(KEEP);
    match_by(match, BY_CONTENT,
             sx_columns_with(sx_columns_of(work & ~reading), SX_COLUMN(data_hash)));
}

static void add_pair(sx_pairing *pairing, const sx_row *base, const sx_row *other,
                     sx_arena *arena) {
    sx_pair pair = {.base = base, .other = other};
    if (base && other && sx_measure_speedup(&pair, arena)) {
        pair.same_work = same_work(base, other);
        pairing->pairs[pairing->pair_count++] = pair;
    } else {
        pairing->left_out[pairing->left_out_count++] = (sx_unpaired){base, other};
    }
}

sx_pairing sx_pair_rows(sx_arena *arena, sx_rows base, sx_rows other) {
    size_t count = base.count + other.count;
    matching match = {arena, sx_rows_join(arena, (sx_rows[]){base, other}, 2), base.count,
                      ignored_settings(base, other), SX_NEW(arena, size_t, count)};
    sx_pairing pairing = {.pairs = SX_NEW(arena, sx_pair, count),
                          .left_out = SX_NEW(arena, sx_unpaired, count),
                          .ignored = match.ignored};
    bool *used = SX_ZEROS(arena, bool, count);
    if (arena->failed)
        return (sx_pairing){0};
    match_rows(&match);
    for (size_t i = 0; i < count; i++) {
        size_t j = match.partners[i];
        const sx_row *row = match.rows.at[i], *partner = j == NONE ? NULL : match.rows.at[j];
        if (i < base.count)
            add_pair(&pairing, row, partner, arena);
        else if (!used[i])
            add_pair(&pairing, partner, row, arena);
        if (partner)
            used[j] = true;
    }
    return pairing;
}
