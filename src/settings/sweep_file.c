#include "settings/sweep_file.h"

#include <ini.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "data/source.h"
#include "settings/paths.h"

/* Lists of more values than this in all cannot come to SX_MAX_CELLS or fewer, unless they are
 * nearly all unused. */
#define MOST_VALUES (3 * SX_MAX_CELLS)

enum { LONGEST_SECTION = 48 }; /* inih silently cuts a name after 49 bytes */

typedef struct {
    sx_arena *arena;
    sx_sweep_file *file;
    const char *path, *next, *end;
    size_t line_number, value_count;
    char *line;        /* the present one, whole, without its comment and outer blanks */
    const char *where; /* "path:line" */
    bool section_pending;
    sx_layer *layer;           /* where keys go, */
    sx_outside_solver *solver; /* unless this is set */
    const char *solver_where;
    sx_status status;
    sx_error *error;
} reader;

#define REFUSE(r, format, ...) \
    SX_FAIL((r)->error, SX_ERR_INPUT, "%s: " format, (r)->where, __VA_ARGS__)

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static char *trimmed(char *text) {
    while (is_blank(*text))
        text++;
    for (char *end = text + strlen(text); end > text && is_blank(end[-1]);)
        *--end = '\0';
    return text;
}

/* Text pasted from a page or a document has no-break spaces, which look like blanks. */
static char *with_plain_blanks(char *text) {
    char *to = text;
    for (const char *from = text; *from; from++) {
        bool no_break = strncmp(from, "\xC2\xA0", 2) == 0;
        *to++ = no_break ? ' ' : *from;
        from += no_break;
    }
    *to = '\0';
    return text;
}

/* A comment starts at a # or ; that follows a blank, outside quotes. A value that is a lone ;
 * is none, so that `delimiter = ;` works. */
static void cut_comment(char *line) {
    char quote = 0;
    const char *separator = *line == '[' ? NULL : strpbrk(line, "=:");
    const char *value = separator ? separator + 1 + strspn(separator + 1, " \t") : NULL;
    for (char *at = line; *at; at++) {
        bool starts_word = at == line || at == value || is_blank(at[-1]);
        bool lone_value = at == value && (!at[1] || is_blank(at[1]));
        if (quote) {
            if (*at == quote && *++at != quote) {
                quote = 0;
                at--;
            }
        } else if ((*at == '"' || *at == '\'') && (starts_word || at[-1] == ',')) {
            quote = *at;
        } else if ((*at == '#' || *at == ';') && starts_word && !(lone_value && *at == ';')) {
            *at = '\0';
            return;
        }
    }
}

/* Moves to the next line that holds anything; `line` is NULL at the end. */
static sx_status advance(reader *r) {
    for (r->line = NULL; !r->line && r->next < r->end;) {
        const char *start = r->next, *stop = start;
        while (stop < r->end && *stop != '\n' && *stop != '\r')
            stop++;
        bool crlf = r->end - stop >= 2 && stop[0] == '\r' && stop[1] == '\n';
        r->next = stop + (stop < r->end) + crlf;
        r->line_number++;
        if (stop == start)
            continue;
        char *line = sx_arena_text(r->arena, start, (size_t)(stop - start));
        if (!line)
            return SX_OUT_OF_MEMORY(r->error);
        line = trimmed(with_plain_blanks(line));
        cut_comment(line);
        r->line = *trimmed(line) ? line : NULL;
    }
    r->where = sx_arena_printf(r->arena, "%s:%zu", r->path, r->line_number);
    return r->where ? SX_OK : SX_OUT_OF_MEMORY(r->error);
}

/* Refuses the lines that inih would misread, or report without a cause. */
static sx_status check_line(const reader *r) {
    if (*r->line != '[') {
        if (!strpbrk(r->line, "=:") || strchr("=:", *r->line))
            return REFUSE(r, "'%.60s' is not `setting = value`, a [section] or a # comment%s",
                          r->line, strchr(r->line, ',') ? "; keep a list on one line" : "");
        return SX_OK;
    }
    const char *close = strchr(r->line, ']');
    if (!close || close[1])
        return REFUSE(r, "write a section as [name], alone on its line, not as '%.60s'", r->line);
    if (close - r->line > LONGEST_SECTION + 1)
        return REFUSE(r, "a section's name may have at most %d bytes", LONGEST_SECTION);
    return SX_OK;
}

/* inih's source of lines. Its limits and comment rules are fixed when it is built, or are global
 * variables, so it gets lines that are already trimmed (it would join an indented one to the line
 * above) and cut to fit; the handler takes the value from the whole line. inih reports a section
 * only with a key in it, so each section line is followed by an empty key. */
static char *next_line(char *buffer, int size, void *user) {
    reader *r = user;
    if (r->status != SX_OK)
        return NULL;
    if (r->section_pending)
        return strncpy(buffer, "=", (size_t)size);
    r->status = advance(r);
    if (r->status == SX_OK && r->line)
        r->status = check_line(r);
    if (r->status != SX_OK || !r->line)
        return NULL;
    r->section_pending = *r->line == '[';
    snprintf(buffer, (size_t)size - 1, "%s", r->line);
    return buffer;
}

static sx_status finish_solver(const reader *r) {
    if (r->solver && !r->solver->command)
        return SX_FAIL(r->error, SX_ERR_INPUT, "%s: [solver %s] needs a line `command = ...`",
                       r->solver_where, r->solver->name);
    return SX_OK;
}

static sx_status start_solver(reader *r, const char *name) {
    sx_sweep_file *file = r->file;
    if (!*name || strpbrk(name, ",()\"'"))
        return REFUSE(r, "%s", "name the solver in one plain word, as in [solver mine]");
    bool taken = sx_sweep_file_solver(file, name);
    for (size_t i = 0; sx_setting_choice(SX_SETTING_BACKEND, i); i++)
        taken |= sx_same_word(name, sx_setting_choice(SX_SETTING_BACKEND, i));
    if (taken)
        return REFUSE(r, "there is a backend named %s already: choose another name", name);
    const char *folder = sx_folder_of(r->arena, r->path);
    if (!folder || !sx_reserve(&file->solvers, &file->solver_capacity, file->solver_count + 1,
                               sizeof *file->solvers))
        return SX_OUT_OF_MEMORY(r->error);
    r->solver = &file->solvers[file->solver_count++];
    *r->solver = (sx_outside_solver){.name = name, .folder = folder, .protocol = 1};
    r->solver_where = r->where;
    return SX_OK;
}

static sx_status start_experiment(reader *r, const char *name) {
    sx_sweep_file *file = r->file;
    if (!*name)
        return REFUSE(r, "%s", "name the experiment, as in [scaling]");
    if (!sx_reserve(&file->experiments, &file->experiment_capacity, file->experiment_count + 1,
                    sizeof *file->experiments))
        return SX_OUT_OF_MEMORY(r->error);
    r->layer = &file->experiments[file->experiment_count++];
    *r->layer = (sx_layer){.name = name, .where = r->where};
    r->solver = NULL;
    return SX_OK;
}

static sx_status start_section(reader *r, const char *section) {
    SX_TRY(finish_solver(r));
    char *name = sx_arena_text(r->arena, section, strlen(section));
    if (!name)
        return SX_OUT_OF_MEMORY(r->error);
    name = trimmed(name);
    char first_word[LONGEST_SECTION + 1];
    snprintf(first_word, sizeof first_word, "%.*s", (int)strcspn(name, " \t"), name);
    if (sx_same_word(first_word, "solver"))
        return start_solver(r, trimmed(name + strlen(first_word)));
    return start_experiment(r, name);
}

static sx_status take_protocol(const reader *r, const char *value) {
    if (strcmp(value, "1") != 0 && strcmp(value, "2") != 0)
        return REFUSE(r, "protocol cannot be '%.60s': it takes 1 or 2", value);
    r->solver->protocol = *value - '0';
    return SX_OK;
}

static sx_status take_solver_key(const reader *r, const char *key, const char *value) {
    if (sx_same_word(key, "protocol"))
        return take_protocol(r, value);
    if (!sx_same_word(key, "command"))
        return REFUSE(r,
                      "[solver %s] takes only `command` and `protocol`: put %.60s in an "
                      "experiment's section, or above the first section",
                      r->solver->name, key);
    if (r->solver->command)
        return REFUSE(r, "[solver %s] has a command already", r->solver->name);
    r->solver->command = *value ? value : NULL;
    return SX_OK;
}

static sx_status refuse_key(const reader *r, const char *key) {
    if (sx_same_word(key, "command") || sx_same_word(key, "protocol"))
        return REFUSE(r, "`%s` belongs in a section [solver NAME]", key);
    sx_guess guess = {.typed = key + strspn(key, "-")};
    static const char *const run_options[] = {"out",  "force", "resume", "machine",
                                              "jobs", "shard", "quiet"};
    for (size_t i = 0; i < SX_COUNT(run_options); i++)
        if (sx_same_word(guess.typed, run_options[i]))
            return REFUSE(r, "%s is not a setting: give it on the command line, as --%s",
                          run_options[i], run_options[i]);
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        sx_guess_offer(&guess, sx_settings[id].name);
    if (guess.best)
        return REFUSE(r, "unknown setting '%.60s': did you mean %s?", key, guess.best);
    return REFUSE(r, "unknown setting '%.60s': `bench sweep --help` lists them", key);
}

static sx_status take_setting(reader *r, const char *key, const char *value) {
    sx_setting_id id = sx_setting_find(key);
    if (id == SX_SETTING_COUNT)
        return refuse_key(r, key);
    if (r->layer->entries[id])
        return REFUSE(r, "%s is set at %s already: give all its values in one list",
                      sx_settings[id].name, r->layer->entries[id]->where);
    SX_TRY(sx_layer_set(r->arena, r->layer, id, value, true, r->where, r->error));
    r->value_count += r->layer->entries[id]->list.count;
    if (r->value_count > MOST_VALUES)
        return REFUSE(r, "%s", "the lists are too long: a sweep may have at most 1M cells");
    return SX_OK;
}

static int take_line(void *user, const char *section, const char *key, const char *cut_value) {
    (void)cut_value;
    reader *r = user;
    if (r->section_pending) {
        r->section_pending = false;
        r->status = start_section(r, section);
    } else {
        const char *value = trimmed(strpbrk(r->line, "=:") + 1);
        r->status = r->solver ? take_solver_key(r, key, value) : take_setting(r, key, value);
    }
    return 1;
}

/* By name, then by place in the file. */
static int compare_experiments(const void *left, const void *right) {
    const sx_layer *a = *(const sx_layer *const *)left, *b = *(const sx_layer *const *)right;
    int order = strcmp(a->name, b->name);
    return order ? order : (a > b) - (a < b);
}

static sx_status check_names_differ(const reader *r) {
    size_t count = r->file->experiment_count;
    const sx_layer **sorted = SX_NEW(r->arena, const sx_layer *, count + 1);
    if (!sorted)
        return SX_OUT_OF_MEMORY(r->error);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &r->file->experiments[i];
    qsort(sorted, count, sizeof(const sx_layer *), compare_experiments);
    for (size_t i = 1; i < count; i++)
        if (strcmp(sorted[i - 1]->name, sorted[i]->name) == 0)
            return SX_FAIL(r->error, SX_ERR_INPUT,
                           "%s: [%s] is at %s already: rename one, or join them", sorted[i]->where,
                           sorted[i]->name, sorted[i - 1]->where);
    return SX_OK;
}

static sx_status parse(reader *r) {
    int fault = ini_parse_stream(next_line, r, take_line, r);
    SX_TRY(r->status);
    if (fault != 0)
        return SX_FAIL(r->error, SX_ERR_INPUT,
                       "%s: a line is not `setting = value`, a [section] or a # comment", r->path);
    if (r->value_count == 0 && r->file->experiment_count == 0 && r->file->solver_count == 0)
        return SX_FAIL(r->error, SX_ERR_INPUT,
                       "%s has no settings in it: write lines such as `rows = 400`", r->path);
    SX_TRY(finish_solver(r));
    return check_names_differ(r);
}

sx_status sx_sweep_file_read(sx_arena *arena, const char *path, sx_sweep_file *file,
                             sx_error *error) {
    sx_source source;
    SX_TRY(sx_source_open(&source, path, error));
    sx_status status = sx_source_as_text(&source, NULL, error);
    size_t size = status == SX_OK ? (size_t)(source.end - source.begin) : 0;
    if (status == SX_ERR_INPUT || (size > 0 && memchr(source.begin, '\0', size)))
        status = SX_FAIL(error, SX_ERR_INPUT,
                         "%s is UTF-16 or not text at all: save the sweep as UTF-8", source.name);
    if (status == SX_OK)
        status = parse(&(reader){.arena = arena,
                                 .file = file,
                                 .path = source.name,
                                 .next = source.begin,
                                 .end = source.end,
                                 .layer = &file->top,
                                 .error = error});
    sx_source_close(&source);
    return status;
}

const sx_outside_solver *sx_sweep_file_solver(const sx_sweep_file *file, const char *name) {
    for (size_t i = 0; i < file->solver_count; i++)
        if (sx_same_word(name, file->solvers[i].name))
            return &file->solvers[i];
    return NULL;
}

void sx_sweep_file_close(sx_sweep_file *file) {
    free(file->experiments);
    free(file->solvers);
    *file = (sx_sweep_file){0};
}
