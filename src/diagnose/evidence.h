/* What a diagnosis may look at: the measured normals and the true surface, never the variant's settings or the shader's
 * text. */
#pragma once

#include "measure/fault_rule.h"
#include "reference/surface.h"

/* One object's samples, at the level where it is judged. */
typedef struct {
    const draw *draw;
    surface *surface;
    const camera *lens;

    const mesh_sample *seen;   /* NULL when the samples are the vertices */
    const size_t *part_starts; /* where each part's samples start in `seen`, and then their count */
    const samples *measured;   /* in world space, with their angles */
    const stats *figures;
    double tolerance;
    bool by_user;              /* the user's own code computed the normals */
    bool excused;              /* the directions are off the reference for a reason that is no fault */
    bool from_fragment_shader; /* the user's own, so the normals' length matters too */
} evidence;

/* Whether the sample was scored, and has a direction. */
static inline bool evidence_is_usable(const evidence *found, size_t sample) {
    float angle = found->measured->angles[sample];
    return angle < 180 || (angle == 180 && stats_is_valid(found->measured->got[sample]));
}

static inline const uint32_t *evidence_corners(const evidence *found, size_t sample) {
    return &found->draw->base->mesh->indices[3 * (size_t)found->seen[sample].triangle];
}

static inline bool evidence_has_detail(const evidence *found) { return found->seen && draw_has_detail(found->draw); }

/* The fault rule, for `over` of `count` valid samples whose greatest angle is `worst`. */
static inline bool evidence_is_fault(const evidence *found, size_t over, size_t count, double worst) {
    return fault_by_share(over, count) || (!found->seen && fault_by_one_vertex(worst, found->tolerance));
}
