/* One value of one setting, to and from text. */
#ifndef SX_SETTINGS_VALUE_H
#define SX_SETTINGS_VALUE_H

#include "base/arena.h"
#include "settings/table.h"

/* Reads one value, never a list, and checks its range. `value->text` is canonical ("400.0" and
 * "0.4k" give "400", "TRUE" gives "yes") and is static or in the arena. A backend that is not ours
 * is taken for an outside solver's name. The message names the setting and what it takes. */
sx_status sx_value_parse(sx_arena *arena, sx_setting_id id, const char *text, sx_value *value,
                         sx_error *error);

/* The same for a numeric setting, from the number. */
sx_status sx_value_from_number(sx_arena *arena, sx_setting_id id, double number, sx_value *value,
                               sx_error *error);

/* Gives a number, flag or choice its canonical text, or a word if one stands for it. */
sx_status sx_value_spell(sx_arena *arena, sx_setting_id id, sx_value *value, sx_error *error);

/* Reads a finite number that may end in k, M or G. Returns the byte after it, or NULL. */
const char *sx_scan_quantity(const char *first, const char *last, double *number);

#endif
