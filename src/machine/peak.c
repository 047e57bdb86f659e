/* Measures the two limits of a machine. Each figure is the best of several trials, since whatever
 * disturbs a trial can only slow it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/clock.h"
#include "kernels/probe.h"
#include "machine/fingerprint.h"
#include "machine/memory.h"
#include "machine/team.h"

enum { ARITHMETIC_TRIALS = 12, ARITHMETIC_ROUNDS = 500000, MOST_READ_TRIALS = 60 };
enum { AGREEING_READS = 5 }; /* within a tenth of the best, which disturbed trials seldom are */

typedef struct {
    const sx_probe_kernels *kernels;
    double gflops[SX_MAX_CPUS]; /* a member's */
    uint64_t *words;
    size_t word_count;
    double read_seconds;
    int agreeing_reads;
} measurement;

static void time_arithmetic(void *work, sx_member me) {
    measurement *m = work;
    double best = INFINITY;
    sx_team_barrier(me);
    for (int trial = 0; trial < ARITHMETIC_TRIALS; trial++) {
        double start = sx_now();
        m->kernels->multiply_add(ARITHMETIC_ROUNDS, 0.5F);
        best = fmin(best, sx_now() - start);
    }
    m->gflops[me.rank] = ARITHMETIC_ROUNDS * m->kernels->flops_per_round / best / 1e9;
}

static void note_read(measurement *m, double seconds) {
    if (1.1 * seconds < m->read_seconds)
        m->agreeing_reads = 0;
    m->read_seconds = fmin(m->read_seconds, seconds);
    m->agreeing_reads += seconds <= 1.1 * m->read_seconds;
}

/* Members share the memory bus, so a trial lasts until the slowest is done. */
static void time_reads(void *work, sx_member me) {
    measurement *m = work;
    sx_span mine = sx_team_share(me, m->word_count, SX_PROBE_WORDS);
    memset(m->words + mine.begin, 1, (mine.end - mine.begin) * sizeof *m->words);
    for (int trial = 0; trial < MOST_READ_TRIALS; trial++) {
        sx_team_barrier(me);
        if (m->agreeing_reads == AGREEING_READS)
            return;
        double start = sx_now();
        sx_team_barrier(me); /* nobody starts before the clock has */
        m->kernels->sum(m->words + mine.begin, mine.end - mine.begin);
        sx_team_barrier(me);
        if (me.rank == 0)
            note_read(m, sx_now() - start);
    }
}

/* Several times the last-level cache, of which a large machine has many. A virtual machine reports
 * all of a cache that it shares with others, hence the cap. */
static size_t bytes_beyond_caches(const sx_topology *topology, int threads) {
    const size_t mib = (size_t)1 << 20;
    size_t for_one_cache = sx_min(4 * topology->cache_bytes[SX_CACHE_LEVELS - 1], 384 * mib);
    return sx_max(sx_max(for_one_cache, 64 * mib), (size_t)threads * 16 * mib);
}

sx_peak sx_peak_measure(const sx_topology *topology) {
    sx_context context = {.cpus = topology->cpus, .cpu_count = sx_topology_all_threads(topology)};
    int threads = sx_team_size(&context, INFINITY);
    measurement m = {.kernels = sx_probe_for(SX_ISA_AUTO), .read_seconds = INFINITY};
    sx_peak peak = {.gflops = 0, .bandwidth_gbs = NAN};

    threads = sx_team_run(&context, threads, time_arithmetic, &m);
    for (int rank = 0; rank < threads; rank++)
        peak.gflops += m.gflops[rank];

    size_t bytes = bytes_beyond_caches(topology, threads);
    m.word_count = sx_round_up(bytes / sizeof *m.words, SX_PROBE_WORDS);
    if (bytes <= sx_memory_limit() / 2)
        m.words = sx_alloc_large(m.word_count, sizeof *m.words);
    if (m.words) {
        sx_team_run(&context, threads, time_reads, &m);
        peak.bandwidth_gbs = (double)bytes / m.read_seconds / 1e9;
    }
    free(m.words);
    return peak;
}
