/* bench plot: a page with its figures, or one figure, from results files. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "analysis/where.h"
#include "base/path.h"
#include "command.h"
#include "options.h"
#include "parts/plot_refit.h"
#include "report/plot/report.h"

static const char *sources_of(sx_arena *arena, const sx_report_options *options,
                              const option_list *conditions) {
    const char *files = sx_listed(arena, options->inputs, options->input_count);
    return sx_joined(arena, files, ", where ",
                     sx_listed(arena, conditions->items, conditions->count));
}

static sx_status plot(sx_results *results, const option_list *conditions, sx_report_options options,
                      sx_error *error) {
    SX_TRY(sx_results_read(options.inputs, options.input_count, results, error));
    if (results->rows.count == 0)
        return SX_FAIL(error, SX_ERR_INPUT, "%s has no rows to draw", options.inputs[0]);
    SX_TRY(sx_results_where(results, conditions->items, conditions->count, error));
    options.sources = sources_of(&results->arena, &options, conditions);
    options.decision_maps = (sx_decision_map_source){refit_decision_map, results};
    sx_report report;
    SX_TRY(sx_report_write(results, &options, &report, error));
    for (size_t i = 0; i < report.notes.count; i++)
        note("%s", report.notes.at[i]);
    for (size_t i = 0; i < report.paths.count; i++)
        puts(report.paths.at[i]);
    return SX_OK;
}

/* "8x5cm" or "8cm x 5cm", in pixels of 1/96 inch. */
static bool read_size(const char *text, sx_plot_layout *layout) {
    static const struct {
        const char *name;
        double pixels;
    } units[] = {{"cm", 96 / 2.54}, {"mm", 96 / 25.4}, {"in", 96}, {"pt", 96.0 / 72}, {"px", 1}};
    const char *end = text + strlen(text), *by = text;
    while ((by = strpbrk(by, "xX")) && by > text && by[-1] == 'p')
        by++;
    const char *first = by ? sx_scan_double(text, by, '.', &layout->width) : NULL;
    const char *unit =
        first ? sx_scan_double(by + 1 + strspn(by + 1, " "), end, '.', &layout->height) : NULL;
    for (size_t i = 0; unit && i < SX_COUNT(units); i++) {
        first += strspn(first, " ");
        if (strcasecmp(unit + strspn(unit, " "), units[i].name) != 0 ||
            (first != by && strncasecmp(first, units[i].name, 2) != 0))
            continue;
        layout->width *= units[i].pixels;
        layout->height *= units[i].pixels;
        return layout->width > 0 && layout->height > 0 && layout->width <= 4000 &&
               layout->height <= 4000;
    }
    return false;
}

static bool ends_in(const char *path, const char *const *endings) {
    const char *dot = strrchr(sx_base_name(path), '.');
    while (dot && *endings && strcasecmp(dot + 1, *endings) != 0)
        endings++;
    return dot && *endings;
}

/* The ending of --out decides what is written. Returns what is wrong with the options, or NULL. */
static const char *resolve_output(sx_report_options *report, int format, const char *size) {
    static const char *const pages[] = {"html", "htm", NULL};
    static const char *const others[] = {"jpg", "jpeg", "gif", "eps", "ps",
                                         "tif", "tiff", "tex", "csv", NULL};
    sx_image_format ending = sx_image_format_of(report->out);
    report->shape = ending != SX_IMAGE_FORMAT_COUNT ? SX_OUT_FIGURE
                    : ends_in(report->out, pages)   ? SX_OUT_PAGE
                                                    : SX_OUT_FOLDER;
    bool single = report->shape == SX_OUT_FIGURE;
    bool custom = report->custom.x || report->custom.y || report->custom.by;
    const sx_figure_changes *changes = &report->changes;
    bool changed = changes->title || changes->labels[0] || changes->labels[1] ||
                   changes->scales[0] != SX_AXIS_AS_DRAWN || changes->scales[1] != SX_AXIS_AS_DRAWN;
    report->layout.format = single ? ending : format < 0 ? SX_IMAGE_SVG : (sx_image_format)format;
    if (ends_in(report->out, others))
        return "--out takes a folder, or a name that ends in .svg, .png, .pdf or .html";
    if (format >= 0 && (report->shape == SX_OUT_PAGE || (single && format != (int)ending)))
        return "--format differs from the ending of --out; leave it out";
    if (custom + (report->named != NULL) + report->all > 1 || (single && report->all))
        return "ask for one figure by its columns or by --figure, or for --all in a folder or page";
    if (!single && (size || report->points || (changed && !custom && !report->named)))
        return "these options are for one figure: add --out NAME.pdf, .svg or .png";
    if (size && !read_size(size, &report->layout))
        return "--size takes a width and a height of up to a metre, as in 8x5cm; the units are cm, "
               "mm, in, pt and px";
    return NULL;
}

int command_plot(int argc, char **argv) {
    static const char *const scale_names[] = {"linear", "log", NULL};
    sx_report_options report = {.out = "report"};
    option_list conditions = {0};
    int format = -1, scales[] = {SX_AXIS_AS_DRAWN, SX_AXIS_AS_DRAWN};
    const char *size = NULL;
    const command_option options[] = {
        {"out", "NAME",
         "a folder (default report); or NAME.html for the page alone; or NAME.pdf, .svg or .png "
         "for one figure",
         .text = &report.out},
        {"format", "FORMAT", "of the figures in a folder: svg (default), png or pdf",
         .choice = &format, .choices = sx_image_formats},
        {"where", "TEST",
         "use only the rows that pass, as in dims=2,16 or 'rows>=10k'; takes = != < <= "
         "> >=, and may be repeated",
         .list = &conditions},
        {"all", NULL, "draw every figure that suits the results, and not just the first six",
         .flag = &report.all},
        {"figure", "NAME", "draw one of those figures, such as time-rows", .text = &report.named},
        {"x", "COLUMN", "draw one figure, against this column", .text = &report.custom.x},
        {"y", "COLUMN", "draw one figure, of this column (default fit_s)",
         .text = &report.custom.y},
        {"by", "COLUMNS",
         "draw one figure, with a line for each value of these (default algorithm)",
         .text = &report.custom.by},
        {"title", "TEXT", "of the one figure; '' for none", .text = &report.changes.title,
         .may_be_empty = true},
        {"size", "SIZE", "of the one figure, as in 8x5cm or 3.3x2in", .text = &size},
        {"x-label", "TEXT", "the title of its x axis", .text = &report.changes.labels[0],
         .may_be_empty = true},
        {"y-label", "TEXT", "the title of its y axis", .text = &report.changes.labels[1],
         .may_be_empty = true},
        {"x-scale", "SCALE", "linear or log", .choice = &scales[0], .choices = scale_names},
        {"y-scale", "SCALE", "linear or log", .choice = &scales[1], .choices = scale_names},
        {"points", NULL, "save its points beside it, as NAME.csv", .flag = &report.points},
        {"force", NULL,
         "replace files that are there, and remove an earlier report's other figures",
         .flag = &report.replace},
    };
    const command_syntax syntax = {
        .usage = "plot CSV... [--out NAME] [OPTIONS]",
        .about =
            "Draws the figures that suit what varies in the results, and writes index.html: one "
            "page, fit to mail, with the findings, the figures, a table and the machines. Prints "
            "the names of the files. A column is any heading of the results. Needs gnuplot.",
        .examples = "bench plot results/*.csv --out report\n"
                    "bench plot laptop.csv server.csv --out slides --format png\n"
                    "bench plot run.csv --x rows --y updates --by algorithm --where dims=16\n"
                    "bench plot run.csv --x rows --out time.pdf --size 8x5cm --title '' --points",
        OPTIONS(options),
        .least_operands = 1,
        .most_operands = ANY_NUMBER};
    command_line line;
    if (!parse_command_line(&syntax, argc, argv, &line))
        return line.exit_status;
    report.changes.scales[0] = (sx_axis_scale)scales[0];
    report.changes.scales[1] = (sx_axis_scale)scales[1];
    const char *mistake = resolve_output(&report, format, size);
    if (mistake)
        return usage_error(&syntax, "%s", mistake);
    report.inputs = (const char *const *)line.operands;
    report.input_count = (size_t)line.operand_count;

    sx_results results = {0};
    sx_error error;
    sx_status status = plot(&results, &conditions, report, &error);
    sx_results_free(&results);
    return exit_status(status, &error);
}
