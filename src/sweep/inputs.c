#include "sweep/inputs.h"

#include "base/prose.h"
#include "data/overwrite.h"
#include "data/problem.h"

typedef struct {
    const char *out;
    sx_notes *notes;
    sx_arena *arena;
    sx_data_cache *files;
} inspection;

static void note_once(const inspection *self, const char *path, const char *sentence) {
    sx_note_once(self->notes, self->arena,
                 SX_PHRASE(self->arena, "%s: %s", path, sx_or_empty(sentence)));
}

static const char *label_place(const sx_schema *schema, sx_arena *arena) {
    if (schema->label)
        return sx_arena_printf(arena, "label '%s', ", schema->label);
    return schema->label_column
               ? sx_arena_printf(arena, "label in column %zu, ", schema->label_column)
               : "";
}

static const char *classes_phrase(const sx_schema *schema, sx_arena *arena) {
    if (sx_schema_class_count(schema) > 2)
        return sx_arena_printf(arena, "%zu classes", sx_schema_class_count(schema));
    return sx_arena_printf(arena, "positive class '%s'", schema->positive);
}

static void note_reading(const inspection *self, const char *path, const sx_problem *problem) {
    const sx_schema *schema = &problem->schema;
    note_once(self, path,
              sx_arena_printf(
                  self->arena, "%s, %zu rows of %zu feature%s, %s%s, scale %s",
                  problem->reading.format, problem->reading.rows, schema->dims,
                  sx_plural(schema->dims), sx_or_empty(label_place(schema, self->arena)),
                  sx_or_empty(classes_phrase(schema, self->arena)), sx_scale_names[schema->scale]));
    for (size_t i = 0; i < problem->reading.notes.count; i++)
        note_once(self, path, problem->reading.notes.text[i]);
}

static sx_status inspect(const inspection *self, const sx_data_settings *data, sx_error *error) {
    if (sx_data_kind_of(data->data) != SX_DATA_FILE)
        return sx_problem_shape(data, NULL, NULL, &(sx_shape){0}, error);
    const char *paths[] = {data->data, data->read.labels, data->test, data->test_labels};
    for (size_t i = 0; self->out && i < SX_COUNT(paths); i++)
        SX_TRY(sx_refuse_overwriting_data(self->out, paths[i], error));
    sx_problem problem;
    SX_TRY(sx_problem_prepare(data, self->files, NULL, &problem, error));
    note_reading(self, data->data, &problem);
    sx_problem_free(&problem);
    return SX_OK;
}

/* Equal for the seeds and folds of one data set, of which the first stands for all. */
static uint64_t family_key(sx_cell cell) {
    cell.text[SX_SETTING_SEED] = cell.text[SX_SETTING_FOLD] = NULL;
    return sx_cell_data_key(&cell);
}

sx_status sx_inputs_check(const sx_sweep_state *state, const char *out, sx_notes *notes,
                          sx_arena *arena, sx_error *error) {
    inspection self = {out, notes, arena, sx_data_cache_new()};
    sx_status status = SX_OK;
    uint64_t previous = 0;
    for (size_t i = 0; i < state->count && status == SX_OK; i++) {
        sx_cell cell;
        sx_plan_cell(state->plan, state->entries[i].index, &cell);
        uint64_t key = family_key(cell);
        if (key != previous)
            status = inspect(&self, &cell.data, error);
        status = status == SX_ERR_MEMORY ? SX_OK : status;
        previous = key;
    }
    sx_data_cache_free(self.files);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    return status;
}
