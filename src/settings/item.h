/* Splitting a comma-separated list into its items. */
#ifndef SX_SETTINGS_ITEM_H
#define SX_SETTINGS_ITEM_H

#include "base/arena.h"

/* An item as written, quotes included, without outer blanks. */
typedef struct {
    const char *text;
    size_t length;
} sx_item;

/* Takes the text up to the next comma outside quotes and parentheses. `*rest` moves past the
 * comma, and is NULL after the last item. */
sx_status sx_next_item(const char **rest, sx_item *item, sx_error *error);

/* A copy without the outer quotes. NULL without memory. */
char *sx_item_unquoted(sx_arena *arena, sx_item item);

bool sx_is_quote(char c);

#endif
