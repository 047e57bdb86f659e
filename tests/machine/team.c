#include "machine/team.h"

#include <math.h>
#include <omp.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "machine/affinity.h"
#include "support/support.h"

TestSuite(team, .timeout = 120);

enum { LARGE_TEAM = 65, PHASES = 20 };

static void note_mask(void *masks, sx_member me) {
    sx_thread_cpus(&((sx_cpus *)masks)[me.rank]);
}

static bool same_cpus(const sx_cpus *a, const sx_cpus *b) {
    return a->count == b->count && memcmp(a->ids, b->ids, sizeof(int) * (size_t)a->count) == 0;
}

Test(team, pins_on_request_and_lets_go_afterwards) {
    sx_cpus all, after, masks[3];
    sx_thread_cpus(&all);
    int cpus[] = {all.ids[all.count - 1], all.ids[0]};
    sx_context pinned = {.cpus = cpus, .cpu_count = 2};

    cr_assert_eq(sx_team_run(&pinned, 3, note_mask, masks), 3);
    for (int rank = 0; rank < 3; rank++)
        cr_assert(masks[rank].count == 1 && masks[rank].ids[0] == cpus[rank % 2]);
    sx_thread_cpus(&after);
    cr_assert(same_cpus(&after, &all));

    cr_assert_eq(sx_team_run(NULL, 3, note_mask, masks), 3);
    for (int rank = 0; rank < 3; rank++)
        cr_assert(same_cpus(&masks[rank], &all));
}

typedef struct {
    atomic_int arrivals[PHASES];
    atomic_int early_leavers;
} phases;

static void pass_phases(void *work, sx_member me) {
    phases *p = work;
    for (int phase = 0; phase < PHASES; phase++) {
        if (me.rank == phase)
            usleep(3000); /* long enough for the others to fall asleep */
        p->arrivals[phase]++;
        sx_team_barrier(me);
        p->early_leavers += p->arrivals[phase] != me.size;
    }
}

Test(team, barrier_holds_more_members_than_there_are_cores) {
    static phases p;
    cr_assert_eq(sx_team_run(NULL, LARGE_TEAM, pass_phases, &p), LARGE_TEAM);
    cr_assert(p.arrivals[PHASES - 1] == LARGE_TEAM && p.early_leavers == 0);
}

static void note_region_size(void *size, sx_member me) {
    if (me.rank == 0)
        *(int *)size = omp_get_num_threads();
}

Test(team, a_small_team_after_a_large_one_has_only_its_own_threads) {
    sx_context context = {.threads = 16};
    int size = 0;
    sx_team_run(&context, 16, note_region_size, &size);
    cr_assert_eq(size, 16);
    sx_team_run(&context, 4, note_region_size, &size);
    cr_assert_eq(size, 4);
}

Test(team, a_forked_child_has_threads_of_its_own) {
    int size = 0, status = 0;
    sx_team_run(NULL, 3, note_region_size, &size);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(sx_team_run(NULL, 3, note_region_size, &size));
    }
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert(WIFEXITED(status) && WEXITSTATUS(status) == 3);
    cr_assert_eq(sx_team_run(NULL, 3, note_region_size, &size), 3);
}

Test(team, shares_cover_every_item_once_and_evenly) {
    for (int size = 1; size <= LARGE_TEAM; size += 4)
        for (size_t count = 0; count < 600; count += 7) {
            size_t next = 0, most = (count + 7) / 8 / (size_t)size * 8 + 8;
            bool right = true;
            for (int rank = 0; rank < size; rank++) {
                sx_span span = sx_team_share((sx_member){rank, size}, count, 8);
                right &= span.begin == next && span.end >= next && span.end - next <= most;
                right &= span.end % 8 == 0 || span.end == count;
                next = span.end;
            }
            cr_assert(right && next == count, "%zu items, %d members", count, size);
        }
}

Test(team, size_is_exact_when_given_and_otherwise_follows_the_work) {
    cr_assert_eq(sx_team_size(&(sx_context){.threads = LARGE_TEAM}, 1e-6), LARGE_TEAM);
    cr_assert_eq(sx_team_size(NULL, 50e-6), 1);
    cr_assert_eq(sx_team_size(NULL, NAN), 1);
    cr_assert_eq(sx_team_size(&(sx_context){.max_threads = 1}, 100), 1);
    cr_assert_eq(sx_team_size(&(sx_context){.cpus = (int[]){0}, .cpu_count = 1}, 100), 1);
}

Test(team, automatic_size_keeps_within_the_affinity_mask) {
    sx_cpus all;
    sx_thread_cpus(&all);
    cr_assert_leq(sx_team_size(NULL, INFINITY), all.count);
    cr_assert(sx_pin_thread(all.ids, 1));
    cr_assert_eq(sx_team_size(&(sx_context){.max_threads = 8}, 100), 1);
}
