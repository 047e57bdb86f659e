#include "settings/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/prose.h"
#include "base/text.h"
#include "model/params.h"
#include "settings/describe.h"
#include "settings/paths.h"
#include "settings/product.h"

typedef struct {
    const char *name, *where;
    const sx_product *cells;
    size_t first; /* the place of its first cell among all of the plan's */
} experiment;

struct sx_plan {
    sx_arena arena;
    sx_sweep_file file;
    sx_layer options;
    sx_known_files files;

    experiment *experiments;
    size_t experiment_count, places;
    uint32_t *kept; /* the places of the cells that are not repeats */
    size_t count;

    const char **notes;
    size_t note_count, note_capacity;
};

static sx_status placed(sx_status status, const char *where, sx_error *error) {
    if (status != SX_OK && where)
        sx_error_prefix(error, "%s: ", where);
    return status;
}

/* Each outside backend takes the spelling of its section. */
static sx_status match_solvers(const sx_plan *plan, const sx_entry *backends, sx_error *error) {
    for (size_t i = 0; i < backends->list.count; i++) {
        sx_value *backend = &backends->list.values[i];
        if (backend->whole < SX_BACKEND_COUNT)
            continue;
        const sx_outside_solver *solver = sx_plan_solver(plan, backend->text);
        if (solver) {
            backend->text = solver->name;
            continue;
        }
        sx_guess guess = {.typed = backend->text};
        for (size_t j = 0; j < SX_BACKEND_COUNT; j++)
            sx_guess_offer(&guess, sx_backend_names[j]);
        for (size_t j = 0; j < plan->file.solver_count; j++)
            sx_guess_offer(&guess, plan->file.solvers[j].name);
        if (guess.best)
            return SX_FAIL(error, SX_ERR_INPUT, "%s: unknown backend '%.60s': did you mean %s?",
                           backends->where, backend->text, guess.best);
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s: unknown backend '%.60s': it takes %s, or the NAME of a section "
                       "[solver NAME]",
                       backends->where, backend->text, sx_setting_takes(SX_SETTING_BACKEND).text);
    }
    return SX_OK;
}

/* Ties the layer's values to files and solvers, but for those that an option replaces. */
static sx_status bind_layer(sx_plan *plan, const sx_layer *layer, sx_path_rule rule,
                            const char *origin, sx_error *error) {
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++) {
        sx_entry *entry = layer->entries[id];
        if (!entry || (layer != &plan->options && plan->options.entries[id]))
            continue;
        if (sx_settings[id].type == SX_TYPE_PATH)
            SX_TRY(
                placed(sx_locate_files(&plan->arena, &plan->files, id, entry, rule, origin, error),
                       entry->where, error));
        /* A results file names outside solvers and defines none. */
        if (id == SX_SETTING_BACKEND && rule != SX_PATHS_HERE_OR_BESIDE)
            SX_TRY(match_solvers(plan, entry, error));
    }
    return SX_OK;
}

static sx_status read_options(sx_plan *plan, const char *const *options, sx_error *error) {
    for (sx_setting_id id = 0; options && id < SX_SETTING_COUNT; id++) {
        char name[SX_OPTION_NAME];
        if (options[id])
            SX_TRY(sx_layer_set(&plan->arena, &plan->options, id, options[id], true,
                                sx_arena_printf(&plan->arena, "--%s", sx_setting_option(id, name)),
                                error));
    }
    return bind_layer(plan, &plan->options, SX_PATHS_HERE, NULL, error);
}

static sx_status reserve_experiments(sx_plan *plan, size_t count, sx_error *error) {
    plan->experiments = SX_NEW(&plan->arena, experiment, count);
    return plan->experiments ? SX_OK : SX_OUT_OF_MEMORY(error);
}

static sx_status add_experiment(sx_plan *plan, const sx_layer *own, sx_error *error) {
    sx_layer layer = *own;
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++) {
        if (plan->options.entries[id])
            layer.entries[id] = plan->options.entries[id];
        else if (!layer.entries[id])
            layer.entries[id] = plan->file.top.entries[id];
    }
    experiment *added = &plan->experiments[plan->experiment_count++];
    *added = (experiment){own->name, own->where, .first = plan->places};
    SX_TRY(placed(sx_product_build(&plan->arena, &layer, &added->cells, error), own->where, error));
    plan->places += sx_product_count(added->cells);
    if (plan->places > SX_MAX_CELLS)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s: a sweep may have at most 1M cells, and here it reaches %zu: split it",
                       own->where, plan->places);
    return SX_OK;
}

static sx_status add_notes(sx_plan *plan, const sx_layer *layer, sx_error *error) {
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++) {
        const sx_entry *entry = layer->entries[id];
        if (!entry || entry->used || !entry->unused)
            continue;
        const char *note = sx_arena_printf(&plan->arena, "%s: %s", entry->where, entry->unused);
        if (!note || !sx_reserve(&plan->notes, &plan->note_capacity, plan->note_count + 1,
                                 sizeof *plan->notes))
            return SX_OUT_OF_MEMORY(error);
        plan->notes[plan->note_count++] = note;
    }
    return SX_OK;
}

static void cell_of(const experiment *source, size_t place, sx_cell *cell) {
    *cell = sx_cell_blank();
    cell->experiment = source->name;
    sx_product_cell(source->cells, place - source->first, cell);
}

/* Adds to an open-addressed set that has room. False if the hash was in it. */
static bool is_new(uint64_t *set, size_t slots, uint64_t hash) {
    hash |= 1; /* 0 is an empty slot */
    size_t slot = (hash >> 1) % slots;
    while (set[slot] && set[slot] != hash)
        slot = (slot + 1) % slots;
    bool was_absent = !set[slot];
    set[slot] = hash;
    return was_absent;
}

/* Checks each cell, and keeps the first of any that are equal within an experiment: lists may
 * overlap, and an option may make results rows alike. */
static sx_status select_cells(sx_plan *plan, sx_error *error) {
    plan->kept = SX_NEW(&plan->arena, uint32_t, plan->places);
    size_t slots = 2 * plan->places;
    uint64_t *seen = calloc(slots, sizeof *seen);
    sx_status status = plan->arena.failed || !seen ? SX_OUT_OF_MEMORY(error) : SX_OK;
    const experiment *source = plan->experiments;
    for (size_t place = 0; status == SX_OK && place < plan->places; place++) {
        if (place == source->first + sx_product_count(source->cells))
            source++;
        sx_cell cell;
        cell_of(source, place, &cell);
        status = placed(sx_cell_check(&cell, error), source->where, error);
        if (is_new(seen, slots, sx_hash(sx_cell_id(&cell), source->name, strlen(source->name))))
            plan->kept[plan->count++] = (uint32_t)place;
    }
    free(seen);
    return status;
}

static sx_status plan_file(sx_plan *plan, const char *path, const char *const *options,
                           sx_error *error) {
    sx_sweep_file *file = &plan->file;
    if (path)
        SX_TRY(sx_sweep_file_read(&plan->arena, path, file, error));
    SX_TRY(read_options(plan, options, error));
    SX_TRY(bind_layer(plan, &file->top, SX_PATHS_BESIDE, path, error));
    SX_TRY(reserve_experiments(plan, file->experiment_count + 1, error));
    for (size_t i = 0; i < file->experiment_count; i++) {
        SX_TRY(bind_layer(plan, &file->experiments[i], SX_PATHS_BESIDE, path, error));
        SX_TRY(add_experiment(plan, &file->experiments[i], error));
        SX_TRY(add_notes(plan, &file->experiments[i], error));
    }
    if (file->experiment_count == 0)
        SX_TRY(add_experiment(plan, &(sx_layer){.name = "", .where = path}, error));
    return add_notes(plan, &file->top, error);
}

static sx_status add_row(sx_plan *plan, const char *path, const sx_plan_row *row, size_t number,
                         sx_error *error) {
    sx_layer layer = {sx_arena_printf(&plan->arena, "%s", sx_or_empty(row->experiment)),
                      sx_arena_printf(&plan->arena, "%s, row %zu", path, number),
                      {NULL}};
    if (plan->arena.failed)
        return SX_OUT_OF_MEMORY(error);
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (sx_given(row->texts[id]))
            SX_TRY(
                sx_layer_set(&plan->arena, &layer, id, row->texts[id], false, layer.where, error));
    SX_TRY(bind_layer(plan, &layer, SX_PATHS_HERE_OR_BESIDE, path, error));
    return add_experiment(plan, &layer, error);
}

static sx_status plan_rows(sx_plan *plan, const char *path, const sx_plan_row *rows, size_t count,
                           const char *const *options, sx_error *error) {
    if (count == 0)
        return SX_FAIL(error, SX_ERR_INPUT, "%s has no rows to run again", path);
    SX_TRY(read_options(plan, options, error));
    SX_TRY(reserve_experiments(plan, count, error));
    for (size_t i = 0; i < count; i++)
        SX_TRY(add_row(plan, path, &rows[i], i + 1, error));
    return SX_OK;
}

static sx_status finish(sx_plan **plan, sx_status status, sx_error *error) {
    if (status == SX_OK)
        status = add_notes(*plan, &(*plan)->options, error);
    if (status == SX_OK)
        status = select_cells(*plan, error);
    if (status != SX_OK) {
        sx_plan_free(*plan);
        *plan = NULL;
    }
    return status;
}

sx_status sx_plan_read(const char *path, const char *const options[SX_SETTING_COUNT],
                       sx_plan **plan, sx_error *error) {
    *plan = calloc(1, sizeof **plan);
    if (!*plan)
        return SX_OUT_OF_MEMORY(error);
    return finish(plan, plan_file(*plan, path, options, error), error);
}

sx_status sx_plan_replay(const char *path, const sx_plan_row *rows, size_t row_count,
                         const char *const options[SX_SETTING_COUNT], sx_plan **plan,
                         sx_error *error) {
    *plan = calloc(1, sizeof **plan);
    if (!*plan)
        return SX_OUT_OF_MEMORY(error);
    return finish(plan, plan_rows(*plan, path, rows, row_count, options, error), error);
}

size_t sx_plan_count(const sx_plan *plan) {
    return plan->count;
}

static int compare_place(const void *key, const void *item) {
    size_t place = *(const uint32_t *)key;
    const experiment *candidate = item;
    if (place < candidate->first)
        return -1;
    return place >= candidate->first + sx_product_count(candidate->cells);
}

void sx_plan_cell(const sx_plan *plan, size_t index, sx_cell *cell) {
    const uint32_t *place = &plan->kept[index];
    cell_of(bsearch(place, plan->experiments, plan->experiment_count, sizeof *plan->experiments,
                    compare_place),
            *place, cell);
}

const sx_outside_solver *sx_plan_solver(const sx_plan *plan, const char *name) {
    return sx_sweep_file_solver(&plan->file, name);
}

const char *sx_plan_note(const sx_plan *plan, size_t index) {
    return index < plan->note_count ? plan->notes[index] : NULL;
}

void sx_plan_free(sx_plan *plan) {
    if (!plan)
        return;
    sx_sweep_file_close(&plan->file);
    free(plan->files.files);
    free(plan->notes);
    sx_arena_free(&plan->arena);
    free(plan);
}
