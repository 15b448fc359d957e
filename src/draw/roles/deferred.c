#include "draw/roles/deferred.h"

#include <stdlib.h>

#include "base/thresholds/roles.h"

static bool looks_up_own_pixel(const roles *found, const tape_lookup *at) {
    const sampling *s = &found->sampling;
    float *uv = pipeline_at_pixels(&found->pipeline, at->uv, 2, s->sites, s->count, PIXEL_AT_CORNER);
    bool is_own = true;
    for (size_t i = 0; is_own && i < s->count; i++) {
        const dvec3 place = dvec3_scale(s->corners[i][0], s->perspective ? 1 / s->corners[i][0].z : 1);
        is_own = fabs(2 * uv[2 * i] - 1 - place.x) < 2 * SCREEN_PLACE_SLACK &&
                 fabs(fabsf(2 * uv[2 * i + 1] - 1) - fabs(place.y)) < 2 * SCREEN_PLACE_SLACK; /* y may run either way */
    }
    free(uv);
    return is_own;
}

bool deferred_reads_normal(const roles *found, const lit_normal *lit) {
    const shader_vector *normal = lit->normal;
    const probe *fragment = &found->pipeline.fragment;
    const stream *stored = found->sampling.normal;
    const bool carried = stored && normal->attributes & probe_input_bit(&found->pipeline.vertex, stored->name);
    if (!normal->in_fragment || !(normal->dependencies & FROM_TEXTURE) || lit->base || carried)
        return false;
    bool by_pixel = normal->dependencies & probe_input_bit(fragment, "gl_FragCoord");
    bool *live = tape_find_live(fragment->tape, normal->refs, 3);
    for (size_t i = 0; !by_pixel && i < fragment->tape->lookups.count; i++) {
        const tape_lookup *at = &fragment->tape->lookups.items[i];
        by_pixel = live[at->out[0]] && looks_up_own_pixel(found, at);
    }
    free(live);
    return by_pixel;
}
