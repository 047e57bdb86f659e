#include "settings/product.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const sx_product *chain;
    size_t first; /* the index of its first cell */
} fork_branch;

/* One link. NULL ends a chain, and counts as one cell. */
struct sx_product {
    sx_setting_id id;
    sx_list list;
    size_t cells;           /* from this link on */
    const sx_product *next; /* shared by all values, */
    fork_branch *branches;  /* unless there is one of these for each */
};

typedef struct {
    sx_arena *arena;
    const sx_layer *layer;
    size_t data_position; /* in its list, of the `data` being built on */
    sx_error *error;
} builder;

size_t sx_product_count(const sx_product *product) {
    return product ? product->cells : 1;
}

static sx_status refuse_size(const builder *b) {
    char lists[512] = "";
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++) {
        const sx_entry *entry = b->layer->entries[id];
        size_t used = strlen(lists);
        if (entry && entry->list.count > 1)
            snprintf(lists + used, sizeof lists - used, "%s%s has %zu", used ? ", " : "",
                     sx_settings[id].name, entry->list.count);
    }
    return SX_FAIL(b->error, SX_ERR_INPUT,
                   "a sweep may have at most 1M cells: shorten a list of values (%s)", lists);
}

/* A list of test or label files is no axis: each belongs to the data at the same position. */
static bool pairs_with_data(sx_setting_id id) {
    return sx_settings[id].type == SX_TYPE_PATH && id != SX_SETTING_DATA;
}

static sx_status values_of(const builder *b, const sx_cell *cell, sx_setting_id id, sx_list *list) {
    sx_entry *entry = b->layer->entries[id];
    if (!entry || !sx_cell_is_open(cell, id))
        return sx_cell_defaults(b->arena, cell, id, SX_FOR_SWEEP, list, b->error);
    entry->used = true;
    *list = entry->list;
    if (pairs_with_data(id) && list->count > 1)
        *list = (sx_list){list->values + b->data_position, 1};
    return SX_OK;
}

static void note_if_unused(const builder *b, const sx_cell *cell, sx_setting_id id) {
    sx_entry *entry = b->layer->entries[id];
    if (entry && !entry->used && !entry->unused)
        entry->unused = sx_cell_why_unused(b->arena, cell, id);
}

static sx_status build_chain(builder *b, sx_cell *cell, sx_setting_id id, const sx_product **chain);

static bool repeats_earlier_word(const sx_product *link, size_t position) {
    if (sx_settings[link->id].type >= SX_TYPE_TEXT || sx_setting_is_numeric(link->id))
        return false;
    for (size_t i = 0; i < position; i++)
        if (link->list.values[i].text == link->list.values[position].text)
            return true;
    return false;
}

static sx_status build_fork(builder *b, const sx_cell *cell, sx_product *link) {
    link->branches = SX_NEW(b->arena, fork_branch, link->list.count);
    if (!link->branches)
        return SX_OUT_OF_MEMORY(b->error);
    for (size_t i = 0; i < link->list.count && link->cells <= SX_MAX_CELLS; i++) {
        link->branches[i] = (fork_branch){.first = link->cells};
        if (repeats_earlier_word(link, i))
            continue;
        if (link->id == SX_SETTING_DATA)
            b->data_position = i;
        sx_cell branch = *cell;
        sx_cell_set(&branch, link->id, link->list.values[i]);
        SX_TRY(build_chain(b, &branch, link->id + 1, &link->branches[i].chain));
        link->cells += sx_product_count(link->branches[i].chain);
    }
    return SX_OK;
}

/* `cell` holds the settings before `id`, and is used up. */
static sx_status build_chain(builder *b, sx_cell *cell, sx_setting_id id,
                             const sx_product **chain) {
    for (; id < SX_SETTING_COUNT; id++) {
        note_if_unused(b, cell, id);
        if (sx_cell_applies(cell, id))
            break;
    }
    *chain = NULL;
    if (id == SX_SETTING_COUNT)
        return SX_OK;
    sx_product *link = SX_NEW(b->arena, sx_product, 1);
    if (!link)
        return SX_OUT_OF_MEMORY(b->error);
    *link = (sx_product){.id = id};
    *chain = link;
    SX_TRY(values_of(b, cell, id, &link->list));
    if (sx_settings[id].steers && link->list.count > 1) {
        SX_TRY(build_fork(b, cell, link));
    } else {
        sx_cell_set(cell, id, link->list.values[0]);
        SX_TRY(build_chain(b, cell, id + 1, &link->next));
        link->cells = link->list.count * sx_product_count(link->next);
    }
    return link->cells > SX_MAX_CELLS ? refuse_size(b) : SX_OK;
}

static sx_status check_pairing(const sx_layer *layer, sx_setting_id id, sx_error *error) {
    const sx_entry *data = layer->entries[SX_SETTING_DATA], *files = layer->entries[id];
    size_t data_count = data ? data->list.count : 1;
    if (!files || files->list.count == data_count ||
        (files->list.count == 1 && !files->list.values[0].text))
        return SX_OK;
    const char *name = sx_settings[id].name;
    return SX_FAIL(error, SX_ERR_INPUT,
                   "%s pairs with data by position, but data has %zu and %s (%s) has %zu: give "
                   "each data its %s file, or none",
                   name, data_count, name, files->where, files->list.count, name);
}

sx_status sx_product_build(sx_arena *arena, const sx_layer *layer, const sx_product **product,
                           sx_error *error) {
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (pairs_with_data(id))
            SX_TRY(check_pairing(layer, id, error));
    sx_cell cell = sx_cell_blank();
    return build_chain(&(builder){arena, layer, .error = error}, &cell, 0, product);
}

/* The last branch that starts at or before `index`. */
static size_t branch_holding(const sx_product *link, size_t index) {
    size_t low = 0, high = link->list.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (link->branches[middle].first <= index)
            low = middle;
        else
            high = middle;
    }
    return low;
}

void sx_product_cell(const sx_product *product, size_t index, sx_cell *cell) {
    for (const sx_product *link = product, *next; link; link = next) {
        size_t position = 0;
        next = link->next;
        if (link->branches) {
            position = branch_holding(link, index);
            index -= link->branches[position].first;
            next = link->branches[position].chain;
        } else if (link->list.count > 1) {
            position = index / sx_product_count(next);
            index %= sx_product_count(next);
        }
        sx_cell_set(cell, link->id, link->list.values[position]);
    }
}
