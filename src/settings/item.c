#include "settings/item.h"

#include <string.h>

bool sx_is_quote(char c) {
    return c == '"' || c == '\'';
}

/* The byte after the closing quote, or NULL. A doubled quote stands for itself. */
static const char *past_quotes(const char *open) {
    const char *at = open;
    do {
        at = strchr(at + 1, *open);
    } while (at && *++at == *open);
    return at;
}

sx_status sx_next_item(const char **rest, sx_item *item, sx_error *error) {
    const char *start = *rest + strspn(*rest, " \t");
    const char *at = sx_is_quote(*start) ? past_quotes(start) : start;
    if (!at)
        return SX_FAIL(error, SX_ERR_INPUT, "the quote in %.80s is never closed", start);
    for (size_t depth = 0; *at && (*at != ',' || depth > 0); at++) {
        if (*at == '(')
            depth++;
        else if (*at == ')' && depth > 0)
            depth--;
    }
    *rest = *at ? at + 1 : NULL;
    while (at > start && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    *item = (sx_item){start, (size_t)(at - start)};
    return SX_OK;
}

char *sx_item_unquoted(sx_arena *arena, sx_item item) {
    char *text = sx_arena_text(arena, item.text, item.length);
    if (!text || !sx_is_quote(*text) || past_quotes(text) != text + item.length)
        return text;
    char *to = text;
    for (size_t from = 1; from + 1 < item.length; from++) {
        *to++ = item.text[from];
        from += item.text[from] == item.text[0];
    }
    *to = '\0';
    return text;
}
