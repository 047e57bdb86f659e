#include "results/first_release.h"

#include "base/prose.h"
#include "base/text.h"
#include "data/load.h"
#include "settings/plan.h"

static bool read_alike(const sx_row *a, const sx_row *b) {
    bool alike = sx_same_text(a->settings[SX_SETTING_DATA], b->settings[SX_SETTING_DATA]);
    for (sx_setting_id id = SX_SETTING_LABEL; id <= SX_SETTING_ENCODING; id++)
        alike &= sx_same_text(sx_or_empty(a->settings[id]), sx_or_empty(b->settings[id]));
    return alike;
}

/* The columns are chosen before the classes, so they are known even if today's label then fails. */
static void read_table(sx_restater *restater, const char *path, const sx_row *row) {
    sx_arena *arena = restater->arena;
    *restater = (sx_restater){arena, .row = row};
    sx_plan *plan = NULL;
    if (sx_plan_replay(path, &(sx_plan_row){"", row->settings}, 1, NULL, &plan, NULL) == SX_OK) {
        sx_cell cell;
        sx_plan_cell(plan, 0, &cell);
        sx_raw_rows rows;
        (void)sx_load(&(sx_request){cell.data.data, SX_TO_TRAIN, cell.data.read,
                                    .context = &(sx_context){.threads = 1}},
                      &rows, &(sx_error){0});
        if (rows.reading.last_column)
            restater->label = SX_PHRASE(arena, "%s", rows.reading.last_column);
        if (rows.reading.unused)
            restater->keep = SX_PHRASE(arena, "%s", rows.reading.unused);
        sx_rows_free(&rows);
    }
    sx_plan_free(plan);
}

const sx_row *sx_restated(sx_restater *restater, const char *path, const sx_row *row) {
    if (!sx_is_of_first_release(row) || !row->data_hash || row->settings[SX_SETTING_KEEP] ||
        !row->settings[SX_SETTING_DATA] ||
        sx_data_kind_of(row->settings[SX_SETTING_DATA]) != SX_DATA_FILE)
        return row;
    if (!restater->row || !read_alike(restater->row, row))
        read_table(restater, path, row);
    sx_row *copy = restater->label || restater->keep ? SX_NEW(restater->arena, sx_row, 1) : NULL;
    if (!copy)
        return row;
    *copy = *row;
    copy->settings[SX_SETTING_KEEP] = restater->keep;
    if (restater->label)
        copy->settings[SX_SETTING_LABEL] = restater->label;
    return copy;
}
