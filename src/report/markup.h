/* Text for Markdown and LaTeX. Results live in the arena, and are "" without memory. */
#ifndef SX_REPORT_MARKUP_H
#define SX_REPORT_MARKUP_H

#include "report/document.h"

/* Text that the format shows as it is, whatever it holds. In a figure, such as "12.3 us +-4%" or
 * "2.31x", the signs become the format's own. */
const char *sx_marked_up(sx_arena *arena, sx_report_format format, const char *text, bool figure);

#endif
