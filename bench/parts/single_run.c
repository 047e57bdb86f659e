#include "parts/single_run.h"

#include "command.h"
#include "settings/describe.h"
#include "solvers/solver.h"
#include "sweep/context.h"

static void note_unused(sx_arena *arena, const char *const *options, const sx_cell *cell) {
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++) {
        sx_value given;
        if (!options[id] || sx_cell_is_open(cell, id) ||
            sx_value_parse(arena, id, options[id], &given, NULL) != SX_OK)
            continue;
        bool agrees = given.text && cell->text[id] && sx_same_word(given.text, cell->text[id]);
        const char *reason = agrees ? NULL : sx_cell_why_unused(arena, cell, id);
        if (reason)
            note("%s", reason);
    }
}

sx_status cell_from_options(sx_arena *arena, const char *const options[SX_SETTING_COUNT],
                            sx_purpose purpose, sx_cell *cell, sx_error *error) {
    SX_TRY(sx_cell_from_texts(arena, options, purpose, cell, error));
    if (cell->outside)
        return SX_FAIL(
            error, SX_ERR_INPUT,
            "backend cannot be '%.80s': it takes %s; outside solvers run only in a sweep",
            cell->outside, sx_setting_takes(SX_SETTING_BACKEND).text);
    note_unused(arena, options, cell);
    return SX_OK;
}

sx_status context_for_cell(const sx_cell *cell, sx_context *context, sx_error *error) {
    sx_context wanted = {
        .isa = cell->isa, .threads = cell->threads, .time_limit = cell->time_limit};
    /* Asking hwloc takes longer than a small fit, and `auto` and 1 need no answer. */
    if (cell->threads != SX_THREADS_AUTO && cell->threads != 1) {
        sx_topology topology;
        SX_TRY(sx_topology_load(&topology, "", error));
        sx_status status = sx_cores_wanted(cell->threads, &topology, &wanted.threads, error);
        if (status != SX_OK) {
            sx_error_prefix(error, "--threads %d: ", cell->threads);
            return status;
        }
    }
    wanted.cancel = catch_interrupt();
    return sx_context_resolve(&wanted, context, error);
}

int exit_status_unless_interrupted(sx_status status, const sx_context *context, sx_error *error) {
    if (context->cancel && *context->cancel)
        status = SX_FAIL(error, SX_ERR_CANCELLED, "interrupted");
    return exit_status(status, error);
}
