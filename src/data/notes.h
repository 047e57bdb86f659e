/* Sentences that tell the user what a reader left out or assumed. */
#ifndef SX_DATA_NOTES_H
#define SX_DATA_NOTES_H

#include "base/prose.h"

enum { SX_MAX_NOTES = 24 }; /* there is one note for each kind of remark, so this is plenty */

typedef struct {
    const char *text[SX_MAX_NOTES];
    size_t count;
} sx_notes;

/* Without memory the arena is marked as failed and nothing is added. */
void sx_note(sx_notes *notes, sx_arena *arena, const char *format, ...) SX_PRINTF(3, 4);

/* Adds a copy of the text, unless it is there already. */
void sx_note_once(sx_notes *notes, sx_arena *arena, const char *text);

#endif
