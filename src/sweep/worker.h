/* The process that fits. It lives for one round, and knows only the task at hand. */
#ifndef SX_SWEEP_WORKER_H
#define SX_SWEEP_WORKER_H

#include <signal.h>

/* The backstop for a fit that ignores its time limit. From a call until the next, the process is to
 * end by SIGALRM once `seconds` have passed; 0 is never. */
typedef unsigned sx_set_alarm(unsigned seconds);

/* Answers the tasks on the socket until it closes or `cancel` is raised. */
void sx_worker_serve(int channel, const volatile sig_atomic_t *cancel, sx_set_alarm *set_alarm);

#endif
