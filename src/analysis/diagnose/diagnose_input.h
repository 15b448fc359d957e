/* What a diagnosis may look at: the measured normals and the true surface, never the variant's settings or the shader's
 * text. */
#pragma once

#include "analysis/reference/surface.h"
#include "base/measure/fault_rule.h"

/* One object's samples, at the level where it is judged. */
typedef struct {
    const draw *draw;
    surface *surface;
    const camera *cam;

    const mesh_sample *seen;   /* NULL when the samples are the vertices */
    const size_t *part_starts; /* where each part's samples start in `seen`, and then their count */
    const samples *measured;   /* in world space, with their angles */
    const stats *figures;
    double tolerance;
    bool by_user;              /* the user's own code computed the normals */
    bool is_accounted_for;     /* the directions are off the reference for a reason that is no fault */
    bool from_fragment_shader; /* the user's own, so the normals' length matters too */
} diagnose_input;

/* Whether the sample was scored, and has a direction. */
static inline bool sample_is_usable(const diagnose_input *input, size_t sample) {
    float angle = input->measured->angles[sample];
    return angle < 180 || (angle == 180 && stats_is_valid(input->measured->got[sample]));
}

static inline const uint32_t *sample_corners(const diagnose_input *input, size_t sample) {
    return &input->draw->base->mesh->indices[3 * (size_t)input->seen[sample].triangle];
}

static inline bool samples_have_detail(const diagnose_input *input) {
    return input->seen && draw_has_detail(input->draw);
}

/* The fault rule, for `over` of `count` valid samples whose greatest angle is `worst`. */
static inline bool samples_are_fault(const diagnose_input *input, size_t over, size_t count, double worst) {
    return fault_by_share(over, count) || (!input->seen && fault_by_one_vertex(worst, input->tolerance));
}
