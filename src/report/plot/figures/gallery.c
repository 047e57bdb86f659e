#include "report/plot/figures/gallery.h"

#include <string.h>

#include "report/plot/figures/kinds.h"

enum { USUAL_FIGURES = 6, MOST_EXPERIMENTS = 6 /* that one kind is drawn for */ };

typedef struct {
    const char *name;
    sx_figure_kind *of_rows;
    sx_speedup_kind *of_comparison;
    sx_by by;
    bool extra; /* drawn only when all are asked for */
} kind;

/* In the order of the page, which is also the order in which they are chosen. */
static const kind kinds[] = {
    {"speedup-machines", .of_comparison = sx_figure_speedup, SX_BY_MACHINE},
    {"speedup-workloads", .of_comparison = sx_figure_speedup_workloads, SX_BY_MACHINE},
    {"speedup-machines-detail", .of_comparison = sx_figure_speedup_detail, SX_BY_MACHINE, true},
    {"boundaries", .of_rows = sx_figure_boundaries},
    {"time-separation", .of_rows = sx_figure_time_separation},
    {"accuracy-separation", .of_rows = sx_figure_accuracy_separation},
    {"time-rows", .of_rows = sx_figure_time_rows},
    {"time-dims", .of_rows = sx_figure_time_dims},
    {"speedup-backends", .of_comparison = sx_figure_speedup, SX_BY_BACKEND},
    {"speedup-backends-detail", .of_comparison = sx_figure_speedup_detail, SX_BY_BACKEND, true},
    {"speedup-isa", .of_comparison = sx_figure_speedup, SX_BY_ISA},
    {"speedup-threads", .of_comparison = sx_figure_speedup_threads, SX_BY_THREADS},
    {"update-bound", .of_rows = sx_figure_update_bound},
    {"time", .of_rows = sx_figure_time},
    {"accuracy", .of_rows = sx_figure_accuracy},
    {"seeds-accuracy", .of_rows = sx_figure_accuracy_histograms},
    {"seeds-updates", .of_rows = sx_figure_update_histograms},
    {"fastest-algorithm", .of_rows = sx_figure_fastest_algorithm, .extra = true},
    {"most-accurate", .of_rows = sx_figure_most_accurate, .extra = true},
    {"fastest-backend", .of_rows = sx_figure_fastest_backend, .extra = true},
};

static const char *slug_of(sx_arena *arena, const char *text) {
    char *slug = sx_arena_printf(arena, "%.64s", text);
    for (char *c = slug; c && *c; c++) {
        if (*c >= 'A' && *c <= 'Z')
            *c = (char)(*c - 'A' + 'a');
        else if (!(*c >= 'a' && *c <= 'z') && !(*c >= '0' && *c <= '9'))
            *c = '-';
    }
    return sx_or_empty(slug);
}

void sx_gallery_add(sx_gallery *gallery, const char *name, sx_figure *figure) {
    figure->name = slug_of(figure->arena, name);
    for (size_t i = 0; i < gallery->count; i++)
        if (strcmp(gallery->at[i]->name, figure->name) == 0)
            figure->name = SX_PHRASE(figure->arena, "%s-%zu", figure->name, gallery->count + 1);
    SX_APPEND(figure->arena, gallery->at, gallery->count, figure);
}

static size_t layers_in(const sx_figure *figure) {
    size_t count = 0;
    for (const sx_panel *panel = figure->panels; panel < figure->panels + figure->panel_count;
         panel++)
        for (size_t i = 0; i < panel->layer_count; i++)
            count += panel->layers[i].count > 0 || panel->layers[i].grid;
    return count;
}

/* Small experiments read better side by side in one figure. NULL if it would show less. */
static sx_figure *joined(sx_report_input *input, const kind *which, sx_gallery made, sx_rows rows) {
    size_t layers = 0;
    for (size_t i = 0; i < made.count; i++) {
        if (made.at[i]->panel_count > 1 || strcmp(made.at[i]->title, made.at[0]->title) != 0)
            return NULL;
        layers += layers_in(made.at[i]);
    }
    sx_figure *figure = which->of_rows(input, rows);
    bool whole =
        figure && layers_in(figure) >= layers && strcmp(figure->title, made.at[0]->title) == 0;
    return whole ? figure : NULL;
}

/* Among several experiments, one point is not worth a figure: the table has it. */
static bool is_lone_point(const sx_figure *figure) {
    const sx_panel *panel = figure->panels;
    size_t points = 0;
    for (size_t i = 0; i < panel->layer_count; i++)
        points += panel->layers[i].style.marker != SX_MARKER_NONE ? panel->layers[i].count : 0;
    return figure->panel_count == 1 && panel->sideways && points == 1;
}

static sx_gallery gallery_with(sx_figure *figure) {
    sx_gallery gallery = {0};
    if (figure)
        sx_gallery_add(&gallery, "", figure);
    return gallery;
}

/* One kind's figures, each named after its experiment, if it has one. */
static sx_gallery candidates_of(sx_report_input *input, const kind *which) {
    if (which->of_comparison)
        return gallery_with(which->of_comparison(input, which->by));
    sx_arena *arena = input->arena;
    sx_groups experiments = sx_values(arena, input->analysis.cells, SX_COLUMN(experiment));
    sx_gallery made = {0}, kept = {0};
    for (const sx_rows *rows = experiments.at; rows < experiments.at + experiments.count; rows++) {
        sx_figure *figure = which->of_rows(input, *rows);
        if (figure && made.count == MOST_EXPERIMENTS) {
            sx_place_of(&input->notes, arena,
                        "Some figures are drawn for the first few experiments only; "
                        "--where experiment=NAME draws those of any other.");
            break;
        }
        if (!figure)
            continue;
        figure->name = experiments.count > 1 ? sx_or_empty(rows->at[0]->experiment) : "";
        experiments.at[made.count] = *rows;
        SX_APPEND(arena, made.at, made.count, figure);
        if (!is_lone_point(figure))
            SX_APPEND(arena, kept.at, kept.count, figure);
    }
    if (made.count < 2)
        return made;
    sx_figure *one = joined(input, which, made, sx_rows_join(arena, experiments.at, made.count));
    return one ? gallery_with(one) : kept;
}

/* Each kind gets one figure before any gets a second. A file's name has the experiment's only where
 * it must. */
sx_gallery sx_gallery_of(sx_report_input *input, bool all) {
    sx_gallery made[SX_COUNT(kinds)] = {0}, gallery = {0};
    size_t chosen[SX_COUNT(kinds)] = {0}, room = all ? SIZE_MAX : USUAL_FIGURES;
    for (size_t turn = 0; turn < MOST_EXPERIMENTS; turn++)
        for (size_t k = 0; k < SX_COUNT(kinds) && room > 0; k++) {
            if (turn == 0 && (all || !kinds[k].extra))
                made[k] = candidates_of(input, &kinds[k]);
            chosen[k] += turn < made[k].count;
            room -= turn < made[k].count;
        }
    for (size_t k = 0; k < SX_COUNT(kinds); k++)
        for (size_t i = 0; i < chosen[k]; i++) {
            sx_figure *figure = made[k].at[i];
            if (*figure->name)
                figure->caption =
                    SX_PHRASE(input->arena, "Experiment: %s. %s", figure->name, figure->caption);
            const char *ending = made[k].count > 1 ? figure->name : "";
            sx_gallery_add(&gallery, sx_joined(input->arena, kinds[k].name, "-", ending), figure);
        }
    return gallery;
}
