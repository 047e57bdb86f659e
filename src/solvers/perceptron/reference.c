/* PLA and Pocket as a textbook has them: the answer that the other backends must match. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "kernels/score.h"
#include "solvers/perceptron/perceptron.h"

enum { PRODUCTS_PER_POLL = 1 << 20 };

typedef struct {
    sx_job *job;
    sx_matrix data;
    double *weights; /* and the bias after them */
    double *pocket;  /* the same; NULL in PLA */
    size_t pocket_mistakes;
    const uint32_t *order; /* NULL: as given */
    size_t next;           /* the place in this epoch */
    bool clean;            /* no mistake in this epoch so far */
    sx_random tries, picks;
    uint32_t *wrong_rows; /* left by list_mistakes; NULL if nothing is drawn */
    size_t products;      /* since the last poll */
    sx_status status;
    bool over;
} walk;

static void stop(walk *w, sx_stop why) {
    w->job->outcome.stop = why;
    w->over = true;
}

static void fail_unless_ok(walk *w, sx_status status) {
    if (status != SX_OK) {
        w->status = status;
        w->over = true;
    }
}

static inline bool is_mistake(walk *w, size_t i) {
    size_t dims = w->data.dims;
    double score = sx_score(w->weights, w->weights[dims], w->data.x + i * dims, dims);
    if (!isfinite(score))
        fail_unless_ok(w, sx_perceptron_overflow(w->job));
    if ((w->products += dims) > PRODUCTS_PER_POLL) {
        w->products = 0;
        fail_unless_ok(w, sx_job_poll(w->job, NAN));
    }
    return w->data.y[i] * score <= 0;
}

static size_t list_mistakes(walk *w) {
    size_t count = 0;
    for (size_t i = 0; i < w->data.rows && !w->over; i++) {
        if (w->wrong_rows)
            w->wrong_rows[count] = (uint32_t)i;
        count += is_mistake(w, i);
    }
    return count;
}

/* This and the next function return a wrong row, or end the walk. */
static size_t draw_mistake(walk *w) {
    for (size_t tries = sx_perceptron_tries(w->data.rows); tries > 0 && !w->over; tries--) {
        size_t i = sx_random_below(&w->tries, (uint32_t)w->data.rows);
        if (is_mistake(w, i))
            return i;
    }
    size_t count = list_mistakes(w);
    if (count > 0)
        return w->wrong_rows[sx_random_below(&w->picks, (uint32_t)count)];
    stop(w, SX_STOP_CONVERGED);
    return 0;
}

static size_t next_mistake(walk *w) {
    while (!w->over) {
        if (w->next < w->data.rows) {
            size_t i = w->order ? w->order[w->next] : w->next;
            w->next++;
            if (is_mistake(w, i)) {
                w->clean = false;
                return i;
            }
        } else if (w->clean) {
            stop(w, SX_STOP_CONVERGED);
        } else if (w->job->outcome.epochs == w->job->params.max_epochs) {
            stop(w, SX_STOP_MAX_EPOCHS);
        } else {
            w->job->outcome.epochs++;
            w->next = 0;
            w->clean = true;
        }
    }
    return 0;
}

static void update(walk *w, size_t i) {
    size_t dims = w->data.dims;
    double step = w->job->params.rate * w->data.y[i];
    for (size_t j = 0; j < dims; j++)
        w->weights[j] += step * w->data.x[i * dims + j];
    w->weights[dims] += step;
    w->job->outcome.updates++;
}

/* Returns whether the weights went into the pocket. */
static bool keep_if_better(walk *w) {
    size_t mistakes = list_mistakes(w);
    if (mistakes >= w->pocket_mistakes)
        return false;
    memcpy(w->pocket, w->weights, (w->data.dims + 1) * sizeof(double));
    w->pocket_mistakes = mistakes;
    if (mistakes == 0)
        stop(w, SX_STOP_CONVERGED);
    return true;
}

/* Counts for itself, so that tracing cannot change how a fit ends. */
static void trace(const walk *w, size_t row) {
    size_t dims = w->data.dims;
    sx_step step = {.update = w->job->outcome.updates,
                    .i = row,
                    .weights = w->weights,
                    .bias = w->weights[dims],
                    .pocket_mistakes = w->pocket ? w->pocket_mistakes : 0};
    for (size_t i = 0; i < w->data.rows; i++)
        step.mistakes +=
            w->data.y[i] * sx_score(step.weights, step.bias, w->data.x + i * dims, dims) <= 0;
    w->job->context.trace(&step, w->job->context.user);
}

static void run(walk *w) {
    const sx_params *params = &w->job->params;
    bool extra = false; /* the next update is an extra step */
    if (w->pocket)
        keep_if_better(w);
    while (!w->over && w->job->outcome.updates < params->max_updates) {
        bool draw = extra || params->order == SX_ORDER_RANDOM_MISTAKE;
        size_t row = draw ? draw_mistake(w) : next_mistake(w);
        if (w->over)
            return;
        update(w, row);
        bool improved = w->pocket && keep_if_better(w);
        extra = params->extra_step && improved && !extra;
        if (w->job->context.trace && w->status == SX_OK)
            trace(w, row);
    }
    if (!w->over)
        stop(w, SX_STOP_MAX_UPDATES);
}

static sx_status fit(sx_job *job, bool with_pocket) {
    walk w = {.job = job,
              .data = *job->data,
              .weights = sx_perceptron_start(job),
              .pocket = with_pocket ? sx_perceptron_start(job) : NULL,
              .pocket_mistakes = SIZE_MAX,
              .order = sx_perceptron_shuffle(&job->arena, &job->params, job->data->rows),
              .next = job->data->rows,
              .tries = sx_random_start(job->params.seed, SX_STREAM_SOLVER),
              .picks = sx_random_start(job->params.seed, SX_STREAM_PICK),
              .wrong_rows = sx_perceptron_row_list(job)};
    if (job->arena.failed)
        return SX_OUT_OF_MEMORY(job->error);
    run(&w);
    SX_TRY(w.status);
    return sx_perceptron_finish(job, with_pocket ? w.pocket : w.weights);
}

sx_status sx_pla_reference(sx_job *job) {
    return fit(job, false);
}

sx_status sx_pocket_reference(sx_job *job) {
    return fit(job, true);
}
