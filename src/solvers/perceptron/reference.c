/* PLA and Pocket as a textbook has them: the answer that the other backends must match. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "kernels/score.h"
#include "solvers/perceptron/perceptron.h"

enum { PRODUCTS_PER_POLL = 1 << 20 };

typedef struct {
    sx_job *job;
    sx_view data;
    double *weights; /* and the bias after them */
    double *pocket;  /* the same; NULL in PLA */
    size_t pocket_mistakes;
    const uint32_t *order; /* NULL: as given */
    size_t next;           /* the position in this epoch */
    bool clean;            /* no mistake in this epoch so far */
    sx_random tries, picks;
    uint32_t *wrong_rows; /* left by list_mistakes; NULL if nothing is drawn */
    size_t rows_per_poll, rows_until_poll;
    bool overflowed; /* a weight is infinite, which spoils every dense score, even times zero */
    sx_status status;
    bool over;
} training;

static void stop(training *t, sx_stop why) {
    t->job->outcome.stop = why;
    t->over = true;
}

static void fail_unless_ok(training *t, sx_status status) {
    if (status != SX_OK) {
        t->status = status;
        t->over = true;
    }
}

/* A zero feature adds nothing to a sum, so a sparse row has the score of its dense form. */
static inline double score_of(const training *t, size_t i) {
    size_t dims = t->data.dims;
    if (!sx_view_is_sparse(&t->data))
        return sx_score(t->weights, t->weights[dims], sx_view_dense_row(&t->data, i), dims);
    sx_sparse_row row = sx_view_sparse_row(&t->data, i);
    double sum = 0;
    for (size_t k = 0; k < row.count; k++)
        sum += t->weights[row.columns[k]] * row.values[k];
    return sum + t->weights[dims];
}

static inline bool is_mistake(training *t, size_t i) {
    double score = score_of(t, i);
    if (!isfinite(score) || t->overflowed)
        fail_unless_ok(t, sx_perceptron_overflow(t->job));
    if (--t->rows_until_poll == 0) {
        t->rows_until_poll = t->rows_per_poll;
        fail_unless_ok(t, sx_job_poll(t->job, NAN));
    }
    return t->data.y[i] * score <= 0;
}

static size_t list_mistakes(training *t) {
    size_t count = 0;
    for (size_t i = 0; i < t->data.rows && !t->over; i++) {
        if (t->wrong_rows)
            t->wrong_rows[count] = (uint32_t)i;
        count += is_mistake(t, i);
    }
    return count;
}

/* This and the next function return a wrong row, or end the fit. */
static size_t draw_mistake(training *t) {
    for (size_t tries = sx_perceptron_tries(t->data.rows); tries > 0 && !t->over; tries--) {
        size_t i = sx_random_below(&t->tries, (uint32_t)t->data.rows);
        if (is_mistake(t, i))
            return i;
    }
    size_t count = list_mistakes(t);
    if (count > 0)
        return t->wrong_rows[sx_random_below(&t->picks, (uint32_t)count)];
    stop(t, SX_STOP_CONVERGED);
    return 0;
}

static size_t next_mistake(training *t) {
    while (!t->over) {
        if (t->next < t->data.rows) {
            size_t i = t->order ? t->order[t->next] : t->next;
            t->next++;
            if (is_mistake(t, i)) {
                t->clean = false;
                return i;
            }
        } else if (t->clean) {
            stop(t, SX_STOP_CONVERGED);
        } else if (t->job->outcome.epochs == t->job->params.max_epochs) {
            stop(t, SX_STOP_MAX_EPOCHS);
        } else {
            t->job->outcome.epochs++;
            t->next = 0;
            t->clean = true;
        }
    }
    return 0;
}

static void update(training *t, size_t i) {
    size_t dims = t->data.dims;
    double step = t->job->params.rate * t->data.y[i];
    if (sx_view_is_sparse(&t->data)) {
        sx_sparse_row row = sx_view_sparse_row(&t->data, i);
        for (size_t k = 0; k < row.count; k++)
            t->weights[row.columns[k]] += step * row.values[k];
        for (size_t k = 0; k < row.count; k++)
            t->overflowed |= !isfinite(t->weights[row.columns[k]]);
    } else {
        const double *row = sx_view_dense_row(&t->data, i);
        for (size_t j = 0; j < dims; j++)
            t->weights[j] += step * row[j];
    }
    t->weights[dims] += step;
    t->job->outcome.updates++;
}

/* Returns whether the weights went into the pocket. */
static bool keep_if_better(training *t) {
    size_t mistakes = list_mistakes(t);
    if (mistakes >= t->pocket_mistakes)
        return false;
    memcpy(t->pocket, t->weights, (t->data.dims + 1) * sizeof(double));
    t->pocket_mistakes = mistakes;
    if (mistakes == 0)
        stop(t, SX_STOP_CONVERGED);
    return true;
}

/* Counts for itself, so that tracing cannot change how a fit ends. */
static void trace(const training *t, size_t row) {
    size_t dims = t->data.dims;
    sx_step step = {.update = t->job->outcome.updates,
                    .i = row,
                    .weights = t->weights,
                    .bias = t->weights[dims],
                    .pocket_mistakes = t->pocket ? t->pocket_mistakes : 0};
    for (size_t i = 0; i < t->data.rows; i++)
        step.mistakes += t->data.y[i] * score_of(t, i) <= 0;
    t->job->context.trace(&step, t->job->context.user);
}

static void run(training *t) {
    const sx_params *params = &t->job->params;
    bool extra = false; /* the next update is an extra step */
    if (t->pocket)
        keep_if_better(t);
    while (!t->over && t->job->outcome.updates < params->max_updates) {
        bool draw = extra || params->order == SX_ORDER_RANDOM_MISTAKE;
        size_t row = draw ? draw_mistake(t) : next_mistake(t);
        if (t->over)
            return;
        update(t, row);
        bool improved = t->pocket && keep_if_better(t);
        extra = params->extra_step && improved && !extra;
        if (t->job->context.trace && t->status == SX_OK)
            trace(t, row);
    }
    if (!t->over)
        stop(t, SX_STOP_MAX_UPDATES);
}

static sx_status fit(sx_job *job, bool with_pocket) {
    size_t row_values = sx_view_stored_values(&job->view) / job->view.rows;
    training t = {.job = job,
                  .rows_per_poll = PRODUCTS_PER_POLL / (row_values + 8) + 1,
                  .rows_until_poll = 1,
                  .data = job->view,
                  .weights = sx_perceptron_start(job),
                  .pocket = with_pocket ? sx_perceptron_start(job) : NULL,
                  .pocket_mistakes = SIZE_MAX,
                  .order = sx_perceptron_shuffle(&job->arena, &job->params, job->view.rows),
                  .next = job->view.rows,
                  .tries = sx_random_start(job->params.seed, SX_STREAM_SOLVER),
                  .picks = sx_random_start(job->params.seed, SX_STREAM_PICK),
                  .wrong_rows = sx_perceptron_row_list(job)};
    if (job->arena.failed)
        return SX_OUT_OF_MEMORY(job->error);
    run(&t);
    SX_TRY(t.status);
    return sx_perceptron_finish(job, with_pocket ? t.pocket : t.weights);
}

sx_status sx_pla_reference(sx_job *job) {
    return fit(job, false);
}

sx_status sx_pocket_reference(sx_job *job) {
    return fit(job, true);
}
