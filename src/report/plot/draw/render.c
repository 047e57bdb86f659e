#include "report/plot/draw/render.h"

#include <string.h>
#include <strings.h>

#include "base/output.h"
#include "base/process.h"

const char *const sx_image_formats[SX_IMAGE_FORMAT_COUNT + 1] = {"svg", "png", "pdf", NULL};

static const double EXIT_GRACE = 30;

sx_image_format sx_image_format_of(const char *path) {
    const char *dot = strrchr(path, '.');
    size_t format = 0;
    while (sx_image_formats[format] && !(dot && strcasecmp(dot + 1, sx_image_formats[format]) == 0))
        format++;
    return (sx_image_format)format;
}

/* gnuplot echoes the offending line before its complaint, which comes last. */
static const char *complaint(sx_received *err) {
    if (!err->bytes)
        return "it gave no reason";
    while (err->size > 0 && err->bytes[err->size - 1] == '\n')
        err->bytes[--err->size] = '\0';
    const char *line = strrchr(err->bytes, '\n');
    line = line ? line + 1 : err->bytes;
    return line + strspn(line, " \t");
}

/* Leaves the output in `gnuplot`, which the caller frees. */
static sx_status run_gnuplot(sx_process *gnuplot, const char *script, sx_error *error) {
    /* -d passes over the user's start-up file, which could change a figure. gnuplot reads its own
     * standard input a byte at a time, and a pipe that it opens in blocks. */
    sx_launch launch = {.argv = (const char *const[]){"gnuplot", "-d", "-e", "load '< cat'", NULL},
                        .capture_errors = true};
    sx_status started = sx_process_start(gnuplot, &launch, error);
    if (started == SX_ERR_UNSUPPORTED)
        return SX_FAIL(error, SX_ERR_SYSTEM,
                       "figures need gnuplot, which is not on PATH; install it with "
                       "`sudo apt install gnuplot-nox` (Debian, Ubuntu), `sudo dnf install "
                       "gnuplot` (Fedora) or `brew install gnuplot` (macOS)");
    SX_TRY(started);
    sx_exchange exchange = {.input = script, .input_size = strlen(script)};
    SX_TRY(sx_process_exchange(gnuplot, &exchange, error));
    if (sx_process_wait(gnuplot, EXIT_GRACE) != 0)
        return SX_FAIL(error, SX_ERR_SYSTEM, "gnuplot failed: %s", complaint(&gnuplot->err));
    return SX_OK;
}

sx_status sx_gnuplot_present(sx_error *error) {
    sx_process gnuplot = {0};
    sx_status status = run_gnuplot(&gnuplot, "\n", error);
    sx_process_free(&gnuplot);
    return status;
}

sx_status sx_render(const sx_figure *figure, sx_plot_layout layout, sx_image *image,
                    sx_error *error) {
    const char *script;
    SX_TRY(sx_figure_script(figure, layout, &script, error));
    sx_process gnuplot = {0};
    sx_status status = run_gnuplot(&gnuplot, script, error);
    sx_received out = gnuplot.out;
    *image = (sx_image){sx_arena_text(figure->arena, sx_or_empty(out.bytes), out.size), out.size};
    sx_process_free(&gnuplot);
    SX_TRY(status);
    if (image->size == 0)
        return SX_FAIL(error, SX_ERR_SYSTEM, "gnuplot drew nothing");
    return image->bytes ? SX_OK : SX_OUT_OF_MEMORY(error);
}

sx_status sx_image_save(sx_image image, const char *path, bool replace, sx_error *error) {
    sx_output output;
    SX_TRY(sx_output_open(&output, path, replace, error));
    fwrite(image.bytes, 1, image.size, output.stream);
    return sx_output_commit(&output, error);
}
