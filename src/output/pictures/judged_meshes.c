#include "output/pictures/judged_meshes.h"

static uint64_t mix(uint64_t digest, uint64_t bits) {
    digest = (digest ^ bits) * 0x9E3779B97F4A7C15u;
    return digest ^ digest >> 32;
}

uint64_t judged_meshes_digest(const evaluated_frame *frame) {
    uint64_t digest = mix(mix(0, (uint64_t)frame->pixels->width), (uint64_t)frame->pixels->height);
    for (const evaluated_draw *evaluated = frame->draws; evaluated < frame->draws + frame->draw_count; evaluated++) {
        digest = mix(digest, evaluated->draw->base->mesh->triangle_count);
        for (size_t i = 0; i < draw_vertex_count(evaluated->draw); i++) {
            uint64_t halves[2];
            memcpy(halves, evaluated->clip[i], sizeof halves);
            digest = mix(digest, halves[0] + 3 * halves[1]);
        }
    }
    return digest;
}

/* Where triangles were judged, a vertex has the worst of those round it. NULL where pixels were, or nothing. */
static const float *angles_at_vertices(const analysis *done, size_t index, arena *pool) {
    if (!done->measured.count)
        return NULL;
    const measured_draw *own = &done->measured.draws[index];
    if (!done->run.computed[index].at_faces || own->misread_map)
        return own->judged_at_pixels ? NULL : own->at_vertices.set.angles;
    const mesh *geometry = own->opts.draw->base->mesh;
    float *angles = ARENA_NEW(pool, float, geometry->vertex_count);
    for (size_t i = 0; i < geometry->vertex_count; i++)
        angles[i] = NAN;
    for (size_t i = 0; i < 3 * geometry->triangle_count; i++)
        angles[geometry->indices[i]] = fmaxf(angles[geometry->indices[i]], own->at_pixels.set.angles[i / 3]);
    return angles;
}

judged_scene judged_meshes_of(const analysis *done, arena *pool) {
    const evaluated_frame *frame = done->run.frame;
    judged_mesh *meshes = ARENA_NEW(pool, judged_mesh, frame->draw_count);
    for (size_t i = 0; i < frame->draw_count; i++) {
        const draw *d = frame->draws[i].draw;
        meshes[i] = (judged_mesh){.positions = evaluated_draw_positions(&frame->draws[i]),
                                  .to_world = draw_position_to_world(d, &frame->camera),
                                  .indices = d->base->mesh->indices,
                                  .vertex_count = d->base->mesh->vertex_count,
                                  .triangle_count = d->base->mesh->triangle_count,
                                  .angles = angles_at_vertices(done, i, pool)};
    }
    return (judged_scene){meshes, frame->draw_count, frame->bounds.centre, frame->bounds.radius, frame->camera};
}
