/* Candidates are first screened: counted together on their certain mistakes alone, and dropped as
 * soon as those reach the cutoff. The few that remain are settled by an exact count. */
#include "solvers/perceptron/batch.h"

#include <stdlib.h>
#include <string.h>

/* A block of rows stays in cache while every panel passes over it. */
enum { BLOCK_ROWS = 768, BLOCK_WORDS = 1 << 15, FEWEST_STAGE_ROWS = 48 };

size_t sx_batch_bytes_each(const sx_engine *engine) {
    return sx_weights_stride(engine->course.data.dims) * sizeof(double) +
           2 * engine->words * sizeof(sx_word) + 2 * sizeof(uint32_t) + sizeof(uint64_t);
}

sx_batch sx_batch_new(sx_engine *engine, size_t capacity, int rank, sx_arena *arena) {
    size_t stride = sx_weights_stride(engine->course.data.dims), words = capacity * engine->words;
    return (sx_batch){.engine = engine,
                      .rank = rank,
                      .weights = SX_NEW(arena, double, stride *capacity),
                      .codes = SX_NEW(arena, sx_word, words + SX_CODE_SLACK),
                      .panels = SX_NEW(arena, sx_word, words),
                      .seated = SX_NEW(arena, uint32_t, capacity),
                      .wrong = SX_NEW(arena, int32_t, capacity),
                      .finalists = SX_NEW(arena, uint64_t, capacity),
                      .tally_scratch = SX_NEW(arena, float, engine->tally_scratch)};
}

/* Copies the codes of the seated into the panels. Spare lanes repeat the last. */
static void fill_panels(const sx_batch *batch, size_t live) {
    size_t words = batch->engine->words, group = batch->engine->group;
    for (size_t first = 0; first < live; first += group) {
        sx_word *panel = batch->panels + first * words;
        for (size_t k = 0; k < group; k++) {
            const sx_word *code = batch->codes + batch->seated[sx_min(first + k, live - 1)] * words;
            for (size_t j = 0; j < words; j++)
                memcpy(&panel[j * group + k], &code[j], sizeof(sx_word));
        }
    }
    memset(batch->wrong + live, 0, (sx_round_up(live, group) - live) * sizeof(int32_t));
}

static size_t count_hopefuls(const sx_batch *batch, size_t live, size_t cutoff) {
    uint32_t count = 0;
    for (size_t lane = 0; lane < live; lane++)
        count += batch->wrong[lane] < (int32_t)cutoff;
    return count;
}

/* Unseats those that have reached the cutoff, keeping the order of the others. */
static size_t keep_hopefuls(const sx_batch *batch, size_t live, size_t cutoff) {
    size_t kept = 0;
    for (size_t lane = 0; lane < live; lane++) {
        int32_t wrong = batch->wrong[lane];
        batch->seated[kept] = batch->seated[lane];
        batch->wrong[kept] = wrong;
        kept += wrong < (int32_t)cutoff;
    }
    return kept;
}

/* Adds the mistakes among the rows that one panel's codes left undecided. */
static void resolve_doubts(const sx_batch *batch, const sx_tally *tally, size_t live,
                           size_t cutoff) {
    const sx_engine *engine = batch->engine;
    uint32_t rows[BLOCK_ROWS], doubts[BLOCK_ROWS], lane_rows[BLOCK_ROWS], lanes = 0;
    size_t count = 0;
    for (size_t i = 0; i < tally->count; i++) {
        if (tally->doubts[i]) {
            rows[count] = (uint32_t)sx_row_at(&engine->course, tally->places[i]);
            lanes |= doubts[count++] = tally->doubts[i];
        }
    }
    sx_course doubtful = {engine->course.data, lane_rows};
    for (size_t lane = 0; lane < live; lane++) {
        if (!(lanes >> lane & 1) || batch->wrong[lane] >= (int32_t)cutoff)
            continue;
        size_t lane_count = 0;
        for (size_t i = 0; i < count; i++) {
            lane_rows[lane_count] = rows[i];
            lane_count += doubts[i] >> lane & 1;
        }
        const double *weights =
            batch->weights + batch->seated[lane] * sx_weights_stride(tally->dims);
        batch->wrong[lane] +=
            (int32_t)engine->plain->mistakes(&doubtful, lane_count, weights, NULL);
    }
}

/* Counts some of the ranking's rows for the seated. An exact count takes at most one panel. */
static void count_block(sx_batch *batch, sx_span ranks, size_t live, size_t cutoff, bool exact) {
    const sx_engine *engine = batch->engine;
    uint32_t ascending[BLOCK_ROWS], doubts[BLOCK_ROWS];
    sx_tally tally = {.codes = engine->codes,
                      .dims = engine->course.data.dims,
                      .places = batch->ranking ? batch->ranking + ranks.begin : ascending,
                      .count = ranks.end - ranks.begin,
                      .doubts = exact ? doubts : NULL};
    for (size_t i = 0; !batch->ranking && i < tally.count; i++)
        ascending[i] = (uint32_t)(ranks.begin + i);
    for (size_t first = 0; first < live; first += engine->group) {
        tally.panel = batch->panels + first * engine->words;
        tally.wrong = batch->wrong + first;
        engine->tally(engine, &tally, batch->tally_scratch);
        batch->pairs += tally.count * engine->group;
    }
    if (exact)
        resolve_doubts(batch, &tally, live, cutoff);
}

/* Counts the seated from nothing, and returns how many stay under the cutoff. None can reach it in
 * fewer rows than it, so the first check comes after those, and the later ones ever further apart.
 */
static size_t count_seated(sx_batch *batch, size_t live, size_t cutoff, bool exact) {
    sx_engine *engine = batch->engine;
    size_t rows = engine->course.data.rows, group = engine->group;
    size_t block = sx_min(sx_round_up(BLOCK_WORDS / engine->words + 1, 24), BLOCK_ROWS);
    memset(batch->wrong, 0, live * sizeof(int32_t));
    fill_panels(batch, live);
    for (size_t done = 0, end = cutoff; done < rows && live > 0;) {
        end = sx_min(sx_round_up(end + sx_max(end / 8, FEWEST_STAGE_ROWS), 24), rows);
        while (done < end) {
            sx_span ranks = {done, sx_min(done + block, end)};
            count_block(batch, ranks, live, cutoff, exact);
            done = ranks.end;
            size_t products = (ranks.end - ranks.begin) * live * engine->words;
            if (!sx_watch_allows(&engine->watch, batch->rank, products))
                return 0;
        }
        if (done < rows && sx_round_up(count_hopefuls(batch, live, cutoff), group) < live) {
            live = keep_hopefuls(batch, live, cutoff);
            fill_panels(batch, live);
        }
    }
    return keep_hopefuls(batch, live, cutoff);
}

static int ascending(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

/* Each finalist is its certain mistakes above its index. Returns how many there are. */
static size_t screen(sx_batch *batch) {
    size_t live = batch->count;
    for (size_t k = 0; k < live; k++)
        batch->seated[k] = (uint32_t)k;
    if (live > batch->engine->group)
        live = count_seated(batch, live, batch->cutoff, false);
    else
        memset(batch->wrong, 0, live * sizeof(int32_t));
    for (size_t lane = 0; lane < live; lane++)
        batch->finalists[lane] = (uint64_t)batch->wrong[lane] << 32 | batch->seated[lane];
    if (!batch->first_wins && live > batch->engine->group)
        qsort(batch->finalists, live, sizeof(uint64_t), ascending);
    return live;
}

static bool beats(const sx_batch *batch, sx_winner challenger, sx_winner best) {
    if (best.mistakes == batch->cutoff)
        return challenger.mistakes < best.mistakes;
    if (batch->first_wins || challenger.mistakes == best.mistakes)
        return challenger.index < best.index;
    return challenger.mistakes < best.mistakes;
}

/* The most promising finalists are settled first, and their result rules out most of the others. */
sx_winner sx_batch_judge(sx_batch *batch) {
    const sx_engine *engine = batch->engine;
    sx_winner best = {0, batch->cutoff};
    batch->pairs = 0;
    engine->encode_weights(engine, batch->weights, batch->count, batch->codes);
    size_t finalists = screen(batch);
    for (size_t next = 0; next < finalists;) {
        size_t live = 0;
        for (; next < finalists && live < engine->group; next++) {
            sx_winner at_best = {(uint32_t)batch->finalists[next], batch->finalists[next] >> 32};
            if (beats(batch, at_best, best))
                batch->seated[live++] = (uint32_t)at_best.index;
        }
        live = count_seated(batch, live, sx_min(best.mistakes + 1, batch->cutoff), true);
        for (size_t lane = 0; lane < live; lane++) {
            sx_winner counted = {batch->seated[lane], (size_t)batch->wrong[lane]};
            if (beats(batch, counted, best))
                best = counted;
        }
    }
    return best;
}
