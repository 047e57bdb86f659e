/* Machine over machine, backend over backend, and many threads over one. */
#include "report/plot/figures/chart.h"
#include "report/plot/figures/kinds.h"
#include "report/plot/wording.h"

static sx_chart speedup_chart(sx_arena *arena, const sx_contrast *contrast) {
    const char *base = sx_value_phrase(arena, contrast->base, contrast->factor);
    return (sx_chart){.title = SX_PHRASE(arena, "Speedup over %s", base),
                      .y = contrast->measure,
                      .along = contrast->factor};
}

sx_figure *sx_figure_speedup(sx_arena *arena, const sx_contrast *contrast, sx_rows ratios) {
    sx_chart chart = speedup_chart(arena, contrast);
    chart.pooled = true;
    return sx_chart_figure(arena, ratios, &chart);
}

sx_figure *sx_figure_speedup_detail(sx_arena *arena, const sx_contrast *contrast, sx_rows ratios) {
    const sx_column candidates[] = {SX_SETTING(ROWS), SX_SETTING(DIMS), SX_SETTING(THREADS),
                                    SX_SETTING(DATA)};
    sx_chart chart = speedup_chart(arena, contrast);
    for (size_t i = 0; i < SX_COUNT(candidates); i++)
        if (sx_varies_in_an_experiment(arena, ratios, candidates[i])) {
            chart.along = candidates[i];
            chart.title =
                SX_PHRASE(arena, "%s, by %s", chart.title, sx_column_title(arena, chart.along));
            return sx_chart_figure(arena, ratios, &chart);
        }
    return NULL;
}

sx_figure *sx_figure_speedup_threads(sx_arena *arena, const sx_contrast *contrast, sx_rows ratios) {
    sx_chart chart = speedup_chart(arena, contrast);
    if (sx_row_reads(contrast->base, contrast->factor, "1"))
        chart.guide = (sx_measure){contrast->factor, "ideal", SX_UNIT_RATIO};
    return sx_rows_vary(ratios, chart.along) ? sx_chart_figure(arena, ratios, &chart) : NULL;
}
