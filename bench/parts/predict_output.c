#include "parts/predict_output.h"

#include <string.h>
#include <unistd.h>

#include "base/number.h"
#include "base/text.h"

enum { BLOCK_BYTES = 1 << 16 };

sx_status predict_rows(sx_arena *arena, const sx_model *model, const sx_matrix *data,
                       bool with_scores, const sx_context *context, predictions *made,
                       sx_error *error) {
    *made = (predictions){0};
    if (data->rows == 0)
        return SX_OK;
    *made = (predictions){data->rows, SX_NEW(arena, int8_t, data->rows),
                          with_scores ? SX_NEW(arena, double, data->rows) : NULL};
    if (!made->labels || (with_scores && !made->scores))
        return SX_OUT_OF_MEMORY(error);
    if (!with_scores)
        return sx_predict(model, data, context, made->labels, error);
    SX_TRY(sx_scores(model, data, context, made->scores, error));
    for (size_t i = 0; i < data->rows; i++)
        made->labels[i] = made->scores[i] > 0 ? 1 : -1;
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
static void write_lines(FILE *stream, const predictions *made, const char *const spellings[3],
                        char *block) {
    char *at = block;
    for (size_t i = 0; i < made->rows && !ferror_unlocked(stream); i++) {
        at = stpcpy(at, spellings[made->labels[i] + 1]);
        if (made->scores && made->labels[i] != 0) {
            *at++ = '\t';
            at += sx_format_double(made->scores[i], at);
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
    const char *const spellings[3] = {spelling(&arena, schema->negative, stream), "",
                                      spelling(&arena, schema->positive, stream)};
    char *block = NULL;
    if (spellings[0] && spellings[2]) {
        size_t longest_line = sx_max(strlen(spellings[0]), strlen(spellings[2])) + SX_NUMBER_TEXT;
        block = SX_NEW(&arena, char, BLOCK_BYTES + longest_line + 2);
    }
    bool ready = block;
    if (ready)
        write_lines(stream, made, spellings, block);
    sx_arena_free(&arena);
    return ready ? SX_OK : SX_OUT_OF_MEMORY(error);
}
