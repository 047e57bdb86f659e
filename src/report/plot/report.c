#include "report/plot/report.h"

#include <string.h>

#include "base/output.h"
#include "report/plot/leftovers.h"
#include "report/plot/page/page.h"

static sx_status claim(sx_arena *arena, const sx_report_options *options, const char *file,
                       const char **path, sx_error *error) {
    size_t length = strlen(options->folder);
    bool closed = length > 0 && options->folder[length - 1] == '/';
    *path = sx_joined(arena, options->folder, closed ? "" : "/", file);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    return sx_output_allowed(*path, options->replace, options->inputs, options->input_count, error);
}

static sx_status choose_figures(sx_study *study, sx_figure_request custom, sx_gallery *gallery,
                                sx_error *error) {
    if (custom.x || custom.y || custom.by)
        return sx_custom_gallery(study, custom, gallery, error);
    *gallery = sx_gallery_of(study);
    if (gallery->count == 0)
        sx_study_note(study, "No cell finished, so there is nothing to draw.");
    return study->arena->failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

static sx_status render(sx_page_figure *shown, sx_image_format format, sx_error *error) {
    SX_TRY(sx_render(shown->figure, SX_IMAGE_SVG, SX_LAYOUT_WIDE, &shown->wide, error));
    SX_TRY(sx_render(shown->figure, SX_IMAGE_SVG, SX_LAYOUT_NARROW, &shown->narrow, error));
    shown->own = shown->wide;
    return format == SX_IMAGE_SVG
               ? SX_OK
               : sx_render(shown->figure, format, SX_LAYOUT_WIDE, &shown->own, error);
}

static sx_status save_page(const sx_study *study, const sx_page_figure *figures,
                           const sx_report *report, bool replace, sx_error *error) {
    sx_output output;
    SX_TRY(sx_output_open(&output, report->page, replace, error));
    sx_status status = sx_page_write(output.stream, study, figures, report->figure_count, error);
    if (status == SX_OK)
        return sx_output_commit(&output, error);
    sx_output_abandon(&output);
    return status;
}

sx_status sx_report_write(sx_arena *arena, sx_rows rows, const sx_report_options *options,
                          sx_report *report, sx_error *error) {
    SX_TRY(claim(arena, options, "index.html", &report->page, error));
    SX_TRY(sx_gnuplot_present(error));
    sx_study study = sx_study_of(arena, rows, options->refitter);
    sx_gallery gallery;
    SX_TRY(choose_figures(&study, options->custom, &gallery, error));
    report->figure_count = gallery.count;
    report->notes = study.notes;

    sx_page_figure shown[SX_MAX_FIGURES];
    for (size_t i = 0; i < gallery.count; i++) {
        shown[i] = (sx_page_figure){gallery.at[i].figure,
                                    .file = SX_PHRASE(arena, "%s.%s", gallery.at[i].name,
                                                      sx_image_formats[options->format])};
        SX_TRY(claim(arena, options, shown[i].file, &report->figures[i], error));
        SX_TRY(render(&shown[i], options->format, error));
    }
    sx_leftovers leftovers = sx_leftovers_of(arena, report);
    for (size_t i = 0; i < gallery.count; i++)
        SX_TRY(sx_image_save(shown[i].own, report->figures[i], options->replace, error));
    SX_TRY(save_page(&study, shown, report, options->replace, error));
    return sx_leftovers_remove(&leftovers, error);
}
