#include "machine/parallel.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

#include "support/support.h"

TestSuite(parallel, .timeout = 60);

enum { ITEMS = 64, LOOPS = 50 };

typedef struct {
    sx_parallel parallel;
    pthread_t helper;
    atomic_int items[2]; /* by rank */
} counting;

static sem_t held, released;

static void hold(int signal_number) {
    (void)signal_number;
    sem_post(&held);
    while (sem_wait(&released) != 0) {
    }
}

static void count_items(void *work, sx_span items, int rank) {
    counting *c = work;
    if (rank == 1)
        c->helper = pthread_self();
    c->items[rank] += (int)(items.end - items.begin);
}

static void wait_for_helper(void *work, sx_span items, int rank) {
    const counting *c = work;
    count_items(work, items, rank);
    while (c->items[1] == 0)
        usleep(100);
}

static void run_without_helper(void *work) {
    counting *c = work;
    sx_parallel_for(&c->parallel, (sx_loop){wait_for_helper, c, ITEMS, 1, 1});
    usleep(200000); /* for it to leave the loop and fall asleep */
    pthread_kill(c->helper, SIGUSR1);
    sem_wait(&held);
    c->items[0] = c->items[1] = 0;
    for (int loop = 0; loop < LOOPS; loop++)
        sx_parallel_for(&c->parallel, (sx_loop){count_items, c, ITEMS, 1, 1});
    sem_post(&released);
}

/* A signal handler keeps the helper away, as another program on its core would. */
Test(parallel, loops_go_ahead_without_a_member_that_is_late) {
    static counting c;
    sem_init(&held, 0, 0);
    sem_init(&released, 0, 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = hold}, NULL);
    cr_assert_eq(sx_parallel_run(&c.parallel, 2, run_without_helper, &c), SX_OK);
    cr_assert(c.items[0] == LOOPS * ITEMS && c.items[1] == 0);
}
