#include "parts/predict_output.h"

#include <string.h>
#include <unistd.h>

#include "base/number.h"
#include "base/text.h"
#include "model/model.h"

enum { BLOCK_BYTES = 1 << 16 };

sx_status predict_rows(sx_arena *arena, const sx_model *model, const sx_features *rows,
                       bool with_scores, const sx_context *context, predictions *made,
                       sx_error *error) {
    size_t score_count = with_scores ? model->fit_count : 0;
    *made = (predictions){rows->rows, SX_NEW(arena, int32_t, rows->rows), score_count,
                          SX_NEW(arena, double, rows->rows *score_count)};
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    if (!with_scores)
        return sx_predict_data(model, rows, context, made->classes, error);
    SX_TRY(sx_scores_data(model, rows, context, made->scores, error));
    for (size_t i = 0; i < made->rows; i++)
        made->classes[i] = sx_class_of_scores(model, made->scores + i * score_count);
    return SX_OK;
}

/* The label's own bytes, but for what would shift lines or fields, or drive a terminal. */
static const char *spelling(sx_arena *arena, const char *label, FILE *stream) {
    if (isatty(fileno(stream)))
        return sx_printable(arena, label);
    char *text = sx_arena_text(arena, label, strlen(label));
    for (char *at = text; at && (at = strpbrk(at, "\r\n\t"));)
        *at = ' ';
    return text;
}

/* Lines are gathered in blocks, since a stdio call for each would cost more than its prediction. */
static void write_lines(FILE *stream, const predictions *made, const char *const *spellings,
                        char *block) {
    char *at = block;
    for (size_t i = 0; i < made->rows && !ferror_unlocked(stream); i++) {
        bool predicted = made->classes[i] != SX_NO_CLASS;
        if (predicted)
            at = stpcpy(at, spellings[made->classes[i]]);
        for (size_t f = 0; predicted && f < made->score_count; f++) {
            *at++ = '\t';
            at += sx_format_double(made->scores[i * made->score_count + f], at);
        }
        *at++ = '\n';
        if (at - block >= BLOCK_BYTES || i + 1 == made->rows) {
            fwrite(block, 1, (size_t)(at - block), stream);
            at = block;
        }
    }
}

sx_status write_predictions(FILE *stream, const predictions *made, const sx_schema *schema,
                            sx_error *error) {
    sx_arena arena = {0};
    const char *spellings[SX_MAX_CLASSES];
    size_t longest = 0;
    for (size_t c = 0; c < sx_schema_class_count(schema); c++) {
        spellings[c] = spelling(&arena, sx_schema_class_name(schema, c), stream);
        longest = sx_max(longest, spellings[c] ? strlen(spellings[c]) : 0);
    }
    char *block =
        SX_NEW(&arena, char, BLOCK_BYTES + longest + made->score_count * (SX_NUMBER_TEXT + 1) + 2);
    bool ready = !arena.failed;
    if (ready)
        write_lines(stream, made, spellings, block);
    sx_arena_free(&arena);
    return ready ? SX_OK : SX_OUT_OF_MEMORY(error);
}
