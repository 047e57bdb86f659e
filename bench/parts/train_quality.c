/* The part of `bench train`'s summary that says how well the model predicts. Names come last on
 * their lines, so that no width of theirs can disturb the columns. */
#include <math.h>
#include <string.h>

#include "base/prose.h"
#include "model/class_weights.h"
#include "model/params.h"
#include "parts/train.h"

/* A class is rare if the commonest has this many times its rows. */
enum { RARE_RATIO = 5, MOST_MISTAKES_NAMED = 3, ROOM_FOR_A_NAME = 8 };

static double percent(size_t part, size_t whole) {
    return 100 * (double)part / (double)whole;
}

static bool is_tested(const training *run) {
    return sx_confusion_rows(run->evaluation.test) > 0;
}

static sx_confusion judged_rows(const training *run) {
    return is_tested(run) ? run->evaluation.test : run->evaluation.train;
}

static const char *judged_name(const training *run) {
    return is_tested(run) ? "test" : "training";
}

static size_t rarest_class(sx_confusion train) {
    size_t rarest = sx_commonest_class(train);
    for (size_t c = 0; c < train.class_count; c++) {
        size_t rows = sx_confusion_class_rows(train, c);
        if (rows > 0 && rows < sx_confusion_class_rows(train, rarest))
            rarest = c;
    }
    return rarest;
}

/* Where a class is rare, plain accuracy rewards a model for ignoring it. */
static void print_balanced_accuracy(training *run) {
    sx_confusion train = run->evaluation.train;
    size_t rarest = rarest_class(train), rows = sx_confusion_class_rows(train, rarest);
    bool rare = rows * RARE_RATIO <= sx_confusion_class_rows(train, sx_commonest_class(train));
    bool dual = sx_has_trait(&run->cell.params, SX_TRAIT_DUAL);
    bool weighted = dual && sx_weighs_classes(run->cell.params.class_weight);
    if (!rare && !weighted)
        return;
    print_line(run, "Balanced", "training %6.2f%% (balanced accuracy: the mean over the classes)",
               100 * sx_balanced_accuracy(train));
    if (!isnan(run->row.test_balanced_accuracy))
        print_line(run, "", "test     %6.2f%%", 100 * run->row.test_balanced_accuracy);
    if (weighted)
        return;
    print_line(run, "", "class %s is rare: %.3g%% of the training rows", class_name(run, rarest),
               percent(rows, sx_confusion_rows(train)));
    print_line(run, "", "%s--class-weight balanced makes every class count equally",
               dual ? "" : "with smo, ");
}

static void print_accuracy(training *run, const char *heading, const char *set,
                           sx_confusion counts) {
    size_t rows = sx_confusion_rows(counts), right = sx_confusion_right(counts);
    size_t commonest = sx_commonest_class(run->evaluation.train);
    print_line(run, heading, "%-8s %6.2f%% (%zu of %zu); always answering %s gets %.2f%%", set,
               percent(right, rows), right, rows, class_name(run, commonest),
               percent(sx_confusion_class_rows(counts, commonest), rows));
}

static int digits_of(size_t number) {
    return snprintf(NULL, 0, "%zu", number);
}

static int count_width(sx_confusion counts) {
    return digits_of(sx_confusion_class_rows(counts, sx_commonest_class(counts)));
}

/* ", mistaken for B (3), R (2)", most often first. */
static const char *commonest_mistakes(training *run, sx_confusion counts, size_t truth) {
    const char *text = "";
    bool named[SX_MAX_CLASSES] = {false};
    named[truth] = true;
    for (size_t n = 0; n <= MOST_MISTAKES_NAMED; n++) {
        size_t worst = 0, most = 0;
        for (size_t c = 0; c < counts.class_count; c++) {
            if (!named[c] && sx_confusion_at(counts, truth, c) > most) {
                worst = c;
                most = sx_confusion_at(counts, truth, c);
            }
        }
        if (most == 0)
            break;
        if (n == MOST_MISTAKES_NAMED)
            return SX_PHRASE(&run->arena, "%s ...", text);
        named[worst] = true;
        text = SX_PHRASE(&run->arena, "%s%s%s (%zu)", text, n ? ", " : ": taken for ",
                         class_name(run, worst), most);
    }
    return text;
}

static void print_by_class(training *run, sx_confusion counts, bool with_mistakes) {
    print_line(run, "By class", "%s rows predicted right", judged_name(run));
    int width = count_width(counts);
    for (size_t c = 0; c < counts.class_count; c++) {
        size_t rows = sx_confusion_class_rows(counts, c), right = sx_confusion_at(counts, c, c);
        if (rows > 0)
            print_line(run, "", "%6.2f%% (%*zu of %*zu)  %s%s", percent(right, rows), width, right,
                       width, rows, class_name(run, c),
                       with_mistakes ? commonest_mistakes(run, counts, c) : "");
    }
}

static void print_two_by_two(training *run, sx_confusion counts) {
    print_line(run, "Confusion", "predicted positive   predicted negative   (%s rows)",
               judged_name(run));
    for (size_t c = 2; c-- > 0;)
        print_line(run, "", "%18zu   %18zu   really %s", sx_confusion_at(counts, c, 1),
                   sx_confusion_at(counts, c, 0), class_name(run, c));
}

/* Columns are headed by the classes' names if all are short and plain, and otherwise by letters. */
static bool names_head_columns(const training *run, size_t class_count, int width) {
    for (size_t c = 0; c < class_count; c++) {
        const char *name = class_name(run, c);
        for (int i = 0; name[i]; i++)
            if (i == width || name[i] < ' ' || name[i] > '~')
                return false;
    }
    return true;
}

static void print_matrix(training *run, sx_confusion counts, int width) {
    sx_arena *arena = &run->arena;
    bool named = names_head_columns(run, counts.class_count, width);
    const char *line = "";
    for (size_t c = 0; c < counts.class_count; c++)
        line = SX_PHRASE(arena, "%s %*s", line, width,
                         named ? class_name(run, c) : SX_PHRASE(arena, "%c", 'a' + (int)c));
    print_line(run, "Confusion", "%s rows: true classes down, predicted classes across",
               judged_name(run));
    print_line(run, "", "%s", line);
    for (size_t truth = 0; truth < counts.class_count; truth++) {
        line = "";
        for (size_t c = 0; c < counts.class_count; c++)
            line = SX_PHRASE(arena, "%s %*zu", line, width, sx_confusion_at(counts, truth, c));
        print_line(run, "", "%s   %s%s", line,
                   named ? "" : SX_PHRASE(arena, "%c = ", 'a' + (int)truth),
                   class_name(run, truth));
    }
}

void print_quality(training *run) {
    print_balanced_accuracy(run);
    print_accuracy(run, "Accuracy", "training", run->evaluation.train);
    if (is_tested(run))
        print_accuracy(run, "", "test", run->evaluation.test);
    if (!isnan(run->row.test_auc))
        print_line(run, "", "test AUC %7.4f", run->row.test_auc);

    sx_confusion counts = judged_rows(run);
    int width = count_width(counts) < 2 ? 2 : count_width(counts);
    bool fits = counts.class_count * (size_t)(width + 1) + ROOM_FOR_A_NAME <=
                SUMMARY_WIDTH - SUMMARY_MARGIN;
    print_by_class(run, counts, !fits);
    if (counts.class_count == 2)
        print_two_by_two(run, counts);
    else if (fits)
        print_matrix(run, counts, width);
}
