/* A noisy neighbour: loads the cores and the memory in random bursts of 20 to 500 ms, for a third
 * of the time, until it is killed or its parent ends.
 *
 *   load SEED THREADS
 *
 * Every thread draws the same bursts, so they start and stop together. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { WORDS = 8 << 20, WORDS_A_STEP = 8 << 10, MOST_THREADS = 1024 };

static unsigned short seed;
static double started;
static pid_t parent;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double burst_seconds(unsigned short random[3]) {
    return 0.02 + 0.48 * erand48(random);
}

static void sleep_until(double when) {
    double seconds = when - now();
    if (seconds > 0)
        usleep((useconds_t)(seconds * 1e6));
}

/* Reads, multiplies and rewrites 64 MiB, which is more than a core's share of any cache. */
static void work_until(double when, volatile uint64_t *words) {
    for (size_t at = 0; now() < when; at = (at + WORDS_A_STEP) % WORDS)
        for (size_t i = at; i < at + WORDS_A_STEP; i++)
            words[i] = words[i] * 6364136223846793005U + i;
}

static void *load(void *words) {
    unsigned short random[3] = {1, 2, seed};
    for (double when = started; getppid() == parent;) {
        sleep_until(when += 2 * burst_seconds(random));
        work_until(when += burst_seconds(random), words);
    }
    exit(0);
}

int main(int argc, char **argv) {
    long threads = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (threads < 1 || threads > MOST_THREADS) {
        fputs("usage: load SEED THREADS\n", stderr);
        return 2;
    }
    seed = (unsigned short)strtol(argv[1], NULL, 10);
    started = now();
    parent = getppid();
    pthread_t thread;
    for (long i = 0; i < threads; i++) {
        uint64_t *words = calloc(WORDS, sizeof *words);
        if (!words || pthread_create(&thread, NULL, load, words) != 0) {
            fputs("load: cannot start a thread\n", stderr);
            return 1;
        }
    }
    return pthread_join(thread, NULL);
}
