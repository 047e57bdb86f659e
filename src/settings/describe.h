/* Settings in words, for --help, the manual and messages. */
#ifndef SX_SETTINGS_DESCRIBE_H
#define SX_SETTINGS_DESCRIBE_H

#include "settings/takes.h"

/* "100", or "cyclic; files: shuffled"; "" for an optional setting. */
sx_phrase sx_setting_default(sx_setting_id id, sx_purpose purpose);

enum { SX_OPTION_NAME = 32 };

/* "max-epochs" for max_epochs. */
char *sx_setting_option(sx_setting_id id, char name[SX_OPTION_NAME]);

#endif
