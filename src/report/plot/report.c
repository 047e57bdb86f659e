#include "report/plot/report.h"

#include <string.h>

#include "base/output.h"
#include "report/plot/page/page.h"
#include "report/plot/stale.h"

static sx_status claim(const sx_report_options *options, const char *path, sx_report *report,
                       sx_error *error) {
    if (!*path)
        return SX_OUT_OF_MEMORY(error);
    report->paths[report->count++] = path;
    return sx_output_allowed(path, options->replace, options->inputs, options->input_count, error);
}

static const char *in_folder(sx_arena *arena, const char *folder, const char *file) {
    size_t length = strlen(folder);
    return sx_joined(arena, folder, length > 0 && folder[length - 1] == '/' ? "" : "/", file);
}

static const char *names_in(sx_arena *arena, const sx_gallery *gallery) {
    const char *names = "";
    for (size_t i = 0; i < gallery->count; i++)
        names = sx_joined(arena, names, ", ", gallery->at[i].name);
    return names;
}

static sx_status keep_named(sx_arena *arena, const char *name, sx_gallery *gallery,
                            sx_error *error) {
    for (size_t i = 0; i < gallery->count; i++)
        if (strcmp(gallery->at[i].name, name) == 0) {
            gallery->at[0] = gallery->at[i];
            gallery->count = 1;
            return SX_OK;
        }
    return SX_FAIL(error, SX_ERR_INPUT, "--figure: these results have no %s, only: %s", name,
                   names_in(arena, gallery));
}

static sx_status choose_figures(sx_report_input *input, const sx_report_options *options,
                                sx_gallery *gallery, sx_error *error) {
    sx_figure_request custom = options->custom;
    if (custom.x || custom.y || custom.by)
        return sx_custom_gallery(input, custom, gallery, error);
    *gallery = sx_gallery_of(input, options->all || options->named);
    if (input->arena->failed)
        return SX_OUT_OF_MEMORY(error);
    if (gallery->count == 0 && (options->shape == SX_OUT_FIGURE || options->named))
        return SX_FAIL(error, SX_ERR_INPUT, "no cell finished, so there is nothing to draw");
    if (gallery->count == 0)
        sx_note_once(&input->notes, input->arena, "No cell finished, so there is nothing to draw.");
    return options->named ? keep_named(input->arena, options->named, gallery, error) : SX_OK;
}

static sx_status write_figure(sx_report_input *input, const sx_gallery *gallery,
                              const sx_report_options *options, sx_report *report,
                              sx_error *error) {
    sx_arena *arena = input->arena;
    sx_figure *figure = gallery->at[0].figure;
    if (gallery->count > 1)
        sx_note(&input->notes, arena,
                "This is the first of %s; --figure NAME or --x draws another.",
                names_in(arena, gallery));
    /* A paper sets its own caption, which should still say what the figure holds fixed. */
    if ((options->changes.title || options->layout.height > 0) && *sx_or_empty(figure->caption))
        sx_note(&input->notes, arena, "For its caption: %s", figure->caption);
    if (options->changes.title || options->layout.height > 0)
        figure->sentence = figure->caption = NULL;
    sx_image image;
    SX_TRY(sx_render(figure, options->layout, &image, error));
    const char *points = sx_figure_points(figure);
    int stem = (int)(strrchr(options->out, '.') - options->out);
    SX_TRY(claim(options, options->out, report, error));
    if (options->points)
        SX_TRY(claim(options, SX_PHRASE(arena, "%.*s.csv", stem, options->out), report, error));
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    SX_TRY(sx_image_save(image, options->out, options->replace, error));
    return options->points ? sx_image_save((sx_image){points, strlen(points)}, report->paths[1],
                                           options->replace, error)
                           : SX_OK;
}

static sx_status prepare_figure(sx_page_figure *shown, const sx_report_options *options,
                                sx_report *report, sx_error *error) {
    const sx_figure *figure = shown->figure;
    SX_TRY(sx_render(figure, (sx_plot_layout){.bare = true}, &shown->wide, error));
    SX_TRY(sx_render(figure, (sx_plot_layout){.width = SX_PHONE_WIDTH, .bare = true},
                     &shown->narrow, error));
    if (options->shape == SX_OUT_PAGE)
        return SX_OK;
    shown->file =
        SX_PHRASE(figure->arena, "%s.%s", shown->name, sx_image_formats[options->layout.format]);
    SX_TRY(claim(options, in_folder(figure->arena, options->out, shown->file), report, error));
    return sx_render(figure, options->layout, &shown->own, error);
}

static sx_status save_page(const sx_page *page, const char *path, bool replace, sx_error *error) {
    sx_output output;
    SX_TRY(sx_output_open(&output, path, replace, error));
    sx_status status = sx_page_write(output.stream, page, error);
    if (status == SX_OK)
        return sx_output_commit(&output, error);
    sx_output_abandon(&output);
    return status;
}

static sx_status write_page(sx_report_input *input, const sx_gallery *gallery,
                            const sx_report_options *options, sx_report *report, sx_error *error) {
    sx_page_figure shown[SX_MAX_FIGURES];
    for (size_t i = 0; i < gallery->count; i++) {
        shown[i] = (sx_page_figure){gallery->at[i].figure, gallery->at[i].name, .own = {"", 0}};
        SX_TRY(prepare_figure(&shown[i], options, report, error));
    }
    bool folder = options->shape == SX_OUT_FOLDER;
    const char *path = folder ? in_folder(input->arena, options->out, "index.html") : options->out;
    SX_TRY(claim(options, path, report, error));
    sx_stale_files stale = folder ? sx_find_stale_files(input->arena, report) : (sx_stale_files){0};
    for (size_t i = 0; folder && i < gallery->count; i++)
        SX_TRY(sx_image_save(shown[i].own, report->paths[i], options->replace, error));
    SX_TRY(save_page(&(sx_page){input, options->sources, shown, gallery->count}, path,
                     options->replace, error));
    return sx_remove_stale_files(&stale, error);
}

sx_status sx_report_write(sx_results *results, const sx_report_options *options, sx_report *report,
                          sx_error *error) {
    *report = (sx_report){0};
    SX_TRY(sx_gnuplot_present(error));
    sx_arena *arena = &results->arena;
    sx_report_input input = {arena, sx_analyse(arena, results->files, results->file_count),
                             .decision_maps = options->decision_maps};
    sx_gallery gallery;
    SX_TRY(choose_figures(&input, options, &gallery, error));
    for (size_t i = 0; i < gallery.count; i++)
        SX_TRY(sx_change_figure(gallery.at[i].figure, &options->changes, error));
    SX_TRY((options->shape == SX_OUT_FIGURE ? write_figure : write_page)(&input, &gallery, options,
                                                                         report, error));
    report->notes = input.notes;
    return SX_OK;
}
