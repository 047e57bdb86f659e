#include "report/plot/contrast.h"

#include <math.h>
#include <stdlib.h>

#include "report/plot/figures/slice.h"
#include "report/plot/wording.h"

typedef struct {
    sx_row row; /* first, so that a pointer to it is a pointer to the whole */
    sx_same_work work;
} ratio_row;

typedef struct {
    sx_arena *arena;
    sx_column factor;
    const sx_row *base;
    const sx_row **ratios; /* malloc'd */
    size_t count, capacity;
} comparing;

sx_same_work sx_ratio_work(const sx_row *ratio) {
    return ((const ratio_row *)ratio)->work;
}

static bool by_threads(const comparing *c) {
    return sx_same_column(c->factor, SX_SETTING(THREADS));
}

/* The plainest value that the rows have, and otherwise the first. Without `reference` that is
 * `simd`, the one backend that outside solvers for different algorithms all share cells with. */
static const sx_row *choose_base(sx_arena *arena, sx_rows rows, sx_column factor) {
    static const char *const plainest[] = {"reference", "simd", "generic", "1"};
    sx_groups values = sx_values(arena, rows, factor);
    if (values.count < 2)
        return NULL;
    if (factor.type != SX_COLUMN_SETTING)
        return rows.at[0];
    for (size_t word = 0; word < SX_COUNT(plainest); word++)
        for (size_t i = 0; i < values.count; i++)
            if (sx_row_reads(values.at[i].at[0], factor, plainest[word]))
                return values.at[i].at[0];
    return values.at[0].at[0];
}

/* `all` and `performance` take their place among the numbers, at the most that any fit used. */
static const char *thread_count(const comparing *c, sx_rows side) {
    if (!by_threads(c) || !isnan(sx_row_number(side.at[0], c->factor)))
        return NULL;
    double most = 1;
    for (size_t i = 0; i < side.count; i++)
        most = fmax(most, side.at[i]->threads_used);
    /* A side of serial fits alone was still offered the cores. */
    return SX_PHRASE(c->arena, "%.0f", most > 1 ? most : fmax(1, side.at[0]->cores));
}

static void add_ratio(comparing *c, const sx_pair *pair, const char *threads) {
    ratio_row *ratio = SX_NEW(c->arena, ratio_row, 1);
    if (!ratio || !sx_reserve(&c->ratios, &c->capacity, c->count + 1, sizeof(const sx_row *))) {
        c->arena->failed = true;
        return;
    }
    *ratio = (ratio_row){*pair->other, pair->same_work};
    sx_row *row = &ratio->row;
    bool itself = pair->base == pair->other;
    row->fit_s = pair->speedup.value;
    row->fit_lo_s = itself ? (double)NAN : pair->speedup.lo;
    row->fit_hi_s = itself ? (double)NAN : pair->speedup.hi;
    if (pair->bound != SX_MEASURED)
        row->status = SX_ROW_TIMEOUT;
    if (threads)
        row->settings[SX_SETTING_THREADS] = threads;
    c->ratios[c->count++] = row;
}

static void compare_values(comparing *c, sx_rows rows) {
    sx_groups sides = sx_values(c->arena, rows, c->factor);
    size_t base = 0;
    while (base < sides.count && !sx_rows_agree(sides.at[base].at[0], c->base, c->factor))
        base++;
    for (size_t side = 0; base < sides.count && sides.count > 1 && side < sides.count; side++) {
        sx_pairing pairing;
        if (side == base && !by_threads(c))
            continue;
        if (sx_pair_rows(sides.at[base], sides.at[side], c->arena, &pairing, NULL) != SX_OK) {
            c->arena->failed = true;
            return;
        }
        const char *threads = thread_count(c, sides.at[side]);
        for (size_t i = 0; i < pairing.pair_count; i++)
            add_ratio(c, &pairing.pairs[i], threads);
    }
}

/* Rows pair across a setting only where the other two have one value each. */
static sx_rows hold_the_others(const comparing *c, sx_rows rows) {
    const sx_column others[] = {SX_SETTING(BACKEND), SX_SETTING(ISA), SX_SETTING(THREADS)};
    for (size_t i = 0; i < SX_COUNT(others); i++)
        if (!sx_same_column(others[i], c->factor) && sx_rows_vary(rows, others[i]))
            rows = sx_hold(c->arena, rows, others[i], &(sx_columns){{c->factor}, 1}, false);
    return rows;
}

static bool has_comparable_value(const sx_row *row, const void *argument) {
    const comparing *c = argument;
    return sx_row_has(row, c->factor) && !(by_threads(c) && sx_row_reads(row, c->factor, "auto"));
}

sx_contrast sx_contrast_of(sx_arena *arena, sx_rows rows, sx_column factor) {
    comparing c = {.arena = arena, .factor = factor};
    rows = sx_keep(arena, rows, has_comparable_value, &c);
    c.base = choose_base(arena, rows, factor);
    if (!c.base)
        return (sx_contrast){.factor = factor};
    if (factor.type == SX_COLUMN_SETTING) {
        sx_groups runs =
            sx_grouped(arena, rows, &(sx_columns){{SX_COLUMN(machine), SX_COLUMN(experiment)}, 2});
        for (size_t i = 0; i < runs.count; i++)
            compare_values(&c, hold_the_others(&c, runs.at[i]));
    } else {
        compare_values(&c, rows);
    }
    sx_contrast contrast = {factor, c.base,
                            .measure = {SX_COLUMN(fit_s), "speedup", SX_UNIT_RATIO}};
    arena->failed |=
        sx_rows_join(&(sx_rows){c.ratios, c.count}, 1, arena, &contrast.ratios, NULL) != SX_OK;
    free(c.ratios);
    return contrast;
}
