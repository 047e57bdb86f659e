#include "analysis/machines.h"

#include <math.h>

typedef enum { ONE_CORE, ALL_CORES, COPIES, SUSTAINED, WAY_COUNT } way;

/* WAY_COUNT for a row that was timed in none of them. */
static way way_of(const sx_row *row) {
    if (sx_row_is(row, SX_SETTING_COPIES, "all"))
        return sx_row_number(row, SX_SETTING(SUSTAIN)) > 0 ? SUSTAINED : COPIES;
    if (sx_row_is(row, SX_SETTING_THREADS, "all"))
        return ALL_CORES;
    return sx_row_is(row, SX_SETTING_THREADS, "1") ? ONE_CORE : WAY_COUNT;
}

bool sx_add_machine_ratios(sx_arena *arena, sx_comparison *comparison) {
    static const char *const names[WAY_COUNT] = {"on one core", "for one fit on all cores",
                                                 "in fits a second", "under sustained load"};
    sx_speedups scores[WAY_COUNT + 1] = {0};
    for (size_t i = 0; i < comparison->pairing.pair_count; i++) {
        const sx_pair *pair = &comparison->pairing.pairs[i];
        if (way_of(pair->base) == way_of(pair->other))
            sx_speedups_add(&scores[way_of(pair->other)], pair, comparison->threshold);
    }
    const char *ratios[WAY_COUNT];
    size_t count = 0;
    for (way w = 0; w < WAY_COUNT; w++)
        if (scores[w].count > 0)
            ratios[count++] =
                SX_PHRASE(arena, "%s %s%s", sx_phrase_mean_speedup(arena, &scores[w]), names[w],
                          scores[w].verdict == SX_UNSURE ? " (unsure)" : "");
    if (scores[ONE_CORE].count == 0 || count < 2)
        return false;
    sx_sentence(&comparison->answer, arena, "Its speedup is %s.", sx_listed(arena, ratios, count));
    return true;
}

typedef struct {
    const sx_row *rows[WAY_COUNT + 1]; /* those that finished */
    double gains[WAY_COUNT];           /* over one core; NaN where it was not timed */
} workload;

static workload workload_of(sx_rows cells) {
    workload load = {0};
    for (size_t i = 0; i < cells.count; i++)
        if (sx_row_finished(cells.at[i]))
            load.rows[way_of(cells.at[i])] = cells.at[i];
    for (way w = 0; w < WAY_COUNT; w++)
        load.gains[w] = load.rows[ONE_CORE] && load.rows[w]
                            ? load.rows[ONE_CORE]->fit_s / load.rows[w]->fit_s
                            : (double)NAN;
    return load;
}

typedef enum { ARITHMETIC, MEMORY, SERIAL_PART, CAUSE_COUNT } cause;

/* Copies share nothing but the memory system and the power budget, and `best_gain` is what they
 * gain where they need the least of those. One fit on all cores shares its serial part too. */
static cause cause_of(sx_arena *arena, const workload *load, double best_gain,
                      const char **evidence) {
    const double cached_bytes = 0x1p24, near_bandwidth = 1.0 / 3, poor_scaling = 0.75;
    const sx_row *copies = load->rows[COPIES];
    double bytes = copies->train_rows * sx_row_number(copies, SX_SETTING(DIMS)) * sizeof(double);
    double read_gbs = bytes / copies->fit_s / 1e9; /* at the least: each value once a fit */
    const char *gain = sx_phrase_ratio(arena, load->gains[COPIES]);
    if (bytes > cached_bytes && read_gbs > near_bandwidth * copies->bandwidth_gbs) {
        *evidence = SX_PHRASE(arena, "%.0f of %.0f GB/s", read_gbs, copies->bandwidth_gbs);
        return MEMORY;
    }
    if (load->gains[COPIES] < poor_scaling * best_gain) {
        *evidence = SX_PHRASE(arena, "copies gain only %s", gain);
        return MEMORY;
    }
    if (load->gains[ALL_CORES] < poor_scaling * load->gains[COPIES]) {
        *evidence = SX_PHRASE(arena, "one fit gains %s, copies %s",
                              sx_phrase_ratio(arena, load->gains[ALL_CORES]), gain);
        return SERIAL_PART;
    }
    *evidence = NULL;
    return ARITHMETIC;
}

/* By its experiment, and by its settings where that has other workloads too. */
static const char *workload_name(sx_arena *arena, const sx_row *row, sx_rows firsts) {
    const sx_row **siblings = SX_NEW(arena, const sx_row *, firsts.count);
    size_t count = 0;
    for (size_t i = 0; siblings && i < firsts.count; i++)
        if (sx_rows_agree(row, firsts.at[i], SX_COLUMN(experiment)))
            siblings[count++] = firsts.at[i];
    sx_columns keys = sx_columns_of(
        sx_distinguishing_settings(arena, (sx_rows){siblings, count}, sx_cell_settings()));
    const char *name = sx_or_empty(row->experiment);
    for (size_t c = 0; c < keys.count; c++)
        name = sx_joined(arena, name, " ", sx_or_empty(sx_held_text(row, keys.at[c])));
    return *name ? name : sx_phrase_family(arena, row);
}

void sx_add_bottlenecks(sx_arena *arena, const char *name, sx_rows cells, sx_sentences *sentences) {
    enum { MOST_WORKLOADS = 12 };
    static const char *const causes[CAUSE_COUNT] = {"arithmetic", "memory", "a serial part"};
    sx_columns work = sx_columns_of(sx_cell_settings() &
                                    ~(SX_ONLY(THREADS) | SX_ONLY(COPIES) | SX_ONLY(SUSTAIN)));
    sx_groups groups = sx_grouped(arena, cells, &work);
    workload loads[MOST_WORKLOADS];
    const sx_row *firsts[MOST_WORKLOADS];
    size_t count = 0;
    double best_gain = 0, sustained = NAN;
    for (size_t g = 0; g < groups.count && count < MOST_WORKLOADS; g++) {
        loads[count] = workload_of(groups.at[g]);
        if (isnan(loads[count].gains[COPIES]))
            continue;
        best_gain = fmax(best_gain, loads[count].gains[COPIES]);
        sustained = fmin(sustained, loads[count].gains[SUSTAINED] / loads[count].gains[COPIES]);
        firsts[count] = loads[count].rows[ONE_CORE];
        count++;
    }
    const char *limited[CAUSE_COUNT] = {"", "", ""}, *clauses = "", *evidence;
    for (size_t i = 0; i < count; i++) {
        cause found = cause_of(arena, &loads[i], best_gain, &evidence);
        const char *load = workload_name(arena, firsts[i], (sx_rows){firsts, count});
        limited[found] = sx_joined(arena, limited[found], ", ",
                                   evidence ? SX_PHRASE(arena, "%s (%s)", load, evidence) : load);
    }
    for (cause c = 0; c < CAUSE_COUNT; c++)
        if (*limited[c])
            clauses = sx_joined(arena, clauses, "; ",
                                sx_joined(arena, causes[c], " limits ", limited[c]));
    if (!isnan(sustained))
        clauses = SX_PHRASE(arena, "%s; under sustained load it keeps %.0f%% of its speed", clauses,
                            100 * sustained);
    if (count > 0)
        sx_sentence(sentences, arena, "On %s, %s.", name, clauses);
}
