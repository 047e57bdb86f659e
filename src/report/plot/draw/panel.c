#include "report/plot/draw/panel.h"

#include <stdlib.h>
#include <string.h>

#include "report/plot/draw/marks.h"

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

static void cover(const sx_axis *axis, sx_extent *extent, double value) {
    if (sx_axis_can_show(axis, value))
        sx_extent_add(extent, value);
}

static void cover_layer(frame *f, const sx_plot_layer *layer, sx_extent *x, sx_extent *y) {
    const sx_panel *panel = f->panel;
    bool along_x = layer->mark != SX_MARK_POINTS;
    f->right_margin = fmax(f->right_margin, layer->tag ? TAG_CHARACTERS : 0);
    for (const sx_point *point = layer->points; point < layer->points + layer->count; point++) {
        cover(&panel->x, x, point->x);
        cover(&panel->y, y, point->y);
        if (point->low < point->high) {
            cover(along_x ? &panel->x : &panel->y, along_x ? x : y, point->low);
            cover(along_x ? &panel->x : &panel->y, along_x ? x : y, point->high);
        }
        f->strips[point->timed_out] = true;
        if (panel->sideways && point->text)
            f->right_margin = fmax(f->right_margin, (double)strlen(point->text) + 1.5);
    }
}

static sx_wrapped name_of(const sx_panel *panel, const char *name, double width) {
    return sx_wrap(panel->arena, name, fmin(0.33 * width, 240), MOST_LINES);
}

/* The room left of sideways panels, which is the same for all so that their axes line up. */
static double names_width(const sx_figure *figure, double width) {
    double most = 0;
    for (const sx_panel *panel = figure->panels; panel < figure->panels + figure->panel_count;
         panel++)
        for (size_t i = 0; i < panel->x.value_count; i++)
            most = fmax(most, name_of(panel, panel->x.names[i], width).width);
    return 1.1 * most + 24;
}

/* Fits the axes to the data, and then lengthens y by its strips. */
static void fit_axes(frame *f, const sx_figure *figure) {
    sx_extent x = SX_NO_EXTENT, y = SX_NO_EXTENT;
    for (const sx_panel *other = figure->panels; other < figure->panels + figure->panel_count;
         other++)
        for (size_t i = 0; (other == f->panel || figure->shared) && i < other->layer_count; i++)
            cover_layer(f, &other->layers[i], &x, &y);
    f->x = sx_fit_axis(figure->arena, &f->panel->x, x);
    f->y = sx_fit_axis(figure->arena, &f->panel->y, y);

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
        const sx_tick *tick = &fitted->ticks[i];
        double at = sx_axis_place(fitted, tick->value) * (level ? f->plot_width : f->plot_height);
        double room = level ? sx_wrap(f->panel->arena, tick->label, INFINITY, 1).width + 10
                            : SX_FONT_SIZE + 3;
        if (at - room / 2 < taken)
            return false;
        taken = at + room / 2;
    }
    return true;
}

/* A tick's label is a format, in which % must be doubled. */
static const char *tick_string(const sx_script *script, const char *label) {
    const char *format = "";
    for (const char *sign; (sign = strchr(label, '%')); label = sign + 1)
        format = SX_PHRASE(script->arena, "%s%.*s%%%%", format, (int)(sign - label), label);
    return sx_script_string(script, SX_PHRASE(script->arena, "%s%s", format, label));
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
        const sx_tick *tick = &fitted->ticks[i];
        sx_wrapped label =
            name_of(f->panel, i % stride ? "" : tick->label, level ? 1e3 : f->box.width);
        fprintf(script->out, ", %s %.15e", tick_string(script, label.text), tick->value);
        if (listed)
            fprintf(script->out, ", '' %g 1", tick->value + 0.5);
    }
    fprintf(script->out, ")\nset grid %s%ctics %sm%ctics\n", axis->names ? "no" : "", name,
            listed ? "" : "no", name);
    sx_wrapped title =
        sx_wrap(script->arena, axis->title, level ? f->plot_width + 40 : f->box.height, 1);
    fprintf(script->out, "set %clabel %s offset %s textcolor '#%06x'\n", name,
            sx_script_string(script, title.text), level ? "0,0.5" : "0.2,0", SX_INK);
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

/* The crosses of several layers at one x stand side by side. */
static void mark_time_out(const frame *f, const sx_plot_layer *layer, const sx_point *point) {
    double before = 0, all = 0;
    for (const sx_plot_layer *other = f->panel->layers;
         other < f->panel->layers + f->panel->layer_count; other++)
        for (size_t i = 0; i < other->count; i++)
            if (other->points[i].timed_out == point->timed_out && other->points[i].x == point->x) {
                all++;
                before += other < layer;
            }
    double shift = (before - (all - 1) / 2) * fmin(9, 27 / all) / f->plot_width;
    double y = point->timed_out == SX_END_HIGH ? 1 - f->strip / 2 : f->strip / 2;
    sx_style cross = {.colour = layer->style.colour, .marker = SX_MARKER_CROSS, .radius = 4.5};
    fprintf(f->script->out, "set label '' at %s front point %s\n",
            graph_place(f, sx_axis_place(&f->x, point->x) + shift, y),
            sx_script_marker(f->script, cross));
}

/* A sideways panel has its values in a column of their own, where no line can cross them. */
static void label_point(const frame *f, const sx_plot_layer *layer, const sx_point *point) {
    bool beside = f->panel->sideways;
    double room = beside ? INFINITY : f->plot_width / (f->x.high - f->x.low);
    sx_wrapped text = sx_wrap(f->panel->arena, point->text, room, 2);
    fprintf(
        f->script->out, "set label %s at %s %s offset %d,%g front textcolor '#%06x'\n",
        sx_script_string(f->script, text.text),
        graph_place(f, sx_axis_place(&f->x, point->x), beside ? 1 : sx_axis_place(&f->y, point->y)),
        beside ? "left" : "center", beside, ((double)text.lines - 1) / 2,
        beside ? text_colour(layer) : SX_INK);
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

sx_wrapped sx_panel_title(const sx_panel *panel, double width) {
    return sx_wrap(panel->arena, panel->title, 0.85 * (width - 0.7 * LABELS_WIDTH), MOST_LINES);
}

double sx_panel_height(const sx_panel *panel, double width) {
    double plot_width = width - LABELS_WIDTH, lines = (double)panel->lanes;
    if (panel->square)
        return plot_width + LABELS_HEIGHT;
    if (!panel->sideways)
        return LABELS_HEIGHT + (panel->y.names ? 46 * (double)panel->y.value_count
                                               : fmin(fmax(0.66 * plot_width, 220), 340));
    for (size_t i = 0; i < panel->x.value_count; i++)
        lines = fmax(lines, (double)name_of(panel, panel->x.names[i], width).lines);
    return LABELS_HEIGHT + (lines * SX_LINE_HEIGHT + 14) * (double)panel->x.value_count;
}

void sx_draw_panel(const sx_script *script, const sx_figure *figure, size_t index,
                   sx_panel_box box) {
    const sx_panel *panel = &figure->panels[index];
    frame f = {script, panel, box, .right_margin = 2.5};
    fit_axes(&f, figure);
    fprintf(script->out,
            "set origin X(%.1f),Y(%.1f); set size %ssquare X(%.1f),1-Y(%.1f)\n"
            "set margins -1,%g,2.6,%zu.5; set border 3 linecolor '#%06x'\n"
            "set title %s offset 0,-0.6 font '%s' textcolor '#%06x'\n",
            box.left, box.top + box.height, panel->square ? "" : "no", box.width, box.height,
            f.right_margin, box.title_lines, SX_RULE,
            sx_script_string(script, sx_panel_title(panel, box.width).text),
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
