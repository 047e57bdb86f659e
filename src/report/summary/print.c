/* A summary from top to bottom. */
#include <string.h>

#include "analysis/algorithms.h"
#include "analysis/cells.h"
#include "analysis/machines.h"
#include "report/summary.h"
#include "report/summary/parts.h"

enum { BRIEF_LINES = 40, BRIEF_SECTIONS = 8, BRIEF_WINNERS = 3, MOST_REASONS = 5 };

typedef struct {
    sx_document document;
    sx_arena *arena;
    const sx_summary_options *options;
    sx_column best, across; /* if the options name them */
    sx_columns shown;
} summary;

static sx_status choose_shown(summary *out, sx_rows rows, sx_error *error) {
    const char *list = out->options->show;
    if (!list) {
        const char *accuracy = sx_accuracy_column(rows).name;
        list =
            out->options->across
                ? sx_joined(out->arena, "fit_s", ",", accuracy)
                : SX_PHRASE(out->arena,
                            "fit_s,train_accuracy,test_accuracy,%s,updates,update_bound", accuracy);
    }
    for (list += strspn(list, ", "); *list; list += strspn(list, ", ")) {
        size_t length = strcspn(list, ", ");
        const char *name = SX_PHRASE(out->arena, "%.*s", (int)length, list);
        sx_column column;
        SX_TRY(sx_column_find(sx_column_headed(name), &column, error));
        if (!sx_column_holds_number(column))
            return SX_FAIL(error, SX_ERR_INPUT, "%s is not measured, so it has no mean to show",
                           column.name);
        sx_columns_add(&out->shown, column);
        list += length;
    }
    if (out->shown.count == 0)
        return SX_FAIL(error, SX_ERR_INPUT, "--show takes columns, such as fit_s,test_accuracy");
    return SX_OK;
}

static sx_status choose_across(summary *out, const char *name, sx_rows rows, sx_error *error) {
    SX_TRY(sx_column_find(name, &out->across, error));
    sx_setting_set spreadable = sx_cell_settings() & ~SX_REPLICATE_SETTINGS;
    if (!(spreadable & SX_SETTING_BIT(sx_column_setting(out->across))) &&
        !sx_same_column(out->across, SX_COLUMN(machine)))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "--across takes machine, or a setting that is not averaged over, such as "
                       "algorithm or backend; not %s",
                       out->across.name);
    if (rows.count > 0 && !sx_rows_first_with(rows, out->across))
        return SX_FAIL(error, SX_ERR_INPUT, "--across: %s is empty in every row", out->across.name);
    return SX_OK;
}

static sx_status choose_best(summary *out, const char *name, sx_rows rows, sx_error *error) {
    SX_TRY(sx_column_find(name, &out->best, error));
    if (out->best.best == SX_BEST_NEITHER) {
        const char *names = "";
        for (size_t i = 0; i < sx_column_count(); i++)
            if (sx_column_at(i).best != SX_BEST_NEITHER)
                names = sx_joined(out->arena, names, ", ", sx_column_at(i).name);
        return SX_FAIL(error, SX_ERR_INPUT,
                       "--best takes the result to judge by, not %s: one of %s", out->best.name,
                       names);
    }
    if (!sx_rows_first_with(rows, out->best))
        return SX_FAIL(error, SX_ERR_INPUT, "%s is empty in every row, so nothing wins by it",
                       out->best.name);
    sx_columns_add(&out->shown, out->best);
    return SX_OK;
}

static const char *replicate_phrase(sx_arena *arena, const sx_section *section, bool errors) {
    bool seeds = sx_rows_vary(section->rows, SX_SETTING(SEED));
    bool folds = sx_rows_vary(section->rows, SX_SETTING(FOLD));
    if (section->groups.count == section->rows.count)
        return "";
    return SX_PHRASE(arena, "; mean%s over %s", errors ? " +- standard error" : "",
                     seeds && folds ? "seeds and folds"
                     : folds        ? "folds"
                                    : "seeds");
}

/* "26 classes, 1.2% of the values not zero", where all rows share those and they are unusual. */
static const char *data_phrase(sx_arena *arena, sx_rows rows) {
    const sx_row *row = sx_rows_first_with(rows, SX_COLUMN(classes));
    if (!row || sx_rows_vary(rows, SX_SETTING(DATA)))
        return "";
    bool many = row->classes > 2 && !sx_rows_vary(rows, SX_COLUMN(classes));
    const char *phrase = many ? SX_PHRASE(arena, "%.0f classes", row->classes) : "";
    double density = row->nonzeros / row->train_rows / sx_row_number(row, SX_SETTING(DIMS));
    if (density < 0.5 &&
        !(sx_varying_settings(rows) & sx_data_shaping_settings() & ~SX_REPLICATE_SETTINGS))
        phrase = sx_joined(arena, phrase, ", ", SX_PHRASE(arena, "%.2g%% non-zero", 100 * density));
    return phrase;
}

/* The title gives what a reader needs to know of the settings that stay the same. */
static void print_title(sx_document *document, const sx_section *section, bool errors) {
    sx_arena *arena = document->arena;
    bool has_means = sx_rows_first_with(section->firsts, SX_SETTING(MEANS));
    sx_columns notable = sx_columns_of(
        ~section->keys &
        (SX_ONLY(DATA) | (has_means ? SX_ONLY(MEANS) : SX_ONLY(SEPARATION) | SX_ONLY(DIMS)) |
         SX_ONLY(ROWS) | SX_FAMILY_SETTINGS | SX_ONLY(BACKEND) | SX_ONLY(C) |
         SX_ONLY(CLASS_WEIGHT)));
    const char *fixed = "";
    for (size_t i = 0; i < notable.count; i++) {
        sx_column column = notable.at[i];
        const sx_row *row = sx_rows_first_with(section->firsts, column);
        if (row && !sx_choice_varies(section->firsts, column))
            fixed =
                sx_joined(arena, fixed, ", ", sx_phrase_columns(arena, row, &SX_COLUMNS(column)));
    }
    fixed = sx_joined(arena, fixed, "; ", data_phrase(arena, section->firsts));
    const char *cells = sx_counted(arena, section->rows.count, "cell");
    sx_say(document, SX_HEADING, "%s%s%s%s%s", sx_joined(arena, section->name, ": ", cells),
           *fixed ? " (" : "", fixed, *fixed ? ")" : "", replicate_phrase(arena, section, errors));
}

/* Whoever cross-validates several choices in a sweep wants to know which is best. */
static sx_texts winners_of(const summary *out, const sx_section *section) {
    const sx_summary_options *options = out->options;
    sx_texts winners = {0};
    bool choosing = options->brief && section->groups.count > 1 &&
                    sx_rows_first_with(section->firsts, SX_SETTING(FOLDS));
    if (options->best || choosing)
        sx_add_winners(out->arena, section,
                       options->best ? out->best : sx_accuracy_column(section->rows),
                       options->brief ? BRIEF_WINNERS : SIZE_MAX, &winners);
    return winners;
}

static void print_section(summary *out, const sx_section *section, size_t lines) {
    bool shortened = out->options->brief && !out->options->across && section->groups.count > lines;
    print_title(&out->document, section, !shortened);
    if (out->options->across)
        sx_print_across(&out->document, section, &out->shown, out->across);
    else if (shortened)
        sx_print_overview(&out->document, section, lines);
    else
        sx_print_groups(&out->document, section, &out->shown);
    sx_say_each(&out->document, SX_ITEM, winners_of(out, section));
}

/* A section for each experiment and, unless they are to stand side by side, each machine. */
static sx_section *divide(const summary *out, sx_rows cells, size_t *count) {
    sx_arena *arena = out->arena;
    sx_columns machine = sx_pooling_columns();
    if (out->options->across && sx_same_column(out->across, SX_COLUMN(machine)))
        machine.count = 0;
    sx_groups parts = sx_grouped(arena, cells, sx_columns_with(machine, SX_COLUMN(experiment)));
    machine = sx_varying_columns(sx_firsts(arena, parts), machine);
    sx_section *sections = SX_NEW(arena, sx_section, parts.count);
    for (*count = 0; sections && *count < parts.count; ++*count) {
        sx_rows rows = parts.at[*count];
        sx_groups groups = sx_grouped(arena, rows, sx_replicate_columns());
        sx_rows firsts = sx_firsts(arena, groups);
        const char *name = sx_joined(arena, sx_or_empty(rows.at[0]->experiment), ", ",
                                     sx_phrase_columns(arena, rows.at[0], &machine));
        sx_setting_set keys =
            sx_distinguishing_settings(arena, firsts, sx_cell_settings() & ~SX_REPLICATE_SETTINGS);
        sections[*count] = (sx_section){name, rows, groups, firsts, keys};
    }
    return sections;
}

static void print_reasons(sx_document *document, sx_rows cells) {
    sx_groups reasons =
        sx_grouped(document->arena, cells, SX_COLUMNS(SX_COLUMN(status), SX_COLUMN(note)));
    size_t count = 0;
    for (sx_row_status status = SX_ROW_FAILED; status > SX_ROW_LIMIT; status--) {
        for (size_t r = 0; r < reasons.count; r++) {
            const sx_row *row = reasons.at[r].at[0];
            if (row->status == status && count++ < MOST_REASONS)
                sx_say(document, SX_ITEM, "%zu %s: %s", reasons.at[r].count,
                       sx_row_status_name(status), row->note ? row->note : "no reason given");
        }
    }
    if (count > MOST_REASONS)
        sx_say(document, SX_ITEM, "The note column has %s.",
               sx_counted(document->arena, count - MOST_REASONS, "more reason"));
}

static void print_ending(sx_document *document, sx_rows runs, sx_rows cells) {
    sx_arena *arena = document->arena;
    sx_say(document, SX_HEADING, "%s on %s: %s.", sx_counted(arena, cells.count, "cell"),
           sx_phrase_values(arena, cells, SX_COLUMN(machine)), sx_phrase_outcomes(arena, cells));
    print_reasons(document, cells);
    if (cells.count < runs.count)
        sx_say(document, SX_PARAGRAPH,
               "Further runs of the same cells on the same machine (%s) added their samples; "
               "`bench compare` tells runs apart.",
               sx_counted(arena, runs.count - cells.count, "row"));
    const char *signs = sx_phrase_disturbances(arena, runs);
    if (*signs)
        sx_say(document, SX_PARAGRAPH, "Warning, times may be off: %s.", signs);
    sx_texts limits = {0};
    if (sx_rows_first_with(cells, SX_SETTING(COPIES)))
        sx_add_for_each_machine(arena, sx_with_unique_names(arena, cells), sx_phrase_bottlenecks,
                                &limits);
    sx_say_each(document, SX_PARAGRAPH, limits);
}

static void print_sections(summary *out, const sx_section *sections, size_t count) {
    size_t shown = out->options->brief ? sx_min(count, BRIEF_SECTIONS) : count;
    for (size_t s = 0; s < shown; s++)
        print_section(out, &sections[s], BRIEF_LINES / shown);
    if (shown < count)
        sx_say(&out->document, SX_HEADING, "`bench summary` on the results file has %s.",
               sx_counted(out->arena, count - shown, "more experiment"));
}

static sx_texts all_winners(const summary *out, const sx_section *sections, size_t count) {
    sx_texts all = {0};
    for (size_t s = 0; s < count && out->document.format == SX_AS_JSON; s++) {
        sx_texts own = winners_of(out, &sections[s]);
        for (size_t i = 0; i < own.count; i++)
            sx_sentence(&all, out->arena, "%s",
                        sx_joined(out->arena, sections[s].name, ": ", own.at[i]));
    }
    return all;
}

static sx_status print_summary(summary *out, sx_rows rows, sx_error *error) {
    const sx_summary_options *options = out->options;
    SX_TRY(choose_shown(out, rows, error));
    if (options->best)
        SX_TRY(choose_best(out, options->best, rows, error));
    if (options->across)
        SX_TRY(choose_across(out, options->across, rows, error));
    rows = (options->across ? sx_with_unique_names : sx_with_file_versions)(out->arena, rows);
    SX_TRY(sx_check_settings_intact(out->arena, rows, error));
    sx_rows cells = sx_cells_once(out->arena, rows, (sx_columns){0});
    size_t count;
    /* The ending counts what did not run, so a brief table spends no lines on it. */
    bool brief = options->brief && options->format < SX_AS_JSON;
    const sx_section *sections =
        divide(out, brief ? sx_keep_run(out->arena, cells) : cells, &count);
    if (out->arena->failed)
        return SX_OUT_OF_MEMORY(error);
    if (options->format >= SX_AS_JSON) {
        sx_export_summary(&out->document, cells, all_winners(out, sections, count));
    } else if (cells.count > 0) {
        print_sections(out, sections, count);
        print_ending(&out->document, rows, cells);
    } else {
        sx_say(&out->document, SX_PARAGRAPH, "No cells.");
    }
    return SX_OK;
}

sx_status sx_summary_print(FILE *stream, sx_rows rows, const sx_summary_options *options,
                           sx_error *error) {
    sx_arena arena = {0};
    summary out = {{stream, &arena, .format = options->format}, &arena, .options = options};
    sx_status status = print_summary(&out, rows, error);
    if (arena.failed)
        status = SX_OUT_OF_MEMORY(error);
    sx_arena_free(&arena);
    return status;
}
