#include "sweep/outside.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/process.h"
#include "machine/scheduler.h"
#include "sweep/outside_protocol.h"

/* Beyond the fit's own limit, a solver gets this long to start, and a second for each 100 MB. */
static const double START_SECONDS = 5, SECONDS_A_BYTE = 1e-8;

typedef struct sx_peer {
    uint64_t key;                    /* of its command, folder and threads */
    const sx_outside_solver *solver; /* valid during a fit */
    int threads;
    sx_process process;
} peer;

/* Splits at blanks outside quotes. Nothing else is special: no shell is involved. */
static sx_status split_command(sx_arena *arena, const char *command, const char ***argv,
                               sx_error *error) {
    size_t length = strlen(command), count = 0;
    char *to = SX_NEW(arena, char, length + 1);
    *argv = SX_ZEROS(arena, const char *, length + 1);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    for (const char *at = command; *(at += strspn(at, " \t")); *to++ = '\0') {
        (*argv)[count++] = to;
        char quote = 0;
        for (; *at && (quote || !strchr(" \t", *at)); at++) {
            if (*at == quote)
                quote = 0;
            else if (!quote && strchr("\"'", *at))
                quote = *at;
            else
                *to++ = *at;
        }
        if (quote)
            return SX_FAIL(error, SX_ERR_SYSTEM, "its command has a quote that is never closed");
    }
    return count ? SX_OK : SX_FAIL(error, SX_ERR_SYSTEM, "its command is empty");
}

/* Our environment, with the usual thread variables set to what the cell allows. */
static const char **peer_environment(sx_arena *arena, int threads) {
    static const char *const names[] = {
        "OMP_NUM_THREADS=", "OPENBLAS_NUM_THREADS=", "MKL_NUM_THREADS="};
    size_t inherited = 0, count = 0;
    while (environ[inherited])
        inherited++;
    const char **entries = SX_ZEROS(arena, const char *, inherited + SX_COUNT(names) + 1);
    if (!entries)
        return NULL;
    for (size_t k = 0; k < SX_COUNT(names); k++)
        entries[count++] = sx_arena_printf(arena, "%s%d", names[k], threads);
    for (size_t i = 0; i < inherited; i++) {
        bool replaced = false;
        for (size_t k = 0; k < SX_COUNT(names); k++)
            replaced |= strncmp(environ[i], names[k], strlen(names[k])) == 0;
        if (!replaced)
            entries[count++] = environ[i];
    }
    return entries;
}

static sx_status start(peer *it, sx_arena *arena, sx_error *error) {
    const char **argv = NULL;
    SX_TRY(split_command(arena, it->solver->command, &argv, error));
    sx_launch launch = {.argv = argv,
                        .environment = peer_environment(arena, it->threads),
                        .folder = *it->solver->folder ? it->solver->folder : NULL,
                        .capture_errors = true};
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    sx_process_free(&it->process);
    return sx_process_start(&it->process, &launch, error);
}

static peer *find_peer(sx_outside_pool *pool, const sx_outside_solver *solver, int threads) {
    uint64_t key = sx_hash((uint64_t)threads, solver->command, strlen(solver->command));
    key = sx_hash(key, solver->folder, strlen(solver->folder));
    for (size_t i = 0; i < pool->count; i++)
        if (pool->peers[i].key == key)
            return &pool->peers[i];
    if (!sx_reserve(&pool->peers, &pool->capacity, pool->count + 1, sizeof(peer)))
        return NULL;
    pool->peers[pool->count] = (peer){.key = key, .threads = threads};
    return &pool->peers[pool->count++];
}

static const char *last_line(sx_received *text) {
    while (text->size && strchr("\r\n", text->bytes[text->size - 1]))
        text->bytes[--text->size] = '\0';
    if (!text->size)
        return "it said nothing";
    const char *newline = strrchr(text->bytes, '\n');
    return newline ? newline + 1 : text->bytes;
}

static sx_status explain_no_answer(peer *it, sx_error *error) {
    int ending = sx_process_wait(&it->process, 1);
    const char *words = last_line(&it->process.err);
    if (ending < 0)
        return SX_FAIL(error, SX_ERR_SYSTEM, "it crashed (%s): %.300s", strsignal(-ending), words);
    return SX_FAIL(error, SX_ERR_SYSTEM, "it ended with status %d and no answer: %.300s", ending,
                   words);
}

/* A solver may end after each answer, so silence from one that has answered before gets it
 * started again. */
static sx_status exchange_with(peer *it, sx_arena *arena, const sx_exchange *exchange,
                               sx_error *error) {
    if (it->process.pid && it->process.channel >= 0) {
        kill(-it->process.pid, SIGCONT);
        SX_TRY(sx_process_exchange(&it->process, exchange, error));
        if (it->process.out.size)
            return SX_OK;
    }
    SX_TRY(start(it, arena, error));
    SX_TRY(sx_process_exchange(&it->process, exchange, error));
    return it->process.out.size ? SX_OK : explain_no_answer(it, error);
}

static sx_status check_claimed_time(double claimed, double elapsed, double limit, sx_error *error) {
    if (claimed > elapsed)
        return SX_FAIL(error, SX_ERR_SYSTEM, "it claims a fit of %g s, but answered in %.3g s",
                       claimed, elapsed);
    return limit > 0 && claimed > limit ? SX_ERR_TIMEOUT : SX_OK;
}

typedef struct {
    pid_t pid;
    sx_process_times solver, own;
    double at;
} clocks;

static clocks read_clocks(const peer *it) {
    return (clocks){it->process.pid,
                    sx_process_tree_times(it->process.pid),
                    {sx_thread_cpu_seconds(), sx_thread_queued_seconds()},
                    sx_now()};
}

/* The solver and this thread also queue behind each other, and the solver behind its own threads,
 * and none of that is other work. So no more was lost than the time in which neither ran. A solver
 * that mostly sleeps, as on a GPU, may have queued at no cost. */
static double seconds_lost(const peer *it, clocks before, clocks after, double fit_s) {
    if (before.pid != after.pid)
        before.solver = (sx_process_times){0};
    double ran_s = after.solver.cpu_s - before.solver.cpu_s;
    double queued_s = after.solver.queued_s - before.solver.queued_s;
    if (ran_s + queued_s < fit_s / 2)
        return 0;
    double waited_s = queued_s / it->threads + fmax(after.own.queued_s - before.own.queued_s, 0);
    double lost_s = fmin(waited_s, after.at - before.at - ran_s / it->threads);
    return fmax(lost_s - (after.own.cpu_s - before.own.cpu_s) - SX_WAKE_UP_SECONDS, 0);
}

static sx_status ask(peer *it, sx_arena *arena, sx_outside_question *question,
                     const sx_context *context, sx_outside_answer *answer, sx_error *error) {
    const sx_data *data = &question->problem->training;
    SX_TRY(sx_training_set_of(data, &question->params, NULL, arena, &question->set, error));
    size_t numbers = data->class_count * data->x.rows +
                     sx_fit_count(&question->params, data->class_count) * (data->x.dims + 1);
    sx_exchange exchange = {
        .until_newline = true, .max_output = (1 << 20) + 64 * numbers, .cancel = context->cancel};
    SX_TRY(sx_outside_request(arena, question, &exchange.input, &exchange.input_size, error));
    clocks before = read_clocks(it);
    double limit = context->time_limit;
    if (limit > 0)
        exchange.deadline =
            before.at + limit + START_SECONDS + SECONDS_A_BYTE * (double)exchange.input_size;
    SX_TRY(exchange_with(it, arena, &exchange, error));
    clocks after = read_clocks(it);
    const sx_received *line = &it->process.out;
    SX_TRY(sx_outside_read_answer(arena, question, line->bytes, line->size, answer, error));
    answer->lost_seconds = seconds_lost(it, before, after, answer->fit_seconds);
    return check_claimed_time(answer->fit_seconds, after.at - before.at, limit, error);
}

sx_status sx_outside_fit(sx_outside_pool *pool, const sx_outside_solver *solver,
                         const sx_cell *cell, const sx_problem *problem, const sx_context *context,
                         sx_outside_answer *answer, sx_error *error) {
    *answer = (sx_outside_answer){0};
    sx_outside_question question = {.problem = problem,
                                    .params = sx_params_for_data(cell->params, &problem->training),
                                    .threads = context->threads       ? context->threads
                                               : context->max_threads ? context->max_threads
                                                                      : 1,
                                    .protocol = solver->protocol};
    peer *it = find_peer(pool, solver, question.threads);
    if (!it)
        return SX_OUT_OF_MEMORY(error);
    it->solver = solver;
    sx_arena arena = {0};
    sx_status status = ask(it, &arena, &question, context, answer, error);
    sx_arena_free(&arena);

    /* Frozen, its idle threads cannot spin into anyone's timing. Should we die, the system hangs
     * up on a stopped group that has lost its parent. */
    if (it->process.pid && (status == SX_OK || status == SX_ERR_UNSUPPORTED))
        kill(-it->process.pid, SIGSTOP);
    else
        sx_process_free(&it->process);
    if (status == SX_OK)
        return SX_OK;
    sx_model_free(answer->model);
    answer->model = NULL;
    if (status == SX_ERR_TIMEOUT)
        sx_error_set(error, status, "the fit passed its time limit of %g s", context->time_limit);
    return status;
}

void sx_outside_pool_free(sx_outside_pool *pool) {
    for (size_t i = 0; i < pool->count; i++)
        sx_process_free(&pool->peers[i].process);
    free(pool->peers);
    *pool = (sx_outside_pool){0};
}
