#include "solvers/perceptron/tracker.h"

#include <string.h>

#include "solvers/perceptron/screen.h"
#include "solvers/perceptron/ties.h"

/* Vectors are multiplied by a block this many at a time. */
enum { CHUNK = 32 };

/* In the units of sx_pair_work: for a row, to round a step and to follow an update; and for an
 * update, all that does not grow with the rows. */
static const double rounding_work = 3, following_work = 0.8, listing_work = 150;

/* The distinct rows, or the checkpoints. */
typedef struct {
    const sx_word *codes;
    const uint32_t *places; /* by entry, of its code; NULL if they are the same */
    float *lengths;         /* by entry, over the rate */
    size_t count;
    float blur, rise;
} vectors;

typedef struct {
    uint32_t *needed; /* the steps that the open pages take */
    size_t needed_count, needed_pages;
    sx_word *panels;    /* of the block */
    sx_margins *starts; /* by page */
    sx_margins *steps;  /* and after them one of zeros, which fills up the last page */
} member;

typedef struct {
    sx_contest *contest;
    vectors rows, pages;
    uint32_t *step_of; /* by update, its row's entry */
    member *members;
} tracker;

static double work_a_row(const sx_engine *engine, size_t distinct, size_t pages) {
    return (double)(distinct + pages) * (sx_pair_work(engine) + rounding_work) +
           (double)(pages * SX_PAGE) * following_work;
}

/* Numbers the journal's rows in the order of their places, which is how a walk meets them. */
static bool list_distinct_rows(tracker *t, sx_arena *arena) {
    const sx_journal *journal = t->contest->journal;
    const sx_course course = t->contest->engine->course;
    size_t count = journal->count;
    uint32_t distinct = 0, *numbers = SX_ZEROS(arena, uint32_t, course.data.rows);
    uint32_t *places = SX_NEW(arena, uint32_t, sx_min(count, course.data.rows) + 1);
    uint32_t *step_of = t->step_of = SX_NEW(arena, uint32_t, t->pages.count * SX_PAGE);
    if (arena->failed)
        return false;
    for (size_t i = 0; i < count; i++)
        numbers[journal->log[i]] = 1;
    for (uint32_t place = 0; place < course.data.rows; place++) {
        uint32_t *number = &numbers[sx_row_at(&course, place)], used = *number;
        places[distinct] = place;
        *number = distinct;
        distinct += used;
    }
    for (size_t i = 0; i < count; i++)
        step_of[i] = numbers[journal->log[i]];
    for (size_t i = count; i < t->pages.count * SX_PAGE; i++)
        step_of[i] = distinct;
    t->rows.places = places;
    t->rows.count = distinct;
    return true;
}

/* Measures the vectors, and returns a bound on the length of any update's weights. An update is
 * with a row whose margin is not positive, so it adds at most that row's squared length to theirs.
 */
static double measure(const tracker *t) {
    const sx_engine *engine = t->contest->engine;
    size_t dims = engine->course.data.dims;
    double rate = engine->watch.job->params.rate, most = 0;
    float *row_lengths = t->rows.lengths;
    for (size_t k = 0; k < t->rows.count; k++)
        row_lengths[k] = engine->lengths[t->rows.places[k]];
    row_lengths[t->rows.count] = 0;
    for (size_t page = 0; page < t->pages.count; page++) {
        const double *weights = t->contest->journal->checkpoints + page * sx_weights_stride(dims);
        const uint32_t *steps = t->step_of + page * SX_PAGE;
        double square = sx_square_of(weights, dims + 1) / (rate * rate);
        t->pages.lengths[page] = sx_short_length(sqrt(square));
        float gain = 0;
#pragma omp simd reduction(+ : gain)
        for (size_t i = 0; i < SX_PAGE; i++)
            gain += row_lengths[steps[i]] * row_lengths[steps[i]];
        most = square + gain > most ? square + gain : most;
    }
    return 1.001 * sqrt(most);
}

static void rescale(const vectors *all, float unit) {
    for (size_t k = 0; k < all->count; k++)
        all->lengths[k] *= unit;
}

/* Encodes the checkpoints, and chooses the unit of a track. False without memory, or for lengths
 * that single precision cannot hold.
 *
 * A track errs by the blur of each vector in it, and once by its own row's, on the weights as a
 * whole. Rounding up may double that, and those lengths add up to at most sqrt(SX_PAGE + 1) times
 * the longest weights. Where scores are whole, a margin under `gap` is a mistake too: see ties.h.
 */
static bool scale_tracks(tracker *t, sx_arena *arena) {
    const sx_engine *engine = t->contest->engine;
    sx_word *codes = SX_NEW(arena, sx_word, t->pages.count * engine->words + SX_CODE_SLACK);
    t->pages.codes = codes;
    t->pages.lengths = SX_NEW(arena, float, t->pages.count);
    t->rows.lengths = SX_NEW(arena, float, t->rows.count + 1);
    if (arena->failed)
        return false;
    t->pages.blur =
        engine->encode_weights(engine, t->contest->journal->checkpoints, t->pages.count, codes);
    double longest = measure(t), whole_length = t->contest->rules.whole_row_length;
    double gap = whole_length > 0 ? SX_TIE_GAP / whole_length / engine->watch.job->params.rate : 0;
    double reach = longest * (1 + 2 * engine->doubt * (sqrt(SX_PAGE + 1) + 1)) + gap;
    if (!(reach < SX_LONGEST_SHORT))
        return false;
    float unit = (float)((INT16_MAX - (SX_PAGE + 1) * SX_TRACK_ROUNDING) / reach);
    rescale(&t->rows, unit);
    rescale(&t->pages, unit);
    t->pages.rise = (float)(longest * t->rows.blur - gap) * unit;
    return true;
}

/* Fills some entries of a table with the margins that their vectors give a block. */
static void project(const sx_batch *batch, const sx_word *panels, const vectors *all,
                    const uint32_t *entries, size_t count, sx_margins *table) {
    const sx_engine *engine = batch->engine;
    for (size_t first = 0; first < count; first += CHUNK) {
        _Alignas(64) float cosines[CHUNK * SX_TRACK_ROWS];
        uint32_t places[CHUNK];
        sx_selection some = {all->codes, engine->course.data.dims,
                             all->places ? places : entries + first, sx_min(CHUNK, count - first)};
        for (size_t k = 0; all->places && k < some.count; k++)
            places[k] = all->places[entries[first + k]];
        engine->products(engine, &some, panels, SX_TRACK_ROWS, cosines, batch->scratch);
        sx_projections found = {cosines,      entries + first, some.count,
                                all->lengths, all->blur,       all->rise};
        engine->tracks->round_up(&found, table);
    }
}

/* Once the pages have thinned out enough to leave some steps unused. */
static void drop_unused_steps(const tracker *t, member *me, const sx_ledger *ledger) {
    if (ledger->open_count * SX_PAGE > 4 * me->needed_count ||
        ledger->open_count > me->needed_pages * 7 / 8)
        return;
    uint32_t *needed = memset(me->needed, 0, t->rows.count * sizeof(uint32_t)), count = 0;
    for (size_t k = 0; k < ledger->open_count; k++)
        for (size_t i = 0; i < SX_PAGE; i++)
            needed[t->step_of[(size_t)ledger->open[k] * SX_PAGE + i]] = 1;
    for (uint32_t entry = 0; entry < t->rows.count; entry++) {
        uint32_t used = needed[entry];
        needed[count] = entry;
        count += used;
    }
    me->needed_count = count;
    me->needed_pages = ledger->open_count;
}

static void start(void *method, sx_member who, sx_batch *batch) {
    const tracker *t = method;
    const member *me = &t->members[who.rank];
    (void)batch;
    memset(me->steps + t->rows.count, 0, sizeof *me->steps);
    for (uint32_t entry = 0, count = (uint32_t)t->rows.count; entry < count; entry++)
        me->needed[entry] = entry;
}

/* Zeros fill up a short block. Their tracks never fall below their rise. */
static double track_block(void *method, const sx_batch *batch, const sx_ledger *ledger,
                          const uint32_t *places, size_t rows) {
    const tracker *t = method;
    const sx_engine *engine = batch->engine;
    member *me = &t->members[batch->rank];
    vectors pages = t->pages;
    if (rows < SX_TRACK_ROWS) {
        memset(me->panels, 0, SX_TRACK_ROWS * engine->words * sizeof(sx_word));
        pages.rise = fmaxf(pages.rise, 0);
    }
    sx_engine_seat(engine, engine->codes, places, rows, me->panels);
    drop_unused_steps(t, me, ledger);
    project(batch, me->panels, &t->rows, me->needed, me->needed_count, me->steps);
    project(batch, me->panels, &pages, ledger->open, ledger->open_count, me->starts);
    engine->tracks->follow(ledger->open, ledger->open_count, me->starts, me->steps, t->step_of,
                           ledger->fresh);
    return SX_TRACK_ROWS * work_a_row(engine, me->needed_count, ledger->open_count);
}

static size_t member_bytes(const tracker *t) {
    size_t entries = t->rows.count + 1 + t->pages.count;
    return entries * (sizeof(sx_margins) + sizeof(uint32_t)) +
           SX_TRACK_ROWS * t->contest->engine->words * sizeof(sx_word) +
           sx_screen_bytes(t->contest);
}

static void add_members(tracker *t, size_t team, sx_arena *arena) {
    size_t words = SX_TRACK_ROWS * t->contest->engine->words;
    t->members = SX_NEW(arena, member, team);
    for (size_t rank = 0; t->members && rank < team; rank++)
        t->members[rank] = (member){.needed = SX_NEW(arena, uint32_t, t->rows.count + 1),
                                    .needed_count = t->rows.count,
                                    .needed_pages = t->pages.count,
                                    .panels = SX_NEW(arena, sx_word, words),
                                    .starts = SX_NEW(arena, sx_margins, t->pages.count),
                                    .steps = SX_NEW(arena, sx_margins, t->rows.count + 1)};
}

/* A track has to see more rows than a race, whose candidates drop out one by one. The
 * share of updates that it leaves grows with its doubt, measured against the cosines' spread. */
static double work_for(const sx_contest *contest, size_t distinct) {
    const sx_engine *engine = contest->engine;
    const sx_journal *journal = contest->journal;
    size_t rows = sx_min(5 * journal->usual_mistakes / 2 + SX_TRACK_ROWS, engine->course.data.rows);
    double left = 200 * engine->doubt * engine->doubt * (double)engine->course.data.dims;
    return (double)rows * work_a_row(engine, distinct, sx_journal_pages(journal)) +
           (double)journal->count * (listing_work + left * sx_race_work(engine, rows));
}

/* Each epoch's updates are with distinct rows. With one feature, too many tie with the best. */
double sx_least_tracking_work(const sx_contest *contest) {
    if (contest->engine->course.data.dims == 1)
        return INFINITY;
    return work_for(contest, sx_min(contest->journal->count, contest->journal->usual_mistakes));
}

/* Prepares the tracks, and returns their team: 0 if they do not pay, or without memory. A row's
 * code is also that of its update, but only where the bias's unit is 1. */
static size_t prepare(tracker *t, double rival_work, sx_arena *arena) {
    const sx_engine *engine = t->contest->engine;
    if (engine->bias_unit != 1 || !list_distinct_rows(t, arena))
        return 0;
    double work = work_for(t->contest, t->rows.count);
    size_t team = sx_team_for(engine, work, member_bytes(t));
    bool pays = work * (double)sx_team_for(engine, work, 1) < rival_work * (double)team;
    return pays && scale_tracks(t, arena) ? team : 0;
}

sx_status sx_track(sx_contest *contest, double rival_work, bool *tracked) {
    const sx_engine *engine = contest->engine;
    sx_job *job = engine->watch.job;
    tracker t = {.contest = contest,
                 .rows = {.codes = engine->codes, .blur = engine->blur},
                 .pages.count = sx_journal_pages(contest->journal)};
    size_t team = prepare(&t, rival_work, &job->arena);
    *tracked = team > 0;
    if (!*tracked)
        return job->arena.failed ? SX_OUT_OF_MEMORY(job->error) : SX_OK;
    add_members(&t, team, &job->arena);
    sx_screen screen = {.contest = contest,
                        .updates = {0, contest->journal->count},
                        .bunch = SX_PAGE,
                        .block = SX_TRACK_ROWS,
                        .method = &t,
                        .start = start,
                        .count = track_block};
    return sx_screen_run(&screen, team);
}
