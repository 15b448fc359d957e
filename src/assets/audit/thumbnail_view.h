/* Where a small picture of a model is taken from. It has a parallel projection. */
#pragma once

#include "assets/audit/audited_mesh.h"

typedef struct {
    const model_mesh *part;
    size_t index;             /* among the model's meshes */
    const finding_set *marks; /* by triangle; NULL when the mesh has none of the findings that are wanted */
    affine transform;
} placed_mesh;

typedef LIST(placed_mesh) placed_meshes;

/* What the model draws, and any marked mesh that it does not; the marked ones come first. free(list.items). */
placed_meshes thumbnail_place(const model *asset, const mesh_marks *marks, finding_set wanted);

static inline dvec3 placed_corner(const placed_mesh *placed, affine transform, size_t corner) {
    return affine_apply(transform, dvec3_load(placed->part->positions[placed->part->indices[corner]]));
}

typedef struct {
    dvec3 eye; /* a unit vector, towards it */
    dvec3 centre;
    double size;    /* the picture's side, in the model's units; 0 for no view */
    bool cuts_away; /* what lies well in front of the centre is not drawn */
} thumbnail_view;

/* All of the model, from the side where most of the marked area shows. */
thumbnail_view thumbnail_view_whole(const placed_meshes *placed, finding_set wanted);

/* The largest marked triangle, with the marked ones near it. No view if the fault is plain to see in `whole`. */
thumbnail_view thumbnail_view_close_up(const placed_meshes *placed, finding_set wanted, const thumbnail_view *whole);

/* To a picture's pixels, with z towards the eye and 0 at the centre. */
affine thumbnail_view_to_pixels(const thumbnail_view *view, int side);
