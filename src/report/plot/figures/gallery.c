#include "report/plot/figures/gallery.h"

#include <string.h>

#include "report/plot/figures/kinds.h"
#include "report/plot/wording.h"

enum { MOST_JOINED = 6 };

typedef struct {
    const char *name;
    size_t most; /* experiments to draw it for, so that a long sweep is no avalanche; 0 is one
                    figure of them all */
    sx_figure_kind *of_rows;
    sx_speedup_kind *of_ratios;
    sx_by contrast;
} kind;

/* In the order of the page. */
static const kind kinds[] = {
    {"speedup-machines", 0, .of_ratios = sx_figure_speedup, SX_BY_MACHINE},
    {"speedup-machines-detail", 3, .of_ratios = sx_figure_speedup_detail, SX_BY_MACHINE},
    {"boundaries", 2, .of_rows = sx_figure_boundaries},
    {"time", 3, .of_rows = sx_figure_time},
    {"time-rows", 3, .of_rows = sx_figure_time_rows},
    {"time-dims", 2, .of_rows = sx_figure_time_dims},
    {"time-separation", 2, .of_rows = sx_figure_time_separation},
    {"accuracy", 2, .of_rows = sx_figure_accuracy},
    {"accuracy-separation", 2, .of_rows = sx_figure_accuracy_separation},
    {"accuracy-time", 2, .of_rows = sx_figure_accuracy_time},
    {"update-bound", 2, .of_rows = sx_figure_update_bound},
    {"seeds-accuracy", 2, .of_rows = sx_figure_accuracy_histograms},
    {"seeds-updates", 2, .of_rows = sx_figure_update_histograms},
    {"fastest-algorithm", 1, .of_rows = sx_figure_fastest_algorithm},
    {"most-accurate", 1, .of_rows = sx_figure_most_accurate},
    {"fastest-backend", 2, .of_rows = sx_figure_fastest_backend},
    {"speedup-backends", 0, .of_ratios = sx_figure_speedup, SX_BY_BACKEND},
    {"speedup-backends-detail", 2, .of_ratios = sx_figure_speedup_detail, SX_BY_BACKEND},
    {"speedup-isa", 0, .of_ratios = sx_figure_speedup, SX_BY_ISA},
    {"speedup-threads", 4, .of_ratios = sx_figure_speedup_threads, SX_BY_THREADS},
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

void sx_gallery_add(sx_gallery *gallery, const char *name, const sx_figure *figure) {
    if (gallery->count == SX_MAX_FIGURES)
        return;
    name = slug_of(figure->arena, name);
    for (size_t i = 0; i < gallery->count; i++)
        if (strcmp(gallery->at[i].name, name) == 0)
            name = SX_PHRASE(figure->arena, "%s-%zu", name, gallery->count + 1);
    gallery->at[gallery->count].name = name;
    gallery->at[gallery->count++].figure = figure;
}

static sx_figure *draw(sx_study *study, const kind *which, sx_rows rows) {
    if (which->of_rows)
        return which->of_rows(study, rows);
    return which->of_ratios(study->arena, &study->contrasts[which->contrast], rows);
}

/* One kind's figures, an experiment each. */
typedef struct {
    sx_figure *figures[MOST_JOINED + 1];
    sx_rows rows[MOST_JOINED + 1];
    size_t count;
    bool joinable; /* they are alike, and small */
} drafts;

/* Stops at one more than could be shown. */
static drafts draft(sx_study *study, const kind *which, sx_rows rows) {
    sx_groups parts =
        sx_grouped(study->arena, rows, &(sx_columns){{SX_COLUMN(experiment)}, which->most > 0});
    drafts made = {.joinable = true};
    for (size_t i = 0; i < parts.count && (made.joinable || made.count <= which->most); i++) {
        sx_figure *figure = draw(study, which, parts.at[i]);
        if (!figure)
            continue;
        made.figures[made.count] = figure;
        made.rows[made.count++] = parts.at[i];
        made.joinable &= figure->panel_count == 1 && made.count <= MOST_JOINED &&
                         strcmp(figure->title, made.figures[0]->title) == 0;
    }
    return made;
}

static size_t layers_in(const sx_figure *figure) {
    size_t count = 0;
    for (const sx_panel *panel = figure->panels; panel < figure->panels + figure->panel_count;
         panel++)
        for (size_t i = 0; i < panel->layer_count; i++)
            count += panel->layers[i].count > 0;
    return count;
}

/* Small experiments read better side by side in one figure. NULL if it would show less. */
static sx_figure *joined(sx_study *study, const kind *which, const drafts *made) {
    sx_rows rows;
    if (made->count < 2 || !made->joinable ||
        sx_rows_join(made->rows, made->count, study->arena, &rows, NULL) != SX_OK)
        return NULL;
    size_t layers = 0;
    for (size_t i = 0; i < made->count; i++)
        layers += layers_in(made->figures[i]);
    sx_figure *figure = draw(study, which, rows);
    bool whole = figure && layers_in(figure) >= layers &&
                 strcmp(figure->title, made->figures[0]->title) == 0;
    return whole ? figure : NULL;
}

static void add_kind(sx_study *study, sx_gallery *gallery, const kind *which) {
    sx_arena *arena = study->arena;
    drafts made = draft(study, which,
                        which->of_rows ? study->rows : study->contrasts[which->contrast].ratios);
    sx_figure *figure = joined(study, which, &made);
    if (figure) {
        sx_gallery_add(gallery, which->name, figure);
        return;
    }
    size_t most = sx_max(which->most, 1);
    bool named = which->most > 0 && sx_rows_vary(study->rows, SX_COLUMN(experiment));
    for (size_t i = 0; i < sx_min(made.count, most); i++) {
        const char *experiment = named ? sx_or_empty(made.rows[i].at[0]->experiment) : "";
        made.figures[i]->subtitle = sx_joined(arena, experiment, ": ", made.figures[i]->subtitle);
        sx_gallery_add(gallery, sx_joined(arena, which->name, "-", experiment), made.figures[i]);
    }
    if (made.count > most)
        sx_study_note(study, "Some figures are drawn for the first few experiments only; "
                             "--where experiment=NAME draws those of any other.");
}

sx_gallery sx_gallery_of(sx_study *study) {
    sx_gallery gallery = {0};
    for (size_t i = 0; i < SX_COUNT(kinds); i++)
        add_kind(study, &gallery, &kinds[i]);
    return gallery;
}
