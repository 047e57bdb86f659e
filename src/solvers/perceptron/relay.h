/* Searching a journal while it is being written, on two threads. That pays where the walk is much
 * of a fit: with few rows, or few mistakes. */
#ifndef SX_SOLVERS_PERCEPTRON_RELAY_H
#define SX_SOLVERS_PERCEPTRON_RELAY_H

#include "solvers/perceptron/search.h"

/* Writes the walker's next stretch to the journal, and gives how many of its updates were searched
 * meanwhile. */
sx_status sx_relay(sx_search *search, sx_journal *journal, sx_walker *walker, size_t *searched);

#endif
