/* The scores of a kernel model. All its fits share one block of kernel values at a time: a group of
 * support vectors of one class, against some rows. Each fit of that class then takes the vectors
 * that have a coefficient in it. */
#include <math.h>
#include <string.h>

#include "model/predict/query.h"

/* What one group adds to one fit. */
typedef struct {
    size_t fit, count;
    const uint32_t *places; /* in the group; NULL for all of it */
    const double *coefficients;
} term_list;

typedef struct {
    const uint32_t *vectors;
    size_t count;
    const term_list *terms, *terms_end;
} vector_group;

struct sx_expansion {
    sx_query *query;
    vector_group *groups;
    size_t group_count;

    /* The next free entries, while it is being built. */
    term_list *terms;
    uint32_t *places;
    double *coefficients;
};

static void list_terms(sx_expansion *expansion, const vector_group *group, size_t own,
                       size_t other) {
    const sx_model *model = expansion->query->model;
    const double *coefficients = sx_coefficients_against(model, own, other);
    size_t count = 0;
    for (uint32_t place = 0; place < group->count; place++) {
        expansion->places[count] = place;
        expansion->coefficients[count] = coefficients[group->vectors[place]];
        count += expansion->coefficients[count] != 0;
    }
    size_t fit = sx_pair_fit(model->class_count, sx_min(own, other), sx_max(own, other));
    if (count > 0)
        *expansion->terms++ = (term_list){fit, count, expansion->places, expansion->coefficients};
    expansion->places += count;
    expansion->coefficients += count;
}

/* With two classes, all vectors serve the one fit and may share groups. */
static void add_groups(sx_expansion *expansion, const uint32_t *vectors, size_t count, size_t own) {
    const sx_model *model = expansion->query->model;
    for (size_t first = 0; first < count; first += SX_CROSS_SOURCES) {
        vector_group *group = &expansion->groups[expansion->group_count++];
        *group = (vector_group){vectors + first, sx_min(SX_CROSS_SOURCES, count - first),
                                .terms = expansion->terms};
        if (model->fit_count == 1)
            *expansion->terms++ = (term_list){0, group->count, NULL, model->coefficients + first};
        for (size_t other = 0; model->fit_count > 1 && other < model->class_count; other++)
            if (other != own)
                list_terms(expansion, group, own, other);
        group->terms_end = expansion->terms;
    }
}

sx_expansion *sx_expansion_new(sx_query *query) {
    const sx_model *model = query->model;
    sx_arena *arena = &query->arena;
    size_t count = model->support_count, others = model->class_count - 1, nonzero = 1;
    size_t classes = model->fit_count == 1 ? 1 : model->class_count;
    size_t groups = count / SX_CROSS_SOURCES + classes;
    for (size_t k = 0; classes > 1 && k < count * others; k++)
        nonzero += model->coefficients[k] != 0;
    uint32_t *vectors = SX_NEW(arena, uint32_t, count + 1);
    sx_expansion *expansion = SX_NEW(arena, sx_expansion, 1);
    sx_expansion empty = {query, SX_NEW(arena, vector_group, groups),
                          .terms = SX_NEW(arena, term_list, (groups * others)),
                          .places = SX_NEW(arena, uint32_t, nonzero),
                          .coefficients = SX_NEW(arena, double, nonzero)};
    if (arena->failed)
        return NULL;
    *expansion = empty;
    for (size_t own = 0; own < classes; own++) {
        size_t members = 0;
        for (uint32_t s = 0; s < count; s++) {
            vectors[members] = s;
            members += classes == 1 || (size_t)model->support_classes[s] == own;
        }
        add_groups(expansion, vectors, members, own);
        vectors += members;
    }
    return expansion;
}

void sx_expansion_errors(const sx_expansion *expansion, const sx_cross *cross, double *errors) {
    size_t fits = expansion->query->model->fit_count;
    memset(errors, 0, fits * sizeof *errors);
    for (size_t g = 0; g < expansion->group_count; g++) {
        const vector_group *group = &expansion->groups[g];
        for (const term_list *terms = group->terms; terms < group->terms_end; terms++) {
            uint32_t vectors[SX_CROSS_SOURCES];
            for (size_t k = 0; k < terms->count; k++)
                vectors[k] = group->vectors[terms->places ? terms->places[k] : k];
            errors[terms->fit] += sx_cross_variance(
                cross, (sx_subvector){vectors, (double *)terms->coefficients, terms->count});
        }
    }
    for (size_t fit = 0; fit < fits; fit++)
        errors[fit] = sqrt(errors[fit]);
}

typedef struct {
    const sx_expansion *expansion;
    sx_cross *cross;
    const uint32_t *rows;
    size_t width;
    double *sums; /* for each thread: `width` for each fit, and one more for each fit */
    sx_score_sink *sink;
    void *work;
} expansion_loop;

static void subtract_group(sx_cross *cross, int rank, const vector_group *group,
                           sx_score_block block) {
    sx_cross_load_sources(cross, rank, group->vectors, group->count);
    for (size_t first = 0; first < block.count; first += SX_CROSS_COLUMNS) {
        sx_cross_compute(cross, rank, first);
        for (const term_list *terms = group->terms; terms < group->terms_end; terms++)
            sx_cross_subtract(cross, rank, terms->places, terms->coefficients, terms->count,
                              block.scores + terms->fit * block.stride + first);
    }
}

static void expand_rows(void *work, sx_span rows, int rank) {
    const expansion_loop *loop = work;
    const sx_expansion *expansion = loop->expansion;
    const sx_model *model = expansion->query->model;
    size_t fits = model->fit_count, width = loop->width;
    double *sums = loop->sums + (size_t)rank * sx_round_up(fits * (width + 1), 8);
    sx_score_block block = {loop->rows, rows.begin, rows.end - rows.begin,
                            sums,       width,      sums + fits * width};
    bool valid[SX_CROSS_TARGETS];
    sx_cross_load_targets(loop->cross, rank, loop->rows + rows.begin, block.count, valid);
    memset(sums, 0, fits * width * sizeof *sums);
    for (size_t g = 0; g < expansion->group_count; g++)
        subtract_group(loop->cross, rank, &expansion->groups[g], block);
    for (size_t fit = 0; fit < fits; fit++, sums += width)
        for (size_t i = 0; i < block.count; i++)
            sums[i] = valid[i] ? model->biases[fit] - sums[i] : (double)NAN;
    loop->sink(loop->work, block);
}

void sx_expand(const sx_expansion *expansion, sx_cross *cross, sx_row_list rows,
               sx_score_sink *sink, void *work) {
    sx_query *query = expansion->query;
    size_t fits = query->model->fit_count, width = sx_cross_width(cross, rows.count, fits);
    size_t each = sx_round_up(fits * (width + 1), 8);
    sx_arena_mark mark = sx_arena_here(&query->arena);
    expansion_loop loop = {expansion,
                           cross,
                           rows.rows,
                           width,
                           SX_NEW(&query->arena, double, (each * (size_t)query->parallel.size)),
                           sink,
                           work};
    double values = (double)rows.count * (double)(query->model->support_count + 16);
    if (loop.sums)
        sx_parallel_for(&query->parallel, (sx_loop){expand_rows, &loop, rows.count, width,
                                                    values * sx_cross_seconds(cross)});
    sx_arena_rewind(&query->arena, mark);
}
