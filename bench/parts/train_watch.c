/* What `bench train` shows during a fit: a line of progress, or every update. */
#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "base/text.h"
#include "command.h"
#include "model/params.h"
#include "parts/train.h"

enum { MOST_TRACED_WEIGHTS = 8 };

static void show_progress(const sx_progress *progress, void *user) {
    training *run = user;
    char seconds[SX_HUMAN_TEXT];
    fprintf(stderr, "\rfitting for %s: ", sx_human_seconds(sx_now() - run->fit_start, seconds));
    if (progress->epochs > 0)
        fprintf(stderr, "epoch %" PRIu64 ", ", progress->epochs);
    fprintf(stderr, "%" PRIu64 " %s", progress->updates,
            sx_has_trait(&run->cell.params, SX_TRAIT_DUAL) ? "steps" : "updates");
    if (isfinite(progress->gap))
        fprintf(stderr, ", violation %.2g (ends at %g)", progress->gap, run->cell.params.tolerance);
    fputs("\033[K", stderr);
    run->progress_shown = true;
}

static size_t traced_weights(const training *run) {
    return sx_min(run->problem.training.x.dims, MOST_TRACED_WEIGHTS);
}

static void print_value(const training *run, double value) {
    fprintf(run->report, " %11.6g", value + 0.0); /* the sum turns -0 into 0 */
}

static void print_update_heading(const training *run) {
    fprintf(run->report, "%6s %6s %8s", "update", "row", "mistakes");
    if (sx_has_trait(&run->cell.params, SX_TRAIT_POCKET))
        fprintf(run->report, " %6s", "pocket");
    fprintf(run->report, " %11s", "b");
    for (size_t j = 0; j < traced_weights(run); j++)
        fprintf(run->report, " %10s%zu", "w", j + 1);
    fputs(traced_weights(run) < run->problem.training.x.dims ? " ...\n" : "\n", run->report);
}

static void print_update(const sx_step *step, void *user) {
    const training *run = user;
    fprintf(run->report, "%6" PRIu64 " %6zu %8zu", step->update, row_number(run, step->i),
            step->mistakes);
    if (sx_has_trait(&run->cell.params, SX_TRAIT_POCKET))
        fprintf(run->report, " %6zu", step->pocket_mistakes);
    print_value(run, step->bias);
    for (size_t j = 0; j < traced_weights(run); j++)
        print_value(run, step->weights[j]);
    fputc('\n', run->report);
}

/* Only the teaching version keeps a bias as it goes. */
static bool traces_bias(const training *run) {
    return sx_has_trait(&run->cell.params, SX_TRAIT_PASSES);
}

static void print_pair_heading(const training *run) {
    fprintf(run->report, "%6s %6s %6s %11s %11s", "step", "i", "j", "alpha_i", "alpha_j");
    if (traces_bias(run))
        fprintf(run->report, " %11s %11s %11s", "b1", "b2", "b");
    fputc('\n', run->report);
}

static void print_pair(const sx_step *step, void *user) {
    const training *run = user;
    fprintf(run->report, "%6" PRIu64 " %6zu %6zu", step->update, row_number(run, step->i),
            row_number(run, step->j));
    print_value(run, step->alpha_i);
    print_value(run, step->alpha_j);
    if (traces_bias(run)) {
        print_value(run, step->b1);
        print_value(run, step->b2);
        print_value(run, step->bias);
    }
    fputc('\n', run->report);
}

void start_watching(training *run, bool trace) {
    run->context.user = run;
    if (trace && sx_has_trait(&run->cell.params, SX_TRAIT_DUAL)) {
        print_pair_heading(run);
        run->context.trace = print_pair;
    } else if (trace) {
        print_update_heading(run);
        run->context.trace = print_update;
    } else if (can_draw_progress()) {
        run->context.progress = show_progress;
    }
}

void stop_watching(training *run) {
    if (run->progress_shown)
        clear_progress();
    if (run->context.trace)
        fputc('\n', run->report);
    run->context.trace = NULL;
    run->context.progress = NULL;
}
