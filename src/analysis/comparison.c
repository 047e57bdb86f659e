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
    sx_comparisons *comparisons;
    size_t capacity;
    const char *mismatch; /* why the first sides that share no cell do not */
    bool shares_cells;
    sx_rows run; /* for the comparisons that are being added */
} builder;

/* Makes another column the row's time. Only a whole fit has a time limit. */
static void retime_row(sx_row *row, sx_column column, const char *absent) {
    bool all_fits = column.offset == offsetof(sx_row, fit_all_s);
    bool predictions = column.offset == offsetof(sx_row, predict_s);
    row->sampling = all_fits ? NULL : row->sampling;
    if (all_fits && isnan(row->fit_all_s)) /* it set nothing aside, or did not finish */
        return;
    row->fit_s = sx_held_number(row, column);
    row->fit_lo_s = row->fit_hi_s = row->fit_all_s = row->disturbed = NAN;
    row->fit_samples_s = all_fits      ? row->fit_all_samples_s
                         : predictions ? row->predict_samples_s
                                       : (sx_samples){0};
    if (!(row->fit_s > 0) && row->status <= SX_ROW_TIMEOUT) {
        row->status = SX_ROW_SKIPPED;
        row->note = absent;
    }
}

/* Leaves a side with each cell once, and with the time that was asked for. */
static sx_status prepare_side(const builder *build, side *one, sx_error *error) {
    sx_arena *arena = build->arena;
    const char *name = build->options->time;
    size_t index;
    one->rows = sx_pooled(arena, one->rows, (sx_columns){0});
    if (!name)
        return SX_OK;
    SX_TRY(sx_column_find(name, &index, error));
    sx_column column = sx_column_at(index);
    if (column.type != SX_COLUMN_SECONDS)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "--time takes fit_s, fit_all_s, predict_s or cpu_s, not %s", name);
    sx_row *copies = SX_NEW(arena, sx_row, one->rows.count);
    const sx_row **at = SX_NEW(arena, const sx_row *, one->rows.count);
    const char *absent = SX_PHRASE(arena, "no %s", column.name);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < one->rows.count; i++) {
        copies[i] = *one->rows.at[i];
        if (column.offset != offsetof(sx_row, fit_s))
            retime_row(&copies[i], column, absent);
        at[i] = &copies[i];
    }
    one->rows.at = at;
    return SX_OK;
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

static sx_status add_comparison(builder *build, sx_comparison comparison, sx_error *error) {
    sx_comparisons *comparisons = build->comparisons;
    if (comparisons->count == build->capacity) {
        build->capacity = 2 * build->capacity + 4;
        sx_comparison *grown = SX_NEW(build->arena, sx_comparison, build->capacity);
        if (!grown)
            return SX_OUT_OF_MEMORY(error);
        for (size_t i = 0; i < comparisons->count; i++)
            grown[i] = comparisons->at[i];
        comparisons->at = grown;
    }
    comparison.threshold = build->options->threshold;
    comparison.run = build->run;
    sx_comparison_conclude(build->arena, &comparison, build->options->time);
    comparisons->at[comparisons->count++] = comparison;
    return SX_OK;
}

/* One of a side's machines. A cell that the side lacks is counted with its first. */
typedef struct {
    sx_groups machines;
    size_t index;
} machine_choice;

static bool ran_on(const sx_row *row, machine_choice choice) {
    return row ? sx_same_machine(row, choice.machines.at[choice.index].at[0]) : choice.index == 0;
}

static const char *name_on(sx_arena *arena, const char *name, machine_choice choice) {
    if (choice.machines.count == 1)
        return name;
    const char *machine = choice.machines.at[choice.index].at[0]->machine;
    return sx_arena_printf(arena, "%s (machine %zu, %s)", name, choice.index + 1,
                           machine ? machine : "unnamed");
}

static sx_status add_part(builder *build, const sx_comparison *whole, machine_choice base,
                          machine_choice other, sx_error *error) {
    const sx_pairing *all = &whole->pairing;
    sx_arena_mark mark = sx_arena_here(build->arena);
    sx_comparison part = {
        .base = name_on(build->arena, whole->base, base),
        .other = name_on(build->arena, whole->other, other),
        .pairing = {.pairs = SX_NEW(build->arena, sx_pair, all->pair_count),
                    .left_out = SX_NEW(build->arena, sx_unpaired, all->left_out_count),
                    .ignored = all->ignored}};
    if (build->arena->failed)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < all->pair_count; i++)
        if (ran_on(all->pairs[i].base, base) && ran_on(all->pairs[i].other, other))
            part.pairing.pairs[part.pairing.pair_count++] = all->pairs[i];
    for (size_t i = 0; i < all->left_out_count; i++)
        if (ran_on(all->left_out[i].base, base) && ran_on(all->left_out[i].other, other))
            part.pairing.left_out[part.pairing.left_out_count++] = all->left_out[i];
    if (part.pairing.pair_count + part.pairing.left_out_count > 0)
        return add_comparison(build, part, error);
    sx_arena_rewind(build->arena, mark);
    return SX_OK;
}

/* Shards may have run on unlike machines, whose ratios must not be averaged. */
static sx_status add_by_machine(builder *build, const sx_comparison *whole, sx_rows base_rows,
                                sx_rows other_rows, sx_error *error) {
    machine_choice base, other;
    SX_TRY(sx_group_machines(base_rows, build->arena, &base.machines, error));
    SX_TRY(sx_group_machines(other_rows, build->arena, &other.machines, error));
    if (base.machines.count * other.machines.count <= 1)
        return add_comparison(build, *whole, error);
    for (base.index = 0; base.index < base.machines.count; base.index++)
        for (other.index = 0; other.index < other.machines.count; other.index++)
            SX_TRY(add_part(build, whole, base, other, error));
    return SX_OK;
}

static sx_status add_sides(builder *build, side base, side other, sx_error *error) {
    sx_comparison whole = {.base = base.name, .other = other.name};
    SX_TRY(sx_pair_rows(base.rows, other.rows, build->arena, &whole.pairing, error));
    if (has_common_cell(&whole.pairing))
        build->shares_cells = true;
    else if (!build->mismatch)
        build->mismatch = mismatch_of(build->arena, base, other, whole.pairing.ignored);
    return add_by_machine(build, &whole, base.rows, other.rows, error);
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
    if (!row || !row->cpu)
        return file->path;
    return SX_PHRASE(arena, "%s (%.0f core%s, %.10s)", row->cpu, row->cores,
                     row->cores == 1 ? "" : "s", row->started);
}

/* Rows that pair by their settings, not their ids, need those settings intact. */
static sx_status check_settings(builder *build, side base, side other, sx_error *error) {
    const sx_comparisons *comparisons = build->comparisons;
    if (!comparisons->at[comparisons->count - 1].pairing.ignored)
        return SX_OK;
    SX_TRY(sx_check_settings_intact(build->arena, base.rows, error));
    return sx_check_settings_intact(build->arena, other.rows, error);
}

/* `rows` are those of all the files, in order. */
static sx_status compare_files(builder *build, const sx_results_file *files, size_t count,
                               sx_rows rows, sx_error *error) {
    bool reversed = build->options->against_references;
    side first = {0};
    for (size_t f = 0, start = 0; f < count; start += files[f++].rows.count) {
        side file = {file_name(files, count, f), {rows.at + start, files[f].rows.count}};
        if (reversed)
            file.name = f == 0 ? files->path : reference_name(build->arena, &files[f]);
        SX_TRY(prepare_side(build, &file, error));
        if (f == 0) {
            first = file;
            continue;
        }
        size_t before = build->comparisons->count;
        build->shares_cells = false;
        SX_TRY(add_sides(build, reversed ? file : first, reversed ? first : file, error));
        if (build->shares_cells)
            SX_TRY(check_settings(build, first, file, error));
        else if (reversed)
            build->comparisons->count = before;
        else
            return SX_OK;
    }
    build->shares_cells = build->comparisons->count > 0;
    return SX_OK;
}

/* Adds the cells that a rival finished and the other side could not run, each once. */
static void add_cells_not_run(sx_pairing *pairing, const sx_pairing *rival) {
    for (const sx_unpaired *cell = rival->left_out; cell < rival->left_out + rival->left_out_count;
         cell++) {
        bool wanted = cell->base && sx_row_finished(cell->base) && cell->other &&
                      cell->other->status > SX_ROW_TIMEOUT;
        for (size_t i = 0; wanted && i < pairing->left_out_count; i++)
            wanted = pairing->left_out[i].other != cell->other;
        if (wanted)
            pairing->left_out[pairing->left_out_count++] = *cell;
    }
}

/* Pairs each cell of the rivals' common other side with its fastest base, and marks that pair. */
static sx_pairing pair_with_fastest(sx_arena *arena, const sx_comparison *rivals, size_t count) {
    sx_rows *sides = SX_NEW(arena, sx_rows, count);
    size_t unpaired = 0;
    for (size_t r = 0; sides && r < count; r++) {
        sides[r] = rivals[r].other_rows;
        unpaired += rivals[r].pairing.left_out_count;
    }
    sx_rows rows = sx_concatenated(arena, (sx_groups){sides, sides ? count : 0});
    sx_numbering cells = sx_numbered(arena, rows, &(sx_columns){{SX_COLUMN(cell)}, 1});
    sx_pair **fastest = SX_ZEROS(arena, sx_pair *, cells.count);
    sx_pairing pairing = {.pairs = SX_NEW(arena, sx_pair, cells.count),
                          .left_out = SX_NEW(arena, sx_unpaired, unpaired)};
    if (arena->failed)
        return (sx_pairing){0};
    for (size_t r = 0, at = 0; r < count; r++) {
        for (size_t i = 0; i < sides[r].count; i++) {
            sx_pair *pair = &rivals[r].pairing.pairs[i], **kept = &fastest[cells.of[at++]];
            if (!*kept || pair->speedup.value < (*kept)->speedup.value)
                *kept = pair;
        }
        add_cells_not_run(&pairing, &rivals[r].pairing);
    }
    for (size_t c = 0; c < cells.count; c++) {
        fastest[c]->fastest_rival = true;
        pairing.pairs[pairing.pair_count++] = *fastest[c];
    }
    return pairing;
}

/* Replaces the comparisons from `first` on, which share their other side, by one with each cell's
 * fastest base. */
static sx_status keep_fastest_rivals(builder *build, size_t first, sx_error *error) {
    size_t count = build->comparisons->count - first;
    sx_comparison *rivals = SX_NEW(build->arena, sx_comparison, count);
    if (!rivals)
        return SX_OUT_OF_MEMORY(error);
    memcpy(rivals, build->comparisons->at + first, count * sizeof *rivals);
    build->comparisons->count = first;
    sx_comparison fastest = {.base = count > 1 ? "the fastest other backend" : rivals->base,
                             .other = rivals->other,
                             .pairing = pair_with_fastest(build->arena, rivals, count),
                             .rivals = rivals,
                             .rival_count = count};
    return add_comparison(build, fastest, error);
}

/* A side for each value of the column; rows to which it does not apply are in none. */
static sx_status split(sx_rows rows, sx_column column, sx_arena *arena, side **sides, size_t *count,
                       sx_error *error) {
    sx_groups groups;
    SX_TRY(sx_group_by(rows, &column, 1, arena, &groups, error));
    *sides = SX_NEW(arena, side, groups.count);
    *count = 0;
    for (size_t g = 0; *sides && g < groups.count; g++) {
        char buffer[SX_NUMBER_TEXT];
        const char *value = sx_row_text(groups.at[g].at[0], column, buffer);
        if (value)
            (*sides)[(*count)++] = (side){sx_arena_text(arena, value, strlen(value)), groups.at[g]};
    }
    return arena->failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

static size_t find_side(const side *sides, size_t count, const char *name) {
    size_t index = 0;
    while (index < count && !sx_same_word(sides[index].name, name))
        index++;
    return index;
}

/* Adds the comparisons of one machine's rows, or of all if the column tells machines apart. */
static sx_status compare_values(builder *build, sx_rows rows, sx_column column, sx_error *error) {
    sx_comparisons *comparisons = build->comparisons;
    const char *wanted = build->options->base;
    side *sides;
    size_t count;
    SX_TRY(split(rows, column, build->arena, &sides, &count, error));
    for (size_t i = 0; i < count; i++)
        SX_TRY(prepare_side(build, &sides[i], error));
    size_t base = wanted ? find_side(sides, count, wanted) : 0;
    if (base == count)
        return SX_OK;
    bool by_backend = sx_column_setting(column) == SX_SETTING_BACKEND;
    size_t ours = by_backend && !wanted ? find_side(sides, count, "simd") : count;
    /* A bare number would make no sentence: "2 is 1.9x as fast as 1". */
    for (size_t i = 0; i < count; i++)
        if (!by_backend && column.offset != offsetof(sx_row, machine))
            sides[i].name = sx_arena_printf(build->arena, "%s=%s", column.name, sides[i].name);
    if (build->arena->failed)
        return SX_OUT_OF_MEMORY(error);

    size_t first = comparisons->count;
    for (size_t i = 0; i < count; i++) {
        if (ours < count && i != ours)
            SX_TRY(add_sides(build, sides[i], sides[ours], error));
        else if (ours == count && i != base)
            SX_TRY(add_sides(build, sides[base], sides[i], error));
    }
    return ours < count && comparisons->count > first ? keep_fastest_rivals(build, first, error)
                                                      : SX_OK;
}

static sx_status compare_by(builder *build, sx_rows rows, sx_error *error) {
    const sx_compare_options *options = build->options;
    size_t index;
    SX_TRY(sx_column_find(options->by, &index, error));
    sx_column column = sx_column_at(index);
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
        SX_TRY(sx_group_machines(rows, build->arena, &machines, error));
    }
    for (size_t m = 0; m < machines.count; m++) {
        build->run = within_machine ? machines.at[m] : (sx_rows){0};
        SX_TRY(compare_values(build, machines.at[m], column, error));
    }
    if (build->comparisons->count > 0)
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
    *comparisons = (sx_comparisons){0};
    builder build = {.arena = arena, .options = options, .comparisons = comparisons};
    sx_rows rows = sx_with_file_versions(arena, sx_rows_of_files(arena, files, file_count));
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    sx_status status = options->by ? compare_by(&build, rows, error)
                                   : compare_files(&build, files, file_count, rows, error);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    if (status == SX_OK && !build.shares_cells)
        return SX_FAIL(error, SX_ERR_INPUT, "%s", build.mismatch ? build.mismatch : "no two sides");
    return status;
}
