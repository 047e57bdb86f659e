/* A whole comparison, from top to bottom. */
#include "report/compare/parts.h"

enum { MOST_ANSWERS = 2, FEW_ITEMS = 3, MORE_ITEMS = 5 };

static void print_tables(sx_document *document, const sx_comparison *comparison,
                         const sx_comparison_layout *layout) {
    bool timed = comparison->total.count > 0;
    if (comparison->modes)
        sx_print_by_workload(document, comparison);
    if (timed && (layout->details || !comparison->modes))
        sx_print_by_algorithm(document, comparison);
    if (timed && layout->details) {
        sx_print_by_rival(document, comparison);
        sx_print_by_experiment(document, comparison);
        sx_print_by_size(document, comparison);
        sx_print_lead_changes(document, comparison);
    }
    if (timed && layout->every_cell)
        sx_print_cells(document, comparison);
    size_t most = layout->details ? MORE_ITEMS : FEW_ITEMS;
    if (layout->details || !comparison->modes) /* the table by workload has every cell */
        sx_print_slowest(document, comparison, most);
    sx_print_other_work(document, comparison, most);
    sx_print_left_out(document, comparison, most);
    if (timed && layout->details)
        sx_print_differences(document, comparison);
}

static void print_sentences(sx_document *document, sx_sentences sentences) {
    for (size_t i = 0; i < sentences.count; i++)
        (i == 0 ? sx_say_heading : sx_say)(document, "%s", sentences.at[i]);
}

static bool all_skipped(const sx_comparison *comparison) {
    const sx_pairing *pairing = &comparison->pairing;
    size_t skipped = 0;
    for (size_t i = 0; i < pairing->left_out_count; i++) {
        const sx_row *other = pairing->left_out[i].other;
        if (other && other->status != SX_ROW_SKIPPED)
            return false;
        skipped += other != NULL;
    }
    return pairing->pair_count == 0 && skipped > 0;
}

/* Sets aside the sides that ran nowhere, such as too many threads, and names them. */
static sx_comparisons without_skipped(sx_arena *arena, const sx_comparisons *all,
                                      const char **skipped) {
    sx_comparisons kept = {SX_NEW(arena, sx_comparison, all->count), 0};
    *skipped = "";
    for (size_t m = 0; kept.at && m < all->count; m++) {
        if (all->count > 1 && all_skipped(&all->at[m]))
            *skipped = sx_joined(arena, *skipped, ", ", all->at[m].other);
        else
            kept.at[kept.count++] = all->at[m];
    }
    return kept;
}

/* All the answers come before any table. Many answers are a table themselves. */
static void print_comparisons(sx_document *document, const sx_comparisons *all,
                              const sx_comparison_layout *layout) {
    const char *skipped;
    sx_comparisons timed = without_skipped(document->arena, all, &skipped);
    const sx_comparison *end = timed.at + timed.count;
    bool in_full = layout->details || layout->every_cell;
    bool tabulated = timed.count > MOST_ANSWERS && !in_full;
    sx_sentences notes = {0};
    for (const sx_comparison *comparison = timed.at; comparison < end; comparison++) {
        if (tabulated)
            sx_add_new_sentences(&notes, document->arena, comparison->notes);
        else
            print_sentences(document, comparison->answer);
    }
    if (tabulated || (timed.count > 1 && document->format == SX_AS_LATEX))
        sx_print_comparison_table(document, &timed);
    print_sentences(document, notes);
    if (*skipped)
        sx_say_heading(document, "Skipped in every cell: %s.", skipped);
    for (const sx_comparison *comparison = timed.at; comparison < end; comparison++)
        if (in_full || timed.count == 1)
            print_tables(document, comparison, layout);
    if (!in_full && document->format == SX_AS_TEXT)
        sx_say_heading(document,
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
