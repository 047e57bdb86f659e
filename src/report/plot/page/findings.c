#include "report/plot/page/findings.h"

#include <math.h>

#include "report/plot/page/ranking.h"
#include "report/plot/wording.h"

enum { MOST_SIDES = 6 };

static const char *speed_phrase(sx_arena *arena, double speedup) {
    if (fmax(speedup, 1 / speedup) < 1 + SX_DEFAULT_THRESHOLD)
        return "is about as fast";
    const char *factor = sx_quantity(arena, fmax(speedup, 1 / speedup), SX_UNIT_RATIO, 3);
    return SX_PHRASE(arena, speedup > 1 ? "is %s as fast" : "takes %s as long", factor);
}

static const char *same_work_sentence(sx_arena *arena, sx_rows ratios) {
    size_t counts[SX_WORK_DIFFERENT + 1] = {0};
    for (size_t i = 0; i < ratios.count; i++)
        counts[sx_ratio_work(ratios.at[i])]++;
    if (counts[SX_WORK_DIFFERENT] > 0)
        return SX_PHRASE(arena, " The models differ in %s, so the work was not the same.",
                         sx_counted(arena, counts[SX_WORK_DIFFERENT], "comparison"));
    if (counts[SX_WORK_TOLERANCE] > 0)
        return " The models agree, to SMO's tolerance.";
    return counts[SX_WORK_SAME] > 0 ? " The models are the same, bit for bit." : "";
}

static void add_contrast(sx_notes *findings, sx_arena *arena, const sx_contrast *contrast) {
    sx_groups sides = sx_values(arena, contrast->ratios, contrast->factor);
    const char *clauses[MOST_SIDES];
    size_t count = 0, stride = (sides.count + MOST_SIDES - 1) / MOST_SIDES;
    /* Of many thread counts, an even choice that ends at the largest. */
    for (size_t i = sides.count ? (sides.count - 1) % stride : 0; i < sides.count; i += stride) {
        const sx_row *row = sides.at[i].at[0];
        sx_measured speedup = sx_measure_over(arena, contrast->measure, sides.at[i]);
        if (speedup.count > 0 && !sx_rows_agree(row, contrast->base, contrast->factor))
            clauses[count++] =
                SX_PHRASE(arena, "%s%s %s (%s)",
                          sx_same_column(contrast->factor, SX_SETTING(THREADS)) ? "a fit on " : "",
                          sx_value_phrase(arena, row, contrast->factor),
                          speed_phrase(arena, speedup.estimate.value),
                          sx_counted(arena, speedup.count, "cell"));
    }
    if (count > 0)
        sx_note(findings, arena, "Compared with %s, by the geometric mean, %s.%s",
                sx_value_phrase(arena, contrast->base, contrast->factor),
                sx_listed(arena, clauses, count), same_work_sentence(arena, contrast->ratios));
}

static void add_bound(sx_notes *findings, sx_arena *arena, sx_rows rows) {
    size_t count = 0;
    double most = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const sx_row *row = rows.at[i];
        double share = row->updates / row->update_bound;
        if (row->status == SX_ROW_CONVERGED && isfinite(share) &&
            sx_row_reads(row, SX_SETTING(ALGORITHM), "pla")) {
            count++;
            most = fmax(most, share);
        }
    }
    if (count > 0)
        sx_note(findings, arena,
                "In %s that converged, PLA's updates came to at most %s of their bound.",
                sx_counted(arena, count, "cell"), sx_quantity(arena, most, SX_UNIT_SHARE, 2));
}

static void add_outcomes(sx_notes *findings, sx_arena *arena, sx_rows rows) {
    static const char *const verbs[SX_ROW_STATUS_COUNT] = {
        "converged", "stopped at a limit before converging", "timed out", "could not be run",
        "failed"};
    size_t counts[SX_ROW_STATUS_COUNT] = {0}, count = 0;
    for (size_t i = 0; i < rows.count; i++)
        counts[rows.at[i]->status]++;
    const char *clauses[SX_ROW_STATUS_COUNT];
    for (size_t status = 0; status < SX_ROW_STATUS_COUNT; status++) {
        if (counts[status] == rows.count) {
            sx_note(findings, arena, "%s %s.", rows.count == 1 ? "The cell" : "Every cell",
                    verbs[status]);
            return;
        }
        if (counts[status] > 0)
            clauses[count++] = SX_PHRASE(arena, "%zu %s", counts[status], verbs[status]);
    }
    sx_note(findings, arena, "Of the %zu cells, %s.", rows.count, sx_listed(arena, clauses, count));
}

static bool ran_on_battery(const sx_row *row, const void *unused) {
    (void)unused;
    return sx_row_reads(row, SX_COLUMN(power), "battery");
}

static void add_caution(sx_notes *findings, sx_arena *arena, sx_rows rows) {
    sx_groups unplugged =
        sx_values(arena, sx_keep(arena, rows, ran_on_battery, NULL), SX_COLUMN(machine));
    for (size_t i = 0; i < sx_min(unplugged.count, MOST_SIDES); i++)
        sx_note(findings, arena, "%s ran %s on battery, which can slow it down a good deal.",
                unplugged.at[i].at[0]->machine, sx_counted(arena, unplugged.at[i].count, "cell"));
    size_t warned = sx_keep_filled(arena, rows, SX_COLUMN(warnings)).count;
    if (warned > 0)
        sx_note(findings, arena, "%s came with warnings; see Machines below.",
                sx_counted(arena, warned, "cell"));
}

sx_notes sx_findings_of(const sx_study *study) {
    sx_notes findings = {0};
    add_contrast(&findings, study->arena, &study->contrasts[SX_BY_MACHINE]);
    sx_rank_algorithms(&findings, study->arena, study->rows);
    for (size_t i = SX_BY_MACHINE + 1; i < SX_CONTRAST_COUNT; i++)
        add_contrast(&findings, study->arena, &study->contrasts[i]);
    add_bound(&findings, study->arena, study->rows);
    add_outcomes(&findings, study->arena, study->rows);
    add_caution(&findings, study->arena, study->rows);
    return findings;
}
