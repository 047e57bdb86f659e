#include "data/notes.h"

void sx_note(sx_notes *notes, sx_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = sx_arena_vprintf(arena, format, arguments);
    va_end(arguments);
    if (text && notes->count < SX_MAX_NOTES)
        notes->text[notes->count++] = text;
}
