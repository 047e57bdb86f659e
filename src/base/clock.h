/* Clocks, in seconds from an arbitrary start. */
#ifndef SX_BASE_CLOCK_H
#define SX_BASE_CLOCK_H

double sx_now(void);
double sx_cpu_now(void); /* all threads of this process */

#endif
