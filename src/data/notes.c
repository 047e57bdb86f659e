#include "data/notes.h"

#include <string.h>

void sx_note(sx_notes *notes, sx_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = sx_arena_vprintf(arena, format, arguments);
    va_end(arguments);
    if (text && notes->count < SX_MAX_NOTES)
        notes->text[notes->count++] = text;
}

void sx_note_once(sx_notes *notes, sx_arena *arena, const char *text) {
    for (size_t i = 0; i < notes->count; i++)
        if (strcmp(notes->text[i], text) == 0)
            return;
    sx_note(notes, arena, "%s", text);
}
