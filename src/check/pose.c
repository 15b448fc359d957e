#include "check/pose.h"

static uint64_t mix(uint64_t digest, uint64_t bits) {
    digest = (digest ^ bits) * 0x9E3779B97F4A7C15u;
    return digest ^ digest >> 32;
}

uint64_t pose_digest(const stage *s) {
    uint64_t digest = mix(mix(0, (uint64_t)s->pixels->width), (uint64_t)s->pixels->height);
    for (const actor *a = s->actors; a < s->actors + s->actor_count; a++) {
        digest = mix(digest, a->draw->base->mesh->triangle_count);
        for (size_t i = 0; i < draw_vertex_count(a->draw); i++) {
            uint64_t halves[2];
            memcpy(halves, a->clip[i], sizeof halves);
            digest = mix(digest, halves[0] + 3 * halves[1]);
        }
    }
    return digest;
}

judged_scene pose_meshes(const trial *t) {
    const stage *s = t->stage;
    judged_scene all = {NEW(judged_mesh, s->actor_count), s->actor_count, s->bounds.centre, s->bounds.radius, s->lens};
    for (size_t i = 0; i < s->actor_count; i++) {
        const actor *a = &s->actors[i];
        const mesh *geometry = a->draw->base->mesh;
        all.meshes[i] = (judged_mesh){actor_positions(a),       draw_position_to_world(a->draw, &s->lens),
                                      geometry->indices,        geometry->vertex_count,
                                      geometry->triangle_count, t->vertex_angles ? t->vertex_angles[i] : NULL};
    }
    return all;
}
