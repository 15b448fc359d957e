/* Whether an object's normals have a fault, and which mistake would give them. It sees the measured normals and the
 * true surface, never the variant's settings or the shader's text, so it works on a black box. */
#pragma once

#include "surface/surface.h"

/* One object's samples, at the level where it is judged. */
typedef struct {
    const object *object;
    surface *surface;
    const camera *lens;

    const mesh_sample *seen;   /* NULL when the samples are the vertices */
    const size_t *part_starts; /* where each part's samples start in `seen`, and then their count */
    const samples *measured;   /* in world space, with their angles */
    const stats *figures;
    double tolerance;
    bool from_fragment_shader; /* the user's own, so the normals' length matters too */
} evidence;

/* Returns the report's `causes` for the object, best first: none without a fault. `notes` is an array that gains
 * sentences. Call it on GL's thread. */
json_t *diagnose(const evidence *found, json_t *notes);

/* The ids of all causes, with `unknown`. */
extern const char *const cause_ids[];
extern const size_t cause_count;
