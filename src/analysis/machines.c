#include "analysis/machines.h"

#include <math.h>

sx_mode sx_mode_of(const sx_row *row) {
    if (sx_row_is(row, SX_SETTING_COPIES, "all"))
        return sx_row_number(row, SX_SETTING(SUSTAIN)) > 0 ? SX_SUSTAINED : SX_COPIES;
    if (sx_row_is(row, SX_SETTING_THREADS, "all"))
        return SX_ALL_CORES;
    return sx_row_is(row, SX_SETTING_THREADS, "1") ? SX_ONE_CORE : SX_MODE_COUNT;
}

static const char *workload_name(sx_arena *arena, const sx_row *row, sx_rows rows,
                                 sx_setting_set work) {
    sx_rows siblings = sx_keep_like(arena, rows, row, SX_COLUMNS(SX_COLUMN(experiment)));
    sx_columns keys = sx_columns_of(sx_distinguishing_settings(arena, siblings, work));
    const char *name = sx_or_empty(row->experiment);
    for (size_t c = 0; c < keys.count; c++)
        name = sx_joined(arena, name, " ", sx_or_empty(sx_held_text(row, keys.at[c])));
    return *name ? name : sx_phrase_family(arena, row);
}

sx_numbering sx_workloads_of(sx_arena *arena, sx_rows rows) {
    sx_setting_set work =
        sx_cell_settings() & ~(SX_ONLY(THREADS) | SX_ONLY(COPIES) | SX_ONLY(SUSTAIN));
    sx_numbering numbers = sx_numbered(arena, rows, sx_columns_of(work));
    const char **names = SX_ZEROS(arena, const char *, numbers.count);
    for (size_t i = 0; !arena->failed && i < rows.count; i++)
        if (!names[numbers.of[i]])
            names[numbers.of[i]] = workload_name(arena, rows.at[i], rows, work);
    numbers.names = names;
    return arena->failed ? (sx_numbering){0} : numbers;
}

void sx_add_mode_ratios(sx_arena *arena, sx_comparison *comparison) {
    static const char *const names[SX_MODE_COUNT] = {"on one core", "for one fit on all cores",
                                                     "in fits a second", "under sustained load"};
    sx_speedups *modes = SX_ZEROS(arena, sx_speedups, SX_MODE_COUNT + 1);
    for (size_t i = 0; modes && i < comparison->total.count; i++) {
        const sx_pair *pair = &comparison->pairing.pairs[i];
        if (sx_mode_of(pair->base) == sx_mode_of(pair->other))
            sx_speedups_add(&modes[sx_mode_of(pair->other)], pair, comparison->threshold);
    }
    if (!modes || modes[SX_ONE_CORE].count == 0 || modes[SX_COPIES].count == 0)
        return;
    comparison->modes = modes;
    sx_texts ratios = {0};
    for (sx_mode mode = 0; mode < SX_MODE_COUNT; mode++)
        if (modes[mode].count > 0)
            sx_sentence(&ratios, arena, "%s %s%s", sx_phrase_mean_speedup(arena, &modes[mode]),
                        names[mode], modes[mode].verdict == SX_UNSURE ? " (unsure)" : "");
    sx_sentence(&comparison->answer, arena, "The speedup of %s over %s is %s.", comparison->other,
                comparison->base, sx_listed(arena, ratios.at, ratios.count));
}

/* The finished row of each mode, or NULL. */
typedef struct {
    const sx_row *rows[SX_MODE_COUNT + 1];
} workload;

/* Over one core; NaN if either was not timed. */
static double gain_of(const workload *load, sx_mode mode) {
    const sx_row *one = load->rows[SX_ONE_CORE];
    return one && load->rows[mode] ? one->fit_s / load->rows[mode]->fit_s : (double)NAN;
}

typedef enum { ARITHMETIC, MEMORY, SERIAL_PART, CAUSE_COUNT } cause;

/* Copies share nothing but the memory system and the power budget, and `best_gain` is what they
 * gain where they need the least of those. One fit on all cores shares its serial part too. */
static cause cause_of(sx_arena *arena, const workload *load, double best_gain,
                      const char **evidence) {
    const double cached_bytes = 0x1p24, near_bandwidth = 1.0 / 3, poor_scaling = 0.75;
    const sx_row *copies = load->rows[SX_COPIES];
    double values = copies->train_rows * sx_row_number(copies, SX_SETTING(DIMS));
    double bytes = fmin(values, copies->nonzeros) * sizeof(double);
    double read_gbs = bytes / copies->fit_s / 1e9; /* at the least: each value once a fit */
    const char *gain = sx_phrase_ratio(arena, gain_of(load, SX_COPIES));
    if (bytes > cached_bytes && read_gbs > near_bandwidth * copies->bandwidth_gbs) {
        *evidence = SX_PHRASE(arena, " (%.0f of %.0f GB/s)", read_gbs,
                              fmax(read_gbs, copies->bandwidth_gbs));
        return MEMORY;
    }
    if (gain_of(load, SX_COPIES) < poor_scaling * best_gain) {
        *evidence = SX_PHRASE(arena, " (copies gain only %s)", gain);
        return MEMORY;
    }
    if (gain_of(load, SX_ALL_CORES) < poor_scaling * gain_of(load, SX_COPIES)) {
        *evidence = SX_PHRASE(arena, " (one fit gains %s, copies %s)",
                              sx_phrase_ratio(arena, gain_of(load, SX_ALL_CORES)), gain);
        return SERIAL_PART;
    }
    *evidence = "";
    return ARITHMETIC;
}

const char *sx_phrase_bottlenecks(sx_arena *arena, const char *name, sx_rows cells) {
    enum { MOST_CELLS = 64 }; /* past which it would be no sentence */
    static const char *const causes[CAUSE_COUNT] = {"arithmetic", "memory", "a serial part"};
    if (cells.count > MOST_CELLS)
        return "";
    sx_numbering groups = sx_workloads_of(arena, cells);
    workload loads[MOST_CELLS] = {0}, *end = loads + groups.count;
    for (size_t i = 0; groups.of && i < cells.count; i++)
        if (sx_row_finished(cells.at[i]))
            loads[groups.of[i]].rows[sx_mode_of(cells.at[i])] = cells.at[i];
    double best_gain = 0, kept = NAN;
    for (const workload *load = loads; load < end; load++) {
        best_gain = fmax(best_gain, gain_of(load, SX_COPIES));
        kept = fmin(kept, gain_of(load, SX_SUSTAINED) / gain_of(load, SX_COPIES));
    }
    const char *limited[CAUSE_COUNT] = {"", "", ""}, *clauses = "", *evidence;
    for (const workload *load = loads; load < end; load++) {
        if (!load->rows[SX_ONE_CORE] || !load->rows[SX_COPIES])
            continue;
        cause found = cause_of(arena, load, best_gain, &evidence);
        limited[found] = sx_joined(arena, limited[found], ", ",
                                   sx_joined(arena, groups.names[load - loads], "", evidence));
    }
    for (cause c = 0; c < CAUSE_COUNT; c++)
        if (*limited[c])
            clauses = sx_joined(arena, clauses, "; ",
                                sx_joined(arena, causes[c], " limits ", limited[c]));
    if (!isnan(kept))
        clauses = SX_PHRASE(arena, "%s; under sustained load it keeps %.0f%% of its speed", clauses,
                            100 * kept);
    return *clauses ? SX_PHRASE(arena, "On %s, %s.", name, clauses) : "";
}

void sx_add_for_each_machine(sx_arena *arena, sx_rows cells, sx_machine_phrase *phrase,
                             sx_texts *sentences) {
    sx_groups machines = sx_values(arena, cells, SX_COLUMN(machine));
    for (const sx_rows *own = machines.at; own < machines.at + machines.count; own++)
        sx_sentence(sentences, arena, "%s", phrase(arena, own->at[0]->machine, *own));
}
