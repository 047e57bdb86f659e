/* Results whose every figure is known beforehand. The memory lasts until the test ends. */
#ifndef SX_TESTS_SUPPORT_MADE_UP_SWEEPS_H
#define SX_TESTS_SUPPORT_MADE_UP_SWEEPS_H

#include "support/made_up_rows.h"

/* A row for each cell of a sweep file's text, then passed to `adjust` unless that is NULL. With n
 * rows and d features, PLA takes n * d ns, Pocket three times that, and SMO n * n / 100 ns; the
 * reference backend is ten times slower, and t threads are sqrt(t) times faster. Test accuracy is
 * 80%, 85% and 90%, and one point higher on even seeds. */
sx_rows made_up_rows(const char *machine, const char *sweep, void (*adjust)(sx_row *row));

sx_rows both(sx_rows first, sx_rows second);

void time_out(sx_row *row);

#endif
