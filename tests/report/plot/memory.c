#include <string.h>

#include "allocation/failing.h"
#include "base/hash.h"
#include "report/plot/figures/gallery.h"
#include "report/plot/page/page.h"
#include "support/made_up_sweeps.h"
#include "support/support.h"

static sx_status digest_script(const sx_figure *figure, uint64_t *digest, sx_error *error) {
    const char *script;
    SX_TRY(sx_figure_script(figure, (sx_plot_layout){0}, &script, error));
    *digest = sx_hash(*digest, script, strlen(script));
    return SX_OK;
}

/* All of a report but gnuplot, which would take too long to run at every allocation. */
static sx_status describe_report(const void *rows, uint64_t *digest, sx_error *error) {
    sx_arena arena = {0};
    sx_report_input input = {
        .arena = &arena,
        .analysis =
            sx_analyse(&arena, &(sx_results_file){.path = "", .rows = *(const sx_rows *)rows}, 1)};
    sx_gallery gallery = sx_gallery_of(&input, true);
    sx_image page;
    sx_status status = sx_page_text(&(sx_page){&input, .sources = ""}, &page, error);
    *digest = gallery.count;
    if (status == SX_OK)
        status = digest_script(gallery.at[0], digest, error);
    sx_arena_free(&arena);
    return status;
}

Test(plot_memory, any_allocation_may_fail, .timeout = 300) {
    const char *sweep = "algorithm = pla, smo\nrows = 100, 200\ndims = 3\nseparation = 1, 2\n";
    sx_rows rows = both(made_up_rows("a", sweep, NULL),
                        made_up_rows("b", "algorithm = pla\nrows = 100\ndims = 3\n", NULL));
    fail_each_allocation("report", describe_report, &rows);
}
