/* What the parts of a summary share. */
#ifndef SX_REPORT_SUMMARY_PARTS_H
#define SX_REPORT_SUMMARY_PARTS_H

#include "report/document.h"

/* One experiment on one machine. */
typedef struct {
    const char *name;    /* says which, as far as there is a choice; may be "" */
    sx_rows rows;        /* each cell once */
    sx_groups groups;    /* of rows that differ only in seed or fold */
    sx_rows firsts;      /* one row of each group */
    sx_setting_set keys; /* the settings that tell the groups apart */
} sx_section;

/* "83.3% +-1.2", "12.3 us +-4%": the mean, and the standard error if there is one. A time-out
 * counts as its limit, which makes a time a lower bound: ">30.5 s". NULL without a value. */
const char *sx_phrase_mean(sx_arena *arena, sx_rows group, sx_column column);

/* The worst status in a group and, unless all have it, how many do. NULL if all converged. */
const char *sx_worst_status(sx_arena *arena, sx_rows group);

/* "time" for fit_s, and the other way round. Most columns are headed by their name. */
const char *sx_short_heading(sx_column column);
const char *sx_column_headed(const char *heading);

/* A line for each group. */
void sx_print_groups(sx_document *document, const sx_section *section, const sx_columns *shown);

/* The same, but groups that differ only in one column share a line. */
void sx_print_across(sx_document *document, const sx_section *section, const sx_columns *shown,
                     sx_column across);

/* About `lines` lines on how time and accuracy go with each key, averaged over the others. */
void sx_print_overview(sx_document *document, const sx_section *section, size_t lines);

/* Adds a sentence on the winning group of each data set, for at most `most` of them. */
void sx_add_winners(sx_arena *arena, const sx_section *section, sx_column column, size_t most,
                    sx_texts *winners);

/* As JSON or CSV. */
void sx_export_summary(sx_document *document, sx_rows cells, sx_texts winners);

#endif
