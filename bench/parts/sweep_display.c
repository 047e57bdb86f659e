#include "parts/sweep_display.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/prose.h"
#include "base/text.h"
#include "command.h"

enum { BAR_WIDTH = 24, LINE_SIZE = 160, CLOCK_TEXT = 32 };

/* `first` gets each setting's first value, which is empty for an optional one that is not given. */
static sx_setting_set varying_settings(const sx_sweep_state *state, const char **first) {
    sx_setting_set varying = 0;
    for (size_t i = 0; i < state->count; i++) {
        sx_cell cell;
        sx_plan_cell(state->plan, state->entries[i].index, &cell);
        for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++) {
            if (!sx_cell_applies(&cell, id))
                continue;
            const char *text = sx_or_empty(cell.text[id]);
            if (!first[id])
                first[id] = text;
            else if (strcmp(first[id], text) != 0)
                varying |= SX_SETTING_BIT(id);
        }
    }
    return varying;
}

static void print_text(FILE *stream, const char *before, const char *text, sx_arena *arena) {
    const char *shown = sx_printable(arena, text);
    fprintf(stream, "%s%s", before, shown ? shown : "?");
    sx_arena_rewind(arena, (sx_arena_mark){0});
}

static void print_settings(FILE *stream, const char *const *texts, sx_setting_set shown,
                           sx_arena *arena) {
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++) {
        if (sx_given(texts[id]) && (shown & SX_SETTING_BIT(id))) {
            fprintf(stream, " %s", sx_settings[id].name);
            print_text(stream, "=", texts[id], arena);
        }
    }
    fputc('\n', stream);
}

void list_cells(const sx_sweep_state *state, bool quiet) {
    sx_arena arena = {0};
    const char *first[SX_SETTING_COUNT] = {0};
    sx_setting_set own = varying_settings(state, first) | SX_ONLY(ALGORITHM);
    for (size_t i = 0; i < state->count; i++) {
        sx_cell cell;
        char id[SX_HASH_TEXT];
        sx_plan_cell(state->plan, state->entries[i].index, &cell);
        fputs(sx_hash_text(state->entries[i].id, id), stdout);
        if (*cell.experiment)
            print_text(stdout, " ", cell.experiment, &arena);
        print_settings(stdout, cell.text, own, &arena);
    }
    fflush(stdout);
    if (!quiet) {
        fprintf(stderr, "bench: %zu cell%s%s", state->count, sx_plural(state->count),
                state->count ? "; wherever they apply:" : "");
        print_settings(stderr, first, ~own, &arena);
    }
    sx_arena_free(&arena);
}

static const char *clock_text(double seconds, char text[CLOCK_TEXT]) {
    long whole = lround(fmin(seconds, 1e9));
    if (whole < 3600)
        snprintf(text, CLOCK_TEXT, "%ld:%02ld", whole / 60, whole % 60);
    else
        snprintf(text, CLOCK_TEXT, "%ld:%02ld:%02ld", whole / 3600, whole / 60 % 60, whole % 60);
    return text;
}

/* A line that wrapped could not be erased. */
static int usable_columns(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1 : 79;
}

void draw_progress(const sx_sweep_progress *progress) {
    bool known = !isnan(progress->remaining_s);
    double done = known ? progress->elapsed_s / (progress->elapsed_s + progress->remaining_s) : 0;
    char bar[BAR_WIDTH + 1] = "", line[LINE_SIZE], left[CLOCK_TEXT];
    memset(bar, '-', BAR_WIDTH);
    memset(bar, '#', (size_t)(done * BAR_WIDTH));
    snprintf(line, sizeof line, "[%s] %3d%%  %s left  round %d/%d, cell %zu/%zu", bar,
             (int)(done * 100), known ? clock_text(progress->remaining_s, left) : "-:--",
             progress->round, progress->rounds, progress->cells_done, progress->cells);
    fprintf(stderr, ERASE_LINE "%.*s", usable_columns(), line);
}
