/* Deciding what is compared with what. */
#include "analysis/comparison.h"

#include <math.h>
#include <string.h>

#include "analysis/cells.h"

typedef struct {
    const char *name;
    sx_rows rows;
} side;

typedef struct {
    sx_arena *arena;
    const sx_compare_options *options;
    sx_comparisons list;
    const char *mismatch; /* why the first sides that share no cell do not */
    bool shares_cells;
    sx_rows run; /* for the comparisons that are being added */
} builder;

/* Makes another column the row's time. Only a whole fit has a time limit. */
static void retime_row(sx_row *row, sx_column column, const char *absent) {
    bool all_fits = sx_same_column(column, SX_COLUMN(fit_all_s));
    row->sampling = all_fits ? NULL : row->sampling;
    if (all_fits && isnan(row->fit_all_s)) /* it set nothing aside, or did not finish */
        return;
    row->fit_s = sx_held_number(row, column);
    row->fit_samples_s = sx_samples_in(row, column);
    row->fit_lo_s = row->fit_hi_s = row->fit_all_s = NAN;
    row->fit_all_samples_s = (sx_samples){0};
    if (!(row->fit_s > 0) && row->status <= SX_ROW_TIMEOUT) {
        row->status = SX_ROW_SKIPPED;
        row->note = absent;
    }
}

static sx_status choose_time(sx_arena *arena, const char *name, sx_rows *rows, sx_error *error) {
    sx_column column;
    SX_TRY(sx_column_find(name, &column, error));
    if (column.type != SX_COLUMN_SECONDS)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "--time takes fit_s, fit_all_s, predict_s or cpu_s, not %s", name);
    sx_row *copies = SX_NEW(arena, sx_row, rows->count);
    const sx_row **at = SX_NEW(arena, const sx_row *, rows->count);
    const char *absent = SX_PHRASE(arena, "no %s", column.name);
    if (arena->failed || sx_same_column(column, SX_COLUMN(fit_s)))
        return SX_OK;
    for (size_t i = 0; i < rows->count; i++) {
        copies[i] = *rows->at[i];
        retime_row(&copies[i], column, absent);
        at[i] = &copies[i];
    }
    rows->at = at;
    return SX_OK;
}

static side side_of(sx_arena *arena, const char *name, sx_rows runs) {
    return (side){name, sx_pooled(arena, runs, (sx_columns){.count = 0})};
}

static bool has_common_cell(const sx_pairing *pairing) {
    for (size_t i = 0; i < pairing->left_out_count; i++)
        if (pairing->left_out[i].base && pairing->left_out[i].other)
            return true;
    return pairing->pair_count > 0;
}

static const char *mismatch_of(sx_arena *arena, side base, side other, sx_setting_set ignored) {
    const char *cause = "a data file differs, or settings were rounded or edited";
    for (sx_setting_id id = SX_SETTING_COUNT; id-- > 0;) {
        const char *a = sx_phrase_values(arena, base.rows, sx_setting_column(id));
        const char *b = sx_phrase_values(arena, other.rows, sx_setting_column(id));
        if (sx_cell_settings() & ~ignored & SX_SETTING_BIT(id) && *a && *b && strcmp(a, b) != 0)
            cause =
                SX_PHRASE(arena, "%s is %s in one and %s in the other", sx_settings[id].name, a, b);
    }
    if (base.rows.count == 0 || other.rows.count == 0)
        cause = SX_PHRASE(arena, "%s has no rows", base.rows.count ? other.name : base.name);
    return SX_PHRASE(arena, "%s and %s have no cell in common: %s", base.name, other.name, cause);
}

static void add_comparison(builder *build, sx_comparison comparison) {
    comparison.threshold = build->options->threshold;
    comparison.run = build->run;
    sx_comparison_conclude(build->arena, &comparison, build->options->time);
    SX_APPEND(build->arena, build->list.at, build->list.count, comparison);
}

/* A cell that a side lacks is counted with its first machine. */
static bool ran_on(const sx_row *row, sx_groups machines, size_t index) {
    return row ? sx_same_machine(row, machines.at[index].at[0]) : index == 0;
}

static const char *name_on(sx_arena *arena, const char *name, sx_groups machines, size_t index) {
    const char *machine = machines.at[index].at[0]->machine;
    return machines.count == 1 ? name
                               : SX_PHRASE(arena, "%s (machine %zu, %s)", name, index + 1,
                                           machine ? machine : "unnamed");
}

/* Shards may have run on unlike machines, whose ratios must not be averaged. */
static void add_by_machine(builder *build, side base, side other, sx_pairing all) {
    sx_arena *arena = build->arena;
    sx_groups bases = sx_grouped(arena, base.rows, sx_machine_identity());
    sx_groups others = sx_grouped(arena, other.rows, sx_machine_identity());
    if (bases.count * others.count <= 1) {
        add_comparison(build, (sx_comparison){base.name, other.name, .pairing = all});
        return;
    }
    for (size_t n = 0; n < bases.count * others.count; n++) {
        size_t a = n / others.count, b = n % others.count;
        sx_pairing part = {0};
        for (const sx_pair *pair = all.pairs; pair < all.pairs + all.pair_count; pair++)
            if (ran_on(pair->base, bases, a) && ran_on(pair->other, others, b))
                SX_APPEND(arena, part.pairs, part.pair_count, *pair);
        for (const sx_unpaired *cell = all.left_out; cell < all.left_out + all.left_out_count;
             cell++)
            if (ran_on(cell->base, bases, a) && ran_on(cell->other, others, b))
                SX_APPEND(arena, part.left_out, part.left_out_count, *cell);
        if (part.pair_count + part.left_out_count > 0)
            add_comparison(build,
                           (sx_comparison){name_on(arena, base.name, bases, a),
                                           name_on(arena, other.name, others, b), .pairing = part});
    }
}

static sx_pairing pair_sides(builder *build, side base, side other) {
    sx_pairing pairing = sx_pair_rows(build->arena, base.rows, other.rows);
    if (has_common_cell(&pairing))
        build->shares_cells = true;
    else if (!build->mismatch)
        build->mismatch = mismatch_of(build->arena, base, other, pairing.ignored);
    return pairing;
}

/* A file goes by its machine's name if that is its own, and otherwise by its path. */
static const char *file_name(const sx_results_file *files, size_t count, size_t index) {
    const sx_column machine = SX_COLUMN(machine);
    const sx_row *row = sx_rows_first_with(files[index].rows, machine);
    if (!row || sx_rows_vary(files[index].rows, machine))
        return files[index].path;
    for (size_t f = 0; f < count; f++) {
        const sx_row *rival = sx_rows_first_with(files[f].rows, machine);
        if (f != index && rival && sx_rows_agree(row, rival, machine))
            return files[index].path;
    }
    return row->machine;
}

/* "AMD EPYC 7763 (64 cores, 2026-03-01)". */
static const char *reference_name(sx_arena *arena, const sx_results_file *file) {
    const sx_row *row = sx_rows_first_with(file->rows, SX_COLUMN(started));
    if (!row || !row->cpu || isnan(row->cores))
        return file->path;
    return SX_PHRASE(arena, "%s (%.0f core%s, %.10s)", row->cpu, row->cores,
                     row->cores == 1 ? "" : "s", row->started);
}

/* `rows` are those of all the files, in order. */
static sx_status compare_files(builder *build, const sx_results_file *files, size_t count,
                               sx_rows rows, sx_error *error) {
    sx_arena *arena = build->arena;
    bool references = build->options->against_references;
    side first = side_of(arena, references ? files->path : file_name(files, count, 0),
                         (sx_rows){rows.at, files->rows.count});
    for (size_t f = 1, start = files->rows.count; f < count; start += files[f++].rows.count) {
        side later = side_of(
            arena, references ? reference_name(arena, &files[f]) : file_name(files, count, f),
            (sx_rows){rows.at + start, files[f].rows.count});
        side base = references ? later : first, other = references ? first : later;
        sx_pairing pairing = pair_sides(build, base, other);
        if (!has_common_cell(&pairing) && !references)
            return SX_FAIL(error, SX_ERR_INPUT, "%s", build->mismatch);
        if (pairing.ignored) { /* the rows were paired by their settings, not their ids */
            SX_TRY(sx_check_settings_intact(arena, base.rows, error));
            SX_TRY(sx_check_settings_intact(arena, other.rows, error));
        }
        if (has_common_cell(&pairing))
            add_by_machine(build, base, other, pairing);
    }
    return SX_OK;
}

/* Replaces the comparisons from `first` on, which share their other side, by one with each cell's
 * fastest base. */
static void keep_fastest_rivals(builder *build, size_t first) {
    size_t count = build->list.count - first;
    sx_comparison *rivals = SX_NEW(build->arena, sx_comparison, count);
    if (!rivals || count == 0)
        return;
    memcpy(rivals, build->list.at + first, count * sizeof *rivals);
    build->list.count = first;
    add_comparison(build,
                   (sx_comparison){count > 1 ? "the fastest other backend" : rivals->base,
                                   rivals->other, sx_pair_with_fastest(build->arena, rivals, count),
                                   .rivals = rivals, .rival_count = count});
}

/* The index of the group with a value, or their count. */
static size_t find_value(sx_groups groups, sx_column column, const char *value) {
    char buffer[SX_NUMBER_TEXT];
    size_t index = 0;
    while (index < groups.count &&
           !sx_same_word(sx_row_text(groups.at[index].at[0], column, buffer), value))
        index++;
    return index;
}

/* A bare number would make no sentence: "2 is 1.9x faster than 1". */
static side side_with_value(sx_arena *arena, sx_rows rows, sx_column column) {
    bool bare =
        sx_same_column(column, SX_SETTING(BACKEND)) || sx_same_column(column, SX_COLUMN(machine));
    const char *value = sx_text_in(arena, rows.at[0], column);
    return side_of(arena, sx_joined(arena, bare ? "" : column.name, "=", value), rows);
}

/* Holds one value against each of the others: as their base, or `simd` as their other side. */
static void compare_values(builder *build, sx_rows rows, sx_column column) {
    sx_arena *arena = build->arena;
    const char *wanted = build->options->base;
    sx_groups values = sx_grouped(arena, sx_keep_filled(arena, rows, column), SX_COLUMNS(column));
    bool has_rivals = !wanted && sx_same_column(column, SX_SETTING(BACKEND)) &&
                      find_value(values, column, "simd") < values.count;
    size_t chosen = wanted || has_rivals ? find_value(values, column, wanted ? wanted : "simd") : 0;
    if (chosen == values.count)
        return;
    side one = side_with_value(arena, values.at[chosen], column);
    size_t first = build->list.count;
    for (size_t i = 0; i < values.count; i++) {
        if (i == chosen)
            continue;
        side each = side_with_value(arena, values.at[i], column);
        side base = has_rivals ? each : one, other = has_rivals ? one : each;
        add_by_machine(build, base, other, pair_sides(build, base, other));
    }
    if (has_rivals)
        keep_fastest_rivals(build, first);
}

static sx_status compare_by(builder *build, sx_rows rows, sx_error *error) {
    const sx_compare_options *options = build->options;
    sx_column column;
    SX_TRY(sx_column_find(options->by, &column, error));
    sx_setting_id setting = sx_column_setting(column);
    bool within_machine = SX_METHOD_SETTINGS & SX_SETTING_BIT(setting);
    if (!within_machine && column.offset < offsetof(sx_row, machine))
        return SX_FAIL(
            error, SX_ERR_INPUT,
            "--by takes backend, isa, threads, steps, cache or a column about the machine, such as "
            "machine or version; cells that differ in %s do different work, which "
            "`bench summary` and `bench plot` show",
            column.name);
    sx_groups machines = {&rows, 1};
    if (within_machine) {
        SX_TRY(sx_check_settings_intact(build->arena, rows, error));
        machines = sx_grouped(build->arena, rows, sx_machine_identity());
    }
    for (size_t m = 0; m < machines.count; m++) {
        build->run = within_machine ? machines.at[m] : (sx_rows){0};
        compare_values(build, machines.at[m], column);
    }
    if (build->list.count > 0)
        return SX_OK;
    const char *values = sx_phrase_values(build->arena, rows, column);
    return SX_FAIL(error, SX_ERR_INPUT, "--by %s needs two values of it%s%s%s; the results have %s",
                   column.name, within_machine ? " from one machine" : "",
                   options->base ? ", one of them " : "", sx_or_empty(options->base),
                   *values ? values : "none");
}

sx_status sx_compare_files(sx_arena *arena, const sx_results_file *files, size_t file_count,
                           const sx_compare_options *options, sx_comparisons *comparisons,
                           sx_error *error) {
    builder build = {arena, .options = options};
    sx_rows rows = sx_with_file_versions(arena, sx_rows_of_files(arena, files, file_count));
    sx_status status = options->time ? choose_time(arena, options->time, &rows, error) : SX_OK;
    if (status == SX_OK && !arena->failed)
        status = options->by ? compare_by(&build, rows, error)
                             : compare_files(&build, files, file_count, rows, error);
    *comparisons = build.list;
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    if (status == SX_OK && !build.shares_cells)
        return SX_FAIL(error, SX_ERR_INPUT, "%s", build.mismatch ? build.mismatch : "no two sides");
    return status;
}
