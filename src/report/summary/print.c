/* A summary from top to bottom. */
#include <string.h>

#include "report/summary.h"
#include "report/summary/parts.h"
#include "results/pool.h"

enum { BRIEF_LINES = 40, BRIEF_SECTIONS = 8, BRIEF_WINNERS = 3, MOST_REASONS = 5 };

typedef struct {
    sx_terminal terminal;
    bool brief, has_best;
    sx_column best;
    sx_column_list shown;
} summary;

static void show(summary *out, sx_column column) {
    for (size_t c = 0; c < out->shown.count; c++)
        if (out->shown.at[c].offset == column.offset)
            return;
    out->shown.at[out->shown.count++] = column;
}

static sx_status choose_shown(summary *out, const char *names, sx_error *error) {
    const char *list = names ? names : "fit_s,train_accuracy,test_accuracy,updates,update_bound";
    for (list += strspn(list, ", "); *list; list += strspn(list, ", ")) {
        size_t length = strcspn(list, ", "), index;
        SX_TRY(sx_column_find(SX_PHRASE(out->terminal.arena, "%.*s", (int)length, list), &index,
                              error));
        sx_column column = sx_column_at(index);
        if (!sx_column_holds_number(column))
            return SX_FAIL(error, SX_ERR_INPUT, "%s is not measured, so it has no mean to show",
                           column.name);
        show(out, column);
        list += length;
    }
    return SX_OK;
}

static sx_status choose_best(summary *out, const char *name, sx_rows rows, sx_error *error) {
    size_t index;
    SX_TRY(sx_column_find(name, &index, error));
    out->best = sx_column_at(index);
    out->has_best = true;
    if (out->best.best == SX_BEST_NEITHER) {
        const char *names = "";
        for (size_t i = 0; i < sx_column_count(); i++)
            if (sx_column_at(i).best != SX_BEST_NEITHER)
                names = sx_joined(out->terminal.arena, names, ", ", sx_column_at(i).name);
        return SX_FAIL(error, SX_ERR_INPUT,
                       "--best takes the result to judge by, not %s: one of %s", out->best.name,
                       names);
    }
    if (!sx_rows_first_with(rows, out->best))
        return SX_FAIL(error, SX_ERR_INPUT, "%s is empty in every row, so nothing wins by it",
                       out->best.name);
    show(out, out->best);
    return SX_OK;
}

/* Of the columns that divide sections, those in which this one is not like all the others. */
static const char *section_name(sx_arena *arena, const sx_row *row, const sx_column_list *varying) {
    const char *name = sx_or_empty(row->experiment);
    for (size_t c = 0; c < varying->count; c++) {
        char buffer[SX_NUMBER_TEXT];
        const char *value = sx_row_text(row, varying->at[c], buffer);
        if (value)
            name = sx_joined(arena, name, ", ", sx_joined(arena, varying->at[c].name, " ", value));
    }
    return name;
}

static const char *replicate_phrase(sx_arena *arena, const sx_section *section) {
    bool seeds = sx_rows_vary(section->rows, sx_setting_column(SX_SETTING_SEED));
    bool folds = sx_rows_vary(section->rows, sx_setting_column(SX_SETTING_FOLD));
    if (section->groups.count == section->rows.count)
        return "";
    return SX_PHRASE(arena, "; mean +- standard error over %s",
                     seeds && folds ? "seeds and folds"
                     : folds        ? "folds"
                                    : "seeds");
}

/* The title gives what a reader needs to know of the settings that stay the same. */
static void print_title(sx_terminal *terminal, const sx_section *section) {
    sx_arena *arena = terminal->arena;
    bool has_means = sx_rows_first_with(section->firsts, sx_setting_column(SX_SETTING_MEANS));
    sx_column_list notable;
    notable.count = sx_setting_columns(
        SX_ONLY(DATA) | (has_means ? SX_ONLY(MEANS) : SX_ONLY(SEPARATION) | SX_ONLY(DIMS)) |
            SX_ONLY(ROWS) | SX_ONLY(ALGORITHM) | SX_ONLY(BACKEND) | SX_ONLY(KERNEL) | SX_ONLY(C),
        notable.at);
    const char *fixed = "";
    for (size_t i = 0; i < notable.count; i++) {
        sx_column column = notable.at[i];
        const sx_row *row = sx_rows_first_with(section->firsts, column);
        if (row && !sx_rows_vary(section->firsts, column))
            fixed = sx_joined(arena, fixed, ", ",
                              sx_joined(arena, column.name, " ", sx_held_text(row, column)));
    }
    const char *cells = sx_counted(arena, section->rows.count, "cell");
    sx_terminal_say(terminal, "%s%s%s%s%s", sx_joined(arena, section->name, ": ", cells),
                    *fixed ? " (" : "", fixed, *fixed ? ")" : "", replicate_phrase(arena, section));
}

static sx_status print_section(summary *out, sx_section *section, size_t lines, sx_error *error) {
    sx_terminal *terminal = &out->terminal;
    sx_arena *arena = out->terminal.arena;
    SX_TRY(sx_group_replicates(section->rows, arena, &section->groups, error));
    SX_TRY(sx_groups_firsts(section->groups, arena, &section->firsts, error));
    section->keys = sx_telling_settings(arena, section->firsts,
                                        sx_cell_settings() & ~(SX_ONLY(SEED) | SX_ONLY(FOLD)));
    print_title(terminal, section);
    if (out->brief && section->groups.count > lines)
        sx_print_overview(terminal, section, lines);
    else
        sx_print_groups(terminal, section, &out->shown);

    /* Whoever cross-validates several choices wants to know which is best. */
    bool choosing = out->brief && section->groups.count > 1 &&
                    sx_rows_first_with(section->firsts, sx_setting_column(SX_SETTING_FOLDS));
    if (out->has_best || choosing)
        sx_print_best(terminal, section, out->has_best ? out->best : SX_COLUMN(test_accuracy),
                      out->brief ? BRIEF_WINNERS : SIZE_MAX);
    fputc('\n', terminal->stream);
    return SX_OK;
}

static sx_status print_sections(summary *out, sx_rows cells, sx_error *error) {
    sx_terminal *terminal = &out->terminal;
    sx_arena *arena = out->terminal.arena;
    sx_column_list dividing = {{SX_COLUMN(experiment), SX_COLUMN(jobs)}, 2}, varying = {.count = 0};
    dividing.count += sx_machine_columns(dividing.at + dividing.count);
    sx_groups sections;
    sx_rows firsts;
    SX_TRY(sx_group_by(cells, dividing.at, dividing.count, arena, &sections, error));
    SX_TRY(sx_groups_firsts(sections, arena, &firsts, error));
    for (size_t c = 1; c < dividing.count; c++)
        if (sx_rows_vary(firsts, dividing.at[c]))
            varying.at[varying.count++] = dividing.at[c];

    size_t count = out->brief ? sx_min(sections.count, BRIEF_SECTIONS) : sections.count;
    for (size_t s = 0; s < count; s++) {
        sx_section section = {.name = section_name(arena, firsts.at[s], &varying),
                              .rows = sections.at[s]};
        SX_TRY(print_section(out, &section, BRIEF_LINES / count, error));
    }
    if (count < sections.count)
        sx_terminal_say(terminal, "`bench summary` on the results file has %s.",
                        sx_counted(arena, sections.count - count, "more experiment"));
    return SX_OK;
}

static void print_outcomes(sx_terminal *terminal, sx_rows cells) {
    sx_arena *arena = terminal->arena;
    size_t counts[SX_ROW_STATUS_COUNT] = {0};
    for (size_t i = 0; i < cells.count; i++)
        counts[cells.at[i]->status]++;
    const char *list = "";
    for (sx_row_status status = 0; status < SX_ROW_STATUS_COUNT; status++)
        if (counts[status] > 0)
            list = sx_joined(arena, list, ", ",
                             SX_PHRASE(arena, "%zu %s", counts[status],
                                       status == SX_ROW_LIMIT ? "stopped at a limit"
                                                              : sx_row_status_name(status)));
    sx_terminal_say(terminal, "%s on %s: %s.", sx_counted(arena, cells.count, "cell"),
                    sx_phrase_values(arena, cells, SX_COLUMN(machine)), list);
}

static void print_reasons(sx_terminal *terminal, sx_rows cells) {
    const sx_column reason[] = {SX_COLUMN(status), SX_COLUMN(note)};
    sx_groups reasons = sx_groups_of(terminal->arena, cells, reason, SX_COUNT(reason));
    size_t count = 0;
    for (sx_row_status status = SX_ROW_FAILED; status > SX_ROW_LIMIT; status--) {
        for (size_t r = 0; r < reasons.count; r++) {
            const sx_row *row = reasons.at[r].at[0];
            if (row->status == status && count++ < MOST_REASONS)
                sx_terminal_say(terminal, "  %zu %s: %s", reasons.at[r].count,
                                sx_row_status_name(status),
                                row->note ? row->note : "no reason given");
        }
    }
    if (count > MOST_REASONS)
        sx_terminal_say(terminal, "  The note column has %s.",
                        sx_counted(terminal->arena, count - MOST_REASONS, "more reason"));
}

static sx_status print_summary(summary *out, sx_rows rows, const sx_summary_options *options,
                               sx_error *error) {
    sx_terminal *terminal = &out->terminal;
    sx_arena *arena = out->terminal.arena;
    SX_TRY(choose_shown(out, options->show, error));
    if (options->best)
        SX_TRY(choose_best(out, options->best, rows, error));
    if (rows.count == 0) {
        sx_terminal_say(terminal, "No cells.");
        return SX_OK;
    }
    sx_rows cells;
    SX_TRY(sx_pool_runs(rows, arena, &cells, error));
    SX_TRY(print_sections(out, cells, error));
    print_outcomes(terminal, cells);
    print_reasons(terminal, cells);
    if (cells.count < rows.count)
        sx_terminal_say(terminal,
                        "Further runs of the same cells on the same machine (%s) added their "
                        "samples; `bench compare` tells runs apart.",
                        sx_counted(arena, rows.count - cells.count, "row"));
    const char *warnings = sx_phrase_warnings(arena, rows);
    if (*warnings)
        sx_terminal_say(terminal, "Warning, times may be off: %s.", warnings);
    return SX_OK;
}

sx_status sx_summary_print(FILE *stream, sx_rows rows, const sx_summary_options *options,
                           sx_error *error) {
    sx_arena arena = {0};
    summary out = {.terminal = {stream, &arena}, .brief = options->brief};
    sx_status status = print_summary(&out, rows, options, error);
    if (arena.failed)
        status = SX_OUT_OF_MEMORY(error);
    sx_arena_free(&arena);
    return status;
}
