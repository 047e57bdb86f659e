#include "data/formats/table.h"

#include "data/formats/formats.h"

static sx_status revise_plan(sx_table *table, sx_raw_rows *rows, bool *changed, sx_error *error) {
    sx_table_revise_point(table, changed);
    if (!*changed)
        sx_table_revise_types(table, changed);
    if (!*changed && !table->label_settled)
        SX_TRY(sx_table_revise_label(table, rows, changed, error));
    return table->arena.failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

static sx_status read_body(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    const char *name = table->source->name;
    for (bool changed = true; changed;) {
        changed = false;
        SX_TRY(sx_table_parse(table, rows, error));
        if (!rows->x.rows)
            return SX_FAIL(error, SX_ERR_INPUT, "%s: there are no rows of data", name);
        SX_TRY(sx_in_file(name, revise_plan(table, rows, &changed, error), error));
    }
    size_t comments = 0;
    for (size_t i = 0; i < table->chunks.count; i++)
        comments += table->chunks.items[i].comments;
    if (comments)
        SX_ROWS_NOTE(rows, "passed over %zu comment%s among the rows", comments,
                     sx_plural(comments));
    return SX_OK;
}

static sx_status classify(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    sx_status status = sx_chunks_classify(&table->chunks, rows, error);
    if (status == SX_OK || table->label == SX_NO_COLUMN)
        return sx_in_file(table->source->name, status, error);
    sx_error_prefix(error, "%s, label %s: ", table->source->name,
                    sx_table_column_text(table, table->label));
    return status;
}

static sx_status read_in_steps(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    const char *name = table->source->name;
    SX_TRY(sx_table_collapse_schema(table, error));
    SX_TRY(sx_table_read_head(table, rows, error));
    SX_TRY(sx_in_file(name, sx_table_plan(table, rows, error), error));
    SX_TRY(sx_table_refuse_total(table, error));
    SX_TRY(sx_table_check_marks(table, error));
    SX_TRY(read_body(table, rows, error));
    SX_TRY(sx_table_refuse_header_rows(table, error));
    if (!table->schema)
        SX_TRY(sx_in_file(name, sx_table_choose_features(table, rows, error), error));
    SX_TRY(sx_table_refuse_faults(table, rows, error));
    SX_TRY(sx_in_file(name, sx_table_check_places(table, rows, error), error));
    SX_TRY(sx_table_encode(table, rows, error));
    if (table->dialect.point == ',')
        rows->reading.format =
            SX_PHRASE(&rows->arena, "%s, with decimal commas", rows->reading.format);
    return classify(table, rows, error);
}

sx_status sx_table_read(sx_table *table, sx_raw_rows *rows, sx_error *error) {
    sx_status status = read_in_steps(table, rows, error);
    if (table->arena.failed)
        status = SX_OUT_OF_MEMORY(error);
    sx_table_free_body(table);
    sx_arena_free(&table->arena);
    return status;
}

sx_status sx_read_table(const sx_request *request, const sx_source *source, sx_raw_rows *rows,
                        sx_error *error) {
    return sx_table_read(&(sx_table){.request = request, .source = source}, rows, error);
}
