/* A whole comparison, from top to bottom. */
#include "report/compare/parts.h"

enum { MOST_ANSWERS = 2, FEW_ITEMS = 3, MORE_ITEMS = 5 };

static void print_tables(sx_document *document, const sx_comparison *comparison,
                         const sx_comparison_layout *layout) {
    bool timed = comparison->total.count > 0;
    if (comparison->modes)
        sx_print_by_workload(document, comparison);
    if (timed && (layout->details || !comparison->modes))
        sx_print_by_algorithm(document, comparison, false);
    if (layout->details && comparison->rival_count > 1)
        sx_print_by_algorithm(document, comparison, true);
    if (timed && layout->details)
        sx_print_by_settings(document, comparison);
    if (timed && layout->every_cell)
        sx_print_cells(document, comparison);
    size_t most = layout->details ? MORE_ITEMS : FEW_ITEMS;
    sx_print_other_work(document, comparison, most);
    sx_print_left_out(document, comparison, most);
    if (timed && layout->details)
        sx_print_differences(document, comparison);
}

/* Of several, sets aside those with no ratio, as for too many threads, and names their sides. */
static sx_comparisons with_ratios(sx_arena *arena, const sx_comparisons *all, const char **names) {
    sx_comparisons kept = {SX_NEW(arena, sx_comparison, all->count), 0};
    *names = "";
    for (size_t c = 0; kept.at && c < all->count; c++) {
        if (all->count > 1 && all->at[c].pairing.pair_count == 0)
            *names = sx_joined(arena, *names, ", ", all->at[c].other);
        else
            kept.at[kept.count++] = all->at[c];
    }
    return kept;
}

/* All the answers come before any table. Many answers are a table themselves. */
static void print_comparisons(sx_document *document, const sx_comparisons *all,
                              const sx_comparison_layout *layout) {
    const char *untimed;
    sx_comparisons timed = with_ratios(document->arena, all, &untimed);
    const sx_comparison *end = timed.at + timed.count;
    bool in_full = layout->details || layout->every_cell;
    bool tabulated = timed.count > MOST_ANSWERS && !in_full;
    sx_texts notes = {0};
    for (const sx_comparison *comparison = timed.at; comparison < end; comparison++) {
        if (tabulated)
            sx_add_new_sentences(&notes, document->arena, comparison->notes);
        else
            sx_say_each(document, SX_HEADING, comparison->answer);
    }
    if (tabulated || (timed.count > 1 && document->format == SX_AS_LATEX))
        sx_print_comparison_table(document, &timed);
    sx_say_each(document, SX_HEADING, notes);
    if (*untimed)
        sx_say(document, SX_HEADING, "No cell has a time both in the base and for %s.", untimed);
    for (const sx_comparison *comparison = timed.at; comparison < end; comparison++)
        if (in_full || timed.count == 1)
            print_tables(document, comparison, layout);
    if (!in_full && document->format == SX_AS_TEXT)
        sx_say(document, SX_HEADING,
               "--details adds more tables and what differed; --cells, every cell.");
}

sx_status sx_print_comparisons(FILE *stream, const sx_comparisons *comparisons,
                               const sx_comparison_layout *layout, sx_error *error) {
    sx_arena arena = {0};
    sx_document document = {stream, &arena, .format = layout->format};
    if (layout->format >= SX_AS_JSON)
        sx_export_comparisons(&document, comparisons);
    else
        print_comparisons(&document, comparisons, layout);
    bool failed = arena.failed;
    sx_arena_free(&arena);
    return failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}
