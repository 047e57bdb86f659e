/* Drives the barrier, teams and the parallel loop, for ThreadSanitizer to watch. The shared memory
 * here is plain, so only the ordering that those promise keeps the accesses apart. */
#include <stdio.h>
#include <unistd.h>

#include "machine/parallel.h"

enum { MEMBERS = 4, ROUNDS = 200, ITEMS = 256 };

typedef struct {
    int cells[MEMBERS];
    int wrong[MEMBERS];
} neighbours;

static void read_neighbour(void *work, sx_member me) {
    neighbours *n = work;
    for (int round = 1; round <= ROUNDS; round++) {
        if (round % 50 == me.rank)
            usleep(20000); /* long enough for the others to fall asleep */
        n->cells[me.rank] = round;
        sx_team_barrier(me);
        n->wrong[me.rank] += n->cells[(me.rank + 1) % me.size] != round;
        sx_team_barrier(me);
    }
}

static bool barrier_orders_writes(void) {
    neighbours n = {0};
    sx_team_run(NULL, MEMBERS, read_neighbour, &n);
    return n.wrong[0] + n.wrong[1] + n.wrong[2] + n.wrong[3] == 0;
}

typedef struct {
    sx_parallel parallel;
    int items[ITEMS];
    int failing_round, round, total;
} counting;

static void add_one(void *work, sx_span items, int rank) {
    counting *c = work;
    for (size_t i = items.begin; i < items.end; i++)
        c->items[i]++;
    if (c->round == c->failing_round)
        sx_parallel_fail(&c->parallel, SX_ERR_NUMERIC);
    usleep(rank == 0 ? 20 : 0); /* leaves items for the others, however few the cores */
}

static void count_rounds(void *work) {
    counting *c = work;
    for (c->round = 1; c->round <= ROUNDS; c->round++) {
        sx_parallel_for(&c->parallel, (sx_loop){add_one, c, ITEMS, 8, 1e-3});
        c->total = 0;
        for (int i = 0; i < ITEMS; i++)
            c->total += c->items[i];
    }
}

static bool loops_order_writes(void) {
    counting c = {0};
    return sx_parallel_run(&c.parallel, MEMBERS, count_rounds, &c) == SX_OK &&
           c.total == ITEMS * ROUNDS;
}

static bool a_failure_ends_the_loops(void) {
    counting c = {.failing_round = 5};
    return sx_parallel_run(&c.parallel, MEMBERS, count_rounds, &c) == SX_ERR_NUMERIC &&
           c.total <= ITEMS * 5;
}

int main(void) {
    int passed = barrier_orders_writes() + loops_order_writes() + a_failure_ends_the_loops();
    printf("%d passed, %d failed\n", passed, 3 - passed);
    return passed != 3;
}
