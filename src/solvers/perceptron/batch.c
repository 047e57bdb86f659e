/* The candidates race through the rows in stages, counted together on their certain mistakes alone.
 * One whose count shows that it cannot win drops out. One that looks like winning is settled at
 * once by an exact count of its own, which usually lowers the bar enough to end the race. */
#include "solvers/perceptron/batch.h"

#include <string.h>

#include "solvers/perceptron/ties.h"

/* A block of rows stays in cache while every panel passes over it. Blocks and stages are multiples
 * of a step that suits every kernel's tiles. */
enum { STEP = 48, BLOCK_ROWS = 5 * STEP, BLOCK_WORDS = 1 << 12 };

/* Each stage adds a share of the rows so far, and a forecast looks about as far again. */
enum { STAGE_SHARE = 16, STAGES_AHEAD = 16 };

/* Settling this many alone costs about as much as settling a panel together. */
enum { FEW_FINISHERS = 3 };

/* Settling on a forecast is held to a share of the work. Rough counts forecast too many winners. */
enum { SETTLE_SHARE = 2, ROUGH_SETTLE_SHARE = 32 };

/* A bar is high from one row in this many. */
enum { HIGH_BAR_SHARE = 16 };

/* The count of a lane that has been settled: above any real count, even after more rows. */
static const uint32_t settled = 1U << 31;

static size_t block_rows(const sx_engine *engine) {
    return sx_min(sx_round_up(BLOCK_WORDS / engine->words + 1, STEP), BLOCK_ROWS);
}

/* Cosines spread by about 1 / sqrt(dims). Once the doubt is a fair share of that, certain mistakes
 * alone leave too many near misses to settle. */
static bool checks_suspects(const sx_engine *engine) {
    return engine->doubt * sqrt((double)engine->course.data.dims) > 0.005;
}

size_t sx_batch_bytes(const sx_engine *engine, size_t capacity) {
    size_t weights = sx_weights_stride(engine->course.data.dims) * sizeof(double);
    size_t each = weights + 2 * engine->words * sizeof(sx_word) +
                  (4 + block_rows(engine) / engine->group) * sizeof(uint32_t);
    return capacity * each + SX_EXACT_LANES * weights + engine->scratch * sizeof(float);
}

sx_batch sx_batch_new(sx_engine *engine, const sx_rules *rules, size_t capacity, int rank,
                      sx_arena *arena) {
    size_t values = capacity * sx_weights_stride(engine->course.data.dims);
    size_t words = capacity * engine->words;
    size_t suspects = capacity / engine->group * block_rows(engine);
    return (sx_batch){
        .engine = engine,
        .rules = rules,
        .rank = rank,
        .weights = SX_NEW(arena, double, values),
        .updates = SX_NEW(arena, uint32_t, capacity),
        .rough = sx_races_roughly(engine),
        .codes = SX_NEW(arena, sx_word, words + SX_CODE_SLACK),
        .panels = SX_NEW(arena, sx_word, words),
        .seated = SX_NEW(arena, uint32_t, capacity),
        .wrong = SX_NEW(arena, uint32_t, capacity),
        .wrong_before = SX_NEW(arena, uint32_t, capacity),
        .suspects = checks_suspects(engine) ? SX_NEW(arena, uint32_t, suspects) : NULL,
        .exact_panel =
            sx_arena_alloc(arena, engine->course.data.dims + 1, SX_EXACT_LANES * sizeof(double)),
        .scratch = SX_NEW(arena, float, engine->scratch)};
}

/* A candidate can still win only with fewer mistakes than its bar. */
static uint32_t bar_for(const sx_batch *batch, uint32_t candidate) {
    return candidate < batch->winner ? batch->early_bar : batch->late_bar;
}

static void crown_if_better(sx_batch *batch, uint32_t candidate, uint32_t mistakes) {
    if (mistakes >= bar_for(batch, candidate))
        return;
    batch->winner = candidate;
    batch->mistakes = mistakes;
    batch->early_bar = batch->rules->first_wins ? batch->cutoff : mistakes + 1;
    batch->late_bar = batch->rules->first_wins ? 0 : mistakes;
}

static const double *weights_of(const sx_batch *batch, size_t candidate) {
    return batch->weights + candidate * sx_weights_stride(batch->engine->course.data.dims);
}

bool sx_batch_spend(sx_batch *batch, double work) {
    batch->work += work;
    return sx_watch_allows(&batch->engine->watch, batch->rank, (size_t)work);
}

static size_t mistakes_among(const sx_batch *batch, size_t candidate, const uint32_t *rows,
                             size_t count) {
    sx_course course = {batch->engine->course.data, rows};
    return batch->engine->plain->mistakes(&course, count, weights_of(batch, candidate), NULL);
}

/* The exact mistakes of one candidate among some rows. */
static size_t count_exactly(const sx_batch *batch, size_t candidate, const sx_selection *rows) {
    const sx_engine *engine = batch->engine;
    float cosines[BLOCK_ROWS], low = batch->certain, high = fmaxf(low, batch->doubt);
    uint32_t certain = 0, possible = 0, doubtful[BLOCK_ROWS];
    engine->cosines(engine, rows, batch->codes + candidate * engine->words, cosines,
                    batch->scratch);
    for (size_t i = 0; i < rows->count; i++) {
        certain += cosines[i] < low;
        possible += cosines[i] <= high;
    }
    size_t count = 0;
    for (size_t i = 0; count < possible - certain; i++)
        if ((cosines[i] >= low) & (cosines[i] <= high))
            doubtful[count++] = (uint32_t)sx_row_at(&engine->course, rows->places[i]);
    return certain + mistakes_among(batch, candidate, doubtful, count);
}

/* Counts a candidate exactly, as far as its bar. The ranking would reach a high bar too late to
 * make up for reading the rows out of order. */
static void settle_alone(sx_batch *batch, uint32_t candidate) {
    const sx_engine *engine = batch->engine;
    size_t rows = engine->course.data.rows, bar = bar_for(batch, candidate), mistakes = 0;
    bool ranked = bar < rows / HIGH_BAR_SHARE;
    for (size_t done = 0; done < rows && mistakes < bar; done += BLOCK_ROWS) {
        uint32_t in_order[BLOCK_ROWS];
        for (uint32_t i = 0; i < BLOCK_ROWS; i++)
            in_order[i] = (uint32_t)done + i;
        sx_selection block =
            sx_engine_select(engine, ranked ? batch->rules->ranking + done : in_order,
                             sx_min(BLOCK_ROWS, rows - done));
        mistakes += count_exactly(batch, candidate, &block);
        if (!sx_batch_spend(batch, (double)block.count * sx_cosine_work(engine)))
            return;
    }
    crown_if_better(batch, candidate, (uint32_t)mistakes);
}

/* The same for a panel of candidates at once, in double precision alone. */
static void settle_together(sx_batch *batch, const uint32_t *candidates, size_t count) {
    const sx_engine *engine = batch->engine;
    size_t rows = engine->course.data.rows, dims = engine->course.data.dims,
           most = block_rows(engine);
    for (size_t k = 0; k < SX_EXACT_LANES; k++)
        for (size_t j = 0; j <= dims; j++)
            batch->exact_panel[j * SX_EXACT_LANES + k] =
                weights_of(batch, candidates[sx_min(k, count - 1)])[j];
    uint32_t wrong[SX_EXACT_LANES] = {0};
    bool hopeful = true;
    for (size_t done = 0; done < rows && hopeful; done += most) {
        size_t block = sx_min(most, rows - done);
        engine->plain->tally(&engine->course, batch->rules->ranking + done, block,
                             batch->exact_panel, wrong);
        if (!sx_batch_spend(batch, (double)(block * SX_EXACT_LANES) * 3 * sx_pair_work(engine)))
            return;
        hopeful = false;
        for (size_t k = 0; k < count; k++)
            hopeful |= wrong[k] < bar_for(batch, candidates[k]);
    }
    for (size_t k = 0; k < count; k++)
        crown_if_better(batch, candidates[k], wrong[k]);
}

static void settle(sx_batch *batch, size_t lane) {
    batch->wrong[lane] = settled;
    settle_alone(batch, batch->seated[lane]);
}

/* The lane likeliest to win if each goes on to make `stages` times the mistakes of its last stage,
 * or `live` if none would. */
static size_t favourite(const sx_batch *batch, uint32_t stages) {
    size_t chosen = batch->live;
    uint64_t lowest = UINT64_MAX;
    for (size_t lane = 0; lane < batch->live; lane++) {
        uint32_t wrong = batch->wrong[lane];
        uint64_t forecast = wrong + (uint64_t)stages * (wrong - batch->wrong_before[lane]);
        uint64_t key = batch->rules->first_wins ? batch->seated[lane] : forecast;
        if (key < lowest && forecast < bar_for(batch, batch->seated[lane])) {
            chosen = lane;
            lowest = key;
        }
    }
    return chosen;
}

/* Spare lanes repeat the last candidate. */
void sx_batch_seat(sx_batch *batch) {
    const sx_engine *engine = batch->engine;
    batch->doubt =
        engine->blur + engine->encode_weights(engine, batch->weights, batch->count, batch->codes);
    batch->certain = sx_certain_cosine(engine, batch->doubt, batch->rules->whole_row_length,
                                       batch->weights, batch->count);
    size_t lanes = sx_round_up(batch->count, engine->group);
    uint32_t *seated = batch->seated, last = (uint32_t)batch->count - 1;
    for (uint32_t lane = 0; lane < lanes; lane++)
        seated[lane] = lane < last ? lane : last;
    memset(batch->wrong, 0, lanes * sizeof(uint32_t));
    sx_engine_seat(engine, batch->codes, seated, lanes, batch->panels);
    batch->live = batch->count;
}

static bool can_win(const sx_batch *batch, size_t lane) {
    return batch->wrong[lane] < bar_for(batch, batch->seated[lane]);
}

/* The last lanes move into the places of those that cannot win. */
static void drop_losers(sx_batch *batch) {
    const sx_batch race = *batch; /* a copy, which the stores below cannot change */
    uint32_t hopefuls = 0;
    for (size_t lane = 0; lane < race.live; lane++)
        hopefuls += can_win(&race, lane);
    if (sx_round_up(hopefuls, race.engine->group) >= race.live)
        return;
    uint32_t *holes = race.wrong_before, *movers = holes + hopefuls; /* free until the next stage */
    size_t hole_count = 0, mover_count = 0;
    for (uint32_t lane = 0; lane < hopefuls; lane++) {
        holes[hole_count] = lane;
        hole_count += !can_win(&race, lane);
    }
    for (uint32_t lane = hopefuls; mover_count < hole_count; lane++) {
        movers[mover_count] = lane;
        mover_count += can_win(&race, lane);
    }
    size_t words = race.engine->words, group = race.engine->group;
    for (size_t k = 0; k < hole_count; k++) {
        uint32_t candidate = race.seated[movers[k]];
        race.seated[holes[k]] = candidate;
        race.wrong[holes[k]] = race.wrong[movers[k]];
        sx_copy_to_panel(race.panels, group, holes[k], race.codes + candidate * words, words);
    }
    batch->live = hopefuls;
}

/* Adds the real mistakes among the suspects. They crowd near the boundary, so a row is fetched once
 * for many lanes. */
static void check_suspects(const sx_batch *batch, const sx_selection *block) {
    size_t group = batch->engine->group;
    for (size_t i = 0; i < block->count; i++) {
        uint32_t row = (uint32_t)sx_row_at(&batch->engine->course, block->places[i]);
        const uint32_t *suspects = batch->suspects + i;
        for (size_t first = 0; first < batch->live; first += group, suspects += block->count) {
            for (uint32_t bits = *suspects; bits; bits &= bits - 1) {
                size_t lane = first + (size_t)__builtin_ctz(bits);
                if (lane < batch->live && can_win(batch, lane))
                    batch->wrong[lane] +=
                        (uint32_t)mistakes_among(batch, batch->seated[lane], &row, 1);
            }
        }
    }
}

static bool run_stage(sx_batch *batch, sx_span ranks, bool roughly) {
    const sx_engine *engine = batch->engine;
    sx_panels panels = {batch->panels, sx_round_up(batch->live, engine->group), batch->certain,
                        batch->wrong, batch->suspects};
    size_t most = block_rows(engine);
    memcpy(batch->wrong_before, batch->wrong, batch->live * sizeof(uint32_t));
    for (size_t done = ranks.begin; done < ranks.end; done += most) {
        sx_selection block =
            sx_engine_select(engine, batch->rules->ranking + done, sx_min(most, ranks.end - done));
        if (roughly)
            engine->bytes->tally_roughly(&block, &panels);
        else
            engine->tally(engine, &block, &panels, batch->scratch);
        if (batch->suspects)
            check_suspects(batch, &block);
        if (!sx_batch_spend(batch, (double)(block.count * panels.lanes) * sx_pair_work(engine)))
            return false;
    }
    return true;
}

/* None can lose in fewer rows than the bar, so the first stage passes those. */
static void race(sx_batch *batch, bool roughly) {
    size_t rows = batch->engine->course.data.rows;
    double settle_work = (double)rows * sx_cosine_work(batch->engine), next_settle = 0;
    for (sx_span ranks = {0, batch->mistakes}; batch->live > 0; ranks.begin = ranks.end) {
        ranks.end = sx_min(sx_round_up(ranks.end + ranks.end / STAGE_SHARE + 1, STEP), rows);
        if (!run_stage(batch, ranks, roughly) || ranks.end == rows)
            return;
        if (ranks.begin > 0 && batch->work >= next_settle) {
            size_t lane = favourite(batch, STAGES_AHEAD);
            if (lane < batch->live) {
                next_settle =
                    batch->work + (roughly ? ROUGH_SETTLE_SHARE : SETTLE_SHARE) * settle_work;
                settle(batch, lane);
            }
        }
        drop_losers(batch);
    }
}

/* Those that finish a race in bytes start afresh. */
static void race_roughly(sx_batch *batch) {
    race(batch, true);
    drop_losers(batch);
    batch->rough = batch->live < batch->count / 2;
    for (size_t lane = 0; lane < batch->live; lane++)
        batch->wrong[lane] = can_win(batch, lane) ? 0 : settled;
}

/* The best finisher usually rules out the others. Many remain where many weights point the same
 * way, or many scores are zero, and codes cannot tell those apart. */
static void settle_finishers(sx_batch *batch) {
    size_t best = favourite(batch, 0);
    if (best == batch->live)
        return;
    settle(batch, best);
    for (size_t lane = 0; lane < batch->live;) {
        uint32_t candidates[SX_EXACT_LANES];
        size_t count = 0;
        for (; lane < batch->live && count < SX_EXACT_LANES; lane++)
            if (can_win(batch, lane))
                candidates[count++] = batch->seated[lane];
        if (count > FEW_FINISHERS)
            settle_together(batch, candidates, count);
        for (size_t k = 0; count <= FEW_FINISHERS && k < count; k++)
            settle_alone(batch, candidates[k]);
    }
}

void sx_batch_judge(sx_batch *batch) {
    batch->winner = 0;
    batch->mistakes = batch->early_bar = batch->late_bar = batch->cutoff;
    batch->work = 0;
    if (batch->count == 0)
        return;
    sx_batch_seat(batch);
    /* One alone needs no race, and any count will make a better bar than all the rows. */
    if (batch->count == 1 || batch->cutoff == batch->engine->course.data.rows) {
        settle(batch, batch->rules->first_wins ? 0 : batch->live - 1);
        drop_losers(batch);
    }
    if (batch->rough && batch->live >= SX_FEWEST_ROUGH)
        race_roughly(batch);
    race(batch, false);
    settle_finishers(batch);
}
