#include "report/plot/study.h"

#include "report/plot/wording.h"

sx_study sx_study_of(sx_arena *arena, sx_rows rows, const sx_refitter *refitter) {
    const sx_column factors[SX_CONTRAST_COUNT] = {SX_COLUMN(machine), SX_SETTING(BACKEND),
                                                  SX_SETTING(ISA), SX_SETTING(THREADS)};
    sx_study study = {arena, sx_name_apart(arena, rows), .refitter = refitter};
    study.rows = sx_cells_once(arena, study.runs, (sx_columns){0});
    for (size_t i = 0; i < SX_CONTRAST_COUNT; i++)
        study.contrasts[i] = sx_contrast_of(arena, study.rows, factors[i]);
    return study;
}

void sx_study_note(sx_study *study, const char *sentence) {
    sx_note_once(&study->notes, study->arena, sentence);
}
