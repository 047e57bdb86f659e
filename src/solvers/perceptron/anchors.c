#include "solvers/perceptron/anchors.h"

#include <string.h>

#include "solvers/perceptron/screen.h"

/* Below the first, neighbours are too unlike. Above the second, bytes alone leave too much in
 * doubt. */
enum { FEWEST_DIMS = 12, MOST_DIMS_FOR_BYTES_ALONE = 90 };

/* A block of narrow rows stays in cache while every panel picks from it. A wide panel is costly to
 * fetch, and has to meet more rows than that. */
enum { BLOCK_WORDS = 1 << 13, LEAST_BLOCK = 128, WIDE_WORDS = 128, WIDE_BLOCK = 512 };

enum { ANCHORS_AT_ONCE = 8, SAMPLED_ROWS = 32 };

typedef struct {
    float certain; /* a candidate's cosine below this is a mistake */
    float deep;    /* a row is counted in bytes if the anchor's cosine is below this */
    float limit;   /* a row is picked if the anchor's cosine is below this */
} thresholds;

/* One member's scratch. */
typedef struct {
    double *mean;
    sx_word *panels, *bytes; /* of the block */
    float *cosines;
} member;

typedef struct {
    sx_contest *contest;
    bool in_bytes, in_words; /* either or both */
    size_t block;
    size_t code_words, cut_words; /* of a panel */
    sx_span updates;
    member *members;

    /* By panel of those updates */
    sx_word *anchors;
    sx_word *panels, *offsets;
    thresholds *thresholds;
} anchoring;

/* The doubt of bytes grows with the features. Less of it will do where the updates are hardly
 * better than a coin, because the best is then little ahead of the rest. */
static bool bytes_suffice(const sx_contest *contest) {
    const sx_matrix *data = &contest->engine->course.data;
    double edge = 0.5 - (double)contest->journal->usual_mistakes / (double)data->rows;
    return (double)data->dims <= fmin(fmax(32 + 400 * edge, 32), MOST_DIMS_FOR_BYTES_ALONE);
}

static anchoring plan_for(const sx_contest *contest) {
    const sx_engine *engine = contest->engine;
    bool in_bytes = engine->bytes && engine->course.data.dims <= SX_MOST_BYTE_DIMS;
    bool in_words = !in_bytes || !bytes_suffice(contest);
    size_t block = in_bytes && engine->words > WIDE_WORDS
                       ? sx_min(WIDE_BLOCK, engine->course.data.rows / 16 + 1)
                       : BLOCK_WORDS / engine->words + 1;
    return (anchoring){.in_bytes = in_bytes,
                       .in_words = in_words,
                       .block = sx_min(sx_round_up(block, LEAST_BLOCK), SX_MOST_PICKS),
                       .code_words = in_words ? engine->words * engine->group : 0,
                       .cut_words = in_bytes ? sx_cut_words(engine->words, engine->group) : 0};
}

/* For a row that a panel has picked. Where neighbours are unlike, few rows are deep, so bytes that
 * only help the codes are not counted on. */
static double pick_work(const anchoring *a, const sx_engine *engine) {
    return (double)engine->group *
           (a->in_words ? sx_pair_work(engine) : (double)sx_byte_words(engine->words) + 2.5);
}

static size_t cut_block_words(const anchoring *a, const sx_engine *engine) {
    return a->in_bytes ? sx_cut_words(engine->words, a->block) : 0;
}

static size_t member_bytes(const anchoring *a, const sx_contest *contest) {
    const sx_engine *engine = contest->engine;
    return (a->block * (engine->words + ANCHORS_AT_ONCE) + cut_block_words(a, engine)) *
               sizeof(sx_word) +
           sx_weights_stride(engine->course.data.dims) * sizeof(double) + sx_screen_bytes(contest);
}

/* The members and the panels share a team's bytes equally. */
static size_t team_for(const anchoring *a, const sx_contest *contest, double work) {
    return sx_team_for(contest->engine, work, 2 * member_bytes(a, contest));
}

static size_t most_panels(const anchoring *a, const sx_engine *engine) {
    return sx_team_bytes(engine) / 2 /
           ((a->code_words + a->cut_words + engine->words + 3) * sizeof(sx_word));
}

/* Anchors see somewhat more rows than a race, and pick a good half of those. */
double sx_anchors_work(const sx_contest *contest) {
    const sx_engine *engine = contest->engine;
    anchoring a = plan_for(contest);
    if (engine->course.data.dims < FEWEST_DIMS || team_for(&a, contest, 0) == 0)
        return INFINITY;
    double rows = (double)sx_min(5 * contest->journal->usual_mistakes / 2 + a.block,
                                 engine->course.data.rows);
    double updates = (double)contest->journal->count, panels = updates / (double)engine->group;
    return rows * (panels * (0.6 * pick_work(&a, engine) + sx_pair_work(engine) + 6) +
                   12 * sx_pair_work(engine)) +
           updates * (sx_update_work(engine) + SAMPLED_ROWS * (sx_pair_work(engine) + 8));
}

/* A row is picked up to this many deviations of a panel's cosines on the right side of its anchor.
 * The more alike neighbours are, the fewer rows a wide reach costs. */
static float reach_for(size_t dims) {
    return 1.3F + sqrtf((float)dims) / 40;
}

/* From this many deviations on the wrong side, few candidates come within the doubt of bytes. */
static float depth_for(size_t dims) {
    return 0.7F + sqrtf((float)dims) / 12;
}

/* How far the cosines of a panel's candidates stray from their mean, on a sample of the rows that
 * matter. */
static float deviation_of(const sx_batch *batch, size_t usual_mistakes, float *cosines) {
    const sx_engine *engine = batch->engine;
    size_t group = engine->group, likeliest = sx_min(2 * usual_mistakes, engine->course.data.rows);
    uint32_t places[SAMPLED_ROWS];
    for (size_t i = 0; i < SAMPLED_ROWS; i++)
        places[i] = batch->rules->ranking[i * likeliest / SAMPLED_ROWS];
    sx_selection sample = sx_engine_select(engine, places, SAMPLED_ROWS);
    engine->products(engine, &sample, batch->panels, group, cosines, batch->scratch);
    float total = 0;
    for (size_t i = 0; i < SAMPLED_ROWS; i++, cosines += group) {
        float sum = 0, squares = 0;
#pragma omp simd reduction(+ : sum, squares)
        for (size_t k = 0; k < group; k++) {
            sum += cosines[k];
            squares += cosines[k] * cosines[k];
        }
        total += squares - sum * sum / (float)group;
    }
    return sqrtf(fabsf(total) / (float)(SAMPLED_ROWS * group));
}

static sx_cut offsets_of(const anchoring *a, size_t index) {
    const sx_engine *engine = a->contest->engine;
    return sx_cut_at(a->offsets + index * a->cut_words, engine->words, engine->group);
}

static void make_panel(const anchoring *a, const member *me, sx_batch *batch, size_t index) {
    const sx_engine *engine = batch->engine;
    const sx_journal *journal = a->contest->journal;
    size_t first = a->updates.begin + index * engine->group;
    batch->count = sx_min(engine->group, a->updates.end - first);
    for (size_t k = 0; k < batch->count; k++)
        batch->updates[k] = (uint32_t)(first + k);
    sx_journal_replay(journal, engine, batch->updates, batch->count, batch->weights);
    sx_batch_seat(batch);
    float deviation = deviation_of(batch, journal->usual_mistakes, me->cosines);
    float limit = reach_for(engine->course.data.dims) * deviation;
    float deep = !a->in_words  ? limit
                 : a->in_bytes ? -depth_for(engine->course.data.dims) * deviation
                               : -INFINITY;
    a->thresholds[index] = (thresholds){batch->certain, deep, limit};

    /* A code may spill, so it is made where no other member's lies behind it. */
    sx_word *anchor = batch->codes;
    sx_engine_encode_mean(engine, batch->weights, batch->count, me->mean, anchor);
    memcpy(a->anchors + index * engine->words, anchor, engine->words * sizeof(sx_word));
    memcpy(a->panels + index * a->code_words, batch->panels, a->code_words * sizeof(sx_word));
    if (a->in_bytes) {
        sx_cut offsets = offsets_of(a, index);
        engine->bytes->cut(batch->panels, engine->words, anchor, &offsets, 0);
    }
}

static void make_panels(void *method, sx_member who, sx_batch *batch) {
    const anchoring *a = method;
    size_t group = batch->engine->group;
    sx_span share = sx_team_share(who, (a->updates.end - a->updates.begin + group - 1) / group, 1);
    for (size_t index = share.begin; index < share.end; index++)
        make_panel(a, &a->members[who.rank], batch, index);
}

static sx_picking seat_block(const anchoring *a, const member *me, const uint32_t *places,
                             size_t rows) {
    const sx_engine *engine = a->contest->engine;
    sx_engine_seat(engine, engine->codes, places, rows, me->panels);
    sx_picking block = {.words = engine->words, .count = rows};
    if (!a->in_bytes)
        return block;
    block.rows = sx_cut_at(me->bytes, engine->words, a->block);
    for (size_t lane = 0; lane < rows; lane += engine->group)
        engine->bytes->cut(me->panels + lane * engine->words, engine->words, NULL, &block.rows,
                           lane);
    for (size_t i = 0; i < rows; i++) {
        block.error = block.rows.errors[i] > block.error ? block.rows.errors[i] : block.error;
        block.length = block.rows.lengths[i] > block.length ? block.rows.lengths[i] : block.length;
    }
    return block;
}

/* Counts a panel on the rows of a block that its anchor picks, and returns how many. */
static size_t tally_picks(const anchoring *a, const sx_batch *batch, const sx_picking *block,
                          const uint32_t *positions, const uint32_t *places, size_t index,
                          uint32_t *wrong) {
    const sx_engine *engine = batch->engine;
    thresholds own = a->thresholds[index];
    uint32_t picks[SX_MOST_PICKS];
    sx_picking deep = *block;
    sx_selection near = sx_engine_select(engine, picks, 0);
    if (a->in_bytes) {
        sx_cut offsets = offsets_of(a, index);
        deep.certain = own.certain;
        deep.picks = picks;
        deep.picked = engine->ledgers->pick(block->cosines, positions, block->count, -INFINITY,
                                            own.deep, picks);
        engine->bytes->tally(&deep, &offsets, wrong);
    }
    if (a->in_words) {
        sx_panels panel = {a->panels + index * a->code_words, engine->group, own.certain, wrong,
                           NULL};
        near.count =
            engine->ledgers->pick(block->cosines, places, block->count, own.deep, own.limit, picks);
        engine->tally(engine, &near, &panel, batch->scratch);
    }
    return deep.picked + near.count;
}

static double screen_block(void *method, const sx_batch *batch, const sx_ledger *ledger,
                           const uint32_t *places, size_t rows) {
    const anchoring *a = method;
    const sx_engine *engine = batch->engine;
    const member *me = &a->members[batch->rank];
    size_t group = engine->group, lanes = sx_round_up(rows, group), total = 0;
    uint32_t positions[SX_MOST_PICKS];
    for (uint32_t i = 0; i < SX_MOST_PICKS; i++)
        positions[i] = i;
    sx_picking block = seat_block(a, me, places, rows);
    for (size_t first = 0; first < ledger->open_count; first += ANCHORS_AT_ONCE) {
        uint32_t indices[ANCHORS_AT_ONCE];
        sx_selection some = {a->anchors, engine->course.data.dims, indices,
                             sx_min(ANCHORS_AT_ONCE, ledger->open_count - first)};
        for (size_t k = 0; k < some.count; k++)
            indices[k] = ledger->open[first + k] - (uint32_t)(a->updates.begin / group);
        engine->products(engine, &some, me->panels, lanes, me->cosines, batch->scratch);
        for (size_t k = 0; k < some.count; k++) {
            block.cosines = me->cosines + k * lanes;
            total += tally_picks(a, batch, &block, positions, places, indices[k],
                                 ledger->fresh + ledger->open[first + k] * group);
        }
    }
    return (double)total * pick_work(a, engine) +
           (double)(rows * (ledger->open_count + 8)) * (sx_pair_work(engine) + 6);
}

static void allocate(anchoring *a, size_t panels, size_t team, sx_arena *arena) {
    const sx_engine *engine = a->contest->engine;
    a->anchors = SX_NEW(arena, sx_word, panels * engine->words);
    a->panels = SX_NEW(arena, sx_word, panels * a->code_words);
    a->offsets = SX_NEW(arena, sx_word, panels * a->cut_words);
    a->thresholds = SX_NEW(arena, thresholds, panels);
    a->members = SX_NEW(arena, member, team);
    for (size_t rank = 0; a->members && rank < team; rank++)
        a->members[rank] =
            (member){SX_NEW(arena, double, sx_weights_stride(engine->course.data.dims)),
                     SX_ZEROS(arena, sx_word, a->block * engine->words),
                     SX_NEW(arena, sx_word, cut_block_words(a, engine)),
                     SX_NEW(arena, float, ANCHORS_AT_ONCE * a->block)};
}

/* As many updates at a time as fit, the last first, because they tend to be better. */
sx_status sx_anchors_screen(sx_contest *contest) {
    const sx_engine *engine = contest->engine;
    sx_arena *arena = &engine->watch.job->arena;
    anchoring a = plan_for(contest);
    a.contest = contest;
    size_t count = contest->journal->count, team = team_for(&a, contest, sx_anchors_work(contest));
    size_t spans = (count - 1) / (most_panels(&a, engine) * engine->group) + 1;
    size_t panels = (count - 1) / spans / engine->group + 1, most = panels * engine->group;
    allocate(&a, panels, team, arena);
    sx_arena_mark mark = sx_arena_here(arena);
    for (size_t end = count; end > 0; end = a.updates.begin) {
        a.updates = (sx_span){(end - 1) / most * most, end};
        sx_screen screen = {.contest = contest,
                            .updates = a.updates,
                            .bunch = engine->group,
                            .block = a.block,
                            .method = &a,
                            .start = make_panels,
                            .count = screen_block};
        SX_TRY(sx_screen_run(&screen, team));
        sx_arena_rewind(arena, mark);
    }
    return SX_OK;
}
