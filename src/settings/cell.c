#include "settings/cell.h"

#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "base/text.h"
#include "data/problem.h"
#include "model/params.h"

sx_cell sx_cell_blank(void) {
    return (sx_cell){
        .experiment = "", .data = sx_data_settings_default(), .params = sx_params_default(SX_PLA)};
}

bool sx_cell_applies(const sx_cell *cell, sx_setting_id id) {
    const sx_scope *scope = sx_settings[id].scope;
    return !scope || scope->holds(cell);
}

static bool decided_by_means(const sx_cell *cell, sx_setting_id id) {
    return sx_settings[id].follows_means && cell->data.means;
}

static bool decided_by_algorithm(const sx_cell *cell, sx_setting_id id) {
    return id == SX_SETTING_BACKEND && !sx_has_backend(cell->params.algorithm, SX_BACKEND_SIMD);
}

bool sx_cell_is_open(const sx_cell *cell, sx_setting_id id) {
    return sx_cell_applies(cell, id) && !decided_by_means(cell, id) &&
           !decided_by_algorithm(cell, id);
}

const char *sx_cell_why_unused(sx_arena *arena, const sx_cell *cell, sx_setting_id id) {
    const sx_setting *setting = &sx_settings[id];
    if (!sx_cell_applies(cell, id))
        return sx_arena_printf(arena, "%s has no effect: it applies only to %s", setting->name,
                               setting->scope->text);
    if (decided_by_means(cell, id))
        return sx_arena_printf(arena, "%s has no effect: means decides it", setting->name);
    if (decided_by_algorithm(cell, id))
        return sx_arena_printf(arena, "backend has no effect: %s runs only on reference",
                               sx_algorithm_names[cell->params.algorithm]);
    return NULL;
}

/* Enums are stored as ints. */
_Static_assert(sizeof(sx_kernel) == sizeof(int), "an enum is as wide as an int");

static void store(sx_cell *cell, const sx_setting *setting, sx_value value) {
    void *field = (char *)cell + setting->offset;
    if (setting->type >= SX_TYPE_TEXT)
        *(const char **)field = value.text;
    else if (setting->type == SX_TYPE_REAL)
        *(double *)field = value.real;
    else if (setting->type == SX_TYPE_COUNT)
        *(uint64_t *)field = value.whole;
    else if (setting->type == SX_TYPE_FLAG)
        *(bool *)field = value.whole;
    else
        *(int *)field = (int)value.whole;
}

static sx_value load(const sx_cell *cell, const sx_setting *setting) {
    const void *field = (const char *)cell + setting->offset;
    if (setting->type >= SX_TYPE_TEXT)
        return (sx_value){.text = *(const char *const *)field};
    if (setting->type == SX_TYPE_REAL)
        return (sx_value){.real = *(const double *)field};
    if (setting->type == SX_TYPE_COUNT)
        return (sx_value){.whole = *(const uint64_t *)field};
    if (setting->type == SX_TYPE_FLAG)
        return (sx_value){.whole = *(const bool *)field};
    return (sx_value){.whole = (uint64_t) * (const int *)field};
}

static void set_backend(sx_cell *cell, sx_value value) {
    bool ours = value.whole < SX_BACKEND_COUNT;
    cell->params.backend = ours ? (sx_backend)value.whole : SX_BACKEND_SIMD;
    cell->outside = ours ? NULL : value.text;
    cell->threads = value.whole == SX_BACKEND_REFERENCE ? 1 : SX_THREADS_AUTO;
}

static uint64_t *content_of(sx_cell *cell, sx_setting_id id) {
    return (uint64_t *)(void *)((char *)cell + sx_settings[id].content_offset);
}

static bool names_file(const sx_cell *cell, sx_setting_id id) {
    return sx_settings[id].type == SX_TYPE_PATH && cell->text[id] &&
           (id != SX_SETTING_DATA || sx_data_kind_of(cell->data.data) == SX_DATA_FILE);
}

void sx_cell_set(sx_cell *cell, sx_setting_id id, sx_value value) {
    cell->text[id] = value.text;
    store(cell, &sx_settings[id], value);
    if (sx_settings[id].type == SX_TYPE_PATH)
        *content_of(cell, id) = value.whole;
    if (id == SX_SETTING_ALGORITHM)
        cell->params = sx_params_default((sx_algorithm)value.whole);
    else if (id == SX_SETTING_BACKEND)
        set_backend(cell, value);
    else if (id == SX_SETTING_COPIES && cell->copies)
        cell->threads = 1;
    else if (id == SX_SETTING_SEED)
        cell->params.seed = value.whole;
}

sx_status sx_cell_get(sx_arena *arena, const sx_cell *cell, sx_setting_id id, sx_value *value,
                      sx_error *error) {
    const sx_setting *setting = &sx_settings[id];
    sx_cell resolved = *cell;
    if (setting->resolved)
        resolved.params = sx_params_resolve(cell->params, 1, 1);
    if (decided_by_means(cell, id)) {
        resolved.data = sx_data_settings_default();
        resolved.data.means = cell->data.means;
        SX_TRY(sx_data_settings_resolve(&resolved.data, error));
    }
    *value = load(&resolved, setting);
    return setting->type >= SX_TYPE_TEXT ? SX_OK : sx_value_spell(arena, id, value, error);
}

/* NULL where the default is what the field holds already. */
static const char *preset_of(const sx_cell *cell, sx_setting_id id, sx_purpose purpose) {
    const sx_setting *setting = &sx_settings[id];
    if (decided_by_algorithm(cell, id))
        return sx_backend_names[SX_BACKEND_REFERENCE];
    if (setting->train_preset && purpose == SX_FOR_TRAIN)
        return setting->train_preset;
    if (setting->other_preset && setting->other_scope->holds(cell))
        return setting->other_preset;
    return setting->preset;
}

sx_status sx_cell_defaults(sx_arena *arena, const sx_cell *cell, sx_setting_id id,
                           sx_purpose purpose, sx_list *list, sx_error *error) {
    if (id == SX_SETTING_FOLD) {
        const char *each = sx_arena_printf(arena, "1..%" PRIu64, cell->data.folds);
        if (!each)
            return SX_OUT_OF_MEMORY(error);
        return sx_list_parse(arena, id, each, list, error);
    }
    const char *preset = preset_of(cell, id, purpose);
    if (preset)
        return sx_list_parse(arena, id, preset, list, error);
    *list = (sx_list){SX_NEW(arena, sx_value, 1), 1};
    if (!list->values)
        return SX_OUT_OF_MEMORY(error);
    return sx_cell_get(arena, cell, id, list->values, error);
}

sx_status sx_cell_check(const sx_cell *cell, sx_error *error) {
    if (cell->data.rows == 0 && sx_data_kind_of(cell->data.data) != SX_DATA_FILE)
        return SX_FAIL(error, SX_ERR_INPUT, "rows = all is for files: give %s data a number",
                       cell->data.data);
    sx_data_settings data = cell->data;
    return sx_data_settings_resolve(&data, error);
}

/* A value is read even where it does not apply, so that a mistake in it never goes unseen. */
static sx_status set_from_text(sx_arena *arena, sx_cell *cell, sx_setting_id id, const char *text,
                               sx_purpose purpose, sx_error *error) {
    sx_value value = {0};
    if (sx_given(text))
        SX_TRY(sx_value_parse(arena, id, text, &value, error));
    if (!sx_cell_applies(cell, id))
        return SX_OK;
    if (!sx_given(text) || !sx_cell_is_open(cell, id)) {
        sx_list defaults;
        SX_TRY(sx_cell_defaults(arena, cell, id, purpose, &defaults, error));
        value = defaults.values[0];
    }
    sx_cell_set(cell, id, value);
    return SX_OK;
}

sx_status sx_cell_from_texts(sx_arena *arena, const char *const texts[SX_SETTING_COUNT],
                             sx_purpose purpose, sx_cell *cell, sx_error *error) {
    *cell = sx_cell_blank();
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        SX_TRY(set_from_text(arena, cell, id, texts[id], purpose, error));
    return sx_cell_check(cell, error);
}

sx_status sx_cell_hash_files(sx_cell *cell, sx_error *error) {
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (names_file(cell, id))
            SX_TRY(sx_content_hash(cell->text[id], content_of(cell, id), error));
    return SX_OK;
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return sx_hash(hash, text, strlen(text));
}

static uint64_t hash_setting(uint64_t hash, const sx_cell *cell, sx_setting_id id) {
    hash = hash_text(hash, sx_settings[id].name);
    if (names_file(cell, id))
        return sx_hash(hash, (const char *)cell + sx_settings[id].content_offset, sizeof(uint64_t));
    return hash_text(hash, cell->text[id]);
}

static bool is_in_id(const sx_cell *cell, sx_setting_id id) {
    const sx_setting *setting = &sx_settings[id];
    return cell->text[id] && !setting->effort && !sx_same_text(cell->text[id], setting->implied);
}

uint64_t sx_cell_id(const sx_cell *cell) {
    uint64_t hash = 0;
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (is_in_id(cell, id))
            hash = hash_setting(hash, cell, id);
    return hash;
}

uint64_t sx_cell_data_key(const sx_cell *cell) {
    uint64_t hash = 0;
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (cell->text[id] && sx_setting_shapes_data(id))
            hash = hash_setting(hash, cell, id);
    return hash;
}
