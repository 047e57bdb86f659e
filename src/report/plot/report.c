#include "report/plot/report.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/output.h"
#include "report/plot/page/page.h"

typedef struct {
    sx_report_file *at;
    size_t count;
} file_list;

static void add_file(sx_arena *arena, file_list *files, const char *path, sx_image content) {
    SX_APPEND(arena, files->at, files->count, (sx_report_file){path, content});
}

static const char *in_folder(sx_arena *arena, const char *folder, const char *file) {
    size_t length = strlen(folder);
    return sx_joined(arena, folder, length > 0 && folder[length - 1] == '/' ? "" : "/", file);
}

static const char *names_in(sx_arena *arena, const sx_gallery *gallery) {
    const char *names = "";
    for (size_t i = 0; i < gallery->count; i++)
        names = sx_joined(arena, names, ", ", gallery->at[i]->name);
    return names;
}

static sx_status keep_named(sx_arena *arena, const char *name, sx_gallery *gallery,
                            sx_error *error) {
    for (size_t i = 0; i < gallery->count; i++)
        if (strcmp(gallery->at[i]->name, name) == 0) {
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
        sx_place_of(&input->notes, input->arena, "No cell finished, so there is nothing to draw.");
    return options->named ? keep_named(input->arena, options->named, gallery, error) : SX_OK;
}

static sx_status draw_figure(sx_report_input *input, const sx_gallery *gallery,
                             const sx_report_options *options, file_list *files, sx_error *error) {
    sx_arena *arena = input->arena;
    sx_figure *figure = gallery->at[0];
    if (gallery->count > 1)
        sx_sentence(&input->notes, arena,
                    "This is the first of %s; --figure NAME or --x draws another.",
                    names_in(arena, gallery));
    /* A paper sets its own caption, which should still say what the figure holds fixed. */
    if ((options->changes.title || options->layout.height > 0) && *sx_or_empty(figure->caption))
        sx_sentence(&input->notes, arena, "For its caption: %s", figure->caption);
    if (options->changes.title || options->layout.height > 0)
        figure->sentence = figure->caption = NULL;
    sx_image image;
    SX_TRY(sx_render(figure, options->layout, &image, error));
    add_file(arena, files, options->out, image);
    const char *points = sx_figure_points(figure);
    int stem = (int)(strrchr(options->out, '.') - options->out);
    if (options->points)
        add_file(arena, files, SX_PHRASE(arena, "%.*s.csv", stem, options->out),
                 (sx_image){points, strlen(points)});
    return SX_OK;
}

static sx_status draw_page(sx_report_input *input, const sx_gallery *gallery,
                           const sx_report_options *options, file_list *files, sx_error *error) {
    sx_arena *arena = input->arena;
    bool folder = options->shape == SX_OUT_FOLDER;
    sx_image image;
    for (size_t i = 0; folder && i < gallery->count; i++) {
        const char *name =
            sx_joined(arena, gallery->at[i]->name, ".", sx_image_formats[options->layout.format]);
        SX_TRY(sx_render(gallery->at[i], options->layout, &image, error));
        add_file(arena, files, in_folder(arena, options->out, name), image);
    }
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    SX_TRY(sx_page_text(&(sx_page){input, options->sources, *gallery, files->at}, &image, error));
    add_file(arena, files, folder ? in_folder(arena, options->out, "index.html") : options->out,
             image);
    return SX_OK;
}

static sx_status save(sx_arena *arena, file_list files, const sx_report_options *options,
                      sx_texts *paths, sx_error *error) {
    for (size_t i = 0; i < files.count && !arena->failed; i++) {
        SX_TRY(sx_output_allowed(files.at[i].path, options->replace, options->inputs,
                                 options->input_count, error));
        sx_place_of(paths, arena, files.at[i].path);
    }
    bool folder = options->shape == SX_OUT_FOLDER && !arena->failed;
    sx_texts stale = folder ? sx_stale_files(arena, *paths) : (sx_texts){0};
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < files.count; i++)
        SX_TRY(sx_image_save(files.at[i].content, files.at[i].path, options->replace, error));
    for (size_t i = 0; i < stale.count; i++)
        if (unlink(stale.at[i]) != 0 && errno != ENOENT)
            return SX_FAIL(error, SX_ERR_SYSTEM, "cannot remove the earlier report's %s: %s",
                           stale.at[i], strerror(errno));
    return SX_OK;
}

sx_status sx_report_write(sx_results *results, const sx_report_options *options, sx_report *report,
                          sx_error *error) {
    SX_TRY(sx_gnuplot_present(error));
    sx_arena *arena = &results->arena;
    sx_report_input input = {arena, sx_analyse(arena, results->files, results->file_count),
                             .decision_maps = options->decision_maps};
    sx_gallery gallery;
    SX_TRY(choose_figures(&input, options, &gallery, error));
    for (size_t i = 0; i < gallery.count; i++)
        SX_TRY(sx_change_figure(gallery.at[i], &options->changes, error));
    file_list files = {0};
    SX_TRY((options->shape == SX_OUT_FIGURE ? draw_figure : draw_page)(&input, &gallery, options,
                                                                       &files, error));
    *report = (sx_report){.notes = input.notes};
    return save(arena, files, options, &report->paths, error);
}
