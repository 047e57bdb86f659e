/* Data of one or two features, and what some models make of the plane around it: all that a picture
 * of their boundaries needs, in the units of the user's file. It lives in an arena, and keeps
 * nothing of the data or the models. */
#ifndef SX_ANALYSIS_SCENE_H
#define SX_ANALYSIS_SCENE_H

#include "base/arena.h"
#include "separatrix/fit.h"
#include "separatrix/read.h"

enum { SX_MAX_SURFACES = 12 };

typedef struct {
    const char *name;
    double low, high; /* the part of the feature's range that is in view */
} sx_scene_axis;

typedef struct {
    double x, y;
    int32_t class_id;
    uint32_t index; /* among the training rows */
} sx_scene_row;

/* One model. */
typedef struct {
    /* `side` rows of as many values, spanning the view from its bottom left. Of two classes they
     * are scores, and of more, the predicted class. */
    const double *values;
    size_t side;
    const bool
        *supports; /* for each of the scene's rows; NULL if the model has no support vector */
} sx_surface;

typedef struct {
    size_t dims; /* with one feature, y spreads the rows over a lane for each class */
    sx_scene_axis axes[2];
    size_t class_count;
    const char **class_names; /* with the label's name: "species setosa" */
    sx_scene_row *rows;       /* a random sample, if there are more than a picture can show */
    size_t row_count, train_rows;
    sx_surface surfaces[SX_MAX_SURFACES];
    size_t surface_count;
} sx_scene;

/* `train` is scaled as `schema` says, and has one feature or two. */
sx_status sx_scene_of(sx_arena *arena, const sx_data *train, const sx_schema *schema,
                      sx_scene *scene, sx_error *error);

/* Adds the surface of a model that was fitted to those rows, while there is room. */
sx_status sx_scene_add_model(sx_arena *arena, sx_scene *scene, const sx_schema *schema,
                             const sx_model *model, const sx_context *context, sx_error *error);

#endif
