/* A sweep file gives a message, or cells that can be rebuilt from their own text. */
#include "fuzz/input.h"
#include "settings/plan.h"

static void check_cell(const sx_plan *plan, size_t index) {
    sx_arena arena = {0};
    sx_cell cell, again;
    sx_plan_cell(plan, index, &cell);
    if (sx_cell_from_texts(&arena, cell.text, SX_FOR_SWEEP, &again, NULL) != SX_OK)
        abort();
    again.data.contents = cell.data.contents;
    if (sx_cell_id(&again) != sx_cell_id(&cell))
        abort();
    sx_arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *path = input_file(bytes, size);
    /* Options replace the paths, so that no input has any other file read. */
    const char *const sources[] = {"gaussian", "margin", path};
    const char *const options[SX_SETTING_COUNT] = {
        [SX_SETTING_DATA] = sources[size % 3], [SX_SETTING_TEST] = "none"};
    sx_plan *plan;
    sx_error error;
    if (sx_plan_read(path, options, &plan, &error) != SX_OK)
        return 0;
    check_cell(plan, 0);
    check_cell(plan, sx_plan_count(plan) / 2);
    check_cell(plan, sx_plan_count(plan) - 1);
    sx_plan_free(plan);
    return 0;
}
