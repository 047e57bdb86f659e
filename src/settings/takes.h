/* The values that a setting takes, in words. */
#ifndef SX_SETTINGS_TAKES_H
#define SX_SETTINGS_TAKES_H

#include "settings/table.h"

typedef struct {
    char text[160];
} sx_phrase;

/* "a whole number from 1, or none"; "" for a setting that takes any text. */
sx_phrase sx_setting_takes(sx_setting_id id);

#endif
