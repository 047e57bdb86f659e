/* Data of one or two features, and what some models make of the plane around it: all that a picture
 * of their boundaries needs, in the units of the user's file. It lives in an arena, and keeps
 * nothing of the data or the models. */
#ifndef SX_ANALYSIS_DECISION_MAP_H
#define SX_ANALYSIS_DECISION_MAP_H

#include "base/arena.h"
#include "separatrix/fit.h"
#include "separatrix/read.h"

enum { SX_MAX_SURFACES = 12 };

typedef struct {
    const char *name;
    double low, high; /* the part of the feature's range that is in view */
} sx_map_axis;

typedef struct {
    double x, y;
    int32_t class_id;
    uint32_t index; /* among the training rows */
} sx_map_row;

/* One model. */
typedef struct {
    /* `side` rows of as many values, spanning the view from its bottom left. Of two classes they
     * are scores, and of more, the predicted class. */
    const double *values;
    size_t side;
    const bool *supports; /* for each of the map's rows; NULL if the model has no support vector */
} sx_surface;

typedef struct {
    size_t dims; /* with one feature, y spreads the rows over a lane for each class */
    sx_map_axis axes[2];
    size_t class_count;
    const char **class_names; /* with the label's name: "species setosa" */
    sx_map_row *rows;         /* a random sample, if there are more than a picture can show */
    size_t row_count, train_rows;
    sx_surface surfaces[SX_MAX_SURFACES];
    size_t surface_count;
} sx_decision_map;

/* `train` is scaled as `schema` says, and has one feature or two. */
sx_status sx_decision_map_of(sx_arena *arena, const sx_data *train, const sx_schema *schema,
                             sx_decision_map *map, sx_error *error);

/* Adds the surface of a model that was fitted to those rows, while there is room. */
sx_status sx_decision_map_add_model(sx_arena *arena, sx_decision_map *map, const sx_schema *schema,
                                    const sx_model *model, const sx_context *context,
                                    sx_error *error);

#endif
