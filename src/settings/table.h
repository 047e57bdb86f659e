/* The settings table. It drives sweep files, options, --help, cell ids and the results' setting
 * columns; its entries are in table.def. */
#ifndef SX_SETTINGS_TABLE_H
#define SX_SETTINGS_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SX_MAX_CELLS ((size_t)1000000)
#define SX_MAX_WHOLE 999999999999999.0 /* a spreadsheet keeps 15 digits */
#define SX_MAX_REAL 1e100

/* SX_SETTING_DATA, SX_SETTING_MAX_EPOCHS and so on. */
typedef enum {
#define SETTING(id, ...) SX_SETTING_##id,
#include "settings/table.def"
#undef SETTING
    SX_SETTING_COUNT
} sx_setting_id;

/* Sets of settings. */
typedef uint64_t sx_setting_set;
#define SX_SETTING_BIT(id) ((sx_setting_set)1 << (id))
#define SX_ONLY(name) SX_SETTING_BIT(SX_SETTING_##name)
#define SX_ALL_SETTINGS (SX_SETTING_BIT(SX_SETTING_COUNT) - 1)

/* A few defaults differ between a sweep and a single fit. */
typedef enum { SX_FOR_SWEEP, SX_FOR_TRAIN } sx_purpose;

typedef enum {
    SX_TYPE_COUNT, /* uint64_t */
    SX_TYPE_INT,
    SX_TYPE_REAL,
    SX_TYPE_FLAG,
    SX_TYPE_CHOICE, /* an enum */
    SX_TYPE_ALGORITHM,
    SX_TYPE_BACKEND,
    SX_TYPE_TEXT, /* this and those below are strings */
    SX_TYPE_PATH,
    SX_TYPE_MEANS,
    SX_TYPE_CLASS_WEIGHT,
    SX_TYPE_COLUMNS,
    SX_TYPE_DELIMITER
} sx_setting_type;

/* What a setting's field holds: `real` for SX_TYPE_REAL, otherwise `whole`. */
typedef struct {
    const char *text; /* canonical; NULL for an optional setting that is not given */
    union {
        uint64_t whole; /* of a path, the hash of its content, once known */
        double real;
    };
} sx_value;

/* A word that stands for a value, as `none` does for no limit. A list ends at a NULL word. */
typedef struct {
    const char *word;
    sx_value value;
} sx_word;

struct sx_cell;

/* The cells that a setting applies to. */
typedef struct {
    const char *text;
    bool (*holds)(const struct sx_cell *cell);
} sx_scope;

typedef struct {
    const char *name, *help;
    const char *heading; /* starts a group in --help and the manual */
    sx_setting_type type;
    size_t offset;         /* of its field in sx_cell */
    size_t content_offset; /* of a path: where sx_cell holds the hash of the file's content */
    const sx_scope *scope; /* NULL is every cell */

    double least, most;           /* numbers */
    bool above_least, below_most; /* the bound itself is out of range */
    const sx_word *words;
    const char *const *choices; /* by value; those before `first_choice` are not offered */
    size_t first_choice, choice_count;

    /* Defaults; the last that fits wins. `other_preset` is for the cells of `other_scope`. */
    const char *preset, *other_preset, *train_preset;
    const sx_scope *other_scope;
    /* For a setting that the first release lacks: what a row without it ran with. This value is
     * left out of a cell's id, so such rows keep theirs. */
    const char *implied;
    bool resolved;      /* the default is what sx_params_resolve makes of the solver's */
    bool follows_means; /* `means`, where given, decides it */
    bool steers;        /* a later setting's scope or default depends on it */
    bool effort;        /* says how long to measure, not what: no part of a cell's id */
} sx_setting;

extern const sx_setting sx_settings[SX_SETTING_COUNT];

/* Letter case is ignored, and '-', '_' and ' ' are alike. */
bool sx_same_word(const char *a, const char *b);

/* By sx_same_word. SX_SETTING_COUNT if there is none. */
sx_setting_id sx_setting_find(const char *name);

/* The spelling of a choice, an algorithm or one of our backends; NULL past the last. */
const char *sx_setting_choice(sx_setting_id id, size_t value);

/* True if its values are numbers, words such as `auto` and `none` aside. */
static inline bool sx_setting_is_numeric(sx_setting_id id) {
    return sx_settings[id].type <= SX_TYPE_REAL;
}

/* True for the settings that decide a cell's data. */
static inline bool sx_setting_shapes_data(sx_setting_id id) {
    return id < SX_SETTING_ALGORITHM || id == SX_SETTING_SEED || id == SX_SETTING_FOLD;
}

#endif
