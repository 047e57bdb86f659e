#include "settings/table.h"

#include <math.h>

#include "kernels/isa.h"
#include "model/params.h"
#include "settings/cell.h"

_Static_assert(SX_SETTING_COUNT < 64, "a set of settings is one 64-bit word");

static bool is_file(const sx_cell *cell) {
    return sx_data_kind_of(cell->data.data) == SX_DATA_FILE;
}
static bool is_generated(const sx_cell *cell) {
    return !is_file(cell);
}
static bool is_gaussian(const sx_cell *cell) {
    return sx_data_kind_of(cell->data.data) == SX_DATA_GAUSSIAN;
}
static bool is_sparse(const sx_cell *cell) {
    return sx_data_kind_of(cell->data.data) == SX_DATA_SPARSE;
}
static bool is_scaled(const sx_cell *cell) {
    return cell->data.read.scale > SX_SCALE_NONE;
}
static bool is_folded(const sx_cell *cell) {
    return cell->data.folds > 0;
}
static bool is_unfolded_file(const sx_cell *cell) {
    return is_file(cell) && !is_folded(cell);
}
static bool is_held_out(const sx_cell *cell) {
    return !is_folded(cell) && !cell->data.test;
}
static bool is_simd(const sx_cell *cell) {
    return !cell->outside && cell->params.backend == SX_BACKEND_SIMD;
}
static bool is_own_backend(const sx_cell *cell) {
    return !cell->outside;
}
static bool is_threaded(const sx_cell *cell) {
    return cell->params.backend != SX_BACKEND_REFERENCE && !cell->copies;
}
static bool is_perceptron(const sx_cell *cell) {
    return sx_has_trait(&cell->params, SX_TRAIT_PERCEPTRON);
}
static bool counts_epochs(const sx_cell *cell) {
    return is_perceptron(cell) && cell->params.order != SX_ORDER_RANDOM_MISTAKE;
}
static bool is_pocket(const sx_cell *cell) {
    return sx_has_trait(&cell->params, SX_TRAIT_POCKET);
}
static bool is_dual(const sx_cell *cell) {
    return sx_has_trait(&cell->params, SX_TRAIT_DUAL);
}
static bool is_fast_smo(const sx_cell *cell) {
    return is_dual(cell) && !cell->outside && cell->params.backend != SX_BACKEND_REFERENCE;
}
static bool is_nonlinear(const sx_cell *cell) {
    return is_dual(cell) && cell->params.kernel != SX_KERNEL_LINEAR;
}
static bool is_poly(const sx_cell *cell) {
    return is_dual(cell) && cell->params.kernel == SX_KERNEL_POLY;
}
static bool counts_passes(const sx_cell *cell) {
    return sx_has_trait(&cell->params, SX_TRAIT_PASSES);
}

static const sx_scope file = {"files", is_file};
static const sx_scope generated = {"generated data", is_generated};
static const sx_scope gaussian = {"gaussian data", is_gaussian};
static const sx_scope sparse = {"sparse data", is_sparse};
static const sx_scope scaled = {"scaled data", is_scaled};
static const sx_scope folded = {"runs with folds", is_folded};
static const sx_scope unfolded_file = {"files without folds", is_unfolded_file};
static const sx_scope held_out = {"runs without folds or a test file", is_held_out};
static const sx_scope simd = {"the simd backend", is_simd};
static const sx_scope own_backend = {"simd, blas and reference", is_own_backend};
static const sx_scope threaded = {"backends other than reference, without copies", is_threaded};
static const sx_scope perceptron = {"pla and pocket", is_perceptron};
static const sx_scope epochs = {"pla and pocket in cyclic or shuffled order", counts_epochs};
static const sx_scope pocket = {"pocket", is_pocket};
static const sx_scope dual = {"smo and smo-simplified", is_dual};
static const sx_scope fast_smo = {"smo on simd and blas", is_fast_smo};
static const sx_scope nonlinear = {"the rbf and poly kernels", is_nonlinear};
static const sx_scope poly = {"the poly kernel", is_poly};
static const sx_scope passes = {"smo-simplified", counts_passes};

// clang-format off
#define WORD(text, ...) {text, {text, {__VA_ARGS__}}}
#define ABSENT {"none", {NULL, {0}}}
#define END {NULL, {NULL, {0}}}
// clang-format on

static const sx_word absent[] = {ABSENT, END};
static const sx_word all_rows[] = {WORD("all", 0), END};
static const sx_word gammas[] = {WORD("auto", .real = 0), WORD("scale", .real = SX_GAMMA_SCALE),
                                 END};
static const sx_word weight_words[] = {WORD("balanced", 1), ABSENT, END};
static const sx_word auto_repeats[] = {WORD("auto", SX_REPEATS_AUTO), END};
static const sx_word budgets[] = {WORD("auto", .real = 0), WORD("none", .real = (double)INFINITY),
                                  END};
static const sx_word no_deadline[] = {WORD("none", .real = 0), END};
static const sx_word no_limit[] = {WORD("none", SX_NO_LIMIT), END};
static const sx_word step_limits[] = {WORD("auto", SX_AUTO_LIMIT), WORD("none", SX_NO_LIMIT), END};
static const sx_word copy_words[] = {WORD("all", (uint64_t)SX_THREADS_ALL), ABSENT, END};
static const sx_word thread_words[] = {WORD("auto", SX_THREADS_AUTO),
                                       WORD("all", (uint64_t)SX_THREADS_ALL),
                                       WORD("performance", (uint64_t)SX_THREADS_PERFORMANCE), END};

#define FIELD(kind, member) .type = (kind), .offset = offsetof(sx_cell, member)
#define COUNT(member, low, high) FIELD(SX_TYPE_COUNT, member), .least = (low), .most = (high)
#define INT(member, low, high) FIELD(SX_TYPE_INT, member), .least = (low), .most = (high)
#define REAL(member, low, high) FIELD(SX_TYPE_REAL, member), .least = (low), .most = (high)
#define LIMIT(member) COUNT(member, 1, SX_MAX_WHOLE)
#define POSITIVE(member) REAL(member, 0, SX_MAX_REAL), .above_least = true
#define TEXT(member) FIELD(SX_TYPE_TEXT, member)
#define PATH(member, hash) \
    FIELD(SX_TYPE_PATH, member), .content_offset = offsetof(sx_cell, data.contents.hash)
#define PRESET_FOR(cells, text) .other_scope = &(cells), .other_preset = (text)
#define CHOICE(member, names) \
    FIELD(SX_TYPE_CHOICE, member), .choices = (names), .choice_count = SX_COUNT(names)

const sx_setting sx_settings[SX_SETTING_COUNT] = {
#define SETTING(id, name_, help_, ...) {.name = (name_), .help = (help_), __VA_ARGS__},
#include "settings/table.def"
#undef SETTING
};

static int folded_letter(char c) {
    if (c == '-' || c == ' ')
        return '_';
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool sx_same_word(const char *a, const char *b) {
    for (; folded_letter(*a) == folded_letter(*b); a++, b++)
        if (!*a)
            return true;
    return false;
}

sx_setting_id sx_setting_find(const char *name) {
    sx_setting_id id = 0;
    while (id < SX_SETTING_COUNT && !sx_same_word(name, sx_settings[id].name))
        id++;
    return id;
}

const char *sx_setting_choice(sx_setting_id id, size_t value) {
    const sx_setting *setting = &sx_settings[id];
    if (setting->type == SX_TYPE_ALGORITHM)
        return value < SX_ALGORITHM_COUNT ? sx_algorithm_names[value] : NULL;
    return value < setting->choice_count ? setting->choices[value] : NULL;
}
