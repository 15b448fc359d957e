/* Vertices that are on nothing with any area have no normal, and need none. They are marked as discarded, which unlike
 * a pinch or a crease casts no doubt on the rest of the draw. */
#include <stdlib.h>
#include <string.h>

#include "analysis/reference/private.h"

/* Engines hide an instance by sending all of it to one point. */
static void exclude_hidden_instances(surface *s) {
    const size_t each = draw_instance_vertices(s->draw);
    for (size_t first = 0; s->draw->instance_count > 1 && first < draw_vertex_count(s->draw); first += each) {
        bool is_point = true;
        for (size_t i = first + 1; is_point && i < first + each; i++)
            is_point = dvec3_distance(dvec3_load(s->facts.positions[i]), dvec3_load(s->facts.positions[first])) == 0;
        if (is_point)
            memset(s->facts.excluded + first, EXCLUDED_DISCARDED, each);
    }
}

/* Whether the surface is pinched at all three corners, and the triangle is no wider than rounding. */
static bool is_collapsed(const surface *s, const uint32_t corners[3]) {
    dvec3 at[3];
    for (size_t k = 0; k < 3; k++) {
        if (s->facts.excluded[corners[k]] != EXCLUDED_SINGULAR)
            return false;
        at[k] = affine_apply(s->to_object, dvec3_load(s->facts.positions[corners[k]]));
    }
    const dvec3 first = dvec3_sub(at[1], at[0]), second = dvec3_sub(at[2], at[0]);
    const double longest = fmax(dvec3_length(first), dvec3_length(second));
    return dvec3_length(dvec3_cross(first, second)) <= surface_tear_length(s) * longest;
}

/* A box that is scaled to nothing along one axis is a sheet, and four of its sides are lines. */
static void exclude_collapsed_faces(surface *s) {
    const mesh *drawn = s->draw->base->mesh;
    bool *is_seen = NEW(bool, draw_vertex_count(s->draw));
    for (size_t t = 0; t < drawn->triangle_count; t++) {
        const uint32_t *corners = &drawn->indices[3 * t];
        if (!is_collapsed(s, corners))
            is_seen[corners[0]] = is_seen[corners[1]] = is_seen[corners[2]] = true;
    }
    for (size_t i = 0; i < draw_vertex_count(s->draw); i++)
        if (!is_seen[i] && s->facts.excluded[i] == EXCLUDED_SINGULAR)
            s->facts.excluded[i] = EXCLUDED_DISCARDED;
    free(is_seen);
}

void surface_exclude_unseen(surface *s) {
    exclude_hidden_instances(s);
    exclude_collapsed_faces(s);
}
