#include "report/plot/draw/panel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* About what the axes' labels take of a panel's width and height, and a strip of time-outs. */
static const double LABELS_WIDTH = 80, LABELS_HEIGHT = 56, STRIP = 20;
static const double TAG_CHARACTERS = 5.5;
enum { MOST_LINES = 4 };

typedef struct {
    const sx_script *script;
    const sx_panel *panel;
    sx_panel_box box;
    sx_fitted_axis x, y;
    bool strips[SX_END_HIGH + 1]; /* the ends of y that have time-outs */
    double strip;                 /* a strip's share of the y axis */
    double left_margin;           /* in pixels, for the labels of y */
    double right_margin;          /* in characters, for tags and values */
    double plot_width, plot_height;
} frame;

static void cover_layer(frame *f, const sx_plot_layer *layer) {
    sx_fitted_axis *along = layer->mark == SX_MARK_POINTS ? &f->y : &f->x;
    f->right_margin = fmax(f->right_margin, layer->tag ? TAG_CHARACTERS : 0);
    for (const sx_point *point = layer->points; point < layer->points + layer->count; point++) {
        sx_axis_cover(&f->x, point->x);
        sx_axis_cover(&f->y, point->y);
        if (point->low < point->high) {
            sx_axis_cover(along, point->low);
            sx_axis_cover(along, point->high);
        }
        f->strips[point->timed_out] = true;
        if (f->panel->sideways && point->text)
            f->right_margin = fmax(f->right_margin, (double)strlen(point->text) + 1.5);
    }
}

static sx_texts name_lines(const sx_panel *panel, const char *name, double width) {
    return sx_wrap(panel->arena, name, fmin(0.33 * width, 240), MOST_LINES);
}

/* The room left of sideways panels, which is the same for all so that their axes line up. */
static double names_width(const sx_figure *figure, double width) {
    size_t most = 0;
    for (const sx_panel *panel = figure->panels; panel < figure->panels + figure->panel_count;
         panel++)
        for (size_t i = 0; i < panel->x.names.count; i++)
            most = sx_max(most, sx_text_width(sx_marked_up(figure->arena, SX_AS_TEXT,
                                                           panel->x.names.at[i], false)));
    return 1.1 * fmin((double)most * SX_CHARACTER_WIDTH, fmin(0.33 * width, 240)) + 24;
}

/* Fits the axes to the data, and then lengthens y by its strips. */
static void fit_axes(frame *f, const sx_figure *figure) {
    for (const sx_panel *other = figure->panels; other < figure->panels + figure->panel_count;
         other++)
        for (size_t i = 0; (other == f->panel || figure->shared) && i < other->layer_count; i++)
            cover_layer(f, &other->layers[i]);
    sx_axis_fit(&f->x);
    sx_axis_fit(&f->y);
    f->left_margin = f->panel->sideways ? names_width(figure, f->box.width) : LABELS_WIDTH;
    f->plot_width = f->box.width - f->left_margin - 1.2 * f->right_margin * SX_CHARACTER_WIDTH;
    f->plot_height = f->box.height - LABELS_HEIGHT - (double)f->box.title_lines * SX_LINE_HEIGHT;
    f->strip = STRIP / fmax(f->panel->sideways ? f->plot_width : f->plot_height, 4 * STRIP);
    double more = f->strip / (1 - 2 * f->strip);
    double low = sx_axis_value(&f->y, -more), high = sx_axis_value(&f->y, 1 + more);
    f->y.low = f->strips[SX_END_LOW] ? low : f->y.low;
    f->y.high = f->strips[SX_END_HIGH] ? high : f->y.high;
}

/* gnuplot would print every label, even across its neighbour. */
static bool labels_fit(const frame *f, const sx_fitted_axis *fitted, bool level, size_t stride) {
    double taken = -INFINITY;
    for (size_t i = 0; i < fitted->tick_count; i += stride) {
        double at =
            sx_axis_place(fitted, fitted->ticks[i]) * (level ? f->plot_width : f->plot_height);
        double characters = (double)strlen(sx_tick_label(f->panel->arena, fitted, i)) + 1.4;
        double room = level ? characters * SX_CHARACTER_WIDTH : SX_FONT_SIZE + 3;
        if (at - room / 2 < taken)
            return false;
        taken = at + room / 2;
    }
    return true;
}

/* A tick's label is a format, in which % must be doubled. */
static const char *tick_string(const frame *f, const char *label, double width) {
    const char *format = "", *rest = sx_script_lines(f->script, name_lines(f->panel, label, width));
    for (const char *sign; (sign = strchr(rest, '%')); rest = sign + 1)
        format = SX_PHRASE(f->panel->arena, "%s%.*s%%%%", format, (int)(sign - rest), rest);
    return sx_joined(f->panel->arena, format, "", rest);
}

/* Grid lines run through numbers, but between names, where the minor ticks are. */
static void set_axis(const frame *f, char name, const sx_fitted_axis *fitted) {
    const sx_script *script = f->script;
    const sx_axis *axis = fitted->axis;
    bool level = name == 'x', listed = !level && f->panel->sideways;
    size_t stride = 1;
    while (!listed && !labels_fit(f, fitted, level, stride))
        stride++;
    fprintf(script->out, "set %crange [%.15e:%.15e]; %sset logscale %c\n", name,
            listed ? fitted->high : fitted->low, listed ? fitted->low : fitted->high,
            axis->log ? "" : "un", name);
    fprintf(script->out, "set %ctics nomirror scale 0 textcolor '#%06x' ('' %.15e 1", name,
            SX_MUTED, fitted->low);
    for (size_t i = 0; i < fitted->tick_count; i++) {
        const char *label = i % stride ? "" : sx_tick_label(script->arena, fitted, i);
        fprintf(script->out, ", %s %.15e", tick_string(f, label, level ? 1e3 : f->box.width),
                fitted->ticks[i]);
        if (listed)
            fprintf(script->out, ", '' %zu.5 1", i);
    }
    fprintf(script->out, ")\nset grid %s%ctics %sm%ctics\n", axis->names.count ? "no" : "", name,
            listed ? "" : "no", name);
    sx_texts title =
        sx_wrap(script->arena, axis->title, level ? f->plot_width + 40 : f->box.height, 2);
    fprintf(script->out, "set %clabel %s offset %s textcolor '#%06x'\n", name,
            sx_script_lines(script, title), level ? "0,0.5" : "0.2,0", SX_INK);
}

/* Small text needs a darker shade of a line's colour. */
static uint32_t text_colour(const sx_plot_layer *layer) {
    return sx_mix_colours(layer->style.colour, 0, 0.25);
}

typedef struct {
    double place;
    const sx_plot_layer *layer;
} tag;

static int by_place(const void *first, const void *second) {
    double a = ((const tag *)first)->place, b = ((const tag *)second)->place;
    return (a > b) - (a < b);
}

/* Right of the last point, each as near to the end of its line as the others allow. */
static void label_lines(const frame *f) {
    tag tags[SX_MAX_LAYERS];
    size_t count = 0;
    double right = 0;
    for (size_t i = 0; i < f->panel->layer_count; i++) {
        const sx_plot_layer *layer = &f->panel->layers[i];
        if (layer->count > 0)
            right = fmax(right, sx_axis_place(&f->x, layer->points[layer->count - 1].x));
        size_t end = layer->tag ? layer->count : 0;
        while (end > 0 && isnan(layer->points[end - 1].y))
            end--;
        if (end > 0)
            tags[count++] = (tag){sx_axis_place(&f->y, layer->points[end - 1].y), layer};
    }
    qsort(tags, count, sizeof *tags, by_place);
    double spacing = (SX_LINE_HEIGHT + 1) / f->plot_height, place = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        place = fmax(tags[i].place, place + spacing);
        fprintf(f->script->out,
                "set label %s at graph %g,%g offset 1.2,0 front textcolor '#%06x'\n",
                sx_script_string(f->script, tags[i].layer->tag), right,
                fmin(place, 1 - (double)(count - 1 - i) * spacing), text_colour(tags[i].layer));
    }
}

/* A place in gnuplot's coordinates, from shares of the panel's x and y axes. */
static const char *graph_place(const frame *f, double x, double y) {
    bool sideways = f->panel->sideways;
    return SX_PHRASE(f->panel->arena, "graph %.4f,%.4f", sideways ? y : x, sideways ? 1 - x : y);
}

static void mark_time_out(const frame *f, const sx_plot_layer *layer, const sx_point *point) {
    sx_lane lane = f->panel->sideways ? (sx_lane){0, 1} : sx_lane_of(f->panel, point);
    double shift = lane.offset * fmin(9, 27 / lane.count) / f->plot_width;
    double y = point->timed_out == SX_END_HIGH ? 1 - f->strip / 2 : f->strip / 2;
    sx_style cross = {.colour = layer->style.colour, .marker = SX_MARKER_CROSS, .radius = 4.5};
    fprintf(f->script->out, "set label '' at %s front point %s\n",
            graph_place(f, sx_axis_place(&f->x, sx_lane_x(f->panel, point)) + shift, y),
            sx_script_marker(f->script, cross));
}

/* A sideways panel has its values in a column of their own, where no line can cross them. */
static void label_point(const frame *f, const sx_plot_layer *layer, const sx_point *point) {
    bool beside = f->panel->sideways;
    double x = sx_axis_place(&f->x, sx_lane_x(f->panel, point));
    fprintf(f->script->out, "set label %s at %s %s front textcolor '#%06x'\n",
            sx_script_string(f->script, point->text),
            graph_place(f, x, beside ? 1 : sx_axis_place(&f->y, point->y)),
            beside ? "left offset 1,0" : "center", beside ? text_colour(layer) : SX_INK);
}

static void annotate(const frame *f) {
    label_lines(f);
    for (int end = SX_END_LOW; end <= SX_END_HIGH; end++) {
        double from = end == SX_END_LOW ? 0 : 1 - f->strip;
        if (f->strips[end])
            fprintf(f->script->out,
                    "set object rectangle from %s to %s back fillcolor '#%06x' fillstyle solid "
                    "noborder\n",
                    graph_place(f, 0, from), graph_place(f, 1, from + f->strip), SX_GRID);
    }
    for (const sx_plot_layer *layer = f->panel->layers;
         layer < f->panel->layers + f->panel->layer_count; layer++)
        for (const sx_point *point = layer->points; point < layer->points + layer->count; point++) {
            if (point->timed_out)
                mark_time_out(f, layer, point);
            if (point->text)
                label_point(f, layer, point);
        }
}

sx_texts sx_panel_title(const sx_panel *panel, double width) {
    return sx_wrap(panel->arena, panel->title, 0.85 * (width - 0.7 * LABELS_WIDTH), MOST_LINES);
}

double sx_panel_height(const sx_panel *panel, double width) {
    double plot_width = width - LABELS_WIDTH, lines = 1;
    if (panel->square)
        return plot_width + LABELS_HEIGHT;
    if (panel->y.names.count > 0)
        return LABELS_HEIGHT + 46 * (double)panel->y.names.count;
    if (!panel->sideways)
        return LABELS_HEIGHT + fmin(fmax(0.66 * plot_width, 220), 340);
    for (size_t i = 0; i < panel->x.names.count; i++) {
        lines = fmax(lines, sx_lane_of(panel, &(sx_point){.x = (double)i}).count);
        lines = fmax(lines, (double)name_lines(panel, panel->x.names.at[i], width).count);
    }
    return LABELS_HEIGHT + (lines * SX_LINE_HEIGHT + 14) * (double)panel->x.names.count;
}

void sx_draw_panel(const sx_script *script, const sx_figure *figure, const sx_panel *panel,
                   sx_panel_box box) {
    frame f = {script, panel, box, {.axis = &panel->x}, {.axis = &panel->y}, .right_margin = 2.5};
    fit_axes(&f, figure);
    fprintf(script->out,
            "set origin X(%.1f),Y(%.1f); set size %ssquare X(%.1f),1-Y(%.1f)\n"
            "set margins -1,%g,2.6,%zu.5; set border 3 linecolor '#%06x'\n"
            "set title %s offset 0,-0.6 font '%s' textcolor '#%06x'\n",
            box.left, box.top + box.height, panel->square ? "" : "no", box.width, box.height,
            f.right_margin, box.title_lines, SX_RULE,
            sx_script_lines(script, sx_panel_title(panel, box.width)),
            sx_script_font(script, SX_FONT_SIZE, true), SX_INK);
    if (panel->sideways) /* gnuplot would leave room for all the lines of a name in a row */
        fprintf(script->out, "set lmargin at screen X(%.1f)\n", box.left + f.left_margin);
    set_axis(&f, 'x', panel->sideways ? &f.y : &f.x);
    set_axis(&f, 'y', panel->sideways ? &f.x : &f.y);
    fprintf(script->out, "set grid back lt 1 linecolor '#%06x', lt 1 linecolor '#%06x'\n", SX_GRID,
            SX_GRID);
    annotate(&f);
    sx_plot_layers(script, panel, &f.x, &f.y);
    fputs("unset label; unset object\n", script->out);
}
