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

/* One kind's figures, an experiment each. */
typedef struct {
    sx_figure *figures[MOST_EXPERIMENTS];
    sx_rows rows[MOST_EXPERIMENTS];
    size_t count, chosen;
} candidates;

static size_t layers_in(const sx_figure *figure) {
    size_t count = 0;
    for (const sx_panel *panel = figure->panels; panel < figure->panels + figure->panel_count;
         panel++)
        for (size_t i = 0; i < panel->layer_count; i++)
            count += panel->layers[i].count > 0 || panel->layers[i].grid;
    return count;
}

/* Small experiments read better side by side in one figure, unless it would show less. */
static void join(sx_report_input *input, const kind *which, candidates *made) {
    size_t layers = 0;
    for (size_t i = 0; i < made->count; i++) {
        if (made->figures[i]->panel_count > 1 ||
            strcmp(made->figures[i]->title, made->figures[0]->title) != 0)
            return;
        layers += layers_in(made->figures[i]);
    }
    sx_figure *figure =
        which->of_rows(input, sx_concatenated(input->arena, (sx_groups){made->rows, made->count}));
    if (figure && layers_in(figure) >= layers &&
        strcmp(figure->title, made->figures[0]->title) == 0)
        *made = (candidates){{figure}, .count = 1};
}

static bool is_lone_point(const sx_figure *figure) {
    const sx_panel *panel = figure->panels;
    size_t points = 0;
    for (size_t i = 0; i < panel->layer_count; i++)
        points += panel->layers[i].style.marker != SX_MARKER_NONE ? panel->layers[i].count : 0;
    return figure->panel_count == 1 && panel->sideways && points == 1;
}

/* Among several experiments, one point is not worth a figure: the table has it. */
static void drop_lone_points(candidates *made) {
    size_t kept = 0;
    for (size_t i = 0; i < made->count; i++)
        if (!is_lone_point(made->figures[i])) {
            made->figures[kept] = made->figures[i];
            made->rows[kept++] = made->rows[i];
        }
    made->count = kept;
}

static candidates candidates_of(sx_report_input *input, const kind *which) {
    candidates made = {0};
    if (which->of_comparison) {
        made.figures[0] = which->of_comparison(input, which->by);
        made.count = made.figures[0] != NULL;
        return made;
    }
    sx_groups experiments = sx_values(input->arena, input->analysis.cells, SX_COLUMN(experiment));
    for (size_t i = 0; i < experiments.count; i++) {
        sx_figure *figure = which->of_rows(input, experiments.at[i]);
        if (figure && made.count == MOST_EXPERIMENTS) {
            sx_place_of(&input->notes, input->arena,
                        "Some figures are drawn for the first few experiments only; "
                        "--where experiment=NAME draws those of any other.");
            break;
        }
        if (figure) {
            made.figures[made.count] = figure;
            made.rows[made.count++] = experiments.at[i];
        }
    }
    if (made.count > 1)
        join(input, which, &made);
    if (made.count > 1)
        drop_lone_points(&made);
    return made;
}

/* A file's name has the experiment's only where it must. */
static void add_chosen(const sx_report_input *input, const kind *which, const candidates *made,
                       sx_gallery *gallery) {
    sx_arena *arena = input->arena;
    bool several = sx_rows_vary(input->analysis.cells, SX_COLUMN(experiment));
    for (size_t i = 0; i < made->chosen; i++) {
        sx_figure *figure = made->figures[i];
        const char *experiment =
            several && made->rows[i].count > 0 ? sx_or_empty(made->rows[i].at[0]->experiment) : "";
        if (*experiment)
            figure->caption = SX_PHRASE(arena, "Experiment: %s. %s", experiment, figure->caption);
        sx_gallery_add(
            gallery, sx_joined(arena, which->name, "-", made->count > 1 ? experiment : ""), figure);
    }
}

/* Each kind gets one figure before any gets a second. */
sx_gallery sx_gallery_of(sx_report_input *input, bool all) {
    candidates made[SX_COUNT(kinds)] = {0};
    size_t room = all ? SIZE_MAX : USUAL_FIGURES;
    for (size_t turn = 0; turn < MOST_EXPERIMENTS; turn++)
        for (size_t k = 0; k < SX_COUNT(kinds) && room > 0; k++) {
            if (turn == 0 && (all || !kinds[k].extra))
                made[k] = candidates_of(input, &kinds[k]);
            if (turn < made[k].count) {
                made[k].chosen++;
                room--;
            }
        }
    sx_gallery gallery = {0};
    for (size_t k = 0; k < SX_COUNT(kinds); k++)
        add_chosen(input, &kinds[k], &made[k], &gallery);
    return gallery;
}
