#include "sweep/resume.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/prose.h"
#include "results/write.h"

/* A file that another program has saved may hold columns of its own, which rewriting would drop. */
static sx_status check_header(const char *path, sx_error *error) {
    char *ours = NULL, *theirs = NULL;
    size_t size = 0, capacity = 0;
    FILE *memory = open_memstream(&ours, &size);
    if (!memory)
        return SX_OUT_OF_MEMORY(error);
    sx_results_write(memory, (sx_rows){0});
    bool written = fclose(memory) == 0;
    FILE *file = fopen(path, "re");
    bool same =
        written && file && getline(&theirs, &capacity, file) > 0 && strcmp(ours, theirs) == 0;
    if (file)
        fclose(file);
    free(ours);
    free(theirs);
    if (same)
        return SX_OK;
    return SX_FAIL(error, SX_ERR_INPUT,
                   "cannot resume %s: its columns are not as this version writes them; choose "
                   "another --out",
                   path);
}

static sx_status check_machine(const sx_row *now, const sx_row *then, const char *path,
                               sx_error *error) {
    const sx_column must_agree[] = {SX_COLUMN(cpu), SX_COLUMN(version), SX_COLUMN(cores),
                                    SX_COLUMN(jobs), SX_COLUMN(machine)};
    for (size_t i = 0; i < SX_COUNT(must_agree); i++) {
        sx_column column = must_agree[i];
        char ours[SX_NUMBER_TEXT], theirs[SX_NUMBER_TEXT];
        if (sx_rows_agree(now, then, column))
            continue;
        const char *text = sx_row_text(then, column, theirs);
        return SX_FAIL(error, SX_ERR_INPUT,
                       "cannot resume %s: it was timed with %s '%s', and this run has '%s'; resume "
                       "it as it was started, or choose another --out",
                       path, column.name, sx_or_empty(text), sx_row_text(now, column, ours));
    }
    return SX_OK;
}

static sx_status take_over_machine(sx_row *now, sx_rows rows, const char *path, bool named,
                                   sx_error *error) {
    const sx_row *first = rows.at[0];
    if (!named && first->machine)
        now->machine = first->machine;
    now->peak_gflops = first->peak_gflops;
    now->bandwidth_gbs = first->bandwidth_gbs;
    now->blas = first->blas;
    for (size_t i = 0; i < rows.count; i++)
        SX_TRY(check_machine(now, rows.at[i], path, error));
    return SX_OK;
}

/* What tells the rows of one file apart. */
typedef struct {
    uint64_t id;
    const char *experiment;
    sx_ledger_entry *entry;
} key;

static int by_key(const void *a, const void *b) {
    const key *x = a, *y = b;
    return x->id == y->id ? strcmp(x->experiment, y->experiment) : x->id < y->id ? -1 : 1;
}

static key key_of(const sx_row *row) {
    return (key){sx_given(row->cell) ? strtoull(row->cell + 1, NULL, 16) : 0,
                 sx_or_empty(row->experiment), NULL};
}

static void hand_out(sx_ledger *ledger, sx_rows rows, key *keys, const sx_row **strangers) {
    for (size_t i = 0; i < ledger->count; i++) {
        sx_ledger_entry *entry = &ledger->entries[i];
        sx_cell cell;
        sx_plan_cell(ledger->plan, entry->index, &cell);
        keys[i] = (key){entry->id, cell.experiment, entry};
    }
    qsort(keys, ledger->count, sizeof *keys, by_key);
    ledger->strangers.at = strangers;
    for (size_t i = 0; i < rows.count; i++) {
        key wanted = key_of(rows.at[i]);
        const key *found = bsearch(&wanted, keys, ledger->count, sizeof *keys, by_key);
        if (found && !found->entry->earlier)
            sx_ledger_adopt(ledger, found->entry, rows.at[i]);
        else
            strangers[ledger->strangers.count++] = rows.at[i];
    }
}

sx_status sx_resume(sx_ledger *ledger, const char *path, bool named, sx_results *earlier,
                    sx_error *error) {
    struct stat file;
    if (stat(path, &file) == 0 && file.st_size == 0) /* as mktemp makes it */
        return SX_OK;
    SX_TRY(check_header(path, error));
    SX_TRY(sx_results_read(&path, 1, earlier, error));
    sx_rows rows = earlier->rows;
    if (rows.count == 0)
        return SX_OK;
    SX_TRY(take_over_machine(&ledger->machine, rows, path, named, error));
    key *keys = SX_NEW(&ledger->arena, key, ledger->count);
    const sx_row **strangers = SX_NEW(&ledger->arena, const sx_row *, rows.count);
    if (!keys || !strangers)
        return SX_OUT_OF_MEMORY(error);
    hand_out(ledger, rows, keys, strangers);
    return SX_OK;
}
