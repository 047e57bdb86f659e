/* What the parts of a summary share. */
#ifndef SX_REPORT_SUMMARY_PARTS_H
#define SX_REPORT_SUMMARY_PARTS_H

#include "report/phrases.h"
#include "report/terminal.h"

/* One experiment on one machine. */
typedef struct {
    const char *name;    /* says which, as far as there is a choice; may be "" */
    sx_rows rows;        /* each cell once */
    sx_groups groups;    /* of rows that differ only in seed or fold */
    sx_rows firsts;      /* one row of each group */
    sx_setting_set keys; /* the settings that tell the groups apart */
} sx_section;

typedef struct {
    sx_column at[SX_MAX_COLUMNS];
    size_t count;
} sx_column_list;

/* "83.3% +-1.2", "12.3 us +-4%": the mean, and the standard error if there is one. */
const char *sx_phrase_mean(sx_arena *arena, sx_column column, const sx_tally *tally);

/* A line for each group. */
void sx_print_groups(sx_terminal *terminal, const sx_section *section, const sx_column_list *shown);

/* About `lines` lines on how time and accuracy go with each key, averaged over the others. */
void sx_print_overview(sx_terminal *terminal, const sx_section *section, size_t lines);

/* The winning group of each data set, for at most `most` of them. */
void sx_print_best(sx_terminal *terminal, const sx_section *section, sx_column column, size_t most);

#endif
