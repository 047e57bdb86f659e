/* The files that the portable program carries. The build writes the list. */
#ifndef BENCH_BUNDLE_EMBEDDED_H
#define BENCH_BUNDLE_EMBEDDED_H

typedef struct {
    const char *folder, *name, *text;
} embedded_file;

/* Ends at a NULL name. */
extern const embedded_file embedded_files[];

#endif
