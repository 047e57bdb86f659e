/* Every setting that decides a cell's data. */
#ifndef SX_DATA_SETTINGS_H
#define SX_DATA_SETTINGS_H

#include "base/arena.h"
#include "separatrix/read.h"

#define SX_MAX_MAGNITUDE 1e100 /* of a feature: squares and sums of larger ones overflow */

typedef enum {
    SX_DATA_GAUSSIAN,
    SX_DATA_MARGIN,
    SX_DATA_MOONS,
    SX_DATA_CIRCLES,
    SX_DATA_XOR,
    SX_DATA_SPARSE,
    SX_DATA_FILE
} sx_data_kind;

/* Strings are borrowed; NULL and "" both mean "not given". */
typedef struct {
    const char *data; /* a generator's name, or the path of a file or image folder */
    uint64_t rows;    /* 0 is 400 generated rows, or all of a file */
    uint64_t seed;

    /* Generated data */
    uint64_t dims;
    double separation;
    const char *means; /* gaussian: "(-5,0)/(0,5)", positive first; overrides the two above */
    double noise;
    double density; /* sparse: the share of the values that are not zero */

    /* What is held out: a fold if there are folds, else the test file, else the fraction */
    uint64_t folds; /* 0 is none */
    uint64_t fold;  /* from 1 */
    const char *test;
    const char *test_labels; /* for `test`, what read.labels is for `data` */
    double test_fraction;

    sx_read_options read; /* `scale` applies to all data, the rest to files */

    /* What sx_content_hash gave for each file, or 0. Reading fails if it finds other bytes. */
    struct {
        uint64_t data, labels, test, test_labels;
    } contents;
} sx_data_settings;

/* Spellings, indexed by the enums. */
extern const char *const sx_generator_names[SX_DATA_FILE];
extern const char *const sx_missing_names[3];
extern const char *const sx_header_names[3];
extern const char *const sx_scale_names[4];

/* The defaults of a sweep. */
sx_data_settings sx_data_settings_default(void);

sx_data_kind sx_data_kind_of(const char *data);

/* Refuses settings that are out of range or contradict each other, and fills in what follows from
 * the others: `scale`, a generator's `rows`, and `dims` and `separation` from `means`. It opens no
 * file, and a second call changes nothing. */
sx_status sx_data_settings_resolve(sx_data_settings *settings, sx_error *error);

/* Reads "(-5,0)/(0,5)". `*means` gets 2 * dims values in the arena, the positive mean first. */
sx_status sx_means_parse(sx_arena *arena, const char *text, double **means, size_t *dims,
                         sx_error *error);

static inline bool sx_given(const char *text) {
    return text && *text;
}

#endif
